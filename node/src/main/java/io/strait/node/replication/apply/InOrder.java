package io.strait.node.replication.apply;

import io.strait.node.spi.apply.RowTarget;
import io.strait.persistence.change.Place;
import java.util.List;

/** Applies each step as it is added: those that come of handling an error. */
record InOrder(RowTarget target, Place place, StepResults ledger) implements Steps {
  /** A step that fails here stops the replicat in its own name. */
  @Override
  public void add(Step step) {
    if (step instanceof UnmappedChange unmapped) {
      throw new ApplyPaths.Stopped(step, unmapped.rejection());
    }
    ledger.add(ApplyPaths.ordered(target, List.of(step)));
  }

  @Override
  public void writeNow() {}
}
