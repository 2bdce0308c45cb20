package io.strait.persistence.trail;

import io.strait.persistence.event.TrailEvent;
import java.util.concurrent.CompletableFuture;

/** Where a writer's events go: this cluster's journal, or another cluster's. */
public interface TrailSink extends AutoCloseable {
  /** Blocks. The trail's last event, without its entries. */
  TrailEvent head() throws InterruptedException;

  /**
   * Stores events in the order of the calls. The result completes once the event is durable. It
   * fails if the event does not follow the trail's last one, and then so do all later ones.
   */
  CompletableFuture<Void> append(TrailEvent event);

  @Override
  void close();
}
