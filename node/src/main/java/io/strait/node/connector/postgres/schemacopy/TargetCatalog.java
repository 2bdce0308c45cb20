package io.strait.node.connector.postgres.schemacopy;

import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the target holds before anything is created. */
final class TargetCatalog {
  /** {@code partitions} maps the names of a partitioned table's partitions to their bounds. */
  record Relation(
      boolean table,
      boolean freeSequence,
      @Nullable String partitionKey,
      Map<TableName, String> partitions) {}

  /** An object, with its labels if it is an enum and its fields if it is a composite type. */
  record Counterpart(@Nullable List<String> labels, @Nullable List<String> fields) {}

  private static final String RELATIONS =
      """
      SELECT n.nspname, c.relname, c.relkind IN ('r', 'p') AS is_table,
        c.relkind = 'S' AND NOT EXISTS (
          SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid
            AND refclassid = 'pg_class'::regclass) AS free_sequence,
        CASE c.relkind WHEN 'p' THEN pg_get_partkeydef(c.oid) END AS partition_key,
        CASE c.relkind WHEN 'p' THEN ARRAY(
          SELECT unnest(ARRAY[pn.nspname::text, p.relname::text, pg_get_expr(p.relpartbound, 0)])
          FROM pg_inherits JOIN pg_class p ON p.oid = inhrelid
          JOIN pg_namespace pn ON pn.oid = p.relnamespace
          WHERE inhparent = c.oid) ELSE '{}' END AS partitions
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
      """;

  private static final String OBJECTS =
      """
      SELECT o.type || ' ' || o.identity AS subject,
        CASE WHEN t.typtype = 'e' THEN
          ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid) END AS labels,
        CASE WHEN t.typtype = 'c' THEN
          ARRAY(SELECT attname::text FROM pg_attribute
                WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped ORDER BY attnum)
        END AS fields
      FROM (
        SELECT tableoid, oid FROM pg_type WHERE typarray <> 0
        UNION ALL SELECT tableoid, oid FROM pg_class WHERE relkind NOT IN ('i', 'I', 't')
        UNION ALL SELECT tableoid, oid FROM pg_proc
        UNION ALL SELECT tableoid, oid FROM pg_collation
        UNION ALL SELECT tableoid, oid FROM pg_operator
        UNION ALL SELECT tableoid, oid FROM pg_opclass
        UNION ALL SELECT tableoid, oid FROM pg_ts_config
        UNION ALL SELECT tableoid, oid FROM pg_ts_dict
      ) known (catalog, oid)
      CROSS JOIN pg_identify_object(known.catalog, known.oid, 0) o
      LEFT JOIN pg_type t ON t.tableoid = known.catalog AND t.oid = known.oid
      WHERE known.oid >= 16384 AND o.identity IS NOT NULL
      """;

  private static final String EXTENSIONS =
      "SELECT extname, nspname FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace";

  private final Set<String> schemas;
  private final Map<String, String> extensionSchemas;
  private final Map<TableName, Relation> relations;
  private final Map<String, Counterpart> objects;

  private TargetCatalog(Connection target) throws SQLException {
    schemas = Set.copyOf(Sql.list(target, "SELECT nspname FROM pg_namespace", r -> r.getString(1)));
    extensionSchemas = map(target, EXTENSIONS, r -> Map.entry(r.getString(1), r.getString(2)));
    relations = map(target, RELATIONS, row -> Map.entry(Catalog.name(row), relation(row)));
    objects = map(target, OBJECTS, row -> Map.entry(row.getString("subject"), counterpart(row)));
  }

  static TargetCatalog read(Connection target) throws SQLException {
    return new TargetCatalog(target);
  }

  boolean hasSchema(String name) {
    return schemas.contains(name);
  }

  boolean hasTable(TableName name) {
    Relation relation = relations.get(name);
    return relation != null && relation.table();
  }

  /** A table, index, sequence, view or composite type: all share one set of names. */
  @Nullable Relation relation(TableName name) {
    return relations.get(name);
  }

  @Nullable String schemaOfExtension(String name) {
    return extensionSchemas.get(name);
  }

  /** The target's object of the same kind and name. */
  @Nullable Counterpart counterpart(SourceObject object) {
    return objects.get(object.subject());
  }

  private static <K, V> Map<K, V> map(
      Connection target, String query, Sql.RowMapper<Map.Entry<K, V>> mapper) throws SQLException {
    Map<K, V> map = new HashMap<>();
    Sql.list(target, query, mapper).forEach(entry -> map.put(entry.getKey(), entry.getValue()));
    return map;
  }

  private static Relation relation(ResultSet row) throws SQLException {
    List<String> triples = Catalog.texts(row, "partitions");
    Map<TableName, String> partitions = new HashMap<>();
    for (int i = 0; i < triples.size(); i += 3) {
      partitions.put(new TableName(triples.get(i), triples.get(i + 1)), triples.get(i + 2));
    }
    return new Relation(
        row.getBoolean("is_table"),
        row.getBoolean("free_sequence"),
        row.getString("partition_key"),
        partitions);
  }

  private static Counterpart counterpart(ResultSet row) throws SQLException {
    return new Counterpart(
        row.getArray("labels") == null ? null : Catalog.texts(row, "labels"),
        row.getArray("fields") == null ? null : Catalog.texts(row, "fields"));
  }
}
