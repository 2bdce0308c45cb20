package io.strait.node.replication.apply;

import io.strait.node.replication.transform.Discards;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.util.Locale;

/**
 * A change that its MAP statement could not make a row of. It fails in its turn, like any other.
 */
record UnmappedChange(Step.Cause cause, Rejection rejection) implements Step {
  @Override
  public void apply(RowTarget target, StepResults ledger) {
    cause.feed().handling().respond(this, cause, rejection, ledger);
  }

  @Override
  public Fault explain(Rejection unused) {
    return new Fault(
        rejection.code(),
        Fault.sentence(
            "The "
                + cause.change().operation().name().toLowerCase(Locale.ROOT)
                + " of key "
                + Discards.keyOf(cause.change())
                + " in "
                + cause.change().table().name()
                + " cannot be mapped to "
                + cause.feed().table()
                + ": "
                + rejection.getMessage()),
        rejection.code() == Code.BEFORE_IMAGE_MISSING
            ? "Give ADD TRANDATA on the source for later changes, or change the MAP statement. Then RELOAD the table, or load it anew if its source is in another cluster, and START the replicat."
            : "Change the MAP statement, or give the error a REPERROR action, then START the replicat.");
  }
}
