package io.strait.persistence.trail;

import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.journal.JournalException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;

/** Writes a trail of this cluster, through a {@link TrailWriter} of its own. */
public final class LocalTrailSink implements TrailSink {
  private static final Duration LONGEST_RECOVERY = Duration.ofSeconds(60);

  /** Makes a child of the actor that owns the trail, from any thread. */
  public interface Parent {
    ActorRef<TrailWriter.Command> spawn(Behavior<TrailWriter.Command> writer)
        throws InterruptedException;
  }

  private final String trail;
  private final CompletableFuture<TrailEvent> recovered = new CompletableFuture<>();
  private final CompletableFuture<String> stopped = new CompletableFuture<>();
  private final Queue<CompletableFuture<?>> awaited = new ConcurrentLinkedQueue<>();
  private final Queue<TrailWriter.Append> waiting = new ConcurrentLinkedQueue<>();
  private final ActorRef<TrailWriter.Command> writer;

  public LocalTrailSink(String trail, TrailSignals signals, Parent parent)
      throws InterruptedException {
    this.trail = trail;

    var unused = stopped.thenRun(this::failAwaited);
    writer = parent.spawn(new TrailWriter(trail, signals, recovered, stopped));
  }

  @Override
  public TrailEvent head() throws InterruptedException {
    try {
      return recovered.get(LONGEST_RECOVERY.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new JournalException(
          "trail " + trail + " could not be read: " + stopped.getNow("it took too long"));
    }
  }

  @Override
  public synchronized CompletableFuture<Void> append(TrailEvent event) {
    CompletableFuture<Void> stored = new CompletableFuture<>();
    awaited.add(stored);
    var unused = stored.thenRun(awaited::poll); // they are stored in order
    waiting.add(new TrailWriter.Append(event, stored));
    writer.tell(new TrailWriter.Write(waiting));
    if (stopped.isDone()) {
      failAwaited();
    }
    return stored;
  }

  private void failAwaited() {
    JournalException failure =
        new JournalException("trail " + trail + " could not be written: " + stopped.join());
    recovered.completeExceptionally(failure);
    awaited.forEach(result -> result.completeExceptionally(failure));
  }

  @Override
  public void close() {
    writer.tell(new TrailWriter.Close());
  }
}
