package io.strait.node.connector.jdbc.apply;

import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of one source table fit one target table.
 *
 * @param columns what is written, in the source's order
 * @param match the columns that find a row
 * @param keyed whether they are a key of the target
 */
record RowPlan(
    TableDefinition source,
    TargetTable table,
    List<Binding> columns,
    List<Binding> match,
    boolean keyed) {

  /** A source column, at its place in the rows, and the target column that it fills. */
  record Binding(int index, Column source, BoundColumn slot, Function<String, Object> conversion) {
    String name() {
      return slot.column().name();
    }
  }

  /** Refuses a table that cannot take the source's rows exactly. */
  static RowPlan of(
      TableDefinition source,
      TargetTable table,
      @Nullable TableDefinition earlier,
      TargetSession writing) {
    Dialect dialect = writing.dialect();
    List<String> needed = GuardedTable.acceptValues(dialect.ddl(), table, source.columns());
    if (!needed.isEmpty()) {
      throw Refusals.identity(table.name(), needed);
    }
    GuardedTable guarded = new GuardedTable(dialect.ddl(), source, earlier, table);
    List<Binding> columns = new ArrayList<>();
    for (int index : ColumnGuard.filledColumns(source, earlier, guarded)) {
      Column column = source.columns().get(index);
      NativeColumn target = guarded.column(column.name()).orElseThrow();
      Storage storage = dialect.storage(target, source.engine());
      BoundColumn slot = new BoundColumn(target, writing.vendor().quote(target.name()), storage);
      columns.add(new Binding(index, column, slot, storage.from(column)));
    }
    List<Binding> identifying =
        columns.stream().filter(each -> each.source().identifying()).toList();
    for (List<String> key : table.keys()) {
      List<Binding> match = identifying.stream().filter(each -> key.contains(each.name())).toList();
      if (match.size() == key.size()
          && match.stream().noneMatch(each -> each.slot().storage().comparand().isEmpty())) {
        return new RowPlan(source, table, columns, match, true);
      }
    }
    return new RowPlan(source, table, columns, identifying, false);
  }
}
