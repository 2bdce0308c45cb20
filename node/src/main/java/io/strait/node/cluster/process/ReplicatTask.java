package io.strait.node.cluster.process;

import io.strait.node.replication.replicat.ApplyLoop;
import io.strait.node.replication.trail.OneOffLoads;
import io.strait.node.replication.trail.Placement;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Progress;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.trail.TrailReader;
import io.strait.persistence.trail.TrailStore;

/** Runs a replicat up to the end that its trail has now, or of the load that is being written. */
record ReplicatTask(Placement placement, TrailStore trails) {
  void run(ApplyLoop loop, TrailReader reader, Progress known) throws InterruptedException {
    String trail = placement.trail();
    TrailEvent last = trails.event(trail, trails.extent(trail).last()).orElse(TrailEvent.NONE);
    if (OneOffLoads.isDirect(trail)) {
      runDirect(loop, reader, last.batch().capture(), known);
    } else if (last.number() >= placement.startEvent()) {
      loop.until(reached -> passes(reached, last)).run(known);
    }
  }

  /** What it has read is purged at once, so it cannot go back; its extract then sends it again. */
  private void runDirect(ApplyLoop loop, TrailReader reader, String load, Progress known)
      throws InterruptedException {
    reader.purgeBehind(trails);
    try {
      loop.until(reached -> reached.capture().equals(load) && reached.csn() > 0).run(known);
    } catch (Fault fault) {
      if (fault.code() != Code.TRAIL_GAP) {
        throw fault;
      } else if (reader.hasGoneBack()) {
        // Sending it again would end the same way.
        throw new Fault(
            Code.LOAD_FAILED,
            "A row failed, and REPERROR asks for the whole load again, which RMTTASK does not keep.",
            "Use a REPERROR action for single rows, or load through an EXTFILE.");
      }
      throw new Fault(
          Code.LOAD_BROKEN_OFF, "The load was interrupted; its extract sends it again.", "");
    }
  }

  private boolean passes(Checkpoint reached, TrailEvent last) {
    return reached.csn() > 0
        && reached.event().number() >= last.number()
        && reached.transactions() == Checkpoint.WHOLE_EVENT
        && !placement.overrides(reached.placement())
        && trails
            .event(placement.trail(), reached.event().number())
            .filter(event -> event.id().equals(reached.event()))
            .isPresent();
  }
}
