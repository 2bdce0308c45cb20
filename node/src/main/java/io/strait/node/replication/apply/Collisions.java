package io.strait.node.replication.apply;

import io.strait.config.rules.ApplyMode;
import io.strait.config.rules.MapRule;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.value.Images;
import io.strait.node.support.fault.Code;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.Tally;
import java.util.List;

/** HANDLECOLLISIONS, OVERRIDEDUPS and INSERTMISSINGUPDATES. Each case that they fix is counted. */
final class Collisions {
  private final Feed feed;
  private final RowTarget target;
  private final boolean handlesAll;
  private final boolean overwrites;
  private final boolean insertsMissing;
  private final boolean keepsHistory;

  Collisions(Feed feed, RowTarget target, MapRule rule, boolean handlesAll) {
    this.feed = feed;
    this.target = target;
    this.handlesAll = handlesAll;
    overwrites = handlesAll || rule.has(ApplyMode.OVERRIDEDUPS);
    insertsMissing = rule.has(ApplyMode.INSERTMISSINGUPDATES);
    keepsHistory = rule.keepsHistory();
  }

  boolean isLenient() {
    return overwrites || insertsMissing;
  }

  void apply(Step.Change step, Step.Cause cause, InOrder follows) {
    StepResults ledger = follows.ledger();
    switch (step.change().operation()) {
      case INSERT -> {
        if (!overwrites) {
          step.write();
        } else if (insertOrOverwrite(step)) {
          ledger.count(feed.table(), Tally.Kind.INSERT_COLLISIONS);
        }
      }
      case UPDATE -> {
        if (!update(step, ledger)) {
          updateMissing(step, cause, follows);
          ledger.count(feed.table(), Tally.Kind.UPDATE_COLLISIONS);
        }
      }
      case DELETE -> {
        if (!step.write()) {
          if (!handlesAll) {
            throw Rejection.ofMissingRow();
          }
          ledger.count(feed.table(), Tally.Kind.DELETE_COLLISIONS);
        }
      }
    }
    ledger.applied(step);
  }

  /** Returns whether there was a row in its way. */
  private boolean insertOrOverwrite(Step.Change insert) {
    TableWriter writer = insert.writer();
    Row row = insert.change().result();
    if (writer.isKeyed() && overwrite(writer, row)) {
      return true;
    } else if (writer.isKeyed() || !findsRowInTheWay(writer)) {
      insert.write();
      return false;
    }
    // A unique index whose columns can be NULL is no key, so only the target can tell a duplicate.
    target.mark();
    try {
      insert.write();
      return false;
    } catch (Rejection rejection) {
      if (rejection.code() != Code.TARGET_ROW_EXISTS) {
        throw rejection;
      }
      target.undo();
      if (!overwrite(writer, row)) {
        throw rejection;
      }
      return true;
    }
  }

  private static boolean overwrite(TableWriter writer, Row row) {
    return writer.update(List.of(new TableWriter.Update(row, row, false))) == 1;
  }

  /** In a history with no key, many rows match, and the wrong one could be taken. */
  private boolean findsRowInTheWay(TableWriter writer) {
    return writer.isKeyed() || (!keepsHistory && writer.matchColumns().length > 0);
  }

  /**
   * A row that has the new key makes way, so that the moved one keeps the values that the log
   * lacks.
   */
  private boolean update(Step.Change step, StepResults ledger) {
    if (!handlesAll || !findsRowInTheWay(step.writer()) || !step.movesKey()) {
      return step.write();
    }
    target.mark();
    try {
      return step.write();
    } catch (Rejection rejection) {
      if (rejection.code() != Code.TARGET_ROW_EXISTS) {
        throw rejection;
      }
      target.undo();
      if (step.writer().delete(List.of(Images.wholeAfter(step.change()))) == 0 || !step.write()) {
        throw rejection;
      }
      ledger.count(feed.table(), Tally.Kind.UPDATE_COLLISIONS);
      return true;
    }
  }

  private void updateMissing(Step.Change step, Step.Cause cause, InOrder follows) {
    if (!handlesAll && !insertsMissing) {
      throw Rejection.ofMissingRow();
    }
    Row row = Images.wholeAfter(step.change());
    if (handlesAll && step.movesKey() && step.writer().isKeyed() && overwrite(step.writer(), row)) {
      return;
    }
    Entry.RowChange source = cause.change();
    boolean complete =
        !(source.after() == null ? source.identity() : Images.wholeAfter(source)).has(Row.ABSENT);
    if (complete && handlesAll && !step.writer().isKeyed()) {
      insertOrOverwrite(feed.insertion(row));
    } else if (complete || insertsMissing) {
      feed.insertion(complete ? row : Images.withNullForAbsent(row)).write();
    } else {
      follows.add(
          feed.discarded(
              cause, "The target has no such row, and the log lacks some of its values."));
    }
  }
}
