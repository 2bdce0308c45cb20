package io.strait.node.replication.apply;

import io.strait.node.spi.apply.ChangeLog;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Discard;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Tally;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing to do to the target. */
public interface Step {
  /**
   * Does it on its own, and enters what came of it. Throws a {@link Rejection} if it is refused.
   */
  void apply(RowTarget target, StepResults ledger);

  /** The fault to stop with. The transaction must have been rolled back. */
  default Fault explain(Rejection rejection) {
    return new Fault(
        rejection.code(),
        Fault.sentence(String.valueOf(rejection.getMessage())),
        "Fix that, then START the replicat.");
  }

  /** A change as the trail has it, for a MAP statement that handles its own errors. */
  record Cause(Feed feed, Entry.RowChange change, Place place) {}

  /** With no cause, any error stops the replicat. */
  record Change(TableWriter writer, Entry.RowChange change, @Nullable Cause cause) implements Step {
    public Change(TableWriter writer, Entry.RowChange change) {
      this(writer, change, null);
    }

    boolean needsOrder() {
      return writer.needsOrder() || (cause != null && cause.feed().compares(change));
    }

    @Override
    public void apply(RowTarget target, StepResults ledger) {
      if (cause != null) {
        cause.feed().handling().apply(this, cause, ledger);
      } else if (write()) {
        ledger.applied(this);
      } else {
        throw Rejection.ofMissingRow();
      }
    }

    /** Returns whether its row was found. */
    boolean write() {
      return switch (change.operation()) {
        case INSERT -> {
          writer.insert(List.of(change.result()));
          yield true;
        }
        case DELETE -> writer.delete(List.of(change.identity())) == 1;
        case UPDATE ->
            writer.update(
                    List.of(new TableWriter.Update(change.identity(), change.result(), movesKey())))
                == 1;
      };
    }

    boolean movesKey() {
      Row key = change.identity().select(writer.matchColumns());
      return !change.result().select(writer.matchColumns()).filledFrom(key).equals(key);
    }

    @Override
    public Fault explain(Rejection rejection) {
      return rejection.asFault(writer, change);
    }
  }

  /** A change for a target that keeps records. With no cause, any error stops the replicat. */
  record Recorded(
      ChangeLog log, TableName table, Entry.RowChange change, Place place, @Nullable Cause cause)
      implements Step {
    @Override
    public void apply(RowTarget target, StepResults ledger) {
      try {
        log.change(table, change, place);
        ledger.count(table, change.operation());
      } catch (Rejection rejection) {
        if (cause == null) {
          throw rejection;
        }
        cause.feed().handling().respond(this, cause, rejection, ledger);
      }
    }
  }

  record Truncate(List<TableName> tables) implements Step {
    @Override
    public void apply(RowTarget target, StepResults ledger) {
      target.truncate(tables);
      tables.forEach(table -> ledger.count(table, Tally.Kind.TRUNCATES));
    }

    @Override
    public Fault explain(Rejection rejection) {
      return new Fault(
          Code.TARGET_REJECTED_ROW,
          Fault.sentence("The truncate of " + tables + " was refused: " + rejection.getMessage()),
          "Fix the target, then START the replicat.");
    }
  }

  /** Touches no table: it only counts, or keeps a discard. */
  record Note(TableName table, Tally.Kind kind, @Nullable Discard discard) implements Step {
    @Override
    public void apply(RowTarget target, StepResults ledger) {
      ledger.count(table, kind);
      if (discard != null) {
        ledger.keep(discard);
      }
    }
  }
}
