package io.strait.node.cluster.process;

import io.strait.config.api.Json;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.replication.replicat.Halts;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Run;
import io.strait.persistence.store.CaptureStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A replicat's {@link Halts}, in the journal database. One counts only under the order that met it.
 */
public record StoredHalts(Services services, Group replicat) implements Halts {
  private static final String HALT = "halt";
  private static final String RESUMED = "resumed";
  private static final Duration LOOK_AGAIN = Duration.ofMillis(250);

  private record Stored(long order, Halt halt) {}

  @Override
  public void expect(Halt halt) {
    put(HALT, Json.write(new Stored(replicat.order().number(), halt)));
  }

  @Override
  public Optional<Halt> expected() {
    return get(HALT)
        .filter(body -> !get(RESUMED).equals(Optional.of(body)))
        .map(body -> Json.read(body, Stored.class))
        .filter(stored -> stored.order() == replicat.order().number())
        .map(Stored::halt);
  }

  /** SEND RESUME. Returns false if no event has suspended it. */
  public boolean resume(Progress reached) {
    Optional<Halt> halt =
        expected()
            .filter(each -> each.suspends() && each.isDueAt(reached.capture(), reached.csn()));
    halt.ifPresent(each -> put(RESUMED, Json.write(new Stored(replicat.order().number(), each))));
    return halt.isPresent();
  }

  /** Returns once it is resumed, or stopping. */
  void suspend(Halt halt, Run run) throws InterruptedException {
    String state =
        "SUSPENDED: " + halt.why() + " SEND " + replicat.name() + ", RESUME lets it go on.";
    run.note(state);
    run.gauge().suspended(state);
    while (!run.stopping() && expected().isPresent()) {
      Thread.sleep(LOOK_AGAIN.toMillis());
    }
  }

  private void put(String subject, String body) {
    services
        .memoryOf(replicat)
        .put(List.of(new CaptureStore.Version(subject, 0, services.journal().texts().seal(body))));
  }

  /** Sealed, since the reason has a row's key. */
  private Optional<String> get(String subject) {
    return services.memoryOf(replicat).of(subject).stream()
        .findFirst()
        .map(version -> services.journal().texts().open(version.body()));
  }
}
