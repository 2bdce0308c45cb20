package io.strait.node.support.run;

import io.strait.persistence.format.Wire;

/**
 * How far a process has durably come.
 *
 * @param csn the source position
 * @param event the last trail event that it no longer needs but must find again; 0 for none
 * @param placement the operator's placement under which it read that event
 * @param lagMillis from the source's commit of the last transaction until it passed here
 * @param asOf when that lag held, in milliseconds since 1970; the {@link Gauge} fills it in
 */
public record Progress(
    String capture, long csn, long event, long placement, long lagMillis, long asOf)
    implements Wire {
  public static final Progress NONE = new Progress("", 0, 0, 0, 0);

  public Progress(String capture, long csn, long event, long placement, long lagMillis) {
    this(capture, csn, event, placement, lagMillis, 0);
  }

  Progress withLag(long millis, long at) {
    return new Progress(capture, csn, event, placement, millis, at);
  }

  /** The lag by now, if nothing has passed since. */
  public long lagIfStill() {
    return asOf == 0 ? 0 : lagMillis + Math.max(0, System.currentTimeMillis() - asOf);
  }

  public static long lagSince(long commitMicros) {
    return commitMicros == 0 ? 0 : Math.max(0, System.currentTimeMillis() - commitMicros / 1000);
  }
}
