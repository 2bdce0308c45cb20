package io.strait.node.support.memory;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Scope;
import io.strait.persistence.trail.Room;
import java.io.Closeable;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One reader's turns at the node's {@link RowMemory}. A reader takes a turn before it reads a large
 * row, and releases it before it reads on, by when the row has been stored or written.
 *
 * <p>A turn belongs to the work of the thread that takes it. A wait ends when that work is
 * stopping, and no turn outlasts the work's scope. Any thread may release it.
 */
public final class RowTurn implements Room, Closeable {
  private static final Duration FOR_EVER = Duration.ofDays(36_500);
  private static final long WORTH_A_NOTE_NANOS = Duration.ofSeconds(10).toNanos();

  /** The run is null for a command. */
  private record Work(Scope scope, @Nullable Run run) {}

  private record Turn(RowMemory.Claim claim, Work work, Thread thread, long askedAt) {}

  /** Inherited, since loads, reloads and log readers work on threads that their process starts. */
  private static final ThreadLocal<Work> WORK =
      new InheritableThreadLocal<>() {
        @Override
        protected Work initialValue() {
          return new Work(new Scope(), null);
        }
      };

  private static final ThreadLocal<@Nullable RowTurn> LAST_TAKEN = new ThreadLocal<>();

  private final RowMemory memory;
  private final AtomicReference<@Nullable Turn> current = new AtomicReference<>();
  private volatile boolean held;

  public RowTurn() {
    this(RowMemory.OF_NODE);
  }

  RowTurn(RowMemory memory) {
    this.memory = memory;
  }

  /** Says for which attempt of which process this thread works from now on. */
  public static void workFor(Run run, Scope scope) {
    WORK.set(new Work(scope, run));
  }

  /** Waits however long. Throws if the work is stopped or broken off meanwhile. */
  public void take(long bytes) {
    if (!take(bytes, FOR_EVER)) {
      release();
      throw brokenOff();
    }
  }

  /** Also returns false as soon as the work is stopping. */
  @Override
  public boolean take(long bytes, Duration longest) {
    if (bytes <= SMALL_BYTES || isInsideAnother()) {
      return true;
    }
    if (held) {
      release();
    }
    Turn asked = current.get();
    Turn turn = asked != null ? asked : ask(bytes);
    Run run = turn.work().run();
    long began = System.nanoTime();
    try {
      while (!memory.await(turn.claim(), longest.toNanos() - (System.nanoTime() - began))) {
        if (current.get() == null) {
          throw brokenOff();
        }
        if (run != null && System.nanoTime() - turn.askedAt() > WORTH_A_NOTE_NANOS) {
          run.note("Large rows wait their turn for memory. With a larger -Xmx, more pass at once.");
        }
        if (System.nanoTime() - began >= longest.toNanos() || (run != null && run.stopping())) {
          return false;
        }
      }
    } catch (InterruptedException e) {
      release();
      Thread.currentThread().interrupt();
      throw brokenOff();
    }
    held = true;
    LAST_TAKEN.set(this);
    return true;
  }

  /** A thread that waited while it held a turn could be waiting for itself. */
  private boolean isInsideAnother() {
    RowTurn other = LAST_TAKEN.get();
    return other != null && other != this && other.held && other.current.get() != null;
  }

  private Turn ask(long bytes) {
    Turn turn =
        new Turn(
            memory.claim(bytes, this::giveWay),
            WORK.get(),
            Thread.currentThread(),
            System.nanoTime());
    current.set(turn);
    turn.work().scope().add(this);
    return turn;
  }

  /** All work can begin again from its checkpoint, as it does when a connection is lost. */
  private void giveWay() {
    Turn turn = current.get();
    if (turn == null) {
      return;
    }
    Run run = turn.work().run();
    turn.thread().interrupt();
    release();
    if (run != null) {
      turn.work().scope().abort();
      run.note(
          "It was held up for a minute with a large row in memory, while other processes waited for that memory. It begins again from its checkpoint.");
    }
  }

  private static Fault brokenOff() {
    return new Fault(Code.PLAN_OUTDATED, "The wait for memory for a large row was broken off.", "");
  }

  @Override
  public void release() {
    Turn turn = current.get() == null ? null : current.getAndSet(null);
    if (turn != null) {
      held = false;
      turn.work().scope().remove(this);
      memory.end(turn.claim());
    }
  }

  @Override
  public void close() {
    release();
  }
}
