package io.strait.node.connector.jdbc.apply;

import io.strait.node.connector.jdbc.apply.NewTable.NewColumn;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.NewType;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table of a JDBC target as the {@link ColumnGuard} sees it. */
record GuardedTable(
    DdlDialect ddl, TableDefinition source, @Nullable TableDefinition earlier, TargetTable table)
    implements ColumnGuard.Table {
  /** A column in another letter case will do, unless the source has that name too. */
  Optional<NativeColumn> column(String name) {
    return table
        .column(name)
        .filter(
            found ->
                found.name().equals(name)
                    || source.columns().stream()
                        .noneMatch(other -> other.name().equals(found.name())));
  }

  @Override
  public TableName name() {
    return table.name();
  }

  @Override
  public List<String> columns() {
    return table.columns().stream().map(NativeColumn::name).toList();
  }

  @Override
  public Optional<String> counterpart(String column) {
    return column(column).map(NativeColumn::name);
  }

  @Override
  public boolean isGenerated(String column) {
    return column(column).orElseThrow().generated();
  }

  @Override
  public boolean hasTypeOf(Column column) {
    return column(column.name()).filter(there -> ddl.hasType(there, typeOf(column))).isPresent();
  }

  @Override
  public String add(Column column) {
    NewColumn added = new NewColumn(column.name(), typeOf(column), false, "");
    return String.join("; ", ddl.addColumn(table, added, null, null));
  }

  @Override
  public String retype(Column column) {
    return String.join(
        "; ", ddl.retype(table, column(column.name()).orElseThrow(), typeOf(column)));
  }

  @Override
  public String rename(String column, String to) {
    return String.join("; ", ddl.renameColumn(table, table.column(column).orElseThrow(), to));
  }

  @Override
  public String drop(String column) {
    return String.join("; ", ddl.dropColumn(table, table.column(column).orElseThrow(), false));
  }

  private NewType typeOf(Column column) {
    return ddl.typeOf(
        column, earlier == null || source.columns().contains(column) ? source : earlier);
  }

  /** What must be run before the identity columns that these fill take values. */
  static List<String> acceptValues(DdlDialect ddl, TargetTable table, List<Column> columns) {
    return columns.stream()
        .filter(column -> !column.generated())
        .flatMap(column -> table.column(column.name()).stream())
        .flatMap(column -> ddl.acceptValues(table, column).stream())
        .toList();
  }
}
