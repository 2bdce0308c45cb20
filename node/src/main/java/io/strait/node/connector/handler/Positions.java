package io.strait.node.connector.handler;

import io.strait.node.spi.apply.Checkpoint;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import org.jspecify.annotations.Nullable;

/**
 * Gives each record its position, by which a reader finds the latest state of a row.
 *
 * <p>Invariant: a replicat's positions never fall, and are at least what the source's commit number
 * gives. A load's rows share the position just below its snapshot's. So they sort before every
 * change that the snapshot lacks, whichever replicat delivers that, and through whichever trail.
 */
final class Positions {
  /** Release 0.1.0 wrote the trail event's number times this, plus the record's place in it. */
  private static final long PER_EVENT = 10_000_000_000L;

  /** Above what 0.1.0 wrote for its first 100 million events, and within a signed 64-bit number. */
  private static final long FIRST = 1_000_000_000_000_000_000L;

  /** Room for a transaction's records. A larger one runs on, and those that follow it give way. */
  private static final long PER_COMMIT_NUMBER = 1000;

  /** Beyond this, changes are only counted, and another replicat's load sorts before them all. */
  private static final long HIGHEST_COMMIT_NUMBER = 8_000_000_000_000_000L;

  private long last;
  private long committed;
  private Entry.@Nullable Begin load;

  /** Goes on from what was published. */
  void resume(DeliveryState stored) {
    Checkpoint reached = stored.checkpoint();
    committed =
        stored.position() > 0 || reached == null
            ? stored.position()
            : Math.min(reached.event().number() + 1, floorOf(Long.MAX_VALUE) / PER_EVENT)
                * PER_EVENT;
    rollback();
  }

  long ofChange(Place place) {
    load = null;
    return advance(floorOf(place.csn()));
  }

  /** A load's transaction is none of the source's, and so has no id. */
  long ofInsert(Place place) {
    Entry.Begin transaction = place.transaction();
    if (transaction.transactionId() != 0) {
      return ofChange(place);
    } else if (transaction.equals(load)) {
      return last;
    }
    load = transaction;
    if (place.csn() == 0) {
      // The login could not learn the snapshot's position, so only the time orders such loads.
      return advance(FIRST + transaction.commitMicros() / 1_000_000);
    }
    // In a trail, a load has the commit number before its snapshot's position.
    return advance(floorOf(place.event() == 0 ? place.csn() : place.csn() + 1) - 1);
  }

  /** Of the last record that was committed. */
  long committed() {
    return committed;
  }

  void commit() {
    committed = last;
  }

  void rollback() {
    last = committed;
    load = null;
  }

  private long advance(long atLeast) {
    last = Math.max(last + 1, atLeast);
    return last;
  }

  private static long floorOf(long csn) {
    return FIRST + Math.min(csn, HIGHEST_COMMIT_NUMBER) * PER_COMMIT_NUMBER;
  }
}
