package io.strait.node.connector.oracle.capture;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Runs steps in the order of their SCNs. Oracle promises only the order in which LogMiner meets
 * rows in the logs.
 */
final class ScnOrder {
  interface Step {
    void run() throws InterruptedException;
  }

  private record Waiting(long scn, long number, Step step) {}

  private final Queue<Waiting> waiting =
      new PriorityQueue<>(
          Comparator.comparingLong(Waiting::scn).thenComparingLong(Waiting::number));
  private final long disorder;
  private long highest;
  private long added;

  /** No step may have an SCN that is lower than an earlier one's by more than {@code disorder}. */
  ScnOrder(long disorder) {
    this.disorder = disorder;
  }

  void add(long scn, Step step) throws InterruptedException {
    waiting.add(new Waiting(scn, added++, step));
    highest = Math.max(highest, scn);
    runThrough(highest - disorder);
  }

  void finish() throws InterruptedException {
    runThrough(highest);
  }

  private void runThrough(long scn) throws InterruptedException {
    while (!waiting.isEmpty() && waiting.element().scn() <= scn) {
      waiting.remove().step().run();
    }
  }
}
