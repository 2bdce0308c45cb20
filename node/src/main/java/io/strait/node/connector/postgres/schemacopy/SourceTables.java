package io.strait.node.connector.postgres.schemacopy;

import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the source's tables by name. */
final class SourceTables {
  private static final String TABLES =
      """
      SELECT c.oid, n.nspname, c.relname, c.relreplident = 'f' AS whole_row,
        ARRAY(SELECT inhparent::int8 FROM pg_inherits WHERE inhrelid = c.oid ORDER BY inhseqno)
          AS parents,
        pg_get_expr(c.relpartbound, 0) AS bound,
        pg_get_partkeydef(c.oid) AS partition_key,
        EXISTS (SELECT FROM pg_partitioned_table WHERE partrelid = c.oid AND partexprs IS NOT NULL)
          AS key_has_expression,
        ARRAY(SELECT pg_get_expr(p.relpartbound, 0)
              FROM pg_inherits JOIN pg_class p ON p.oid = inhrelid
              WHERE inhparent = c.oid AND p.relispartition) AS partition_bounds,
        ARRAY(SELECT format('%I=%L', option_name, option_value)
              FROM pg_options_to_table(c.reloptions)) AS options
      FROM unnest(?::text[]::name[], ?::text[]::name[]) wanted (nspname, relname)
      JOIN pg_namespace n ON n.nspname = wanted.nspname
      JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = wanted.relname
      WHERE c.relkind IN ('r', 'p')
      ORDER BY n.nspname, c.relname
      """;

  static List<SourceTable> read(Connection source, Set<TableName> names) throws SQLException {
    List<SourceTable> tables =
        Sql.list(
            source,
            TABLES,
            SourceTables::table,
            names.stream().map(TableName::schema).toArray(String[]::new),
            names.stream().map(TableName::name).toArray(String[]::new));
    TreeSet<TableName> missing = new TreeSet<>(names);
    tables.forEach(table -> missing.remove(table.name()));
    if (!missing.isEmpty()) {
      throw new SchemaException(
          "Cannot copy the definition of %s: the source has no such table any more. %s"
              .formatted(missing.first(), Obstacle.RUN_AGAIN));
    }
    return tables;
  }

  private static SourceTable table(ResultSet row) throws SQLException {
    return new SourceTable(
        ObjectId.relation(row.getLong("oid")),
        Catalog.name(row),
        Catalog.ids(row, "parents", ObjectId.RELATION),
        row.getString("bound"),
        row.getString("partition_key"),
        row.getBoolean("key_has_expression"),
        Catalog.texts(row, "partition_bounds"),
        Catalog.texts(row, "options"),
        row.getBoolean("whole_row"));
  }

  private SourceTables() {}
}
