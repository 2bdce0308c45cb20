package io.strait.node.connector.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.strait.config.InputException;
import io.strait.config.command.Begin;
import io.strait.node.testing.Rows;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.sql.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A capture that begins at a backup's coordinates, on MariaDB and on MySQL. */
class PastStartIT {
  @TempDir Path folder;
  private Capture capture;

  private void backUp(boolean mySql) throws SQLException {
    capture = new Capture(mySql ? TestMariaDb.sharedMySql() : TestMariaDb.shared(), folder);
    capture.database.execute(
        "create table t (n int); create table other (n int); insert into t values (0)");
    capture.register("*");
  }

  @AfterEach
  void close() {
    capture.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyKindOfPositionGivesJustWhatFollowsIt(boolean mySql) throws SQLException {
    backUp(mySql);
    // MariaDB logs whole seconds.
    Instant time = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
    await().pollInterval(Duration.ofMillis(20)).until(() -> Instant.now().isAfter(time));
    Begin.AtLogPlace place = capture.endOfLog();
    long number = Long.parseLong(place.file().replaceFirst(".*\\.", ""));
    List<Begin> positions =
        List.of(
            capture.gtids(),
            place,
            new Begin.AtLogPlace(Long.toString(number + 1), 0),
            new Begin.AtEvent(number, (int) place.offset()),
            new Begin.AtCsn(capture.source.barrier(capture.name)),
            new Begin.AtTime(LocalDateTime.ofInstant(time, ZoneOffset.UTC), ZoneOffset.UTC));
    capture.database.execute(
        "flush binary logs; insert into t values (1); flush binary logs; insert into t values (2)");

    for (Begin begin : positions) {
      assertThat(capture.beginAt(begin))
          .as("%s", begin)
          .contains("Capture begins after GTID", "with a transaction of");
      assertThat(capture.read())
          .as("%s", begin)
          .map(change -> Rows.values(((Entry.RowChange) change).result()).get(0))
          .containsExactly("1", "2");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void newTablesTruncatesAndPreparedTransactionsAreFollowed(boolean mySql) throws SQLException {
    backUp(mySql);
    Begin begin;
    try (Connection application = capture.database.connect()) {
      Sql.execute(
          application,
          "xa start 'past'; insert into t values (1); xa end 'past'; xa prepare 'past'");
      capture.database.execute("flush binary logs");
      begin = capture.endOfLog();
      Sql.execute(application, "xa commit 'past'");
    }
    capture.database.execute(
        """
        create table later (id int primary key); insert into later values (1);
        alter table later add v int default 7; rename table later to latest; insert into latest values (2, 8);
        truncate t; insert into t values (2); drop table other;
        create table other (n int); insert into other values (3)""");

    capture.beginAt(begin);
    assertThat(capture.read())
        .noneMatch(
            entry ->
                entry instanceof Entry.SchemaChange
                    || (entry instanceof Entry.Ddl ddl && ddl.has(Alteration.Rewritten.class)));
    capture.assertMirrored();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTableWhoseEarlierDefinitionIsUnknownIsRefused(boolean mySql) throws SQLException {
    backUp(mySql);
    capture.database.execute("create table gone (n int); create table idle (n int)");
    Begin begin = capture.gtids();
    capture.database.execute(
        "insert into gone values (1); drop table gone, idle; alter table other add m int");
    Begin.AfterGtids afterDdl = capture.gtids();
    capture.database.execute("insert into t values (1)");

    assertRefused(
        begin,
        "2 tables",
        ".gone",
        ".other",
        "TABLEEXCLUDE",
        "-" + afterDdl.gtids().replaceFirst(".*-", ""));
    assertThat(capture.beginAt(begin, "gone", "other")).contains(".idle", "drop them there");
    assertThat(capture.read()).hasSize(1);
    capture.beginAt(afterDdl);
    assertThat(capture.read()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPositionThatIsNoPointOfTheLogIsRefused(boolean mySql) throws SQLException {
    backUp(mySql);
    Begin.AtLogPlace before = capture.endOfLog();
    capture.database.execute("insert into t values (1), (2)");
    Begin.AtLogPlace after = capture.endOfLog();
    String gtids = capture.gtids().gtids();

    assertRefused(
        new Begin.AtLogPlace(after.file(), before.offset() + 1),
        "inside a transaction",
        "LOGPOS " + before.offset());
    assertRefused(new Begin.AtLogPlace(after.file(), after.offset() - 1), "inside a transaction");
    assertRefused(new Begin.AtLogPlace(after.file(), after.offset() + 100_000), "ends at position");
    assertRefused(new Begin.AtLogPlace("999999", 0), "no log file 999999", after.file());
    assertRefused(
        new Begin.AtTime(LocalDateTime.of(2001, 1, 1, 0, 0), ZoneOffset.UTC),
        "does not reach back to 2001",
        "began at");
    assertRefused(new Begin.AfterGtids(gtids + "000"), "has not had all");
    if (gtids.contains(":")) {
      assertRefused(new Begin.AfterGtids(gtids.replace(":1-", ":")), "give the whole set");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCaptureMovesOnlyForwardsAndKeepsItsCommitNumbers(boolean mySql) throws SQLException {
    backUp(mySql);
    Begin captured = capture.gtids();
    capture.after("insert into t values (1)");
    capture.moveTo(capture.gtids());
    capture.database.execute("insert into t values (2)");
    Begin later = capture.gtids();
    capture.database.execute("insert into t values (3)");
    long barrier = capture.source.barrier(capture.name);

    assertThatThrownBy(() -> capture.moveTo(captured)).hasMessageContaining("cannot go back");
    capture.moveTo(later);
    assertThat(capture.source.barrier(capture.name)).isEqualTo(barrier);
    assertThat(capture.read()).hasSize(1);
  }

  private void assertRefused(Begin begin, String... words) {
    assertThatThrownBy(() -> capture.beginAt(begin))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(words);
  }
}
