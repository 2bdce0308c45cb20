package io.strait.persistence.trail;

import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.time.Time;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/**
 * One thread's end of a trail. It chains batches into events and keeps a few in flight, so that
 * making the next overlaps with storing the last.
 */
public final class TrailAppender implements AutoCloseable {
  private static final int MOST_BYTES_IN_FLIGHT = 2 << 20;
  private static final int MOST_EVENTS_IN_FLIGHT = 64;

  private record InFlight(
      TrailEvent head, int size, CompletableFuture<Void> stored, Runnable whenStored) {}

  private final TrailSink sink;
  private final Time time;
  private final BooleanSupplier encrypts;
  private final Deque<InFlight> inFlight = new ArrayDeque<>();
  private BiConsumer<TrailEvent, Runnable> onStored = (event, action) -> action.run();
  private long bytesInFlight;
  private TrailEvent head;
  private TrailEvent durable;

  public TrailAppender(TrailSink sink) throws InterruptedException {
    this(sink, () -> false);
  }

  public TrailAppender(TrailSink sink, BooleanSupplier encrypts) throws InterruptedException {
    this(sink, encrypts, Time.SYSTEM);
  }

  /**
   * Takes over the sink, and closes it if the trail's head cannot be had.
   *
   * @param encrypts asked at each event
   */
  public TrailAppender(TrailSink sink, BooleanSupplier encrypts, Time time)
      throws InterruptedException {
    this.sink = sink;
    this.time = time;
    this.encrypts = encrypts;
    try {
      head = sink.head();
    } catch (RuntimeException | InterruptedException e) {
      sink.close();
      throw e;
    }
    durable = head;
  }

  /** Is given each event once it is stored, and has to run the action that came with it. */
  public void runActionsThrough(BiConsumer<TrailEvent, Runnable> runner) {
    onStored = runner;
  }

  /** The last event appended, durable or not. */
  public TrailEvent head() {
    return head;
  }

  /** The last event known to be stored. Throws if one could not be. */
  public TrailEvent durable() {
    while (!inFlight.isEmpty() && inFlight.peek().stored().isDone()) {
      InFlight done = inFlight.remove();
      try {
        done.stored().join();
      } catch (CompletionException e) {
        inFlight.addFirst(done);
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
      bytesInFlight -= done.size();
      durable = done.head();
      onStored.accept(durable, done.whenStored());
    }
    return durable;
  }

  /**
   * Never blocks: the caller waits for {@link #hasRoom} between appends. The last argument is run
   * on the caller's thread, by a later call.
   */
  public void append(Batch batch, TrailEvent.Upstream madeFrom, Runnable whenStored) {
    TrailEvent event = head.followedBy(batch, madeFrom).encrypted(encrypts.getAsBoolean());
    head = event.asHead();
    inFlight.add(new InFlight(head, event.size(), sink.append(event), whenStored));
    bytesInFlight += event.size();
  }

  /** Voids a transaction that the trail ends in the middle of, if it does. */
  public void abortOpenTransaction() {
    Batch last = head.batch();
    if (last.kind().leavesTransactionOpen()) {
      append(
          Batch.empty(Batch.Kind.ABORT, last.capture(), last.position()),
          head.upstream(),
          () -> {});
    }
  }

  /** Waits until all is stored or the time is up. Throws if an event could not be stored. */
  public void awaitIdle(Duration longest) throws InterruptedException {
    long deadline = time.nanos() + longest.toNanos();
    while (!isIdle() && deadline - time.nanos() > 0) {
      awaitProgress(Duration.ofNanos(deadline - time.nanos()));
    }
  }

  public boolean isIdle() {
    return durable().number() == head.number();
  }

  public boolean hasRoom() {
    return isIdle()
        || (bytesInFlight < MOST_BYTES_IN_FLIGHT && inFlight.size() < MOST_EVENTS_IN_FLIGHT);
  }

  /** Waits until the oldest event in flight has been stored or has failed, or the time is up. */
  public void awaitProgress(Duration longest) throws InterruptedException {
    InFlight oldest = inFlight.peek();
    if (oldest != null) {
      // durable() reports a failure, and the caller decides how long is too long.
      time.await(oldest.stored(), longest);
    }
  }

  @Override
  public void close() {
    sink.close();
  }
}
