package io.strait.node.connector.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.table.Cascade;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.node.testing.Rows;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which logged rows count, and what comes with them. */
class MySqlTransactionsIT {
  /** Some 6 MB, which is more than is held in memory. */
  private static final String LARGE =
      "insert into t select a.n + 10 * b.n + %d, repeat('x', 60000) from digits a, digits b";

  @TempDir Path folder;
  private Capture capture;

  @BeforeEach
  void open() throws SQLException {
    capture = new Capture(TestMariaDb.shared(), folder);
    capture.database.execute(
        """
        create table t (id int primary key, note longtext); create table plain (n int) engine MyISAM;
        create table digits (n int); insert into digits values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)""");
    capture.register("*");
  }

  @AfterEach
  void close() {
    capture.close();
  }

  @Test
  void rowsThatWereRolledBackAreDropped() {
    assumeFalse(TestMariaDb.shared().isMySql(), "with GTIDs, MySQL refuses such transactions");
    capture.database.execute(
        """
        begin; insert into t (id) values (1); savepoint a; insert into t (id) values (2); insert into plain values (1);
          savepoint `b``c`; insert into t (id) values (3); rollback to `B``C`; insert into t (id) values (4);
          savepoint a; insert into t (id) values (5); rollback to A; insert into t (id) values (6); rollback to a; commit;
        begin; savepoint first; insert into t (id) values (7); insert into plain values (2); rollback to first; insert into t (id) values (8); commit;
        begin; insert into t (id) values (9); create temporary table scratch (n int); insert into plain values (3); rollback;
        begin; insert into t (id) values (10); savepoint large; %s; insert into plain values (4); rollback to large; %s; commit"""
            .formatted(LARGE.formatted(100), LARGE.formatted(200)));
    assertThat(ids(capture.read()))
        .hasSize(105)
        .startsWith("1", "2", "4", "8", "10")
        .doesNotContain("100");
    capture.assertMirrored();
  }

  @Test
  void anXaTransactionCountsWhenItCommits() {
    prepare("'kept'", "insert into t (id) values (1)");
    prepare("'undone', 'branch'", "insert into t (id) values (2)");
    prepare("'large'", LARGE.formatted(100));
    prepare("'old'", "insert into t (id) values (3)");
    assertThat(
            ids(
                capture.after(
                    "xa start 'one'; insert into t (id) values (4); xa end 'one'; xa commit 'one' one phase")))
        .containsExactly("4");
    assertThat(ids(capture.after("xa rollback 'undone', 'branch'; xa commit 'kept'")))
        .containsExactly("1");
    assertThat(capture.after("xa commit 'large'")).hasSize(100);
    capture.assertMirrored();

    // Prepared before the capture began, and in an earlier file.
    capture.database.execute("flush binary logs");
    capture.register("*");
    assertThat(ids(capture.after("xa commit 'old'"))).containsExactly("3");
    assertThat(
            capture.after(
                "xa start 'old'; update t set id = id; xa end 'old'; xa prepare 'old'; xa commit 'old'"))
        .isEmpty();
    capture.assertMirrored();
  }

  @Test
  void aRowAboveOnePacketArrives() {
    assertThat(capture.after("insert into t values (1, repeat('é', 9000000))")).hasSize(1);
    capture.assertMirrored();
  }

  @Test
  void aChangeNamesTheCascadesThatItSetOff() {
    assumeFalse(TestMariaDb.shared().isMySql(), "MySQL logs their rows");
    capture.after(
        """
        create table shelf (id int primary key, n int);
        create table book (id int primary key, shelf int, foreign key (shelf) references shelf (id) on delete cascade on update cascade);
        create table label (book int, foreign key (book) references book (id) on delete set null);
        insert into shelf values (1, 0), (2, 0), (3, 0); rename table shelf to rack; alter table rack rename column id to code""");
    List<Entry> changes =
        capture.after(
            "update rack set n = 1 where code = 1; update rack set code = 9 where code = 1; delete from rack where code = 2; set foreign_key_checks = 0; delete from rack where code = 3");
    String toRack = "FOREIGN KEY (shelf) REFERENCES " + capture.table("rack") + " (code)";
    assertThat(changes)
        .map(
            change ->
                Cascade.setOffBy((Entry.RowChange) change).stream().map(Cascade::toString).toList())
        .containsExactly(
            List.of(),
            List.of(toRack + " ON UPDATE CASCADE"),
            List.of(
                toRack + " ON DELETE CASCADE",
                "FOREIGN KEY (book) REFERENCES "
                    + capture.table("book")
                    + " (id) ON DELETE SET NULL"),
            List.of());

    assertThat(capture.source.check(List.of(capture.table("book")), true))
        .singleElement()
        .matches(Finding::blocking)
        .extracting(Finding::what)
        .asString()
        .contains("book", "rack");
    capture.select("*", "rack");
    assertThat(capture.fault().describe())
        .contains("SOURCE_TABLE_REFUSED", "Capture " + capture.table("rack") + " too");
  }

  @Test
  void aReplicatsTransactionsCarryItsTag() {
    capture.after(
        "create table marks (n int, strait_origin varchar(9)); insert into marks values (0, null)");
    capture.database.execute(
        """
        begin; insert into t (id) values (1); update marks set n = 1, strait_origin = '0a'; commit;
        insert into t (id) values (2);
        begin; %s; update marks set n = 2; commit"""
            .formatted(LARGE.formatted(100)));
    capture.database.execute("/* strait_origin=0b */ alter table t add n int");
    List<Entry> entries = capture.transactions();
    assertThat(entries)
        .filteredOn(Entry.Begin.class::isInstance)
        .map(begin -> ((Entry.Begin) begin).origin())
        .filteredOn(tag -> !tag.isEmpty())
        .containsExactly("0a", "0a", "0b");
    assertThat(entries).filteredOn(Entry.RowChange.class::isInstance).hasSize(102);
  }

  @Test
  void whatCannotBeReadStopsTheExtract() {
    Map.of(
            "set binlog_format = STATEMENT; insert into t (id) values (1)", "binlog_format",
            "set binlog_row_image = MINIMAL; update digits set n = 1 limit 1; insert into t (id) values (2)",
                "binlog_row_image")
        .forEach(
            (statement, setting) -> {
              capture.register("*");
              capture.database.execute(statement);
              assertThat(capture.fault().describe())
                  .contains("SOURCE_LOG_UNREADABLE", setting, "Source position", "BEGIN NOW");
              capture.select("*", "t");
              capture.read();
            });
  }

  @Test
  void aOneOffSnapshotNeedsOnlyTheRightToRead() {
    String user = capture.database.name();
    capture.database.execute(
        "insert into t (id) values (1), (2), (3); create user %1$s identified by 'x'; grant select on %1$s.* to %1$s"
            .formatted(user));
    try (MySqlSourceDatabase reading = capture.open(capture.database.url(user, "x"));
        Snapshot snapshot = reading.snapshot(capture.selection("t"))) {
      Snapshot.Table table = snapshot.tables().get(0);
      List<Row> rows = new ArrayList<>();
      snapshot.openReader().read(table, "", "id > 1 order by id desc", rows::addAll);
      assertThat(rows).containsExactly(Rows.text("3", null), Rows.text("2", null));
      assertThat(table.definition().key()).containsExactly("id");
      assertThatThrownBy(() -> snapshot.openReader().read(table, "", "nothing > 1", rows::addAll))
          .isInstanceOfSatisfying(Fault.class, fault -> assertThat(fault.needsOperator()).isTrue());

      List<Finding> lacking = reading.check(List.of(capture.table("t")), true);
      assertThat(lacking).filteredOn(Finding::blocking).hasSize(2);
      lacking.forEach(finding -> capture.database.execute(finding.fix()));
    }
    try (MySqlSourceDatabase granted = capture.open(capture.database.url(user, "x"))) {
      assertThat(granted.check(List.of(capture.table("t")), true)).isEmpty();
      granted.read("other", granted.register("other", capture.selection("t"), note -> {})).close();
    }
  }

  private void prepare(String xid, String statement) {
    capture.database.execute(
        "xa start %1$s; %2$s; xa end %1$s; xa prepare %1$s".formatted(xid, statement));
  }

  private static List<String> ids(List<Entry> entries) {
    return entries.stream()
        .map(Entry.RowChange.class::cast)
        .filter(change -> change.table().name().name().equals("t"))
        .map(change -> Rows.values(change.after()).get(0))
        .toList();
  }
}
