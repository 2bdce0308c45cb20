package io.strait.node.support.run;

import io.strait.persistence.change.Tally;
import org.jspecify.annotations.Nullable;

/** Where the work leaves its state for its actor to read, so that it never waits for the actor. */
public final class Gauge {
  /**
   * The state at one moment.
   *
   * @param progress null until this run has learnt where it stands
   */
  public record Reading(
      Phase phase,
      @Nullable String error,
      @Nullable Progress progress,
      @Nullable LoadProgress load,
      long uncollectedChanges) {}

  private static final long LAG_SHOWN_MILLIS = 900;

  private Phase phase = Phase.STARTING;
  private @Nullable String error;
  private @Nullable Progress progress;
  private @Nullable LoadProgress load;
  private Tally uncollected = new Tally();
  private long reloadTaken;
  private long awaited;

  public synchronized void enter(Phase next) {
    if (phase == Phase.RUNNING && next == Phase.LOADING) {
      load = null; // it is an earlier load's
    }
    phase = next;
    error = null;
  }

  /** It is well, and waits for an operator. */
  public synchronized void suspended(String reason) {
    phase = Phase.RUNNING;
    error = reason;
  }

  public synchronized void retrying(String reason) {
    phase = Phase.RETRYING;
    error = reason;
  }

  public synchronized void reached(Progress durable) {
    progress = durable.withLag(durable.lagMillis(), System.currentTimeMillis());
  }

  /** The source has nothing more. The lag of the last transaction still shows for a moment. */
  public synchronized void caughtUp() {
    long now = System.currentTimeMillis();
    if (progress != null && now - progress.asOf() >= LAG_SHOWN_MILLIS) {
      progress = progress.withLag(0, now);
    }
  }

  public synchronized void loading(LoadProgress now) {
    load = now;
  }

  public synchronized void count(Tally done) {
    uncollected.add(done);
  }

  /** The target durably knows of the RELOAD requests up to this one. Enter LOADING first. */
  public synchronized void tookReload(long id) {
    reloadTaken = Math.max(reloadTaken, id);
  }

  public synchronized long reloadTaken() {
    return reloadTaken;
  }

  /** Work that holds its changes back publishes them as soon as it has reached this position. */
  public synchronized void await(long csn) {
    awaited = csn;
  }

  public synchronized long awaited() {
    return awaited;
  }

  public synchronized Reading read() {
    return new Reading(phase, error, progress, load, uncollected.changes());
  }

  public synchronized boolean hasCounts() {
    return !uncollected.tables().isEmpty();
  }

  /** What has been counted since the last call. */
  public synchronized Tally collect() {
    Tally collected = uncollected;
    uncollected = new Tally();
    return collected;
  }
}
