package io.strait.node.connector.oracle.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What an Oracle database and a login need for capture. */
final class OracleChecks {
  private static final int OLDEST = 19;

  private static final List<String> PRIVILEGES =
      List.of("LOGMINING", "SELECT ANY TRANSACTION", "CREATE TABLE");
  private static final List<String> ROLES = List.of("SELECT_CATALOG_ROLE", "EXECUTE_CATALOG_ROLE");

  private static final String DATABASE =
      """
      select log_mode, supplemental_log_data_min, force_logging, database_role, cdb,
        sys_context('USERENV', 'CON_NAME'),
        (select count(*) from v$thread where enabled = 'PUBLIC')
      from v$database""";

  private static final String TABLE_RIGHTS =
      """
      select table_schema, table_name, privilege from all_tab_privs
      where grantee in (user, 'PUBLIC') or grantee in (select role from session_roles)""";

  private record Database(
      String logMode,
      boolean supplemental,
      boolean forced,
      String role,
      boolean containers,
      String container,
      int threads) {}

  private final Connection open;
  private final Vendor vendor;
  private final String user;
  private final List<Finding> findings = new ArrayList<>();

  OracleChecks(Connection open, Vendor vendor, String user) {
    this.open = open;
    this.vendor = vendor;
    this.user = user;
  }

  static String logAllColumns(Vendor vendor, TableName table) {
    return "ALTER TABLE " + vendor.quote(table) + " ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS";
  }

  List<Finding> of(List<CapturedTable> tables) throws SQLException {
    require(
        open.getMetaData().getDatabaseMajorVersion() >= OLDEST,
        "The server is older than Oracle 19c.",
        "Upgrade it");
    Set<String> held =
        Set.copyOf(
            Sql.list(
                open,
                "select privilege from session_privs union all select role from session_roles",
                row -> row.getString(1)));
    boolean containers = Sql.holds(open, "select sys_context('USERENV', 'CON_ID') + 0 from dual");
    List<String> lacking =
        Stream.of(PRIVILEGES, ROLES, containers ? List.of("SET CONTAINER") : List.<String>of())
            .flatMap(List::stream)
            .filter(right -> !held.contains(right))
            .toList();
    require(
        lacking.isEmpty(),
        "The login cannot mine the redo log.",
        "GRANT %s TO %s%s"
            .formatted(
                String.join(", ", lacking),
                vendor.quote(user),
                containers ? " CONTAINER = ALL" : ""));
    if (held.contains(ROLES.get(0))) {
      Database database = Sql.first(open, DATABASE, OracleChecks::database).orElseThrow();
      server(database);
      if (!tables.isEmpty()) {
        tables(tables, held, database);
      }
    }
    return findings;
  }

  private void server(Database database) throws SQLException {
    require(
        database.threads() <= 1,
        "The database has several redo threads, and capture from RAC is not supported.",
        "Capture from a single-instance database");
    require(
        database.role().equals("PRIMARY"),
        "The database is a Data Guard standby, from which capture is not supported.",
        "Connect to the primary");
    require(
        database.logMode().equals("ARCHIVELOG"),
        "The database does not archive its redo log.",
        "With the database mounted: ALTER DATABASE ARCHIVELOG");
    require(
        database.supplemental(),
        "Supplemental logging is off.",
        "ALTER DATABASE ADD SUPPLEMENTAL LOG DATA");
    require(
        !database.container().equals("CDB$ROOT"),
        "The URL leads to the root of a container database.",
        "Name the service of the pluggable database that has the tables");
    require(
        Sql.holds(
            open,
            "select count(*) from all_users where username = user and oracle_maintained = 'N'"
                + (database.containers() ? " and common = 'YES'" : "")),
        "The login is one of Oracle's own, or cannot enter the root container.",
        "Make a user for Strait; in a container database, a common one such as C##STRAIT");
  }

  private void tables(List<CapturedTable> tables, Set<String> held, Database database)
      throws SQLException {
    Set<List<String>> granted =
        Set.copyOf(
            Sql.list(
                open,
                TABLE_RIGHTS,
                row -> List.of(row.getString(1), row.getString(2), row.getString(3))));
    Set<TableName> unlogged =
        Set.copyOf(
            Sql.list(
                open,
                "select owner, table_name from all_tables where logging = 'NO'",
                row -> new TableName(row.getString(1), row.getString(2))));
    for (CapturedTable table : tables) {
      TableName name = table.name();
      Predicate<String> may =
          right ->
              name.schema().equals(user)
                  || held.contains(right + " ANY TABLE")
                  || granted.contains(List.of(name.schema(), name.name(), right));
      require(
          (may.test("SELECT") || may.test("READ")) && may.test("FLASHBACK"),
          "The login cannot read " + name + " as of a commit.",
          "GRANT SELECT, FLASHBACK ON " + vendor.quote(name) + " TO " + vendor.quote(user));
      require(
          !table.via().isEmpty() || may.test("ALTER"),
          "The log lacks the unchanged columns of " + name + ", and the login cannot fix that.",
          logAllColumns(vendor, name));
      require(
          database.forced() || !unlogged.contains(name),
          "Table " + name + " is NOLOGGING, so direct loads into it are not in the log.",
          "ALTER DATABASE FORCE LOGGING");
    }
  }

  private void require(boolean holds, String what, String fix) {
    if (!holds) {
      findings.add(new Finding(what, fix, true));
    }
  }

  private static Database database(ResultSet row) throws SQLException {
    return new Database(
        row.getString(1),
        !row.getString(2).equals("NO"),
        !row.getString(3).equals("NO"),
        row.getString(4),
        row.getString(5).equals("YES"),
        row.getString(6),
        row.getInt(7));
  }
}
