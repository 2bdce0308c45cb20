package io.strait.node.replication.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.strait.node.replication.transform.ColumnNames;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fixes rows of one table beside the running replicat. A row is locked, and changed only if it is
 * still as the comparison found it; the next comparison sees to any that was not.
 */
final class Repair {
  /** The replicat may be waiting for one of the rows. */
  private static final int ROWS_PER_COMMIT = 100;

  /** A table that refers to itself takes about one for each level. */
  private static final int MOST_PASSES = 30;

  private final LoadTarget target;
  private final TableName table;
  private final Layout layout;
  private final Map<TableDefinition, TableWriter> writers = new HashMap<>();
  private final Set<String> refusals = new LinkedHashSet<>();
  private final List<Difference> refused = new ArrayList<>();

  Repair(LoadTarget target, TableName table, Layout layout) {
    this.target = target;
    this.table = table;
    this.layout = layout;
  }

  /**
   * Returns how many were fixed. Deletes come first and inserts last, so that unique values are
   * free in time.
   */
  long fix(List<Difference> differences) {
    List<Difference> inOrder =
        differences.stream()
            .sorted(
                Comparator.comparingInt(
                    each -> each.expected() == null ? 0 : each.found() != null ? 1 : 2))
            .toList();
    long fixed = pass(inOrder);
    long gained = fixed;
    for (int passes = 1; gained > 0 && passes < MOST_PASSES; passes++) {
      gained = pass(List.copyOf(refused));
      fixed += gained;
    }
    return fixed + replace(refused.stream().filter(this::isReplaceable).toList());
  }

  private long pass(List<Difference> inOrder) {
    refused.clear();
    long fixed = 0;
    for (int from = 0; from < inOrder.size(); from += ROWS_PER_COMMIT) {
      try {
        long some =
            inOrder.subList(from, Math.min(inOrder.size(), from + ROWS_PER_COMMIT)).stream()
                .filter(this::attempt)
                .count();
        target.commitLoad(List.of());
        fixed += some;
      } catch (Rejection atCommit) {
        target.rollback();
        refusals.add(String.valueOf(atCommit.getMessage()));
      }
    }
    return fixed;
  }

  /**
   * Rows that hold each other's unique values cannot be updated in any order, so they are deleted
   * and inserted in one transaction.
   */
  private long replace(List<Difference> rows) {
    if (rows.size() < 2) {
      return 0;
    }
    try {
      List<Difference> deleted = rows.stream().filter(each -> fix(null, each.found())).toList();
      if (deleted.stream().allMatch(each -> fix(each.expected(), null))) {
        target.commitLoad(List.of());
        return deleted.size();
      }
    } catch (Rejection rejection) {
      refusals.add(String.valueOf(rejection.getMessage()));
    }
    target.rollback();
    return 0;
  }

  /** Whether the source gives all of the row, and deleting it sets nothing off. */
  private boolean isReplaceable(Difference difference) {
    Layout.Held found = difference.found();
    Layout.Held expected = difference.expected();
    return found != null
        && expected != null
        && !expected.normalized().has(Row.ABSENT)
        && found.table().columns().stream()
            .allMatch(column -> column.generated() || layout.names().contains(column.name()))
        && !writerOf(found.table()).needsOrder();
  }

  List<String> remarks() {
    return refusals.stream()
        .limit(5)
        .map(reason -> Fault.sentence("The target refused a repair: " + reason))
        .toList();
  }

  private boolean attempt(Difference difference) {
    target.mark();
    try {
      return fix(difference.expected(), difference.found());
    } catch (Rejection rejection) {
      target.undo();
      refused.add(difference);
      refusals.add(String.valueOf(rejection.getMessage()));
      return false;
    }
  }

  private boolean fix(Layout.@Nullable Held expected, Layout.@Nullable Held found) {
    if (found != null) {
      TableWriter writer = writerOf(found.table());
      Optional<Row> now = writer.current(found.row()).map(row -> row.filledFrom(found.row()));
      if (now.filter(row -> layout.reader(found.table()).spell(row).equals(found.normalized()))
          .isEmpty()) {
        return false;
      }
      if (expected == null) {
        return writer.delete(List.of(found.row())) == 1;
      }
    }
    Layout.Held wanted = requireNonNull(expected);
    // What the row does not give is left as it is, or to its default.
    int[] given =
        IntStream.range(0, wanted.table().columns().size())
            .filter(i -> wanted.row().lengthAt(wanted.row().field(i)) != Row.ABSENT)
            .toArray();
    Row row = wanted.row().select(given);
    TableWriter writer =
        writerOf(
            wanted
                .table()
                .with(
                    IntStream.of(given).mapToObj(wanted.table().columns()::get).toList(),
                    List.of()));
    if (found != null) {
      return writer.update(List.of(new TableWriter.Update(row, row, false))) == 1;
    } else if (layout.keyed() && writer.current(row).isPresent()) {
      return false;
    }
    writer.insert(List.of(row));
    return true;
  }

  /** It finds rows by the columns that the comparison did. */
  private TableWriter writerOf(TableDefinition rows) {
    return writers.computeIfAbsent(
        rows,
        any -> {
          Set<Integer> key =
              layout.key().stream()
                  .map(
                      place ->
                          ColumnNames.counterpart(layout.names().get(place), rows.columns())
                              .orElse(-1))
                  .collect(toSet());
          if (key.contains(-1)) {
            throw new Rejection(
                Code.TARGET_REJECTED_ROW,
                "the MAP statement gives no value for a column of the key");
          }
          return target.open(
              rows.foundBy(column -> key.contains(rows.columns().indexOf(column))), table, null);
        });
  }
}
