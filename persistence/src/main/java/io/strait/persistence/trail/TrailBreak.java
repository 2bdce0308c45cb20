package io.strait.persistence.trail;

/** A trail no longer has what its reader needs next. */
public final class TrailBreak extends RuntimeException {
  private final long nextAvailable;

  TrailBreak(String message, long nextAvailable) {
    super(message);
    this.nextAvailable = nextAvailable;
  }

  public static TrailBreak rewritten(String trail, long number) {
    return wentBack(trail, "no longer has the event " + number + " that was read", number);
  }

  static TrailBreak wentBack(String trail, String how, long nextAvailable) {
    return new TrailBreak(
        "trail " + trail + " " + how + ": the journal database has gone back to an earlier state",
        nextAvailable);
  }

  /** Where a reader could go on if it gave up what is missing. */
  public long nextAvailable() {
    return nextAvailable;
  }
}
