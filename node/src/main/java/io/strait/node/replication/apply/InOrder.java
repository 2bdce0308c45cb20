package io.strait.node.replication.apply;

import io.strait.node.spi.apply.RowTarget;
import io.strait.persistence.change.Place;
import java.util.List;

/** Applies each step as it is added: those that come of handling an error. */
record InOrder(RowTarget target, Place place, Ledger ledger) implements Steps {
  /** A step that fails here stops the replicat in its own name. */
  @Override
  public void add(Step step) {
    if (step instanceof Unmapped unmapped) {
      throw new Paths.Stopped(step, unmapped.rejection());
    }
    ledger.add(Paths.ordered(target, List.of(step)));
  }

  @Override
  public void writeNow() {}
}
