package io.strait.node.connector.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A session's temporary table that has the name of a captured one. */
class TemporaryTablesIT {
  @TempDir Path folder;
  private Capture capture;
  private Connection session;

  @BeforeEach
  void open() throws SQLException {
    capture = new Capture(TestMariaDb.shared(), folder);
    capture.database.execute(
        "create table t (id int primary key, y int); create table u (n int); insert into t values (1, 1); insert into u values (1)");
    session = capture.database.connect();
  }

  @AfterEach
  void close() throws SQLException {
    session.close();
    capture.close();
  }

  @Test
  void itsDdlIsSkippedAcrossRestartsWhileRealDdlArrives() throws SQLException {
    capture.register("*");
    run(
        "set binlog_format = STATEMENT; create temporary table t (y int); create temporary table spare (n int)");
    String rename =
        TestMariaDb.shared().isMySql() ? "alter table t rename to z" : "rename table t to z";
    for (String statement :
        List.of(
            "truncate t",
            "alter table t add q int, drop y",
            "create index i on t (q)",
            "drop index i on t",
            rename,
            "alter table spare rename to t",
            "truncate t")) {
      assertThat(after(statement)).as(statement).isEmpty();
      capture.pause();
    }
    after("create table twin like t");
    capture.assertMirrored();

    assertThat(after("truncate u")).singleElement().isInstanceOf(Entry.Truncate.class);
    assertThat(after("drop table t")).isEmpty();
    assertThat(after("alter table t add c int")).singleElement().matches(entry -> !reloads(entry));
    capture.assertMirrored();
  }

  @Test
  void aProcedureThatUsesOneStillTruncatesARealTable() throws SQLException {
    run(
        "create procedure p() begin create temporary table x (n int); insert into x values (1); truncate t; end");
    capture.register("*");

    assertThat(after("call p()")).singleElement().isInstanceOf(Entry.Truncate.class);
  }

  @Test
  void itsRenameIsToldApartInRowFormatToo() throws SQLException {
    assumeFalse(TestMariaDb.shared().isMySql());
    capture.register("*");
    run("create temporary table t (z int); rename table t to gone, u to v");
    capture.assertMirrored();

    run(
        "drop table gone; create temporary table t (z int); rename table t to gone; update t set y = 2; rename table gone to t; drop table t");
    capture.assertMirrored();

    assertThat(after("rename table t to old; create table t (n int)"))
        .hasSize(2)
        .noneMatch(TemporaryTablesIT::reloads);
    capture.assertMirrored();
  }

  @Test
  void oneThatIsOlderThanTheCaptureCostsAReloadWhenItGoes() throws SQLException {
    run("set binlog_format = STATEMENT; create temporary table t (y int)");
    capture.register("*");

    assertThat(after("truncate t; drop table t")).anyMatch(TemporaryTablesIT::reloads);
    capture.assertMirrored();
  }

  private List<Entry> after(String sql) throws SQLException {
    run(sql);
    return capture.read();
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = session.createStatement()) {
      statement.execute(sql);
    }
  }

  private static boolean reloads(Entry entry) {
    return entry instanceof Entry.Ddl ddl && ddl.has(Alteration.Rewritten.class);
  }
}
