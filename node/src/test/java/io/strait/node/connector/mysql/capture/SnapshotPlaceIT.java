package io.strait.node.connector.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.capture.binlog.EventGroup;
import io.strait.node.connector.mysql.capture.binlog.GroupReader;
import io.strait.node.connector.mysql.capture.binlog.LogPlace;
import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.connection.Access;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.change.Entry;
import io.strait.persistence.sql.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A snapshot has just the commits before its place in the log, and takes no lock to find that. */
class SnapshotPlaceIT {
  private static final int WRITERS = 4;
  private static final int SNAPSHOTS = 3;

  /** Each transaction adds one row to the table without a key. # stands for a new number. */
  enum Writes {
    ALSO_BY_KEY("begin; insert into keyed values (#, 0); insert into ledger values (0); commit"),
    ONLY_WITHOUT_KEY("insert into ledger values (#)"),
    ONLY_EQUAL_ROWS("insert into ledger values (0)"),
    XA(
        "xa start 'é#'; insert into ledger values (0); xa end 'é#'; xa prepare 'é#'; xa commit 'é#'");

    final String sql;

    Writes(String sql) {
      this.sql = sql;
    }
  }

  private record Seen(long cut, long rows) {}

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "true, ALSO_BY_KEY",
    "true, ONLY_WITHOUT_KEY",
    "true, ONLY_EQUAL_ROWS",
    "true, XA",
    "false, ONLY_EQUAL_ROWS",
    "false, XA"
  })
  void whileTheApplicationWritesWithoutPause(boolean onMySql, Writes writes) throws SQLException {
    TestMariaDb server = onMySql ? TestMariaDb.sharedMySql() : TestMariaDb.shared();
    try (Capture capture = new Capture(server, folder);
        Connection longTransaction = capture.database.connect()) {
      capture.database.execute(
          "create table ledger (n int); create table keyed (id int primary key, n int)");
      capture.register("*");
      // Any lock on the tables would wait for this, and the writers for the lock.
      Sql.execute(
          longTransaction,
          "begin; insert into ledger values (-1); insert into keyed values (-1, 0)");
      List<Seen> snapshots = snapshotsDuring(writes, capture);

      List<Long> commits = new ArrayList<>();
      long csn = 0;
      for (Entry entry : capture.transactions()) {
        csn = entry instanceof Entry.Begin begin ? begin.csn() : csn;
        if (entry instanceof Entry.RowChange row && row.table().name().name().equals("ledger")) {
          commits.add(csn);
        }
      }
      assertThat(snapshots)
          .allSatisfy(
              seen ->
                  assertThat(seen.rows())
                      .isPositive()
                      .isEqualTo(commits.stream().filter(commit -> commit < seen.cut()).count()));
    }
  }

  @Test
  void itHasACommitThatIsLoggedAndWaitsForAReplica() throws SQLException {
    assumeFalse(TestMariaDb.shared().isMySql());
    try (Capture capture = new Capture(TestMariaDb.shared(), folder)) {
      capture.database.execute("create table ledger (n int)");
      capture.register("*");
      Set<Long> ledger = Set.of(capture.source.define(capture.selection("*")).get(0).sourceId());
      List<String> logged = capture.database.rows("select @@gtid_binlog_pos");
      capture.database.execute(
          """
          set global rpl_semi_sync_master_wait_point = after_sync,
            global rpl_semi_sync_master_timeout = 2000, global rpl_semi_sync_master_enabled = on""");
      CompletableFuture<Void> insert =
          CompletableFuture.runAsync(
              () -> capture.database.execute("insert into ledger values (1)"),
              work -> new Thread(work).start());
      try {
        await().until(() -> !capture.database.rows("select @@gtid_binlog_pos").equals(logged));
        assertThat(see(capture, ledger).rows()).isOne();
      } finally {
        insert.join();
        capture.database.execute("set global rpl_semi_sync_master_enabled = off");
      }
    }
  }

  @Test
  void aGeneratedValueThatDependsOnTheSessionDoesNotHideARow() throws SQLException {
    try (Capture capture = new Capture(TestMariaDb.sharedMySql(), folder)) {
      capture.database.execute("create table ledger (at timestamp, day date as (date(at)))");
      List<String> commits =
          List.of("set time_zone = '+09:00'; insert into ledger (at) values ('2026-01-02 03:00')");
      assertThat(placesFound(capture, commits, true)).containsExactly(0, -1);
    }
  }

  /** The moment between showing a commit and counting it is too short to hit on purpose. */
  @Test
  void theRowsTellHowManyOfTheCommitsInDoubtASnapshotHas() throws SQLException {
    try (Capture capture = new Capture(TestMariaDb.sharedMySql(), folder)) {
      capture.database.execute(
          """
          create table t (
            code varchar(9), raw binary(2), at timestamp(3), price decimal(5, 2), doc json,
            primary key (code, raw, at, price));
          create table ledger (n int); insert into ledger values (1)""");
      String key = "'é''', x'01', '2026-01-02 03:04:05.6', -1.5";
      List<String> commits =
          List.of(
              "insert into t values (" + key + ", '1')",
              "update t set doc = '2'",
              "update t set code = upper(code)",
              "begin; delete from t; insert into t values (" + key + ", '3'); commit",
              "delete from t");
      assertThat(placesFound(capture, commits, false))
          .as("before the first commit and after the last, the table is the same")
          .containsExactly(-1, 1, 2, 3, 4, -1);

      List<String> keyless = List.of("insert into ledger values (2)");
      assertThat(placesFound(capture, keyless, false)).containsExactly(-1, -1);
      keyless = List.of("insert into ledger values (3)");
      assertThat(placesFound(capture, keyless, true))
          .as("a row that is there may be an older one")
          .containsExactly(0, -1);
      keyless = List.of("insert into ledger values (1)");
      assertThat(placesFound(capture, keyless, true)).containsExactly(-1, -1);
    }
  }

  /** For a snapshot before each commit and one after all: how many it is found to have, or -1. */
  private static List<Integer> placesFound(Capture capture, List<String> commits, boolean mayScan) {
    Access access = capture.access(capture.database.sourceUrl());
    List<JdbcSession> snapshots = new ArrayList<>();
    try (JdbcSession session = MySqlVendor.open(access)) {
      MySqlServer server = MySqlServer.on(access, session);
      LogPlace start = server.log().status().end();
      String executed = capture.database.rows("select @@gtid_executed").get(0);
      List<Long> places = new ArrayList<>();
      for (String commit : Stream.concat(Stream.of("do 0"), commits.stream()).toList()) {
        capture.database.execute(commit);
        places.add(server.log().present(0));
        snapshots.add(MySqlVendor.open(access));
        snapshots.get(snapshots.size() - 1).execute(SnapshotStart.BEGIN);
      }
      CommitsInDoubt doubts;
      try (GroupReader groups = server.log().readToEnd(() -> start)) {
        List<EventGroup> recent =
            Stream.generate(groups::next).takeWhile(Objects::nonNull).toList();
        doubts =
            CommitsInDoubt.among(
                    recent, server.log().cursorAfter(executed), server, capture.selection("*"))
                .orElseThrow();
      }
      return snapshots.stream()
          .map(snapshot -> doubts.placeOf(snapshot, mayScan).map(places::indexOf).orElse(-1))
          .toList();
    } finally {
      snapshots.forEach(JdbcSession::close);
    }
  }

  private static List<Seen> snapshotsDuring(Writes writes, Capture capture) {
    Set<Long> ledger = Set.of(capture.source.define(capture.selection("ledger")).get(0).sourceId());
    AtomicInteger written = new AtomicInteger();
    AtomicBoolean done = new AtomicBoolean();
    // As in production, where a commit spends most of its time between the log and the tables.
    capture.database.execute("set global sync_binlog = 1");
    List<CompletableFuture<Void>> writers =
        IntStream.range(0, WRITERS)
            .mapToObj(
                writer ->
                    CompletableFuture.runAsync(
                        () -> write(capture.database, writes, written, done),
                        work -> new Thread(work).start()))
            .toList();
    try {
      await().pollInterval(Duration.ofMillis(5)).until(() -> written.get() > 2 * WRITERS);
      return Stream.generate(() -> see(capture, ledger)).limit(SNAPSHOTS).toList();
    } finally {
      done.set(true);
      capture.database.execute("set global sync_binlog = 0");
      writers.forEach(CompletableFuture::join);
    }
  }

  private static Seen see(Capture capture, Set<Long> table) {
    try (Snapshot snapshot = capture.source.snapshot(capture.name, table)) {
      AtomicLong rows = new AtomicLong();
      snapshot.openReader().read(snapshot.tables().get(0), "", some -> rows.addAndGet(some.size()));
      return new Seen(snapshot.position(), rows.get());
    }
  }

  private static void write(
      TestMariaDb.Database database, Writes writes, AtomicInteger written, AtomicBoolean done) {
    try (Connection connection = database.connect()) {
      while (!done.get()) {
        Sql.execute(connection, writes.sql.replace("#", "" + written.incrementAndGet()));
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
