package io.strait.node.cluster.coordinator;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.params.ManagerParams;
import io.strait.config.settings.ClusterSettings;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Trail;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import io.strait.node.replication.trail.OneOffLoads;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Words;
import io.strait.persistence.trail.TrailStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Purges trails behind their slowest readers, and says which have grown too large. */
final class TrailKeeper {
  private static final long PURGE_EVERY_NANOS = Duration.ofSeconds(10).toNanos();
  private static final long RECLAIM_EVERY_NANOS = Duration.ofSeconds(30).toNanos();

  /** Asks the coordinator, and returns how far the trail may be purged. */
  interface Grant {
    Long upTo(String trail, long through);
  }

  private final ClusterSettings settings;
  private final TrailStore store;
  private final Grant grant;
  private long purgedAt = System.nanoTime() - PURGE_EVERY_NANOS;
  private long reclaimedAt = System.nanoTime();
  private boolean hasPurged;

  TrailKeeper(Services services, Grant grant) {

    this.grant = grant;
    settings = services.settings();
    store = services.trails();
  }

  /**
   * Returns the trails that are full, with the reason. Only what is held counts, not the window.
   */
  Map<String, String> checkSizes(
      Catalog catalog, Map<String, ProcessReport> reports, BiConsumer<String, String> raise) {
    Map<String, String> full = new TreeMap<>();
    for (Trail trail : catalog.trails().values()) {
      if (OneOffLoads.isDirect(trail.name())) {
        continue; // its two ends keep it small
      }
      TrailHold hold = TrailHold.of(catalog, trail.name(), reports);
      long held = store.bytesAfter(trail.name(), hold.from());
      String holder =
          hold.reader() == null
              ? "it has no reader. Add one"
              : hold.reader() + " has not read it. Start, fix or delete that process";
      if (held >= settings.trailMaxSize()) {
        full.put(
            trail.name(),
            Code.TRAIL_FULL
                + ": Trail "
                + trail.name()
                + " has reached "
                + Words.size(settings.trailMaxSize())
                + ", since "
                + holder
                + "; its writer then goes on by itself.");
      }
      long alarmSize = Math.min(settings.trailAlarmSize(), settings.trailMaxSize() / 2);
      if (held >= alarmSize) {
        raise.accept(
            requireNonNullElse(
                hold.reader(), requireNonNullElse(trail.writer(), ManagerParams.FILE_NAME)),
            "Trail "
                + trail.name()
                + " keeps more than "
                + Words.size(alarmSize)
                + ", since "
                + holder
                + ".");
      }
    }
    return full;
  }

  void purge(ManagerParams policy, Catalog catalog, Map<String, ProcessReport> reports) {
    if (System.nanoTime() - purgedAt < PURGE_EVERY_NANOS) {
      return;
    }
    purgedAt = System.nanoTime();
    for (Trail trail : catalog.trails().values()) {
      TrailStore.Extent extent = store.extent(trail.name());
      long applied =
          Math.min(
              TrailHold.of(catalog, trail.name(), reports).from() - 1,
              store.purgeableThrough(trail.name()));
      long through = lastOutsideWindow(policy, trail.name(), extent, applied);
      if (through >= extent.first()) {
        store.purge(trail.name(), Math.min(through, grant.upTo(trail.name(), through)));
        hasPurged = true;
      }
    }
    if (hasPurged && System.nanoTime() - reclaimedAt > RECLAIM_EVERY_NANOS) {
      hasPurged = false;
      reclaimedAt = System.nanoTime();
      store.reclaim();
    }
  }

  /** Events leave the window in order, so the last that has is found by halving. */
  private long lastOutsideWindow(
      ManagerParams policy, String trail, TrailStore.Extent extent, long applied) {
    long outside = extent.first() - 1;
    for (long inside = applied + 1; inside - outside > 1; ) {
      long middle = (outside + inside) / 2;
      if (store.markFrom(trail, middle).filter(mark -> isKept(policy, trail, mark)).isPresent()) {
        inside = middle;
      } else {
        outside = middle;
      }
    }
    return outside;
  }

  private boolean isKept(ManagerParams policy, String trail, TrailStore.Mark mark) {
    Duration age = Duration.between(mark.storedAt(), Instant.now());
    long later = store.bytesAfter(trail, mark.number());
    return (age.compareTo(settings.trailKeepFor()) < 0 && later < settings.trailKeepAtMost())
        || policy.purge().stream()
            .filter(rule -> rule.trails().matches(trail))
            .anyMatch(rule -> age.compareTo(rule.minKeep()) < 0 || later < rule.minKeepBytes());
  }
}
