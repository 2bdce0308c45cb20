package io.strait.node.connector.mysql.capture.binlog;

import static java.util.Objects.requireNonNull;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.threads.Threads;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads groups on a thread of its own, a few megabytes ahead, so that waiting for one can end. */
public final class ReadAhead implements AutoCloseable {
  private static final int MOST_BYTES = 12 << 20;

  private final GroupReader groups;
  private final Thread thread;
  private final Semaphore room = new Semaphore(MOST_BYTES);
  private final BlockingQueue<Supplier<@Nullable EventGroup>> queue = new LinkedBlockingQueue<>();

  /** The action runs on the thread that asks for groups, in its turn among them. */
  public ReadAhead(GroupReader groups, Runnable onRotation) {
    this.groups = groups;
    groups.onRotation(
        () ->
            queue.add(
                () -> {
                  onRotation.run();
                  return null;
                }));
    thread = Threads.start(Thread.currentThread().getName() + "-log", this::read);
  }

  /** Null if none comes in time. A failure is thrown after all that was read before it. */
  public @Nullable EventGroup next(Duration longest) {
    try {
      Supplier<@Nullable EventGroup> next =
          longest.isZero() ? queue.poll() : queue.poll(longest.toNanos(), TimeUnit.NANOSECONDS);
      return next == null ? null : next.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Fault(Code.DATABASE_UNAVAILABLE, "The reading of the log was broken off.", "");
    }
  }

  public boolean holdsMore() {
    return !queue.isEmpty();
  }

  private void read() {
    try {
      while (true) {
        EventGroup group = requireNonNull(groups.next());
        int bytes = group.heldBytes();
        room.acquire(bytes);
        queue.add(
            () -> {
              room.release(bytes);
              return group;
            });
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      queue.add(
          () -> {
            throw Fault.of(e);
          });
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    thread.interrupt();
    groups.close();
  }
}
