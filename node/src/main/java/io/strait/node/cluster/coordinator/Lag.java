package io.strait.node.cluster.coordinator;

import io.strait.node.cluster.catalog.Group;
import io.strait.node.replication.trail.Placement;
import io.strait.node.support.run.Progress;
import io.strait.persistence.trail.TrailStore;

/** How far a process is behind its source. */
public final class Lag {
  /** An extract with nothing to capture says so more often than this. */
  private static final long FRESH_MILLIS = 3000;

  /** Only what moves changes through trails knows when they were committed. */
  public static boolean isMeasured(Group group) {
    return group.kind() == Group.Kind.EXTRACT
        || group.kind() == Group.Kind.PUMP
        || group.kind() == Group.Kind.REPLICAT;
  }

  public static long millis(Group group, Progress progress, TrailStore trails) {
    long now = System.currentTimeMillis();
    if (group.captures()) {
      return ofExtract(progress, group.addedAt(), now);
    }
    Placement place = group.placement();
    if (place == null) {
      return progress.lagMillis();
    }
    long needed = group.needsFrom(progress);
    return trails
        .markFrom(place.trail(), needed == progress.event() ? needed + 1 : needed)
        .map(waiting -> ofBusyReader(progress, waiting.storedAt().toEpochMilli(), now))
        .orElse(now - progress.asOf() > FRESH_MILLIS ? 0 : progress.lagMillis());
  }

  /** One that is stopped or stuck cannot know that the source is idle, so its lag grows. */
  static long ofExtract(Progress progress, long addedAt, long now) {
    long silence = now - Math.max(progress.asOf(), addedAt);
    return progress.lagMillis() + (silence > FRESH_MILLIS ? silence : 0);
  }

  /**
   * The age of the oldest event that waits. Events can reach a trail late, so the lag of the one
   * before it counts too, unless that passed long before this one came.
   */
  static long ofBusyReader(Progress progress, long waitingSince, long now) {
    long inherited =
        waitingSince - progress.asOf() > FRESH_MILLIS
            ? 0
            : progress.lagMillis() + now - Math.max(progress.asOf(), waitingSince);
    return Math.max(0, Math.max(now - waitingSince, inherited));
  }

  private Lag() {}
}
