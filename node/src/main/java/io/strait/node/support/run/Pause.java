package io.strait.node.support.run;

import java.time.Duration;
import java.util.Optional;

/** What a writer does while its trail is full. */
public final class Pause {
  private static final Duration LOOK_AGAIN = Duration.ofMillis(250);

  /**
   * Returns whether there was a pause. Not inside a transaction: readers cannot get past half of
   * one, so the pause would never end.
   */
  public static boolean waitOut(Run run, Runnable meanwhile) throws InterruptedException {
    Optional<String> reason = run.pausedBecause();
    if (reason.isEmpty()) {
      return false;
    }
    run.gauge().retrying(reason.get());
    while (run.pausedBecause().isPresent() && !run.stopping()) {
      meanwhile.run();
      Thread.sleep(LOOK_AGAIN.toMillis());
    }
    run.gauge().enter(Phase.RUNNING);
    return true;
  }

  private Pause() {}
}
