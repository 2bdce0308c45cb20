package io.strait.node.replication.remote;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.strait.node.replication.apply.Layout;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ServedReaderTest {
  private static final TableDefinition TABLE =
      Layout.KEYED.definition(TableDefinition.Encoding.TEXT);
  private static final Upstream PLAIN = new Upstream(List.of());

  private final CompletableFuture<Thread> reading = new CompletableFuture<>();
  private final ServedReader reader =
      new ServedReader(
          new SentSnapshot(new Endless(), PLAIN.open(), PLAIN),
          0,
          () -> reading.complete(Thread.currentThread()));

  @AfterEach
  void close() {
    reader.close();
  }

  @Test
  void aReadingThatGaveWayToOtherLargeRowsIsKnownToBeLost() throws InterruptedException {
    reader.read(TABLE.sourceId());
    reading.join().interrupt();

    assertThatThrownBy(
            () ->
                assertTimeoutPreemptively(
                    Duration.ofSeconds(20),
                    () -> {
                      for (long batches = 1; ; batches++) {
                        reader.readOn(batches);
                      }
                    }))
        .hasMessageContaining("lost its snapshot");
  }

  @Test
  void aNewReadingNeverGetsTheRestOfAnEarlierOne() throws InterruptedException {
    reader.read(TABLE.sourceId());

    assertThatThrownBy(() -> reader.read(TABLE.sourceId()))
        .hasMessageContaining("lost its snapshot");
  }

  private static final class Endless implements Snapshot, Snapshot.Reader {
    @Override
    public long position() {
      return 1;
    }

    @Override
    public Optional<Table> table(long sourceId) {
      return tables().stream().findFirst();
    }

    @Override
    public List<Table> tables() {
      return List.of(new Table(TABLE, 0, 0, List.of("")));
    }

    @Override
    public Reader openReader() {
      return this;
    }

    @Override
    public void read(
        Table table, String slice, @Nullable String predicate, Consumer<List<Row>> chunks) {
      while (true) {
        chunks.accept(List.of(Rows.text("1", "2", "3", "4")));
      }
    }

    @Override
    public void close() {}
  }
}
