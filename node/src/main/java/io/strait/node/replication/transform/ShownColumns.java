package io.strait.node.replication.transform;

import io.strait.config.rules.TableRule;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What COLS and COLSEXCEPT leave of a table. No statement's hidden column is shown. */
final class ShownColumns {
  /** Their places in {@code mapped}, which is the table after its COLMAP. */
  static int[] of(TableDefinition table, TableDefinition mapped, List<TableRule> matching) {
    List<Column> columns = mapped.columns();
    Set<Integer> hidden = new HashSet<>();
    for (TableRule rule : matching) {
      if (!rule.source().isWildcard()) {
        // A misspelt name would let the column through.
        Stream.concat(rule.columns().stream(), rule.exceptColumns().stream())
            .filter(
                name -> !name.isWildcard() && table.unlogged().stream().noneMatch(name::matches))
            .forEach(name -> ColumnNames.indexOf(name, table.columns(), table.name()));
      }
      for (int i = 0; i < columns.size(); i++) {
        String name = columns.get(i).name();
        boolean ofSource = table.columns().stream().anyMatch(column -> column.name().equals(name));
        if (rule.exceptColumns().stream().anyMatch(except -> except.matches(name))
            || (ofSource
                && !rule.columns().isEmpty()
                && rule.columns().stream().noneMatch(wanted -> wanted.matches(name)))) {
          hidden.add(i);
        }
      }
    }
    boolean wholeRows = columns.stream().allMatch(Column::identifying);
    for (int column : hidden) {
      if (mapped.key().contains(columns.get(column).name())
          || (!wholeRows && columns.get(column).identifying())) {
        throw new Fault(
            Code.BAD_PARAMETERS,
            "Column "
                + TableName.readable(columns.get(column).name())
                + " of "
                + table.name()
                + " is part of its key, so COLS or COLSEXCEPT cannot leave it out.",
            "Keep it, or name another key with KEYCOLS after ADD TRANDATA; then START the process.");
      }
    }
    return IntStream.range(0, columns.size()).filter(i -> !hidden.contains(i)).toArray();
  }

  private ShownColumns() {}
}
