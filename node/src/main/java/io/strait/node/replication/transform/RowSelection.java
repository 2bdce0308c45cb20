package io.strait.node.replication.transform;

import io.strait.node.replication.transform.expression.Context;
import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.value.Images;
import io.strait.node.support.fault.Code;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import java.util.List;

/**
 * Decides what the filters of some statements make of a change. A row need pass those of only one.
 *
 * <p>Invariant: a target that has the source's rows which pass, and takes the selected changes,
 * still has just the rows which pass.
 */
record RowSelection(List<RowFilter> filters) {
  /** What becomes of a change. */
  enum Fate {
    TAKEN,
    /** An update brings its row into the filters. */
    ENTERS,
    /** An update takes its row out of them. */
    LEAVES,
    LEFT_OUT,
    UNDECIDED;

    RowTransform.Outcome outcome() {
      return switch (this) {
        case TAKEN, ENTERS, LEAVES -> RowTransform.Outcome.MAPPED;
        case LEFT_OUT -> RowTransform.Outcome.FILTERED;
        case UNDECIDED -> RowTransform.Outcome.UNTESTABLE;
      };
    }

    /** The insert or the delete that an update has become; any other change as it is. */
    Entry.RowChange of(Entry.RowChange change) {
      if (this != ENTERS && this != LEAVES) {
        return change;
      } else if (Cascade.isSetOffBy(change)) {
        throw RowError.of(
            "it moves a row across its filter, and cascades to rows that the log lacks");
      } else if (this == LEAVES) {
        return new Entry.RowChange(
            change.table(), Entry.Operation.DELETE, change.identity(), null, change.tokens());
      }
      Row whole = Images.wholeAfter(change);
      if (whole.has(Row.ABSENT)) {
        throw lacking(
            "it brings a row into its filter, and the log lacks the values that did not change");
      }
      return new Entry.RowChange(
          change.table(), Entry.Operation.INSERT, null, whole, change.tokens());
    }
  }

  boolean hasTests() {
    for (RowFilter filter : filters) {
      if (filter.hasTests()) {
        return true;
      }
    }
    return false;
  }

  boolean selectsByRowAlone() {
    return filters.stream().allMatch(RowFilter::selectsByRowAlone);
  }

  /** Throws a {@link RowError} where the log does not say enough. */
  Fate fateOf(Context row) {
    boolean updates = row.change().operation() == Entry.Operation.UPDATE;
    boolean passes = false;
    boolean passed = false;
    boolean undecided = false;
    boolean lacksColumn = false;
    for (RowFilter filter : filters) {
      RowFilter.Verdict verdict = filter.test(row);
      lacksColumn |= verdict == RowFilter.Verdict.LACKS_COLUMN;
      undecided |= verdict == RowFilter.Verdict.UNDECIDED;
      passes |= verdict == RowFilter.Verdict.PASSES;
      passed |= updates ? filter.passedBefore(row, verdict) : passes;
      if (passes && passed) {
        return Fate.TAKEN;
      }
    }
    if (lacksColumn) {
      throw lacking("the log lacks the earlier value of a column that its filter tests");
    } else if (passes) {
      return Fate.ENTERS;
    }
    return undecided ? Fate.UNDECIDED : passed ? Fate.LEAVES : Fate.LEFT_OUT;
  }

  private static RowError lacking(String reason) {
    return new RowError(Code.BEFORE_IMAGE_MISSING, 0, "", reason);
  }
}
