package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.jdbc.apply.ColumnGuard;
import io.strait.node.connector.postgres.session.PostgresCatalog.Attribute;
import io.strait.node.connector.postgres.session.TypeCatalog;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A PostgreSQL table as the {@link ColumnGuard} sees it. */
record GuardedTable(Connection open, TableDefinition source, TargetTable table)
    implements ColumnGuard.Table {
  Optional<Attribute> attribute(String column) {
    return table.attribute(
        column, name -> source.columns().stream().anyMatch(each -> each.name().equals(name)));
  }

  @Override
  public TableName name() {
    return table.name();
  }

  @Override
  public List<String> columns() {
    return table.attributes().stream().map(Attribute::name).toList();
  }

  @Override
  public Optional<String> counterpart(String column) {
    return attribute(column).map(Attribute::name);
  }

  @Override
  public boolean isGenerated(String column) {
    return attribute(column).orElseThrow().generated();
  }

  @Override
  public boolean hasTypeOf(Column column) {
    return attribute(column.name())
        .filter(there -> Binding.isSameType(column, there))
        .filter(there -> column.typeModifier() == there.type().modifier())
        .isPresent();
  }

  @Override
  public String add(Column column) {
    return alter("ADD COLUMN", column.name()) + " " + typeOf(column);
  }

  @Override
  public String retype(Column column) {
    return alter("ALTER COLUMN", counterpart(column.name()).orElseThrow())
        + " TYPE "
        + typeOf(column);
  }

  @Override
  public String rename(String column, String to) {
    return alter("RENAME COLUMN", column) + " TO " + TableName.readable(to);
  }

  @Override
  public String drop(String column) {
    return alter("DROP COLUMN", column);
  }

  private String alter(String action, String column) {
    return "ALTER TABLE " + table.name() + " " + action + " " + TableName.readable(column);
  }

  private String typeOf(Column column) {
    try {
      return TypeCatalog.isBuiltIn(column.typeId())
          ? TypeCatalog.sizedName(open, column.typeId(), column.typeModifier())
          : column.typeName();
    } catch (SQLException e) {
      return column.typeName(); // it only words the message of another fault
    }
  }
}
