package io.strait.node.support.memory;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the sum of the large rows that a node has in memory. Claims are granted in their order.
 *
 * <p>Invariant: the rows that are being worked on add up to at most the limit for one row. A holder
 * whose thread has stopped computing is blocked, and makes no further copies of its row; with
 * those, the sum is at most twice the limit.
 *
 * <p>A blocked holder may be waiting for a database lock of a process that waits here. So when
 * blocked holders keep the next claim out for too long, the youngest is told to give way. The
 * oldest never is: work that is merely slow still ends, and every claim fits beside it.
 */
final class RowMemory {
  static final RowMemory OF_NODE =
      new RowMemory(RowLimit.BYTES, Duration.ofSeconds(5), Duration.ofMinutes(1));

  private static final long LOOK_AGAIN_NANOS = Duration.ofMillis(100).toNanos();

  /** More processor time than keeping a connection alive takes. */
  private static final long WORK_NANOS = Duration.ofMillis(100).toNanos();

  /** Waits, is granted, and ends. */
  static final class Claim {
    private final long bytes;
    private final Thread thread = Thread.currentThread();
    private final Runnable giveWay;
    private boolean granted;
    private long workedAt;
    private long cpuNanos;
    private boolean toldToGiveWay;

    private Claim(long bytes, Runnable giveWay) {
      this.bytes = bytes;
      this.giveWay = giveWay;
    }

    private long blockedNanos() {
      long cpu = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
      if (cpu - cpuNanos > WORK_NANOS) {
        cpuNanos = cpu;
        workedAt = System.nanoTime();
      }
      return System.nanoTime() - workedAt;
    }
  }

  private final long limit;
  private final long blockedAfterNanos;
  private final long stuckNanos;
  private final Deque<Claim> waiting = new ArrayDeque<>();
  private final List<Claim> holding = new ArrayList<>();

  RowMemory(long limit, Duration blockedAfter, Duration stuckAfter) {
    this.limit = limit;
    blockedAfterNanos = blockedAfter.toNanos();
    stuckNanos = stuckAfter.toNanos();
  }

  /** {@code giveWay} must lead to the claim's end. It is run on the thread of another claim. */
  synchronized Claim claim(long bytes, Runnable giveWay) {
    Claim claim = new Claim(Math.min(bytes, limit), giveWay);
    waiting.add(claim);
    return claim;
  }

  /** Returns whether it has been granted, at the latest after a tenth of a second. */
  boolean await(Claim claim, long longestNanos) throws InterruptedException {
    Claim stuck;
    synchronized (this) {
      grant();
      if (!claim.granted && longestNanos > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, Math.min(longestNanos, LOOK_AGAIN_NANOS));
      }
      if (claim.granted) {
        return true;
      }
      stuck = pickStuck();
    }
    if (stuck != null) {
      stuck.giveWay.run();
    }
    return false;
  }

  synchronized void end(Claim claim) {
    waiting.remove(claim);
    holding.remove(claim);
    grant();
  }

  private void grant() {
    while (!waiting.isEmpty() && fits(waiting.element())) {
      Claim next = waiting.remove();
      next.granted = true;
      next.workedAt = System.nanoTime();
      holding.add(next);
      notifyAll();
    }
  }

  private boolean fits(Claim next) {
    long all = next.bytes;
    long working = next.bytes;
    for (Claim held : holding) {
      all += held.bytes;
      working += held.blockedNanos() < blockedAfterNanos ? held.bytes : 0;
    }
    return working <= limit && all <= 2 * limit;
  }

  private @Nullable Claim pickStuck() {
    if (holding.size() < 2 || waiting.isEmpty()) {
      return null;
    }
    Claim youngest = holding.get(holding.size() - 1);
    if (youngest.toldToGiveWay || youngest.blockedNanos() < stuckNanos) {
      return null;
    }
    youngest.toldToGiveWay = true;
    return youngest;
  }
}
