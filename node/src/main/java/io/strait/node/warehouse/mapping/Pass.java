package io.strait.node.warehouse.mapping;

import io.strait.config.params.DelimitedFile;
import io.strait.config.params.MappingParams.Strategy;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.persistence.store.RunStore.Counts;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a mapping, within a transaction of its target: the query's rows go into a work table,
 * are checked there, and go on to the target or the error table. REPLACE deletes and does not
 * truncate, so readers see the old rows until the commit.
 */
final class Pass {
  /** Only the error table has been written. */
  static final class OverLimit extends Exception {
    private final Fault fault;

    OverLimit(Fault fault) {
      super(null, null, false, false);
      this.fault = fault;
    }

    Fault fault() {
      return fault;
    }
  }

  private final MappingSession session;
  private final Warehouse db;
  private final Warehouse source;
  private final Binding binding;
  private final String target;
  private final WorkTable flow;
  private final @Nullable KeyedWriter merge;
  private final Checks checks;
  private final ErrorTable errors;

  Pass(MappingSession session) {
    this.session = session;
    db = session.target();
    source = session.source();
    binding = session.binding();
    target = db.sqlDialect().quote(binding.target().name());
    flow =
        WorkTable.create(
            db,
            session.workName("flow"),
            binding.unchecked(db.sqlDialect()),
            binding.key().columns());
    merge =
        binding.period() != null
            ? new Versions(session, flow, binding.period())
            : binding.is(Strategy.INCREMENTAL) ? new Merge(session, flow) : null;
    checks = new Checks(binding, flow, merge == null ? null : merge.deletions().gone());
    errors = new ErrorTable(db, binding);
  }

  ErrorTable errors() {
    return errors;
  }

  /** Has the databases judge the types and the checks, with no row. */
  void rehearse() {
    if (session.input() == null) {
      fill(session.markedRowsOf(binding.query()) + " where 1 = 0");
    }
    checks.run();
    db.rollback();
  }

  void createTables() {
    errors.create();
    if (merge != null) {
      merge.deletions().createTables();
    }
  }

  /** Whether only the target's own constraints can reject a row. */
  boolean canGoStraight() {
    return session.input() == null
        && merge == null
        && binding.checks().isEmpty()
        && binding.key().columns().isEmpty();
  }

  /**
   * With no work table. A row that breaks a constraint, or has a value that does not fit, fails it.
   */
  Counts straight() {
    clearErrors(null);
    long deleted = emptyIfReplacing();
    return new Counts(
        db.fill(target, binding.fields(), source, session.rowsOf(binding.query())), 0, deleted, 0);
  }

  Counts checked() throws OverLimit {
    read(null);
    return write(null);
  }

  /** Runs the query, in one statement. {@code part} is null for all rows. */
  void read(@Nullable Part part) {
    if (session.input() != null) {
      session.input().readInto(flow, binding);
    } else {
      fill(session.markedRowsOf(part == null ? binding.query() : part.query()));
    }
  }

  private void fill(String rows) {
    List<Field> fields = binding.fields();
    if (db.takesUnread(source)) {
      db.fill(flow.table(), WorkTable.withReason(db, fields), source, rows);
    } else {
      Intake.fill(
          flow,
          binding,
          source.rowsOf(rows),
          IntStream.range(0, fields.size()).boxed().toList(),
          fields.size());
    }
  }

  /** Checks and writes what was read. */
  Counts write(@Nullable Part part) throws OverLimit {
    db.analyze(flow.table());
    if (merge != null) {
      merge.deletions().find(part);
    }
    checks.run();
    if (merge != null) {
      merge.check();
    }
    clearErrors(part);
    long rejected = errors.add("f.", "f.", flow.table() + " f");
    requireWithinLimit(part == null || rejected == 0 ? () -> rejected : errors::count);
    requireRowsToKeep(rejected);
    Counts counts = new Counts(0, 0, emptyIfReplacing(), rejected);
    return counts.plus(
        merge != null
            ? merge.write(errors)
            : new Counts(Inserts.of(binding, flow, WorkTable.unmarked("f."), Map.of()), 0, 0, 0));
  }

  /** The reject of an earlier day may be the only copy of its row, so it stays. */
  private void clearErrors(@Nullable Part part) {
    if (part != null) {
      errors.clear(part.keys(), part.columns());
    } else if (binding.givesAllRows()) {
      errors.clear();
    } else if (merge != null && errors.count() > 0) {
      errors.clear(flow.table(), binding.key().columns());
      errors.clear(merge.deletions().gone().table(), binding.key().columns());
    }
  }

  /** A wrong file, or a column that no value fits, must not empty the target. */
  private void requireRowsToKeep(long rejected) throws OverLimit {
    DelimitedFile file = binding.params().file();
    boolean atRisk =
        file != null
            ? binding.givesAllRows() && (rejected > 0 || !file.allowsEmpty())
            : binding.is(Strategy.REPLACE)
                && rejected > 0
                && db.count(flow.table() + " where " + WorkTable.DETAIL + " is not null") > 0;
    if (atRisk && db.count(flow.table()) == rejected) {
      String left = ", so " + binding.target().name() + " was left as it was.";
      throw new OverLimit(
          rejected == 0
              ? new Fault(
                  Code.SOURCE_FILE_UNUSABLE,
                  "The file has no rows" + left,
                  "If it is meant to be empty, add ALLOWEMPTY to SOURCEFILE.")
              : new Fault(
                  Code.TOO_MANY_REJECTS,
                  "Every row is rejected" + left,
                  "VIEW REJECTS "
                      + binding.params().name()
                      + " says why; fix that, then run or start the mapping again."));
    }
  }

  private long emptyIfReplacing() {
    return binding.is(Strategy.REPLACE) ? db.update("delete from " + target) : 0;
  }

  private void requireWithinLimit(LongSupplier count) throws OverLimit {
    Long most = binding.params().maxRejects();
    long rejected = most == null ? 0 : count.getAsLong();
    if (most != null && rejected > most) {
      throw new OverLimit(
          new Fault(
              Code.TOO_MANY_REJECTS,
              "The checks reject %s, and MAXREJECTS is %d, so %s was left as it was."
                  .formatted(Words.count(rejected, "row"), most, binding.target().name()),
              "See "
                  + errors.name()
                  + "; fix the rows or raise the limit, then run or start the mapping again."));
    }
  }
}
