package io.strait.persistence.event;

/**
 * One event of one history of a trail. The stamp is random, so an event that was written again
 * after the journal went back in time has the same number and another stamp.
 */
public record EventId(long number, long stamp) {
  public static final EventId NONE = new EventId(0, 0);
}
