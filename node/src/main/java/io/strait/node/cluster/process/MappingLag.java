package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.support.run.Gauge;
import io.strait.node.support.run.Progress;

/**
 * How far a following mapping is behind the tables that it reads. Its progress changes only when it
 * falls behind or catches up, so an idle mapping stores no events.
 */
public final class MappingLag {
  /** In place of a capture's name: its lag grows from {@code asOf} on. */
  private static final String BEHIND = "(behind)";

  /** The same: it has no work, and its lag is that of its last pass. */
  private static final String CURRENT = "(current)";

  private static final long LAST_PASS_SHOWN_MILLIS = 1000;

  /** A pass that begins so soon after another is for changes that came during that one. */
  private static final long BACK_TO_BACK_MILLIS = 100;

  private final Gauge gauge;
  private final Progress known;
  private long lastPassMillis;

  MappingLag(Gauge gauge, Progress known) {
    this.gauge = gauge;
    this.known = known;
  }

  public static boolean isKnown(Progress progress) {
    return progress.capture().equals(BEHIND) || progress.capture().equals(CURRENT);
  }

  public static long millis(Progress progress) {
    if (progress.capture().equals(BEHIND)) {
      return progress.lagIfStill();
    }
    return sinceChange(progress) < LAST_PASS_SHOWN_MILLIS ? progress.lagMillis() : 0;
  }

  private static long sinceChange(Progress progress) {
    return System.currentTimeMillis() - progress.asOf();
  }

  /** A pass begins, or the mapping does not watch its tables. */
  void fallBehind() {
    Progress now = progress();
    if (!now.capture().equals(BEHIND)) {
      gauge.reached(
          new Progress(
              BEHIND, 0, 0, 0, sinceChange(now) < BACK_TO_BACK_MILLIS ? lastPassMillis : 0));
    }
  }

  void catchUp() {
    Progress now = progress();
    if (now.capture().equals(BEHIND)) {
      lastPassMillis = sinceChange(now);
      gauge.reached(new Progress(CURRENT, 0, 0, 0, now.lagIfStill()));
    }
  }

  /** For a mapping that no longer follows. */
  void forget() {
    if (isKnown(progress())) {
      gauge.reached(Progress.NONE);
    }
  }

  private Progress progress() {
    return requireNonNullElse(gauge.read().progress(), known);
  }
}
