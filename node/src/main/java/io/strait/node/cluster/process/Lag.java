package io.strait.node.cluster.process;

import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.remote.Sender;
import io.strait.node.replication.trail.Placement;
import io.strait.node.support.run.Progress;
import io.strait.persistence.trail.TrailStore;
import java.util.Optional;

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

  /** The reader of a trail from another site is at least as far behind as that trail. */
  public static long millis(Group group, Progress progress, Services services) {
    long now = System.currentTimeMillis();
    return Math.max(
        inThisCluster(group, progress, services.trails(), now),
        Optional.ofNullable(group.placement())
            .flatMap(place -> new Sender(place.trail(), services.journal()).heartbeat())
            .map(beat -> of(beat, now))
            .orElse(0L));
  }

  /** It grows once the heartbeat has stopped. */
  static long of(Sender.Heartbeat last, long now) {
    return grown(last.lagMillis(), now - last.at());
  }

  private static long grown(long lagMillis, long silence) {
    return lagMillis + (silence > FRESH_MILLIS ? silence : 0);
  }

  private static long inThisCluster(Group group, Progress progress, TrailStore trails, long now) {
    if (MappingLag.isKnown(progress)) {
      return MappingLag.millis(progress);
    } else if (group.captures()) {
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
    return grown(progress.lagMillis(), now - Math.max(progress.asOf(), addedAt));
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
