package io.strait.persistence.trail;

import java.time.Duration;

/** Purges right behind a reader, ahead of its checkpoint. */
final class TrailSweeper {
  private static final long SWEEP_EVERY_NANOS = Duration.ofMillis(200).toNanos();
  private static final int EVENTS_PER_RECLAIM = 512;

  private final String trail;
  private final TrailStore store;
  private long sweptAt = System.nanoTime();
  private long reclaimedThrough;

  TrailSweeper(String trail, TrailStore store) {
    this.trail = trail;
    this.store = store;
  }

  void passed(long number) {
    if (System.nanoTime() - sweptAt < SWEEP_EVERY_NANOS) {
      return;
    }
    store.purge(trail, Math.min(number, store.purgeableThrough(trail)));
    if (number - reclaimedThrough >= EVENTS_PER_RECLAIM) {
      reclaimedThrough = number;
      store.reclaim();
    }
    sweptAt = System.nanoTime();
  }
}
