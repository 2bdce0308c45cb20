package io.strait.node.connector.postgres.preflight;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A schema, what the user may do in it, and the tables that are wanted there.
 *
 * <p>A fix speaks of the whole schema only if all of its tables are wanted, so that it never grants
 * or alters a table that the operator left out.
 */
record SchemaAccess(
    String quoted,
    boolean exists,
    boolean mayUse,
    boolean mayCreate,
    long leafCount,
    List<TableAccess> tables) {

  private static final String SCHEMAS =
      """
      SELECT w.name, quote_ident(w.name), n.oid IS NOT NULL, has_schema_privilege(n.oid, 'USAGE'),
        has_schema_privilege(n.oid, 'CREATE'), leaves.count
      FROM unnest(?::text[]) w (name)
      LEFT JOIN pg_catalog.pg_namespace n ON n.nspname = w.name
      LEFT JOIN (SELECT relnamespace, count(*) FROM pg_catalog.pg_class WHERE relkind = 'r' GROUP BY 1)
        leaves ON leaves.relnamespace = n.oid
      ORDER BY w.name
      """;

  /** The schemas of these tables, and the others that are named, by name. */
  static Map<String, SchemaAccess> read(
      Connection connection, List<TableAccess> tables, String... others) throws SQLException {
    Map<String, List<TableAccess>> bySchema =
        tables.stream().collect(groupingBy(table -> table.name().schema()));
    Object names =
        Stream.concat(bySchema.keySet().stream(), Stream.of(others)).toArray(String[]::new);
    Map<String, SchemaAccess> schemas = new LinkedHashMap<>();
    Sql.list(connection, SCHEMAS, row -> entry(row, bySchema), names)
        .forEach(entry -> schemas.put(entry.getKey(), entry.getValue()));
    return schemas;
  }

  /** One finding for all the tables here on which the user lacks any of these privileges. */
  Optional<Finding> checkPrivileges(List<String> needed, String user) {
    List<TableAccess> closed =
        TableAccess.where(tables, t -> t.isTable() && !Collections.disjoint(t.lacking(), needed));
    if (closed.isEmpty()) {
      return Optional.empty();
    }
    String privileges =
        needed.stream()
            .filter(privilege -> closed.stream().anyMatch(t -> t.lacking().contains(privilege)))
            .collect(joining(", "));
    String objects =
        speaksForAll(closed)
            ? "ALL TABLES IN SCHEMA " + quoted
            : closed.stream().map(TableAccess::quoted).collect(joining(", "));
    return Optional.of(
        new Finding(
            "%s lacks %s on %s.".formatted(user, privileges, TableAccess.describe(closed)),
            "GRANT %s ON %s TO %s;".formatted(privileges, objects, user),
            true));
  }

  /**
   * SQL that alters some of the tables here.
   *
   * @param condition on pg_class, which picks the same tables
   */
  String alterEach(List<TableAccess> some, String condition, String action) {
    if (!speaksForAll(some)) {
      return some.stream()
          .map(table -> "ALTER TABLE " + table.quoted() + " " + action + ";")
          .collect(joining(" "));
    }
    String block =
        ("DECLARE t regclass; BEGIN FOR t IN SELECT oid FROM pg_class WHERE relkind = 'r'"
                + " AND relnamespace = %s::regnamespace AND %s"
                + " LOOP EXECUTE 'ALTER TABLE ' || t || %s; END LOOP; END")
            .formatted(Quote.literal(quoted), condition, Quote.literal(" " + action));
    return "DO " + (block.contains("$$") ? Quote.literal(block) : "$$" + block + "$$") + ";";
  }

  private boolean speaksForAll(List<TableAccess> some) {
    return some.size() > TableAccess.FEW
        && tables.stream().filter(TableAccess::leaf).count() == leafCount;
  }

  private static Map.Entry<String, SchemaAccess> entry(
      ResultSet row, Map<String, List<TableAccess>> tables) throws SQLException {
    String name = row.getString(1);
    return Map.entry(
        name,
        new SchemaAccess(
            row.getString(2),
            row.getBoolean(3),
            row.getBoolean(4),
            row.getBoolean(5),
            row.getLong(6),
            tables.getOrDefault(name, List.of())));
  }
}
