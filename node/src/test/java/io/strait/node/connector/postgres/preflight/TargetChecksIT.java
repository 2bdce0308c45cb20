package io.strait.node.connector.postgres.preflight;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.support.fault.Finding;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TargetChecksIT {
  private final Operator operator = new Operator(TestPostgres.shared());

  @AfterEach
  void dropDatabase() {
    operator.close();
  }

  private static Sql.Work<List<Finding>> checksOf(TableName... tables) {
    return connection -> TargetChecks.run(connection, List.of(tables), table -> null);
  }

  @Test
  void allThatANewUserLacksIsListedAtOnceAndIsEnough() throws SQLException {
    operator.execute(
        """
        CREATE SCHEMA "Old"; CREATE TABLE "Old"."t ?" (id int); GRANT SELECT ON "Old"."t ?" TO :user;
        ALTER TABLE "Old"."t ?" ENABLE ROW LEVEL SECURITY;
        ALTER ROLE :user SET default_transaction_read_only = on
        """);
    var checks =
        checksOf(
            new TableName("Old", "t ?"), new TableName("public", "t"), new TableName("new", "t"));
    assertThat(operator.check(checks)).filteredOn(Finding::blocking).hasSize(6);

    for (String words :
        List.of(
            "read-only",
            "to create schemas new, strait",
            "lacks USAGE on schema \"Old\"",
            "lacks CREATE on schema public",
            "lacks INSERT, UPDATE, DELETE, TRUNCATE on",
            "Row-level")) {
      operator.fix(checks, words);
    }
    operator.executeAsUser(
        """
        CREATE SCHEMA strait; CREATE SCHEMA new; CREATE TABLE new.t (); CREATE TABLE public.t ();
        INSERT INTO "Old"."t ?" VALUES (1); UPDATE "Old"."t ?" SET id = id + 1;
        DELETE FROM "Old"."t ?"; TRUNCATE "Old"."t ?"
        """);

    assertThat(operator.fix(checks, "session_replication_role").blocking()).isFalse();
    operator.executeAsUser("SET session_replication_role = replica");
    assertThat(operator.check(checks)).isEmpty();
  }

  @Test
  void withItsSchemasInPlaceAUserNeedsNothingOfTheDatabase() throws SQLException {
    operator.execute("CREATE SCHEMA strait; CREATE TABLE t (); GRANT ALL ON t TO :user");
    var checks = checksOf(new TableName("public", "t"));
    operator.fix(checks, "lacks USAGE, CREATE on schema strait");
    assertThat(operator.check(checks)).noneMatch(Finding::blocking);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE VIEW t AS SELECT 1",
        "CREATE MATERIALIZED VIEW t AS SELECT 1",
        "CREATE SEQUENCE t",
        "CREATE TABLE other (n int); CREATE INDEX t ON other (n)",
        "CREATE TYPE t AS (n int)",
        "CREATE DOMAIN t AS int",
        "CREATE FOREIGN DATA WRAPPER w; CREATE SERVER s FOREIGN DATA WRAPPER w;"
            + " CREATE FOREIGN TABLE t () SERVER s"
      })
  void aNameThatIsTakenIsFreed(String squatter) throws SQLException {
    operator.execute(squatter);
    Finding finding = operator.fix(checksOf(new TableName("public", "t")), "has the name");
    assertThat(finding.blocking()).isTrue();
    operator.execute("CREATE TABLE t ()");
  }

  @Test
  void theCallersTransactionGoesOnUnchanged() throws SQLException {
    Sql.Work<List<Finding>> thenRole =
        connection -> {
          List<Finding> findings = TargetChecks.run(connection, List.of(), table -> null);
          assertThat(Sql.text(connection, "SHOW session_replication_role")).isEqualTo("origin");
          return findings;
        };
    operator.fix(thenRole, "to create schema strait");
    operator.fix(connection -> Sql.inTransaction(connection, thenRole), "session_replication_role");
    assertThat(operator.check(thenRole)).isEmpty();
  }
}
