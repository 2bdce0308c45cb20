package io.strait.node.connector.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.strait.config.command.Begin;
import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Finding;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.change.Entry;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens to a MySQL server and its log. */
class MySqlHistoryIT {
  private static final TestMariaDb SERVER = TestMariaDb.startMySql();

  @TempDir Path folder;
  private Capture capture;

  @BeforeEach
  void open() throws SQLException {
    capture = new Capture(SERVER, folder);
    capture.database.execute("create table t (n int, note longtext)");
    capture.register("*");
  }

  @AfterEach
  void close() {
    capture.close();
  }

  @AfterAll
  static void stop() {
    SERVER.close();
  }

  @Test
  void compressedTransactionsAreRead() {
    capture.after(
        "set binlog_transaction_compression = ON; begin; insert into t values (1, repeat('x', 99999)), (2, 'y'); update t set note = repeat('é', 500) where n = 2; commit; delete from t where n = 1");
    capture.assertMirrored();
  }

  @Test
  void taggedGtidsAreFollowedAndResumedFrom() {
    long began = Instant.now().toEpochMilli();
    capture.database.execute(
        """
        set gtid_next = 'AUTOMATIC:fix_1'; insert into t (n) values (1); alter table t add m int;
        insert into t (n, note) values (2, repeat('x', 5000000));
        set gtid_next = 'ffffffff-8081-0000-7f00-000000000001:other:70000'; insert into t (n) values (3);
        set gtid_next = 'AUTOMATIC'; insert into t (n) values (4)""");
    List<Entry> entries = capture.transactions();
    assertThat(entries).filteredOn(Entry.RowChange.class::isInstance).hasSize(4);
    assertThat(entries)
        .filteredOn(Entry.Begin.class::isInstance)
        .map(begin -> ((Entry.Begin) begin).commitMicros() / 1000)
        .allSatisfy(millis -> assertThat(millis).isBetween(began, Instant.now().toEpochMilli()));

    capture.pause();
    assertThat(capture.after("set gtid_next = 'AUTOMATIC:fix_1'; delete from t where n = 2"))
        .hasSize(1);
    capture.assertMirrored();
    capture.register("*");
    assertThat(capture.after("insert into t (n) values (5)")).hasSize(1);
  }

  @Test
  void anImportThatSetsGtidPurgedStopsARunningExtract() {
    capture.after("insert into t (n) values (1)");
    Begin beforeImport = capture.gtids();
    capture.database.execute(
        """
        set sql_log_bin = 0, global gtid_purged = '+aaaaaaaa-0000-0000-0000-000000000001:1-900';
        insert into t (n) values (2)""");
    assertThat(capture.fault().describe())
        .contains("SOURCE_LOG_PURGED", ":1-900", "--set-gtid-purged=OFF", "BEGIN NOW");

    capture.register("*");
    Begin place = capture.endOfLog();
    Begin afterImport = capture.gtids();
    capture.database.execute("insert into t (n) values (3)");
    capture.assertMirrored();
    assertThatThrownBy(() -> capture.beginAt(beforeImport))
        .hasMessageContaining("came after the backup");
    assertThatThrownBy(() -> capture.beginAt(place))
        .hasMessageContainingAll(":1-900", "give GTIDSET");
    capture.beginAt(afterImport);
    assertThat(capture.read()).hasSize(1);
  }

  @Test
  void aPurgedLogStopsTheExtractWithARemedyForEachKindOfServer() {
    capture.after("insert into t (n) values (1)");
    capture.pause();
    capture.database.execute("insert into t (n) values (2); flush binary logs");
    // The server keeps a file until it has noticed that its readers have gone.
    await()
        .until(
            () -> {
              capture.database.execute(
                  "insert into t (n) values (3); purge binary logs before now() + interval 1 day");
              return capture.database.rows("show binary logs").size() == 1;
            });
    assertThat(capture.fault().describe())
        .contains("SOURCE_LOG_PURGED", "binlog_expire_logs_seconds", "binlog retention hours");
  }

  @Test
  void cascadesAreCapturedFromTheLogUntilTheServerStopsLoggingThem() throws SQLException {
    capture.database.execute(
        """
        create table shelf (id int primary key); insert into shelf values (1), (2), (3), (4);
        create table book (id int primary key, shelf int,
          foreign key (shelf) references shelf (id) on delete cascade on update cascade);
        create table label (book int, foreign key (book) references book (id) on delete set null);
        insert into book select id, id from shelf; insert into label select id from book""");
    capture.register("*");
    assertThat(
            capture.after("update shelf set id = 9 where id = 1; delete from shelf where id = 2"))
        .hasSize(5)
        .noneMatch(change -> Cascade.isSetOffBy((Entry.RowChange) change));
    capture.assertMirrored();

    capture.register("book");
    assertThat(capture.source.check(List.of(capture.table("book")), true)).isEmpty();
    assertThat(capture.source.shapes(List.of(capture.table("book"))))
        .flatMap(Table::unloggedCascades)
        .isEmpty();
    assertThat(capture.after("delete from shelf where id = 3")).hasSize(1);

    capture.pause();
    SERVER.restart("innodb_native_foreign_keys = ON");
    capture.reconnect(capture.database.sourceUrl());
    assertThat(capture.source.shapes(List.of(capture.table("book"))))
        .flatMap(Table::unloggedCascades)
        .hasSize(1);
    try (Capture withParent = new Capture(SERVER, folder)) {
      withParent.database.execute(
          """
          create table shelf (id int primary key); insert into shelf values (1);
          create table book (shelf int, foreign key (shelf) references shelf (id) on delete cascade)""");
      withParent.register("*");
      assertThat(withParent.after("delete from shelf"))
          .singleElement()
          .matches(change -> Cascade.isSetOffBy((Entry.RowChange) change));
    }
    capture.database.execute("delete from shelf where id = 4");
    SERVER.restart("innodb_native_foreign_keys = OFF");
    capture.reconnect(capture.database.sourceUrl());
    assertThat(capture.fault().describe()).contains("SOURCE_TABLE_REFUSED", "shelf too");
  }

  @Test
  void aShortRetentionIsNamedWithItsFix() {
    capture.database.execute("set global binlog_expire_logs_seconds = 600");
    List<Finding> findings = capture.source.check(List.of(capture.table("t")), true);
    assertThat(findings)
        .singleElement()
        .extracting(Finding::what)
        .asString()
        .contains("600 seconds");
    capture.database.execute(findings.get(0).fix());
    assertThat(capture.source.check(List.of(capture.table("t")), true)).isEmpty();
  }
}
