package io.strait.node.replication.pump;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.event.Batch;
import io.strait.persistence.trail.StoredEvents;
import java.util.OptionalLong;

/** Finds where a large transaction begins, since only its first part has its tag and its number. */
final class OpenTransaction {
  /**
   * The first part of the transaction that is open after an event, if one is.
   *
   * @param copied the last event that a trail has had
   */
  static OptionalLong firstPart(StoredEvents store, String trail, long copied) {
    for (long number = copied; ; number--) {
      Batch.Kind kind = store.event(trail, number).orElseThrow(() -> purged(trail)).batch().kind();
      if (kind != Batch.Kind.MIDDLE_PART) {
        return kind == Batch.Kind.FIRST_PART ? OptionalLong.of(number) : OptionalLong.empty();
      }
    }
  }

  private static Fault purged(String trail) {
    return new Fault(
        Code.TRAIL_GAP,
        "The pump stands inside a large transaction whose beginning has been purged from trail "
            + trail
            + ", so its filters cannot tell what to do with the rest.",
        "If it had no filter or tag when it stopped, START it with those parameters until it is past the transaction. Otherwise move it past with ALTER, and RELOAD the tables that the transaction changed.");
  }

  private OpenTransaction() {}
}
