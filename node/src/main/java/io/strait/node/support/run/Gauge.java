package io.strait.node.support.run;

import io.strait.persistence.change.Tally;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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

  /** Counts, and how far they and all earlier ones reach. */
  public record Collected(Tally tally, Map<String, Progress> counted) {}

  private static final long LAG_SHOWN_MILLIS = 900;

  private Phase phase = Phase.STARTING;
  private @Nullable String error;
  private @Nullable Progress progress;
  private @Nullable LoadProgress load;
  private Tally uncollected = new Tally();
  private final Map<String, Progress> counted = new TreeMap<>();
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
    // A reader that tries again finds its checkpoint again, which is no progress.
    if (progress == null
        || durable.event() == 0
        || !progress.withLag(0, 0).equals(durable.withLag(0, 0))) {
      progress = durable.withLag(durable.lagMillis(), System.currentTimeMillis());
    }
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

  /** Counts what has become durable up to a mark, so that the two are collected together. */
  public synchronized void countThrough(String output, Progress mark, Runnable counting) {
    counting.run();
    counted.put(output, mark);
  }

  /** The marks of earlier runs. */
  public synchronized void countOnFrom(Map<String, Progress> marks) {
    counted.putAll(marks);
  }

  /** Up to where the changes of one of the process's outputs have been counted. */
  public synchronized Optional<Progress> counted(String output) {
    return Optional.ofNullable(counted.get(output));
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
  public synchronized Collected collect() {
    Collected collected = new Collected(uncollected, new TreeMap<>(counted));
    uncollected = new Tally();
    return collected;
  }
}
