package io.strait.node.replication.transform;

import io.strait.config.expression.Expression;
import io.strait.config.rules.RowOperation;
import io.strait.config.rules.Shaping;
import io.strait.node.replication.transform.expression.Compiler;
import io.strait.node.replication.transform.expression.Context;
import io.strait.node.replication.transform.expression.Evaluator;
import io.strait.node.replication.transform.expression.Value;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import java.util.BitSet;
import java.util.List;

/** The IGNORE toggles, WHERE and FILTER of one statement, compiled for one table. */
final class RowFilter {
  enum Verdict {
    PASSES,
    FAILS,
    /** A value is MISSING, as that of a lookup which found no row. */
    UNDECIDED,
    /** The log lacks an earlier value that the filter reads. */
    LACKS_COLUMN
  }

  /** {@code ofRow} is whether it says which rows belong, and not which changes. */
  private record Test(Shaping.Filter filter, Evaluator condition, BitSet columns, boolean ofRow) {}

  private final Shaping shaping;
  private final List<Test> tests;

  /** The filters cut at each AND. Empty unless updates move rows in and out. */
  private final List<Test> conjuncts;

  RowFilter(Shaping shaping, Compiler compiler, boolean mayMoveRows) {
    this.shaping = shaping;
    tests =
        shaping.filters().stream()
            .map(filter -> compile(filter, filter.condition(), compiler))
            .toList();
    List<Test> parts =
        shaping.filters().stream()
            .flatMap(
                filter ->
                    filter.condition().conjuncts().map(part -> compile(filter, part, compiler)))
            .toList();
    conjuncts =
        mayMoveRows && shaping.movesRows() && parts.stream().anyMatch(Test::ofRow)
            ? parts
            : List.of();
  }

  private static Test compile(Shaping.Filter filter, Expression condition, Compiler compiler) {
    return new Test(
        filter,
        compiler.compile(condition, null),
        compiler.columnsRead(condition),
        filter.on().equals(RowOperation.ALL) && compiler.dependsOnRowOnly(condition));
  }

  static RowOperation kindOf(Entry.Operation operation) {
    return switch (operation) {
      case INSERT -> RowOperation.INSERT;
      case UPDATE -> RowOperation.UPDATE;
      case DELETE -> RowOperation.DELETE;
    };
  }

  boolean ignores(Entry.Operation operation) {
    return !shaping.operations().contains(kindOf(operation));
  }

  boolean selectsByRowAlone() {
    return shaping.operations().equals(RowOperation.ALL) && tests.stream().allMatch(Test::ofRow);
  }

  boolean hasTests() {
    return !tests.isEmpty();
  }

  /** Tests the new row of an insert or an update, and the old row of a delete. */
  Verdict test(Context row) {
    if (ignores(row.change().operation())) {
      return Verdict.FAILS;
    }
    for (Test test : conjuncts) {
      if (isOfBelonging(test) && lacksEarlier(row.change(), test.columns())) {
        return Verdict.LACKS_COLUMN;
      }
    }
    for (Test test : tests) {
      Verdict verdict = verdict(test, row);
      if (verdict != Verdict.PASSES) {
        return verdict;
      }
    }
    return Verdict.PASSES;
  }

  /**
   * Whether the row passed before an update, of which {@link #test} has given a verdict. What is
   * asked of the change itself, as its time, is answered as it was there.
   */
  boolean passedBefore(Context update, Verdict after) {
    if (conjuncts.isEmpty()) {
      return after == Verdict.PASSES;
    }
    Context before =
        new Context(
            update.change(),
            Context.Image.BEFORE,
            update.place(),
            update.error(),
            update.lookups());
    for (Test test : conjuncts) {
      if (applies(test, update)
          && !test.condition().evaluate(isOfBelonging(test) ? before : update).isTrue()) {
        return false;
      }
    }
    return true;
  }

  /** A filter with RAISEERROR checks rows, and does not select them. */
  private static boolean isOfBelonging(Test test) {
    return test.ofRow() && test.filter().raisedError() == null;
  }

  private static boolean applies(Test test, Context row) {
    return test.filter().on().contains(kindOf(row.change().operation()));
  }

  private Verdict verdict(Test test, Context row) {
    if (!applies(test, row)) {
      return Verdict.PASSES;
    }
    Value value = test.condition().evaluate(row);
    Integer raised = test.filter().raisedError();
    if (value.state() == Value.State.MISSING) {
      return !shaping.keepsFilteredRows() && lacksEarlier(row.change(), test.columns())
          ? Verdict.LACKS_COLUMN
          : Verdict.UNDECIDED;
    } else if (value.state() == Value.State.INVALID) {
      throw RowError.of("its filter is invalid: " + value.reason());
    } else if (!value.isTrue() && raised != null) {
      throw new RowError(raised, "", "it fails its filter, which raises error " + raised);
    }
    return value.isTrue() ? Verdict.PASSES : Verdict.FAILS;
  }

  private static boolean lacksEarlier(Entry.RowChange change, BitSet columns) {
    if (change.operation() == Entry.Operation.INSERT) {
      return false;
    }
    Row before = change.before();
    for (int i = columns.nextSetBit(0); i >= 0; i = columns.nextSetBit(i + 1)) {
      if (before == null
          ? !change.table().columns().get(i).identifying()
          : before.lengthAt(before.field(i)) == Row.ABSENT) {
        return true;
      }
    }
    return false;
  }
}
