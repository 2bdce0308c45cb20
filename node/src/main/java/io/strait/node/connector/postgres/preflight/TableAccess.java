package io.strait.node.connector.postgres.preflight;

import static java.util.stream.Collectors.joining;

import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What stands under a table's name, and what the user may do with it.
 *
 * @param kind as ALTER calls it, such as {@code TABLE} or {@code VIEW}; null if the name is free
 * @param lacking those of SELECT, INSERT, UPDATE, DELETE and TRUNCATE that the user may not do
 * @param owned the user has its owner's rights
 * @param ownerCanBeJoined granting the owner's role to the user is possible, and makes no superuser
 */
record TableAccess(
    TableName name,
    String quoted,
    @Nullable String kind,
    boolean leaf,
    List<String> lacking,
    String owner,
    boolean owned,
    boolean ownerCanBeJoined,
    boolean unlogged,
    boolean rowSecurityApplies,
    boolean rowSecurityForced) {

  static final List<String> PRIVILEGES =
      List.of("SELECT", "INSERT", "UPDATE", "DELETE", "TRUNCATE");

  /** How many tables a finding names before it only counts them. */
  static final int FEW = 3;

  /** An array type gives up its name by itself; any other type stands in a table's way. */
  private static final String TABLES =
      """
      SELECT w.nspname, w.relname, format('%I.%I', w.nspname, w.relname) AS quoted,
        CASE WHEN c.relkind IN ('r', 'p') THEN 'TABLE' WHEN c.relkind IN ('i', 'I') THEN 'INDEX'
          WHEN c.relkind = 'v' THEN 'VIEW' WHEN c.relkind = 'm' THEN 'MATERIALIZED VIEW'
          WHEN c.relkind = 'f' THEN 'FOREIGN TABLE' WHEN c.relkind = 'S' THEN 'SEQUENCE'
          WHEN EXISTS (SELECT FROM pg_catalog.pg_type
                       WHERE typname = w.relname AND typnamespace = n.oid AND typarray <> 0)
            THEN 'TYPE' END AS kind,
        c.relkind = 'r' AS leaf,
        ARRAY(SELECT p FROM unnest(?::text[]) p WHERE NOT has_table_privilege(c.oid, p)) AS lacking,
        format('%s', c.relowner::regrole) AS owner, pg_has_role(c.relowner, 'USAGE') AS owned,
        NOT pg_has_role(c.relowner, current_user, 'MEMBER') AND NOT EXISTS (
          SELECT FROM pg_catalog.pg_roles WHERE rolsuper AND pg_has_role(c.relowner, oid, 'MEMBER'))
          AS joinable,
        c.relpersistence = 'u' AS unlogged, row_security_active(c.oid) AS row_security,
        c.relforcerowsecurity
      FROM unnest(?::text[]::name[], ?::text[]::name[]) w (nspname, relname)
      LEFT JOIN pg_catalog.pg_namespace n ON n.nspname = w.nspname
      LEFT JOIN pg_catalog.pg_class c ON c.relnamespace = n.oid AND c.relname = w.relname
      """;

  /** In the order of their names, each once. */
  static List<TableAccess> read(Connection connection, List<TableName> tables) throws SQLException {
    Set<TableName> names = new TreeSet<>(tables);
    return Sql.list(
            connection,
            TABLES,
            TableAccess::of,
            PRIVILEGES.toArray(String[]::new),
            names.stream().map(TableName::schema).toArray(String[]::new),
            names.stream().map(TableName::name).toArray(String[]::new))
        .stream()
        .sorted(Comparator.comparing(TableAccess::name))
        .toList();
  }

  static String describe(List<TableAccess> tables) {
    String first =
        tables.stream().limit(FEW).map(table -> table.name().toString()).collect(joining(", "));
    return tables.size() <= FEW ? first : first + " and " + (tables.size() - FEW) + " more";
  }

  static List<TableAccess> where(List<TableAccess> tables, Predicate<TableAccess> test) {
    return tables.stream().filter(test).toList();
  }

  boolean isTable() {
    return "TABLE".equals(kind);
  }

  private static TableAccess of(ResultSet row) throws SQLException {
    return new TableAccess(
        new TableName(row.getString("nspname"), row.getString("relname")),
        row.getString("quoted"),
        row.getString("kind"),
        row.getBoolean("leaf"),
        List.of((String[]) row.getArray("lacking").getArray()),
        row.getString("owner"),
        row.getBoolean("owned"),
        row.getBoolean("joinable"),
        row.getBoolean("unlogged"),
        row.getBoolean("row_security"),
        row.getBoolean("relforcerowsecurity"));
  }
}
