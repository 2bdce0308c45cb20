package io.strait.node.cluster.remote;

import io.strait.config.api.Json;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.store.CaptureStore;
import java.util.List;
import java.util.Optional;

/** What is known of the process of another cluster that writes a trail here. */
public record Sender(String trail, CaptureStore store) {
  private static final String WRITER = "writer";
  private static final String HEARTBEAT = "heartbeat";

  /** {@code capture} is empty if it answers no requests, as one of release 0.1.0 does not. */
  public record Writer(String name, String capture) {}

  /** The trail was so far behind its source at that time, by this cluster's clock. */
  public record Heartbeat(long lagMillis, long at) {}

  public Sender(String trail, Journal journal) {
    this(trail, new CaptureStore(journal, "trail " + trail));
  }

  public Optional<Writer> writer() {
    return read(WRITER, Writer.class);
  }

  public Optional<Heartbeat> heartbeat() {
    return read(HEARTBEAT, Heartbeat.class);
  }

  void introduce(Writer writer) {
    if (!writer().equals(Optional.of(writer))) {
      write(WRITER, writer);
    }
  }

  void beat(long lagMillis) {
    write(HEARTBEAT, new Heartbeat(lagMillis, System.currentTimeMillis()));
  }

  public void forget() {
    store.replaceAll(List.of());
  }

  private <T> Optional<T> read(String subject, Class<T> type) {
    return store.of(subject).stream().findFirst().map(version -> Json.read(version.body(), type));
  }

  private void write(String subject, Object value) {
    store.put(List.of(new CaptureStore.Version(subject, 0, Json.write(value))));
  }
}
