package io.strait.node.connector.postgres.session;

import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.spi.table.Table.Index;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Describes PostgreSQL's tables for a target of another engine. */
public final class PostgresShapes {
  private static final String COLUMNS =
      """
      select attname, atttypid::int4, atttypmod, %s, attgenerated <> '' from pg_attribute a
      where attrelid = ?::regclass and attnum > 0 and not attisdropped order by attnum"""
          .formatted(CatalogSql.IS_NOT_NULL);

  /** Two rows can share a deferrable key for a moment, so elsewhere it is a plain index. */
  private static final String INDEXES =
      """
      select c.relname,
        case when not indimmediate or not indisunique then 'PLAIN'
             when indisprimary then 'PRIMARY' else 'UNIQUE' end,
        array(select attname::text from unnest(indkey) with ordinality part (number, place)
              join pg_attribute on attrelid = indrelid and attnum = number
              where place <= indnkeyatts order by place)
      from pg_index join pg_class c on c.oid = indexrelid join pg_am m on m.oid = c.relam
      where indrelid = ?::regclass and indisvalid and indpred is null and indexprs is null
        and m.amname in ('btree', 'hash')
      order by indisprimary desc, indisreplident desc, indexrelid""";

  private static final String NAMES =
      """
      array(select attname::text from unnest(%s) with ordinality part (number, place)
            join pg_attribute on attrelid = %s and attnum = number order by place)""";

  private static final String FOREIGN_KEYS =
      """
      select conname, %s, nspname, relname, %s, confdeltype, confupdtype
      from pg_constraint join pg_class c on c.oid = confrelid
      join pg_namespace n on n.oid = relnamespace
      where conrelid = ?::regclass and contype = 'f' order by conname"""
          .formatted(
              NAMES.formatted("conkey", "conrelid"), NAMES.formatted("confkey", "confrelid"));

  private static final String PARENTS =
      """
      select nspname, p.relname from pg_inherits join pg_class c on c.oid = inhrelid
      join pg_class p on p.oid = inhparent join pg_namespace n on n.oid = p.relnamespace
      where inhrelid = ?::regclass and c.relispartition""";

  /**
   * A partition is left out if its parent is asked for, since that one table takes all the rows.
   */
  public static List<Table> read(Connection open, List<TableName> tables) throws SQLException {
    Set<TableName> asked = Set.copyOf(tables);
    TypeCatalog types = new TypeCatalog();
    List<Table> shapes = new ArrayList<>();
    for (TableName table : tables) {
      String id = Quote.table(table);
      if (Sql.list(open, PARENTS, row -> new TableName(row.getString(1), row.getString(2)), id)
          .stream()
          .anyMatch(asked::contains)) {
        continue;
      }
      shapes.add(
          new Table(
              table,
              PostgresTypes.ENGINE,
              Sql.list(open, COLUMNS, row -> field(row, open, types), id),
              Sql.list(open, INDEXES, PostgresShapes::index, id),
              Sql.list(open, FOREIGN_KEYS, PostgresShapes::foreignKey, id),
              true));
    }
    return shapes;
  }

  private static Field field(ResultSet row, Connection open, TypeCatalog types)
      throws SQLException {
    TypeCatalog.BaseType type = types.resolve(open, row.getInt(2), row.getInt(3));
    return new Field(
        new Column(
            row.getString(1),
            PostgresTypes.shared(type),
            type.id(),
            type.modifier(),
            type.name(),
            false,
            row.getBoolean(5)),
        row.getBoolean(4),
        "");
  }

  private static Index index(ResultSet row) throws SQLException {
    return Index.on(row.getString(1), Index.Role.valueOf(row.getString(2)), names(row, 3));
  }

  private static ForeignKey foreignKey(ResultSet row) throws SQLException {
    return new ForeignKey(
        row.getString(1),
        names(row, 2),
        new TableName(row.getString(3), row.getString(4)),
        names(row, 5),
        action(row.getString(6)),
        action(row.getString(7)));
  }

  private static ForeignKey.Action action(String code) {
    return switch (code) {
      case "c" -> ForeignKey.Action.CASCADE;
      case "n" -> ForeignKey.Action.SET_NULL;
      case "d" -> ForeignKey.Action.SET_DEFAULT;
      default -> ForeignKey.Action.NO_ACTION;
    };
  }

  private static List<String> names(ResultSet row, int column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }

  private PostgresShapes() {}
}
