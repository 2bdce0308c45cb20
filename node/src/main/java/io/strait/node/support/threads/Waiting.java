package io.strait.node.support.threads;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for a condition that nothing announces, looking often at first and then less so. */
public final class Waiting {
  private static final long FIRST_PAUSE_MILLIS = 5;
  private static final long LONGEST_PAUSE_MILLIS = 50;

  /** Returns false if the time ran out. */
  public static boolean until(Duration longest, BooleanSupplier holds) throws InterruptedException {
    long began = System.nanoTime();
    for (long pause = FIRST_PAUSE_MILLIS;
        !holds.getAsBoolean();
        pause = Math.min(pause + 5, LONGEST_PAUSE_MILLIS)) {
      if (Duration.ofNanos(System.nanoTime() - began).compareTo(longest) > 0) {
        return false;
      }
      Thread.sleep(pause);
    }
    return true;
  }

  private Waiting() {}
}
