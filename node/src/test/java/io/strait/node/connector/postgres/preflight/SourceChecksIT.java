package io.strait.node.connector.postgres.preflight;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.support.fault.Finding;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SourceChecksIT {
  private static final TableName ORDERS = new TableName("Shop.eu", "or\"ders ?");
  private static final String SHOP =
      """
      CREATE SCHEMA "Shop.eu"; CREATE TABLE "Shop.eu"."or""ders ?" (id int);
      """;

  private static Sql.Work<List<Finding>> checksOf(List<TableName> tables) {
    return connection -> SourceChecks.run(connection, tables, 2);
  }

  @Test
  void allThatANewUserLacksIsListedAtOnceAndIsEnough() throws SQLException {
    try (Operator operator = new Operator(TestPostgres.shared())) {
      operator.execute(SHOP + "ALTER ROLE :user SET default_transaction_read_only = on");
      var checks = checksOf(List.of(ORDERS));
      assertThat(operator.check(checks)).filteredOn(Finding::blocking).hasSize(6);

      for (String words :
          List.of("read-only", "REPLICATION", "CREATE on", "USAGE", "SELECT", "does not own")) {
        operator.fix(checks, words);
      }
      operator.executeAsUser(
          """
          ALTER TABLE %1$s REPLICA IDENTITY FULL; CREATE PUBLICATION p FOR TABLE %1$s; TABLE %1$s
          """
              .formatted(Quote.table(ORDERS)));
      operator.executeAsUser(
          "SELECT pg_create_logical_replication_slot('enough', 'pgoutput', true)");

      assertThat(operator.fix(checks, "event trigger").blocking()).isFalse();
      assertThat(operator.check(checks)).isEmpty();
    }
  }

  @Test
  void anApplicationKeepsItsTablesAndForcedRowSecurityIsNamed() throws SQLException {
    try (Operator operator = new Operator(TestPostgres.shared())) {
      String application = "app_" + operator.database.name();
      operator.execute(
          """
          CREATE ROLE %1$s; ALTER ROLE :user NOINHERIT; CREATE TABLE plain (); CREATE TABLE forced ();
          ALTER TABLE plain OWNER TO %1$s, ENABLE ROW LEVEL SECURITY;
          ALTER TABLE forced OWNER TO %1$s, ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
          """
              .formatted(application));
      var checks =
          checksOf(List.of(new TableName("public", "plain"), new TableName("public", "forced")));

      assertThat(operator.fix(checks, "does not own").fix()).startsWith("GRANT " + application);
      operator.executeAsUser("SET row_security = off; TABLE plain");
      assertThat(operator.fix(checks, "Row-level").what()).contains("on public.forced would");
      operator.executeAsUser("SET row_security = off; TABLE forced");
    }
  }

  @Test
  void manyTablesGiveFewShortFindingsThatSpareThoseLeftOut() throws SQLException {
    try (Operator operator = new Operator(TestPostgres.shared())) {
      List<TableName> tables = new ArrayList<>();
      for (String schema : List.of("all$$", "some")) {
        operator.execute("CREATE SCHEMA " + Quote.name(schema));
        IntStream.range(0, 100).forEach(i -> tables.add(new TableName(schema, "t" + i)));
      }
      operator.execute(
          tables.stream()
                  .map(table -> "CREATE UNLOGGED TABLE " + Quote.table(table) + " ();")
                  .collect(joining())
              + "CREATE UNLOGGED TABLE \"some\".secret ()");
      var checks = checksOf(tables);

      List<Finding> findings = operator.check(checks).stream().filter(Finding::blocking).toList();
      assertThat(findings).hasSize(2 + 2 * 4).allMatch(finding -> finding.what().length() < 200);
      assertThat(findings)
          .filteredOn(finding -> finding.what().contains("all$$"))
          .hasSize(4)
          .allMatch(finding -> finding.fix().length() < 400);
      findings.forEach(finding -> operator.database.execute(finding.fix()));

      assertThat(operator.check(checks)).noneMatch(Finding::blocking);
      assertThat(
              operator.database.rows(
                  "SELECT relowner::regrole, relacl, relpersistence FROM pg_class"
                      + " WHERE relname = 'secret'"))
          .containsExactly("strait|NULL|u");
    }
  }

  @Test
  void settingsTakeEffectAfterTheRestart() throws SQLException {
    try (TestPostgres server =
        TestPostgres.start(
            "wal_level = replica", "max_replication_slots = 2", "max_wal_senders = 1")) {
      TestDatabase database = server.newDatabase();
      database.execute("SELECT pg_create_physical_replication_slot('theirs')");
      List<Finding> findings = asAdmin(database, List.of());
      assertThat(findings)
          .extracting(Finding::fix)
          .containsExactly(
              "ALTER SYSTEM SET wal_level = logical; -- then restart the server",
              "ALTER SYSTEM SET max_replication_slots = 3; -- then restart the server",
              "ALTER SYSTEM SET max_wal_senders = 2; -- then restart the server");

      findings.forEach(finding -> database.execute(finding.fix()));
      server.restart();
      assertThat(asAdmin(database, List.of())).isEmpty();
    }
  }

  @Test
  void aHostedServersRolesStandForTheAttributes() throws SQLException {
    try (TestPostgres server = TestPostgres.start();
        Operator operator = new Operator(server)) {
      operator.execute("CREATE ROLE rds_replication; CREATE ROLE rds_superuser");
      var checks = checksOf(List.of());
      assertThat(operator.fix(checks, "REPLICATION").fix()).startsWith("GRANT rds_replication");
      assertThat(operator.fix(checks, "event trigger").fix()).startsWith("GRANT rds_superuser");

      operator.execute("DROP ROLE rds_replication, rds_superuser; CREATE ROLE cloudsqlsuperuser");
      assertThat(operator.fix(checks, "event trigger").fix()).startsWith("GRANT cloudsqlsuperuser");
      assertThat(operator.check(connection -> SourceChecks.run(connection, List.of(), 100)))
          .extracting(Finding::fix)
          .contains("Set max_wal_senders to 100 in the database flags, then restart the server.")
          .noneMatch(fix -> fix.contains("ALTER SYSTEM"));
    }
  }

  @Test
  void aStandbyIsRefusedAsEitherEnd() throws Exception {
    try (TestPostgres server = TestPostgres.start()) {
      TestDatabase database = server.newDatabase();
      Files.createFile(server.dataDirectory().resolve("standby.signal"));
      server.restart();
      await().ignoreExceptions().until(() -> database.rows("SELECT 1").size() == 1);
      try (Connection connection = database.connect()) {
        assertThat(SourceChecks.run(connection, List.of(), 1))
            .extracting(Finding::what)
            .containsExactly("The source is a standby in recovery.");
        assertThat(TargetChecks.run(connection, List.of(), table -> null))
            .extracting(Finding::what)
            .containsExactly("The target is a standby in recovery.");
      }
      database.execute("SELECT pg_promote()");
      assertThat(asAdmin(database, List.of())).isEmpty();
    }
  }

  @Test
  void sqlAsciiIsOnlyAWarningButAnAbsentTableIsNot() throws SQLException {
    try (TestDatabase database =
        TestPostgres.shared().newDatabase("TEMPLATE template0 ENCODING 'SQL_ASCII'")) {
      assertThat(asAdmin(database, List.of(ORDERS)))
          .satisfiesExactly(
              absent ->
                  assertThat(absent.blocking() && absent.what().contains("no table")).isTrue(),
              ascii ->
                  assertThat(!ascii.blocking() && ascii.what().contains("SQL_ASCII")).isTrue());
    }
  }

  private static List<Finding> asAdmin(TestDatabase database, List<TableName> tables)
      throws SQLException {
    try (Connection connection = database.connect()) {
      return checksOf(tables).run(connection);
    }
  }
}
