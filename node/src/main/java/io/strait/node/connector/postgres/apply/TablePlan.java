package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.jdbc.apply.ColumnGuard;
import io.strait.node.connector.postgres.session.PostgresCatalog;
import io.strait.node.connector.postgres.session.PostgresCatalog.Attribute;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of one source table fit one target table.
 *
 * @param columns what is written, in the source's order
 * @param match the columns that find a row
 * @param key the target's key that they make up; null if rows are found by their whole image
 */
record TablePlan(
    TableDefinition source,
    TargetTable table,
    boolean binary,
    List<Binding> columns,
    List<Binding> match,
    PostgresCatalog.@Nullable Index key) {

  /** Refuses a table that cannot take the source's rows exactly. */
  static TablePlan of(
      Connection open,
      TableDefinition source,
      TargetTable table,
      @Nullable TableDefinition earlier) {
    GuardedTable guarded = new GuardedTable(open, source, table);
    Map<Integer, Attribute> filled = new TreeMap<>();
    for (int index : ColumnGuard.filledColumns(source, earlier, guarded)) {
      filled.put(index, guarded.attribute(source.columns().get(index).name()).orElseThrow());
    }
    boolean binary =
        source.encoding() == TableDefinition.Encoding.BINARY
            && filled.entrySet().stream()
                .allMatch(
                    each -> takesBinary(source.columns().get(each.getKey()), each.getValue()));
    List<Binding> columns = new ArrayList<>();
    filled.forEach(
        (index, target) ->
            columns.add(new Binding(index, source.columns().get(index), target, binary)));
    List<Binding> identifying =
        columns.stream().filter(each -> each.source().identifying()).toList();
    for (PostgresCatalog.Index key : table.keys()) {
      List<Binding> match =
          identifying.stream()
              .filter(
                  b ->
                      b.target().notNull() && key.operatorByColumn().containsKey(b.target().name()))
              .toList();
      if (match.size() == key.operatorByColumn().size()) {
        return new TablePlan(source, table, binary, columns, match, key);
      }
    }
    return new TablePlan(source, table, binary, columns, identifying, null);
  }

  // The numbers must agree too: two types of one name can be an enum here and something else there.
  private static boolean takesBinary(Column column, Attribute target) {
    return Binding.isSameType(column, target) && column.typeId() == target.type().id();
  }
}
