package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.Reply;
import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestCluster;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code strait replicate}: which tables it loads, and what it never overwrites. */
class LoadIT {
  private static final String PARTITIONED =
      """
      create table t (id int, zone int) partition by list (zone);
      create table t1 partition of t for values in (1); create table t2 partition of t for values in (2);
      insert into t values (1, 1), (2, 2)""";

  @RegisterExtension final Ends ends = new Ends();

  @Test
  void rowsOnTheTargetStayUnlessOverwriteIsGiven() {
    ends.both(
        "create table a (id int primary key); create table b (id int primary key); insert into b values (2)");
    ends.source.execute("insert into a values (1); insert into b values (3)");

    assertThat(ends.replicate("public.*").failed())
        .contains("public.b", "--overwrite", "Nothing was changed");
    assertThat(ends.source.rows("select pubname from pg_publication")).isEmpty();

    ends.replicate("public.*", "--exclude", "public.b").succeeded();
    ends.source.execute("insert into a values (4); insert into b values (4)");
    ends.catchUp();
    assertThat(ends.target.rows("table a")).containsExactly("1", "4");
    assertThat(ends.target.rows("table b")).containsExactly("2");

    assertThat(ends.replicate("public.*", "--overwrite").succeeded())
        .contains("Emptied 1 table (public.b)");
    ends.assertSame();
  }

  @Test
  void runningItAgainLoadsOnlyWhatIsNew() {
    ends.source.execute(
        "create table a (n int); create table b (n int); insert into a values (1); insert into b values (1)");
    ends.replicate("public.a").succeeded();
    ends.run("stop @_*");
    ends.source.execute("insert into a values (2); insert into b values (2)");
    ends.replicate("public.a", "--overwrite").succeeded();
    ends.replicate("public.a,public.b").succeeded();
    ends.source.execute("insert into a values (3); insert into b values (3)");

    ends.assertSame();
    assertThat(ends.tableStats())
        .containsExactlyInAnyOrder(
            new Reply.TableStats("public.a", 1, 2, 0, 0, 0, List.of()),
            new Reply.TableStats("public.b", 2, 1, 0, 0, 0, List.of()));
  }

  @Test
  void tablesThatChangeWhileTheyWaitForTheirCopyArriveWhole() throws SQLException {
    ends.both("create table gate1 (n int); create table gate2 (n int)");
    ends.source.execute(
        "insert into gate1 select generate_series(1, 40000); insert into gate2 table gate1");
    for (String table :
        List.of("written", "truncated", "rewritten", "compacted", "widened", "narrowed")) {
      ends.source.execute(
          "create table " + table + " (n int); insert into " + table + " values (1), (2)");
    }
    CompletableFuture<TestCli.Outcome> replicating;
    try (Connection gates = ends.target.connect()) {
      // Both sessions begin with the largest tables, and wait there with the snapshot taken.
      Sql.execute(gates, "begin; lock gate1, gate2 in share mode");
      replicating = CompletableFuture.supplyAsync(() -> ends.replicate("*.*"));
      TestCluster.await("the load waits")
          .until(() -> ends.target.rows("select from pg_locks where not granted").size() == 2);
      ends.source.execute(
          """
          insert into written values (3); update written set n = 4 where n = 1; delete from gate1 where n < 5;
          truncate truncated; insert into truncated values (5);
          alter table rewritten alter n type int using n * 10; alter table widened add more int;
          alter table narrowed add m int default 4; alter table narrowed drop n""");
      ends.source.execute("vacuum full compacted");
    }
    replicating.join().succeeded();

    ends.assertSame();
  }

  @Test
  void writesThatRaceTheLoadArriveOnce() throws SQLException {
    ends.source.execute(
        "create table counter (id int primary key, n int); create table log (n int); insert into counter select generate_series(0, 9), 0");
    CompletableFuture<String> replicating = CompletableFuture.supplyAsync(ends::replicate);
    try (Connection writer = ends.source.connect()) {
      for (int n = 0; !replicating.isDone(); n++) {
        Sql.update(
            writer,
            "with bumped as (update counter set n = n + 1 where id = ? returning n) insert into log select n from bumped, pg_sleep(0.002)",
            n % 10);
      }
    }
    replicating.join();
    ends.assertSame();
  }

  @Test
  void newTablesAndPartitionsJoinWithTheirRows() {
    ends.source.execute(PARTITIONED + "; create schema more; create table more.first (n int)");
    ends.replicate("public.t,more.*").succeeded();
    ends.source.execute(
        """
        create table t3 partition of t for values in (3); insert into t values (3, 3);
        create table t4 (like t); insert into t4 values (4, 4); alter table t attach partition t4 for values in (4);
        create table more.keyless as select 1 as n; update more.keyless set n = 2; create table more.empty (id int primary key)""");
    ends.assertSame();
    ends.source.execute(
        "update t set zone = 5 - zone; truncate t2; update more.keyless set n = 3; insert into more.empty values (1)");
    ends.assertSame();
  }

  @Test
  void partitionsFeedATargetThatHasNone() {
    startIntoOneTable();
    ends.source.execute("update t set zone = 2; insert into t values (3, 1)");
    assertOneTableIsSame();
    ends.source.execute("truncate t; insert into t values (4, 1), (5, 2)");
    assertOneTableIsSame();

    ends.source.execute("truncate t1");
    assertOneTableIsSame();

    ends.source.execute(
        "alter table t add v int default 1; alter table t detach partition t2; insert into t values (6, 1)");
    assertOneTableIsSame();
  }

  @Test
  void aTruncateDoesNotLoseWhatWasLoadedForALaterPartition() {
    startIntoOneTable();
    ends.run("stop @_rep");
    ends.source.execute("create table t3 partition of t for values in (3)");
    ends.run("wait @_ext");
    ends.source.execute("truncate t; insert into t values (3, 3), (4, 1)");
    ends.run("start @_rep");

    assertOneTableIsSame();
  }

  @Test
  void aPartitionMadeAnewTakesTheOldOnesRowsOutOfOneTable() {
    startIntoOneTable();
    ends.source.execute(
        "drop table t1; create table t1 partition of t for values in (1); insert into t values (3, 1)");

    assertOneTableIsSame();
  }

  private void startIntoOneTable() {
    ends.source.execute(PARTITIONED);
    ends.target.execute("create table t (id int primary key, zone int)");
    ends.replicate("public.t").succeeded();
  }

  private void assertOneTableIsSame() {
    ends.catchUp();
    assertThat(ends.target.digests())
        .isEqualTo(Map.of("public.t", ends.source.digests().get("public.t")));
  }
}
