package io.strait.node.transform;

import io.strait.config.rules.RowOperation;
import io.strait.config.rules.Shaping;
import io.strait.node.expression.Compiler;
import io.strait.node.expression.Context;
import io.strait.node.expression.Evaluator;
import io.strait.node.expression.Value;
import io.strait.persistence.change.Entry;
import java.util.List;
import java.util.Set;

/** The IGNORE toggles, WHERE and FILTER of one statement, compiled for one table. */
final class RowFilter {
  private record Test(Shaping.Filter filter, Evaluator condition) {}

  private final Set<RowOperation> operations;
  private final List<Test> tests;
  private final boolean selectsByRowAlone;

  RowFilter(Shaping shaping, Compiler compiler) {
    operations = shaping.operations();
    selectsByRowAlone =
        operations.equals(RowOperation.ALL)
            && shaping.filters().stream()
                .allMatch(
                    filter ->
                        filter.on().equals(RowOperation.ALL)
                            && compiler.dependsOnRowOnly(filter.condition()));
    tests =
        shaping.filters().stream()
            .map(filter -> new Test(filter, compiler.compile(filter.condition(), null)))
            .toList();
  }

  static RowOperation kindOf(Entry.Operation operation) {
    return switch (operation) {
      case INSERT -> RowOperation.INSERT;
      case UPDATE -> RowOperation.UPDATE;
      case DELETE -> RowOperation.DELETE;
    };
  }

  boolean ignores(Entry.Operation operation) {
    return !operations.contains(kindOf(operation));
  }

  boolean selectsByRowAlone() {
    return selectsByRowAlone;
  }

  boolean hasTests() {
    return !tests.isEmpty();
  }

  RowMapping.Outcome test(Context row) {
    for (Test test : tests) {
      if (!test.filter().on().contains(kindOf(row.change().operation()))) {
        continue;
      }
      Value verdict = test.condition().evaluate(row);
      Integer raised = test.filter().raisedError();
      if (verdict.state() == Value.State.MISSING) {
        return RowMapping.Outcome.UNTESTABLE;
      } else if (verdict.state() == Value.State.INVALID) {
        throw RowError.of("its filter is invalid: " + verdict.reason());
      } else if (!verdict.isTrue() && raised != null) {
        throw new RowError(raised, "", "it fails its filter, which raises error " + raised);
      } else if (!verdict.isTrue()) {
        return RowMapping.Outcome.FILTERED;
      }
    }
    return RowMapping.Outcome.MAPPED;
  }
}
