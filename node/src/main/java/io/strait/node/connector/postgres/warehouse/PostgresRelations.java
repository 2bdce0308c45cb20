package io.strait.node.connector.postgres.warehouse;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.warehouse.Relation;
import io.strait.node.spi.warehouse.Relation.Field;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Reads a table's description from PostgreSQL's catalog. */
final class PostgresRelations {
  /**
   * A domain counts as the type that it is made from, so that a copy of the column takes any value.
   */
  private static final String FIELDS =
      """
      with recursive typed (num, type, modifier, required) as (
        select attnum, atttypid, atttypmod, attnotnull from pg_attribute
        where attrelid = ? and attnum > 0 and not attisdropped
        union all
        select num, typbasetype, typtypmod, required or typnotnull
        from typed join pg_type y on y.oid = type and typtype = 'd')
      select attname, format_type(type, modifier)
          || case when attcollation <> y.typcollation then ' collate ' || attcollation::regcollation else '' end,
        required, attgenerated <> '',
        atthasdef or attidentity <> '' or (select typdefault is not null from pg_type where oid = atttypid)
      from typed join pg_type y on y.oid = type and typtype <> 'd'
      join pg_attribute on attrelid = ? and attnum = num order by num""";

  private static final String NAMES =
      "array(select attname::text from unnest(%s) with ordinality k (num, place)"
          + " join pg_attribute on attrelid = %s and attnum = num order by place)";

  private static final String KEYS =
      """
      select relname, %s from pg_index join pg_class c on c.oid = indexrelid
      where indrelid = ? and indisunique and indisvalid and indpred is null and indexprs is null
      order by not indisprimary, relname"""
          .formatted(NAMES.formatted("(indkey::int2[])[:indnkeyatts - 1]", "indrelid"));

  private static final String LINKS =
      """
      select conname, cn.nspname, c.relname, %s, pn.nspname, p.relname, %s, confdeltype not in ('a', 'r')
      from pg_constraint
      join pg_class c on c.oid = conrelid join pg_namespace cn on cn.oid = c.relnamespace
      join pg_class p on p.oid = confrelid join pg_namespace pn on pn.oid = p.relnamespace
      where contype = 'f' and conparentid = 0 and ? in (conrelid, confrelid) order by 1, 2, 3"""
          .formatted(
              NAMES.formatted("conkey", "conrelid"), NAMES.formatted("confkey", "confrelid"));

  private static final String RULES =
      "select conname, pg_get_expr(conbin, conrelid) from pg_constraint where contype = 'c' and conrelid = ? order by 1";

  static Optional<Relation> describe(Connection open, TableName table) throws SQLException {
    Optional<Long> found =
        Sql.first(
            open,
            "select oid from pg_class where oid = to_regclass(?) and relkind in ('r', 'p')",
            row -> row.getLong(1),
            Quote.table(table));
    if (found.isEmpty()) {
      return Optional.empty();
    }
    long id = found.get();
    return Optional.of(
        new Relation(
            table,
            Sql.list(open, FIELDS, PostgresRelations::field, id, id),
            Sql.list(open, KEYS, row -> new Relation.Key(row.getString(1), names(row, 2)), id),
            Sql.list(open, LINKS, PostgresRelations::link, id),
            Sql.list(
                open, RULES, row -> new Relation.Rule(row.getString(1), row.getString(2)), id)));
  }

  private static Field field(ResultSet row) throws SQLException {
    return new Field(
        row.getString(1),
        row.getString(2),
        row.getBoolean(3),
        row.getBoolean(4),
        row.getBoolean(5));
  }

  private static Relation.Link link(ResultSet row) throws SQLException {
    return new Relation.Link(
        row.getString(1),
        new TableName(row.getString(2), row.getString(3)),
        names(row, 4),
        new TableName(row.getString(5), row.getString(6)),
        names(row, 7),
        row.getBoolean(8));
  }

  private static List<String> names(ResultSet row, int column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }

  private PostgresRelations() {}
}
