package io.strait.node.coordinator;

import io.strait.node.catalog.Group;
import io.strait.node.run.Placement;
import io.strait.node.run.Progress;
import io.strait.persistence.trail.TrailStore;
import java.time.Duration;
import java.time.Instant;

/** How far a process is behind its source. */
public final class Lag {
  /**
   * The lag of the last transaction that passed, or the age of the oldest event that waits for the
   * process if that is greater: one that is stuck or stopped passes nothing.
   */
  public static long millis(Group group, Progress progress, TrailStore trails) {
    Placement place = group.placement();
    if (place == null) {
      return progress.lagMillis();
    }
    long needed = group.needsFrom(progress);
    return trails
        .markFrom(place.trail(), needed == progress.event() ? needed + 1 : needed)
        .map(
            waiting ->
                Math.max(
                    progress.lagMillis(),
                    Duration.between(waiting.storedAt(), Instant.now()).toMillis()))
        .orElse(progress.lagMillis());
  }

  private Lag() {}
}
