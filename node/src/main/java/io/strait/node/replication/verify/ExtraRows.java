package io.strait.node.replication.verify;

import io.strait.node.replication.tables.Ownership;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Says which of the rows that only the target has are differences, which REPAIR then deletes. */
final class ExtraRows {
  private final List<Ownership.Standing> standings;
  private final Map<TableDefinition, Predicate<Row>> owned = new HashMap<>();

  /** There is a standing for each source table that feeds the target's. */
  ExtraRows(List<Ownership.Standing> standings) {
    this.standings = standings;
  }

  boolean areDifferences(Layout.Held row) {
    return owned.computeIfAbsent(row.table(), this::ownedOf).test(row.row());
  }

  String remark(long rows) {
    String why =
        standings.stream()
            .filter(Ownership.Shared.class::isInstance)
            .map(each -> ((Ownership.Shared) each).why())
            .findFirst()
            .orElse(
                standings.contains(new Ownership.Archive())
                    ? "the parameters say that it keeps rows"
                    : "the filter would not have let them in");
    return "Only on the target: "
        + Words.count(rows, "row")
        + ". Those do not count as differences, because "
        + why
        + ".";
  }

  private Predicate<Row> ownedOf(TableDefinition layout) {
    Predicate<Row> ownedByAny = row -> false;
    for (Ownership.Standing standing : standings) {
      if (standing instanceof Ownership.ExactCopy) {
        ownedByAny = row -> true;
      } else if (standing instanceof Ownership.FilteredCopy filtered) {
        ownedByAny = ownedByAny.or(filtered.scope().rowsOf(layout));
      } else {
        return row -> false;
      }
    }
    return ownedByAny;
  }
}
