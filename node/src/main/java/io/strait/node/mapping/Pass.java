package io.strait.node.mapping;

import io.strait.config.params.MappingParams.Strategy;
import io.strait.node.mapping.sql.Warehouse;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.node.problem.Words;
import io.strait.persistence.store.RunStore.Counts;
import java.util.function.LongSupplier;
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
  private final Work flow;
  private final @Nullable Merge merge;
  private final Checks checks;
  private final ErrorTable errors;

  Pass(MappingSession session) {
    this.session = session;
    db = session.target();
    source = session.source();
    binding = session.binding();
    target = db.spelling().quote(binding.target().name());
    flow =
        Work.create(
            db,
            session.workName("flow"),
            binding.unchecked(db.spelling()),
            binding.key().columns());
    merge = binding.is(Strategy.INCREMENTAL) ? new Merge(session, flow) : null;
    checks = new Checks(binding, flow, merge == null ? null : merge.gone());
    errors = new ErrorTable(db, binding);
  }

  ErrorTable errors() {
    return errors;
  }

  /** Has the databases judge the types and the checks, with no row. */
  void rehearse() {
    db.fill(
        flow.table(), binding.fields(), source, session.rowsOf(binding.query()) + " where 1 = 0");
    checks.run();
    db.rollback();
  }

  void createTables() {
    errors.create();
    if (merge != null) {
      merge.createTables();
    }
  }

  /** Whether only the target's own constraints can reject a row. */
  boolean canGoStraight() {
    return merge == null && binding.checks().isEmpty() && binding.key().columns().isEmpty();
  }

  /** With no work table. A row that breaks a constraint fails it. */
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
    db.fill(
        flow.table(),
        binding.fields(),
        source,
        session.rowsOf(part == null ? binding.query() : part.query()));
  }

  /** Checks and writes what was read. */
  Counts write(@Nullable Part part) throws OverLimit {
    db.analyze(flow.table());
    if (merge != null) {
      merge.findGone(part);
    }
    checks.run();
    clearErrors(part);
    long rejected = errors.add("f.", "f.", flow.table() + " f");
    requireWithinLimit(part == null || rejected == 0 ? () -> rejected : errors::count);
    Counts counts = new Counts(0, 0, emptyIfReplacing(), rejected);
    return counts.plus(
        merge != null
            ? merge.write(errors)
            : new Counts(Inserts.of(binding, flow, Work.unmarked("f.")), 0, 0, 0));
  }

  /** What APPEND has rejected may never be given again, so it stays. */
  private void clearErrors(@Nullable Part part) {
    if (part != null) {
      errors.clear(part);
    } else if (!binding.is(Strategy.APPEND)) {
      errors.clear();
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
                  + "; mend the rows or raise the limit, then run or start the mapping again."));
    }
  }
}
