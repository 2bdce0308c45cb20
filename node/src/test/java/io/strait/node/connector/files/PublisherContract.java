package io.strait.node.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.connector.handler.DeliveryState;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A writer is stopped before each of its operations in turn, and another takes over. */
abstract class PublisherContract {

  private interface Interruption {
    void happen() throws IOException;
  }

  /** How many a writer makes. */
  abstract int commits();

  /** An empty one, for each name. */
  abstract Store newStore(String name) throws IOException;

  @Test
  void aWriterThatDiesAnywhereLosesAndRepeatsNothing() throws IOException {
    boolean died = true;
    int operation = 0;
    for (; died; operation++) {
      try (Store store = newStore("dies" + operation)) {
        died =
            fails(
                interrupted(
                    store,
                    operation,
                    () -> {
                      throw new IllegalStateException("killed");
                    }),
                1);
        write(store, 2);
        assertEachOnce(store, operation);
      }
    }
    assertThat(operation).isGreaterThan(15);
  }

  @Test
  void aWriterThatWakesAnywhereAddsNothing() throws IOException {
    boolean froze = true;
    int operation = 0;
    for (; froze; operation++) {
      try (Store store = newStore("wakes" + operation)) {
        var later = new Publisher(store, new Owner("c", "rep", 2));
        var found = new AtomicReference<Manifest>();
        // The later owner reads its checkpoint, then the frozen one does its worst.
        var unused = fails(interrupted(store, operation, () -> found.set(later.claim())), 1);
        froze = found.get() != null;
        if (froze) {
          writeAfter(found.get(), later);
        }
        assertEachOnce(store, operation);
      }
    }
    assertThat(operation).isGreaterThan(15);
  }

  @Test
  void anEarlierEpochCannotClaim() throws IOException {
    try (Store store = newStore("epochs")) {
      write(store, 2);

      assertThatThrownBy(() -> write(store, 1))
          .isInstanceOfSatisfying(
              Fault.class, fault -> assertThat(fault.code()).isEqualTo(Code.FENCED));
      write(store, 2);
      assertEachOnce(store, 0);
    }
  }

  private boolean fails(Store store, long epoch) {
    try {
      write(store, epoch);
      return false;
    } catch (IOException | IllegalStateException | Fault stopped) {
      return true;
    }
  }

  private void write(Store store, long epoch) throws IOException {
    var publisher = new Publisher(store, new Owner("c", "rep", epoch));
    writeAfter(publisher.claim(), publisher);
  }

  /** All files want the same names, so one that is repeated shows, and overwrites nothing. */
  private void writeAfter(Manifest last, Publisher publisher) throws IOException {
    for (long commit = last.stamp() + 1; commit <= commits(); commit++) {
      for (String table : List.of("a", "b")) {
        try (OutputStream file = publisher.stage(table + "/changes.txt")) {
          file.write((table + commit).getBytes(UTF_8));
        }
      }
      publisher.commit(DeliveryState.NONE, commit);
    }
  }

  private void assertEachOnce(Store store, int operation) throws IOException {
    List<String> contents = new ArrayList<>();
    for (String table : List.of("a", "b")) {
      for (String name : new TreeSet<>(store.list(table))) {
        contents.add(new String(store.read(table + "/" + name), UTF_8));
      }
    }
    assertThat(contents)
        .as("stopped before operation %d", operation)
        .isEqualTo(
            Stream.of("a", "b")
                .flatMap(table -> IntStream.rangeClosed(1, commits()).mapToObj(n -> table + n))
                .toList());
  }

  private static Store interrupted(Store store, int operation, Interruption interruption) {
    var done = new AtomicInteger();
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              if (done.getAndIncrement() == operation) {
                interruption.happen();
              }
              try {
                return method.invoke(store, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
