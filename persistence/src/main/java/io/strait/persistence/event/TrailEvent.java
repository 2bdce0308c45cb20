package io.strait.persistence.event;

import io.strait.persistence.change.Position;
import java.security.SecureRandom;

/**
 * A batch at its place in a trail.
 *
 * @param previousStamp chains the event to the one before it
 * @param bytesThrough the size of the trail from its very first event through this one
 * @param upstream for a pump's trail, the event that this one was made from
 * @param encrypted whether it is encrypted wherever it is stored; in memory it never is
 */
public record TrailEvent(
    EventId id,
    long previousStamp,
    long bytesThrough,
    Upstream upstream,
    Batch batch,
    boolean encrypted) {
  public TrailEvent(
      EventId id, long previousStamp, long bytesThrough, Upstream upstream, Batch batch) {
    this(id, previousStamp, bytesThrough, upstream, batch, false);
  }

  /** The event that a pump copied, and the placement of the pump under which it did. */
  public record Upstream(long placement, EventId event) {
    public static final Upstream NONE = new Upstream(0, EventId.NONE);
  }

  /** The head of a trail that has no event yet. */
  public static final TrailEvent NONE =
      new TrailEvent(
          EventId.NONE, 0, 0, Upstream.NONE, Batch.empty(Batch.Kind.WHOLE, "", Position.NONE));

  /** About what the journal spends on an event besides its payload. */
  private static final int ROW_OVERHEAD = 256;

  private static final SecureRandom STAMPS = new SecureRandom();

  public long number() {
    return id.number();
  }

  public int size() {
    return ROW_OVERHEAD + batch.payload().length;
  }

  public TrailEvent followedBy(Batch next, Upstream madeFrom) {
    return new TrailEvent(
        new EventId(number() + 1, STAMPS.nextLong()),
        id.stamp(),
        bytesThrough + ROW_OVERHEAD + next.payload().length,
        madeFrom,
        next);
  }

  public TrailEvent encrypted(boolean atRest) {
    return new TrailEvent(id, previousStamp, bytesThrough, upstream, batch, atRest);
  }

  public TrailEvent with(Batch other) {
    return new TrailEvent(id, previousStamp, bytesThrough, upstream, other, encrypted);
  }

  public boolean follows(EventId previous) {
    return number() == previous.number() + 1 && previousStamp == previous.stamp();
  }

  /** All that a writer needs to go on after this event. */
  public TrailEvent asHead() {
    return new TrailEvent(id, previousStamp, bytesThrough, upstream, batch.withoutEntries());
  }
}
