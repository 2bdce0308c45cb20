package io.strait.node.connector.sqlserver.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.support.fault.Finding;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** What a SQL Server database and a login need for capture. */
final class SqlServerChecks {
  static final String ALLOW_SNAPSHOTS = "ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON";

  /** SQL Server 2017. */
  private static final int OLDEST = 14;

  private static final int EXPRESS = 4;

  private static final String FACTS =
      """
      select cast(serverproperty('EngineEdition') as int), d.is_cdc_enabled,
        d.snapshot_isolation_state,
        iif(databasepropertyex(db_name(), 'Updateability') = 'READ_WRITE', 1, 0),
        iif(is_member('db_owner') = 1 or is_srvrolemember('sysadmin') = 1, 1, 0), user_name(),
        (select cast(value_in_use as int) from sys.configurations
         where name = 'max text repl size (B)'),
        has_perms_by_name(null, null, 'VIEW SERVER STATE'),
        iif(db_id('rdsadmin') is null, 0, 1), d.name
      from sys.databases d where d.database_id = db_id()""";

  private static final String AGENT_STOPPED =
      """
      select count(*) from sys.dm_server_services
      where servicename like 'SQL Server Agent%' and status <> 4""";

  private record Facts(
      int edition,
      boolean captures,
      boolean snapshots,
      boolean writable,
      boolean owner,
      String user,
      int largestLob,
      boolean seesServer,
      boolean onRds,
      String database) {}

  private final List<Finding> findings = new ArrayList<>();

  static List<Finding> of(Connection open, Vendor vendor, List<CapturedTable> tables)
      throws SQLException {
    SqlServerChecks checks = new SqlServerChecks();
    checks.run(open, vendor, tables);
    return checks.findings;
  }

  private void run(Connection open, Vendor vendor, List<CapturedTable> tables) throws SQLException {
    Facts facts = Sql.first(open, FACTS, SqlServerChecks::facts).orElseThrow();
    // Azure's editions keep an old version number.
    require(
        facts.edition() > EXPRESS || open.getMetaData().getDatabaseMajorVersion() >= OLDEST,
        "The server is older than SQL Server 2017.",
        "Upgrade it");
    require(
        facts.edition() != EXPRESS,
        "SQL Server Express has no change data capture.",
        "Use the Standard, Enterprise or Developer edition");
    require(
        facts.writable(),
        "The database is read-only, as a secondary replica of an availability group is.",
        "Connect to the primary replica");
    require(
        facts.captures(),
        "Change data capture is off.",
        facts.onRds()
            ? "As the master user: EXEC msdb.dbo.rds_cdc_enable_db N'%s'"
                .formatted(facts.database().replace("'", "''"))
            : "EXEC sys.sp_cdc_enable_db");
    require(
        facts.owner(),
        "The login cannot enable and read change data capture.",
        "ALTER ROLE db_owner ADD MEMBER " + vendor.quote(facts.user()));
    // Azure and Amazon RDS run the Agent themselves.
    require(
        !facts.seesServer()
            || facts.onRds()
            || facts.edition() > EXPRESS
            || !Sql.holds(open, AGENT_STOPPED),
        "SQL Server Agent, which runs the capture job, is stopped.",
        "Start the Agent");
    List<TableName> withLobs =
        tables.stream().filter(CapturedTable::hasLargeColumns).map(CapturedTable::name).toList();
    require(
        withLobs.isEmpty() || facts.largestLob() < 0 || facts.largestLob() == Integer.MAX_VALUE,
        "With capture, the application could no longer write large values to "
            + Words.some(withLobs, "table")
            + ".",
        facts.onRds()
            ? "Set 'max text repl size (b)' to 2147483647 in the instance's DB parameter group"
            : "EXEC sp_configure 'max text repl size', -1; RECONFIGURE");
    findings.addAll(HiddenData.in(open, tables));
    if (!facts.snapshots()) {
      findings.add(
          new Finding(
              "Tables can be captured, but not loaded or verified.", ALLOW_SNAPSHOTS, false));
    }
  }

  private void require(boolean holds, String what, String fix) {
    if (!holds) {
      findings.add(new Finding(what, fix, true));
    }
  }

  private static Facts facts(ResultSet row) throws SQLException {
    return new Facts(
        row.getInt(1),
        row.getBoolean(2),
        row.getInt(3) == 1,
        row.getBoolean(4),
        row.getBoolean(5),
        row.getString(6),
        row.getInt(7),
        row.getBoolean(8),
        row.getBoolean(9),
        row.getString(10));
  }
}
