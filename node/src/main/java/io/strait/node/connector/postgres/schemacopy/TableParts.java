package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.connector.postgres.session.CatalogSql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns, checks and indexes of the source tables that are to be created. */
final class TableParts {
  /**
   * A column.
   *
   * @param type with its collation, if that is not the type's own
   * @param notNull that clause, under the name that it has from version 18 on; or nothing
   * @param expression its default, or what generates it
   * @param identity {@code ALWAYS} or {@code BY DEFAULT}
   * @param settings clauses of ALTER COLUMN, for storage and compression
   */
  record Column(
      String name,
      String type,
      String notNull,
      @Nullable String expression,
      ObjectId expressionId,
      boolean generated,
      boolean virtual,
      String identity,
      List<ObjectId> ownedSequences,
      List<String> settings) {}

  /**
   * An index, or the constraint that it enforces.
   *
   * @param definition the constraint's, or else the index's from USING on
   * @param attached it is a partition of its parent's index
   * @param collated it names a collation, which the target may lack even if it is built in
   */
  record Index(
      ObjectId id,
      @Nullable ObjectId constraint,
      String name,
      String definition,
      boolean unique,
      boolean exclusion,
      boolean hasExpression,
      boolean collated,
      boolean attached,
      boolean replicaIdentity) {}

  private static final String COLUMNS =
      """
      SELECT a.attrelid, a.attname, d.oid AS expression_id,
        format_type(a.atttypid, a.atttypmod) || CASE WHEN a.attcollation <> t.typcollation
          THEN ' COLLATE ' || a.attcollation::regcollation ELSE '' END AS type,
        CASE WHEN a.attnotnull AND k.convalidated IS NOT FALSE
          THEN concat(' CONSTRAINT ' || quote_ident(k.conname), ' NOT NULL') ELSE '' END AS not_null,
        -- A default names no column, and with its table each call would list them all.
        pg_get_expr(d.adbin, CASE a.attgenerated WHEN '' THEN 0 ELSE d.adrelid END) AS expression,
        a.attgenerated <> '' AS generated, a.attgenerated = 'v' AS virtual,
        CASE a.attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END AS identity,
        ARRAY(SELECT o.objid::int8 FROM pg_depend o
              WHERE o.refclassid = 'pg_class'::regclass AND o.refobjid = a.attrelid
                AND o.refobjsubid = a.attnum AND o.classid = 'pg_class'::regclass
                AND (SELECT relkind = 'S' FROM pg_class WHERE oid = o.objid)) AS sequences,
        array_remove(ARRAY[
          'SET STORAGE ' || CASE nullif(a.attstorage, t.typstorage) WHEN 'p' THEN 'PLAIN'
            WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' WHEN 'x' THEN 'EXTENDED' END,
          'SET COMPRESSION ' || CASE a.attcompression WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END
        ], NULL) AS settings
      FROM pg_attribute a
      JOIN pg_type t ON t.oid = a.atttypid
      LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
      LEFT JOIN pg_constraint k
        ON k.conrelid = a.attrelid AND k.contype = 'n' AND k.conkey[1] = a.attnum
      WHERE a.attrelid = ANY (?::oid[]) AND a.attnum > 0 AND NOT a.attisdropped
      ORDER BY a.attrelid, a.attnum
      """;

  private static final String INDEXES =
      """
      SELECT i.indrelid, i.indexrelid, k.oid AS constraint_id, c.relname, i.indisunique,
        i.indisexclusion, i.indisreplident, c.relispartition,
        i.indexprs IS NOT NULL OR i.indpred IS NOT NULL AS has_expression,
        NOT i.indcollation::oid[] <@ ARRAY[0, 'pg_catalog.default'::regcollation]::oid[] AS collated,
        coalesce(pg_get_constraintdef(k.oid), $method) AS definition
      FROM pg_index i
      JOIN pg_class c ON c.oid = i.indexrelid
      LEFT JOIN pg_constraint k
        ON k.conrelid = i.indrelid AND k.conindid = i.indexrelid AND k.contype IN ('p', 'u', 'x')
      WHERE i.indrelid = ANY (?::oid[]) AND i.indisvalid
      ORDER BY i.indisprimary DESC, k.oid IS NULL, c.relname
      """
          .replace("$method", CatalogSql.INDEX_FROM_METHOD);

  private final List<NewTable> tables;
  private final Map<Long, List<Column>> columns;
  private final Map<Long, List<Check>> checks;
  private final Map<Long, List<Index>> indexes;

  private TableParts(Connection source, List<NewTable> tables) throws SQLException {
    List<ObjectId> ids = tables.stream().map(NewTable::id).toList();
    this.tables = tables;
    this.columns = Catalog.byOid(source, COLUMNS, ids, TableParts::column);
    this.checks = Check.ofTables(source, ids);
    this.indexes = Catalog.byOid(source, INDEXES, ids, TableParts::index);
  }

  static TableParts read(Connection source, List<NewTable> tables) throws SQLException {
    return new TableParts(source, tables);
  }

  /** The columns to define: none for a table that takes them from the target's own parent. */
  List<Column> columns(NewTable table) {
    return table.adopted() ? List.of() : columns.getOrDefault(table.id().oid(), List.of());
  }

  List<Check> checks(NewTable table) {
    return checks.getOrDefault(table.id().oid(), List.of()).stream()
        .filter(check -> !(table.adopted() && check.inherited()))
        .toList();
  }

  List<Index> indexes(NewTable table) {
    return indexes.getOrDefault(table.id().oid(), List.of()).stream()
        .filter(index -> !(table.adopted() && index.attached()))
        .toList();
  }

  /** The tables and all of their parts that can need other objects. */
  Set<ObjectId> ids() {
    Set<ObjectId> ids = new LinkedHashSet<>();
    for (NewTable table : tables) {
      ids.add(table.id());
      columns(table).stream()
          .filter(column -> column.expression() != null)
          .forEach(column -> ids.add(column.expressionId()));
      checks(table).forEach(check -> ids.add(check.id()));
      for (Index index : indexes(table)) {
        ids.add(index.id());
        if (index.constraint() != null) {
          ids.add(index.constraint());
        }
      }
    }
    return ids;
  }

  List<ObjectId> ownedSequences() {
    return tables.stream()
        .flatMap(table -> columns(table).stream())
        .flatMap(column -> column.ownedSequences().stream())
        .toList();
  }

  private static Column column(ResultSet row) throws SQLException {
    return new Column(
        row.getString("attname"),
        row.getString("type"),
        row.getString("not_null"),
        row.getString("expression"),
        new ObjectId(ObjectId.DEFAULT, row.getLong("expression_id")),
        row.getBoolean("generated"),
        row.getBoolean("virtual"),
        row.getString("identity"),
        Catalog.ids(row, "sequences", ObjectId.RELATION),
        Catalog.texts(row, "settings"));
  }

  private static Index index(ResultSet row) throws SQLException {
    long constraint = row.getLong("constraint_id");
    return new Index(
        ObjectId.relation(row.getLong("indexrelid")),
        constraint == 0 ? null : new ObjectId(ObjectId.CONSTRAINT, constraint),
        row.getString("relname"),
        row.getString("definition"),
        row.getBoolean("indisunique"),
        row.getBoolean("indisexclusion"),
        row.getBoolean("has_expression"),
        row.getBoolean("collated"),
        row.getBoolean("relispartition"),
        row.getBoolean("indisreplident"));
  }
}
