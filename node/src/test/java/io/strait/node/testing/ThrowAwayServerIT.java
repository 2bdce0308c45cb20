package io.strait.node.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.persistence.sql.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Other tests pass or fail by what these helpers tell them, so they are tested too. */
class ThrowAwayServerIT {
  @Test
  void digestsIgnoreOrderAndBookkeepingButSeeEveryDifference() {
    try (TestDatabase one = TestPostgres.shared().newDatabase();
        TestDatabase other = TestPostgres.shared().newDatabase()) {
      String table = "CREATE TABLE \"a ?\" (t text); INSERT INTO \"a ?\" VALUES ";
      one.execute(table + "('x'), ('x'), (NULL); CREATE SCHEMA strait; CREATE TABLE strait.t ()");
      other.execute(table + "(NULL), ('x'), ('x')");
      assertThat(one.digests()).containsOnlyKeys("public.\"a ?\"").isEqualTo(other.digests());

      other.execute("UPDATE \"a ?\" SET t = 'y' WHERE t = 'x'");
      assertThat(one.digests()).isNotEqualTo(other.digests());
    }
  }

  @Test
  void rowsShowNullAndUtc() {
    try (TestDatabase database = TestPostgres.shared().newDatabase()) {
      assertThat(database.rows("SELECT 1, NULL, '', timestamptz '2020-01-01 03:00+03'"))
          .containsExactly("1|NULL||2020-01-01 00:00:00+00");
    }
  }

  @Test
  void aClosedDatabaseLeavesNoSlotEvenOneInUse() throws SQLException {
    TestDatabase database = TestPostgres.shared().newDatabase();
    try (Connection holder = database.connect()) {
      Sql.execute(holder, "SELECT pg_create_logical_replication_slot('held', 'pgoutput', true)");
      database.execute("SELECT pg_create_logical_replication_slot('idle', 'pgoutput')");
      database.close();
    }
    assertThat(
            TestPostgres.shared()
                .maintenance()
                .rows("SELECT 1 FROM pg_replication_slots WHERE slot_name IN ('held', 'idle')"))
        .isEmpty();
  }

  @Test
  void aPrivateServerTakesSettingsSurvivesACrashAndLeavesNothing() {
    Path data;
    try (TestPostgres server = TestPostgres.start("work_mem = 7MB")) {
      data = server.dataDirectory();
      TestDatabase database = server.newDatabase();
      database.execute("CREATE TABLE t AS SELECT current_setting('work_mem')");
      server.crash();
      assertThatThrownBy(database::connect).hasMessageContaining("refused");

      server.restart();
      assertThat(database.rows("TABLE t")).containsExactly("7MB");
      assertThatThrownBy(() -> DriverManager.getConnection(database.url("strait", "wrong")))
          .hasMessageContaining("password authentication failed");
    }
    assertThat(data).doesNotExist();
  }
}
