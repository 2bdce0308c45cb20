package io.strait.node.replication.trail;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.Wire;
import io.strait.persistence.trail.TrailBreak;

/**
 * Where a replicat or a pump begins in its trail when it has no checkpoint to follow.
 *
 * @param id 0 unless the operator chose the place, which then counts above an earlier checkpoint
 * @param startCsn the first event's transactions with a lower commit number are skipped
 */
public record Placement(String trail, long startEvent, long id, long startCsn) implements Wire {
  public Placement(String trail, long startEvent, long id) {
    this(trail, startEvent, id, 0);
  }

  public boolean overrides(long checkpointPlacement) {
    return id != 0 && id != checkpointPlacement;
  }

  public Fault cannotPass(TrailBreak broken) {
    return new Fault(
        Code.TRAIL_GAP,
        Fault.sentence("Changes are missing: " + broken.getMessage()),
        remedy(broken.nextAvailable()));
  }

  public Fault cannotPassGap(TrailEvent gap) {
    return new Fault(
        Code.TRAIL_GAP,
        "Changes may be missing before event "
            + gap.number()
            + " of trail "
            + trail
            + ", source position "
            + gap.batch().position()
            + ": its writer was added anew or moved.",
        remedy(gap.number() + 1));
  }

  private static String remedy(long next) {
    return "Load the target afresh, or accept the loss with ALTER name, EXTSEQNO "
        + next
        + " and START the process.";
  }
}
