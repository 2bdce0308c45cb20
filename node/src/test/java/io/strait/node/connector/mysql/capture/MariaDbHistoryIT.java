package io.strait.node.connector.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.strait.config.command.Begin;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Finding;
import io.strait.node.testing.TestMariaDb;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens to a server and its log. */
class MariaDbHistoryIT {
  private static final TestMariaDb SERVER = TestMariaDb.start("log_slave_updates = ON");

  @TempDir Path folder;
  private Capture capture;

  @BeforeEach
  void open() throws SQLException {
    assumeFalse(SERVER.isMySql());
    SERVER.database("mysql").execute("reset master");
    capture = new Capture(SERVER, folder);
    capture.database.execute("create table t (n int, note text)");
    capture.register("*");
  }

  @AfterEach
  void close() {
    if (capture != null) {
      capture.close();
    }
  }

  @Test
  void commitNumbersGrowThroughRotationsDomainsAndCrashes() {
    capture.after(
        "insert into t (n) values (1); flush binary logs; set gtid_domain_id = 7; insert into t (n) values (2)");
    capture.after(
        "set global binlog_checksum = NONE; insert into t (n) values (3); set global binlog_checksum = CRC32; insert into t (n) values (4)");
    capture.pause();
    SERVER.restart();
    capture.reconnect(capture.database.url());
    assertThat(
            capture.after(
                "insert into t (n) values (5); set gtid_domain_id = 7, server_id = 9; insert into t (n) values (6)"))
        .hasSize(2);
    capture.assertMirrored();
  }

  @Test
  void aReplicaTakesOverByGtid() {
    capture.after("insert into t (n) values (1)");
    capture.database.execute("insert into t (n) values (2)");
    try (TestMariaDb replica = TestMariaDb.start("log_slave_updates = ON")) {
      TestMariaDb.Database onReplica = replica.database(capture.database.name());
      capture.reconnect(replica.database("mysql").url());
      assertThat(capture.fault().describe()).contains("SOURCE_HISTORY_CHANGED", "lacks GTID");

      replica.database("mysql").execute("flush binary logs");
      replica.follow(SERVER);
      await().ignoreExceptions().until(() -> onReplica.rows("select * from t").size() == 2);
      onReplica.execute("stop slave; insert into t (n) values (3)");
      assertThat(capture.read()).hasSize(2);
      assertThat(capture.mirror.contents().get(capture.table("t")).rows()).hasSize(3);
    }
  }

  @Test
  void aPurgedLogStopsTheExtractOnlyIfItIsNeeded() {
    capture.after("insert into t (n) values (1)");
    capture.pause();
    purge();
    assertThat(capture.after("insert into t (n) values (2)")).hasSize(1);
    capture.pause();
    Begin purged = capture.gtids();

    capture.database.execute("insert into t (n) values (3)");
    purge();
    assertThat(capture.fault().describe())
        .contains("SOURCE_LOG_PURGED", "binlog_expire_logs_seconds");
    assertThat(capture.source.hasLostLog(capture.name)).isTrue();
    assertThatThrownBy(() -> capture.moveTo(purged))
        .hasMessageContainingAll(
            "no longer has the log", "begins after GTID " + capture.gtids().gtids());
    Begin oldest = new Begin.AtLogPlace(capture.endOfLog().file(), 0);
    capture.database.execute("insert into t (n) values (4)");
    capture.moveTo(oldest);
    assertThat(capture.read()).hasSize(1);
  }

  @Test
  void aLogThatWasResetAndHasTheSameGtidsAgainIsNoticed() {
    capture.after("insert into t (n) values (1)");
    capture.pause();
    capture.database.execute(
        "reset master;" + "insert into t values (2, repeat('x', 99));".repeat(9));
    assertThat(capture.fault().code()).isEqualTo(Code.SOURCE_HISTORY_CHANGED);

    // The mirror would drop these rows if their commit numbers were below the earlier ones.
    capture.database.execute("reset master");
    capture.register("*");
    capture.database.execute("insert into t (n) values (3)");
    capture.assertMirrored();
  }

  @Test
  void aCompressedLogIsRead() {
    capture.database.execute(
        "set global log_bin_compress = ON, global log_bin_compress_min_len = 10");
    try {
      capture.after(
          "insert into t values (1, repeat('x', 999)), (2, 'y'); alter table t add column later int default 3; update t set note = repeat('é', 500); delete from t where n = 2");
      capture.assertMirrored();
    } finally {
      capture.database.execute("set global log_bin_compress = OFF");
    }
  }

  @Test
  void gtidsOutOfOrderStopTheExtract() {
    capture.read();
    capture.database.execute(
        "set gtid_seq_no = 50; insert into t (n) values (1); set server_id = 9, gtid_seq_no = 20; insert into t (n) values (2); set gtid_seq_no = 60; insert into t (n) values (3)");
    assertThat(capture.fault().describe()).contains("0-9-20", "gtid_domain_id");
  }

  @Test
  void eachSettingIsNamedWithItsFixAndItsEventsStopTheExtract() {
    Map.of(
            "binlog_row_metadata = MINIMAL",
            "without the names",
            "binlog_format = MIXED",
            "in place of the rows")
        .forEach(
            (setting, complaint) -> {
              capture.register("*");
              capture.database.execute("set global " + setting);
              capture.database.execute("insert into t values (1, repeat('x', 999))");
              List<Finding> findings = capture.source.check(List.of(capture.table("t")), true);
              assertThat(capture.fault()).hasMessageContaining(findings.get(0).fix());
              assertThat(findings).hasSize(1);
              capture.database.execute(findings.get(0).fix().split(";", 2)[0]);
              assertThat(capture.fault()).hasMessageContaining(complaint);
            });
  }

  @Test
  void aDatabaseThatTheServerHasComeToLeaveOutOfItsLogStopsTheExtract() {
    capture.read();
    capture.pause();
    SERVER.restart("binlog_ignore_db = " + capture.database.name());
    capture.reconnect(capture.database.url());
    assertThat(capture.fault().describe()).contains("binlog_ignore_db", "RELOAD");
  }

  private void purge() {
    capture.database.execute("flush binary logs");
    // The server keeps a file until InnoDB has what is in it, and until its readers have gone.
    await()
        .until(
            () -> {
              capture
                  .database
                  .rows(
                      "select id from information_schema.processlist where command = 'Binlog Dump'")
                  .forEach(
                      id ->
                          capture.database.execute(
                              "begin not atomic declare continue handler for 1094 begin end; kill "
                                  + id
                                  + "; end"));
              capture.database.execute("purge binary logs before now() + interval 1 day");
              return capture.database.rows("show binary logs").size() == 1;
            });
  }
}
