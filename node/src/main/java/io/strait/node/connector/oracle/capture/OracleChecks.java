package io.strait.node.connector.oracle.capture;

import static java.util.stream.Collectors.toSet;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.connector.oracle.session.DictionaryViews;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import io.strait.persistence.journal.OracleSessions;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What an Oracle database and a login need for capture. */
final class OracleChecks {
  private static final int OLDEST = 19;
  private static final int FIRST_WITH_SCHEMA_RIGHTS = 23;

  /** No such table, as far as the login may know; no privilege; and 23ai's words for that. */
  private static final Set<Integer> NO_RIGHT = Set.of(942, 1031, 41900);

  private static final List<String> PRIVILEGES =
      List.of("LOGMINING", "SELECT ANY TRANSACTION", "CREATE TABLE");
  private static final List<String> ROLES = List.of("SELECT_CATALOG_ROLE", "EXECUTE_CATALOG_ROLE");

  private static final String DATABASE =
      """
      select log_mode, supplemental_log_data_min, force_logging, database_role, cdb,
        sys_context('USERENV', 'CON_NAME')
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
      String container) {}

  private final Connection open;
  private final Vendor vendor;
  private final String user;
  private final List<Finding> findings = new ArrayList<>();
  private boolean onRds;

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
    onRds = OracleSessions.isOnRds(open);
    if (onRds && containers) {
      require(
          false,
          "The database is a container database of Amazon RDS, whose root, where LogMiner runs, no login may enter.",
          "Capture from an instance of the non-CDB architecture");
      return findings;
    }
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
        tables(tables, held);
      }
    }
    return findings;
  }

  private void server(Database database) throws SQLException {

    require(
        database.role().equals("PRIMARY"),
        "The database is a Data Guard standby, from which capture is not supported.",
        "Connect to the primary");
    require(
        database.logMode().equals("ARCHIVELOG"),
        "The database does not archive its redo log.",
        onRds
            ? "Give the instance a backup retention period of a day or more"
            : "With the database mounted: ALTER DATABASE ARCHIVELOG");
    require(
        database.supplemental(),
        "Supplemental logging is off.",
        onRds
            ? "BEGIN rdsadmin.rdsadmin_util.alter_supplemental_logging('ADD'); END"
            : "ALTER DATABASE ADD SUPPLEMENTAL LOG DATA");
    // Any partition, LOB or tablespace can be NOLOGGING, or become so, and any direct load
    // UNRECOVERABLE.
    require(
        database.forced(),
        "The database does not force logging, so a direct load can leave its rows out of the log.",
        onRds
            ? "BEGIN rdsadmin.rdsadmin_util.force_logging(true); END"
            : "ALTER DATABASE FORCE LOGGING");
    if (onRds) {
      findings.add(
          new Finding(
              "Unless it has been told otherwise, Amazon RDS deletes archived logs within minutes, which stops an extract that is behind.",
              "BEGIN rdsadmin.rdsadmin_util.set_configuration('archivelog retention hours', '24'); COMMIT; END",
              false));
    }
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

  private void tables(List<CapturedTable> tables, Set<String> held) throws SQLException {
    Set<List<String>> granted =
        new HashSet<>(
            Sql.list(
                open,
                TABLE_RIGHTS,
                row -> List.of(row.getString(1), row.getString(2), row.getString(3))));
    if (open.getMetaData().getDatabaseMajorVersion() >= FIRST_WITH_SCHEMA_RIGHTS) {
      granted.addAll(
          Sql.list(
              open,
              "select schema, privilege from session_schema_privs",
              row -> List.of(row.getString(1), row.getString(2))));
    }
    for (CapturedTable table : tables) {
      TableName name = table.name();
      Predicate<String> may =
          right ->
              name.schema().equals(user)
                  || held.contains(right + " ANY TABLE")
                  || granted.contains(List.of(name.schema(), right + " ANY TABLE"))
                  || granted.contains(List.of(name.schema(), name.name(), right));
      require(
          (may.test("SELECT") || may.test("READ")) && may.test("FLASHBACK"),
          "The login cannot read " + name + " as of a commit.",
          "GRANT SELECT, FLASHBACK ON " + vendor.quote(name) + " TO " + vendor.quote(user));
      require(
          !table.via().isEmpty() || may.test("ALTER"),
          "The log lacks the unchanged columns of " + name + ", and the login cannot fix that.",
          logAllColumns(vendor, name));
    }
    policies(tables);
  }

  /** Asked before each reading of whole tables too, since a policy can be added at any time. */
  List<Finding> ofPolicies(List<CapturedTable> tables) throws SQLException {
    policies(tables);
    return findings;
  }

  static void refuse(Finding finding) {
    if (finding.blocking()) {
      throw new Fault(Code.SOURCE_TABLE_REFUSED, finding.what(), Fault.sentence(finding.fix()));
    }
  }

  /** Empty unless the error says that the login lacks a right on the table. */
  static Optional<Fault> lackingRights(
      SQLException failure, Vendor vendor, TableName table, String user) {
    return Optional.of(failure)
        .filter(any -> NO_RIGHT.contains(failure.getErrorCode()))
        .map(
            any ->
                new Fault(
                    Code.SOURCE_TABLE_REFUSED,
                    "The login lacks a right on "
                        + table
                        + ", or that table has just been dropped.",
                    "GRANT SELECT, FLASHBACK, ALTER ON %s TO %s, or leave it out with TABLEEXCLUDE; then START the process."
                        .formatted(vendor.quote(table), vendor.quote(user))));
  }

  /**
   * A policy changes what a query gives, and not the log, so VERIFY would agree with a wrong load.
   */
  private void policies(List<CapturedTable> tables) throws SQLException {
    DictionaryViews views = DictionaryViews.of(open);
    Set<TableName> names = tables.stream().map(CapturedTable::name).collect(toSet());
    policies(
        names,
        "ACCESS",
        "hide rows",
        views.widest(
            "select object_owner, object_name from all_policies where sel = 'YES' and enable = 'YES'"));
    if (views.whole()) {
      policies(
          names,
          "REDACTION",
          "mask values",
          "select object_owner, object_name from redaction_policies where enable like 'YES%'");
    }
  }

  private void policies(Set<TableName> tables, String kind, String effect, String query)
      throws SQLException {
    String exemption = "EXEMPT " + kind + " POLICY";
    List<TableName> guarded =
        Sql.list(open, query, row -> new TableName(row.getString(1), row.getString(2))).stream()
            .filter(tables::contains)
            .distinct()
            .toList();
    if (!guarded.isEmpty()) {
      require(
          Sql.holds(open, "select count(*) from session_privs where privilege = ?", exemption),
          "A policy on %s may %s from loads and VERIFY."
              .formatted(Words.some(guarded, "table"), effect),
          "GRANT " + exemption + " TO " + vendor.quote(user));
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
        row.getString(3).equals("YES"),
        row.getString(4),
        row.getString(5).equals("YES"),
        row.getString(6));
  }
}
