package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Capture does the source no harm, and never goes on past a hole. */
class SourceIT {
  private static final String SLOTS =
      " from pg_replication_slots where database = current_database()";

  @RegisterExtension final Ends ends = new Ends();

  @Test
  void theApplicationCanStillUpdateATableThatLosesItsKey() {
    ends.both(
        """
        create table a (id int primary key, v int); create table b (like a including all);
        create table c (id int not null, v int); create unique index by_id on c (id); alter table c replica identity using index by_id""");
    ends.source.execute(
        "insert into a values (1, 1); insert into b table a; insert into c table a");
    ends.replicate();
    ends.source.execute(
        """
        alter table a drop constraint a_pkey; update a set v = 2;
        alter table b replica identity nothing; update b set id = 2;
        drop index by_id; delete from c""");
    ends.assertSame();
  }

  @Test
  void theSlotAdvancesWhenOnlyOtherTablesAndDatabasesChange() {
    ends.source.execute("create table quiet (n int)");
    ends.replicate("public.quiet").succeeded();
    ends.both("create table busy as select generate_series(1, 5000)");
    String written = ends.source.rows("select pg_current_wal_lsn()").get(0);

    TestCluster.await("the slot passes " + written)
        .until(
            () ->
                ends.source
                    .rows("select confirmed_flush_lsn >= '" + written + "'" + SLOTS)
                    .equals(List.of("t")));
  }

  @Test
  void aSlotThatIsLostOrMadeAnewStopsTheExtractUntilTheTargetIsLoadedAfresh() {
    ends.source.execute("create table t (n int); insert into t values (1)");
    ends.replicate();
    ends.run("stop @_*");
    String slot = ends.source.rows("select slot_name" + SLOTS).get(0);
    TestCluster.await("the slot is free")
        .until(() -> ends.source.rows("select active" + SLOTS).equals(List.of("f")));
    ends.source.execute("insert into t values (2)");

    ends.source.rows("select pg_drop_replication_slot('" + slot + "')");
    assertThat(ends.abendOnStartOf(ends.extract)).contains("SLOT_LOST", slot, "--overwrite");
    ends.source.rows("select pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
    assertThat(ends.abendOnStartOf(ends.extract)).contains("SLOT_LOST", "made anew");
    assertThat(ends.replicate("*.*").failed()).contains("SLOT_LOST");

    ends.run("delete @_ext");
    assertThat(ends.replicate("*.*").failed()).contains("--overwrite");
    ends.replicate("*.*", "--overwrite").succeeded();
    ends.source.execute("insert into t values (3)");
    ends.assertSame();
  }

  @Test
  void aHypertableIsRefusedSinceItsRowsAreElsewhere() {
    ends.source.execute(
        """
        create table readings (n int); create schema _timescaledb_internal;
        create table _timescaledb_internal._hyper_1_1_chunk () inherits (readings)""");

    assertThat(ends.replicate("public.*").failed()).contains("public.readings", "hypertable");
    ends.source.execute("drop schema _timescaledb_internal cascade");
    ends.replicate();
  }

  @Test
  void anExtractThatLeavesOutTagsSaysWhoCanSetThem() {
    ends.both("create table t (n int)");
    ends.startClassic("IGNOREREPLICATES\nTABLE public.t;", "MAP public.t, TARGET public.t;");
    ends.catchUp();

    assertThat(ends.report(ends.extract)).contains("Any login can tag", "REVOKE EXECUTE");
  }

  @Test
  void aTableRenamedOutOfTheSelectionStopsTheExtract() {
    ends.both("create table t (n int)");
    ends.startClassic("TABLE public.t;", "MAP public.t, TARGET public.t;");
    ends.source.execute("insert into t values (1)");
    ends.catchUp();
    ends.source.execute("alter table t rename to u; insert into u values (2)");
    assertThat(ends.abendOf(ends.extract)).contains("public.u", "TABLE");

    ends.extractParams("TABLE public.u;");
    ends.run("start @_ext");
    assertThat(ends.abendOf(ends.replicat)).contains("MAP public.u, TARGET public.t;");

    ends.replicatParams("MAP public.u, TARGET public.t;");
    ends.run("start @_rep");
    ends.catchUp();
    assertThat(ends.target.rows("table t")).containsExactly("1", "2");
  }

  @Test
  void namingOneRenamedTableDoesNotReleaseAnother() {
    ends.both("create table t (n int); create table v (n int)");
    ends.startClassic("TABLE public.t;\nTABLE public.v;", "MAP public.*, TARGET public.*;");
    ends.run("stop @_*");
    ends.source.execute("alter table t rename to u; alter table v rename to w");

    ends.extractParams("TABLE public.u;");
    ends.run("start @_ext");
    ends.source.execute("insert into w values (1)");

    assertThat(ends.abendOf(ends.extract)).contains("public.w", "TABLE");
  }

  @Test
  void aWrongLoginGetsOneLineAndNoPasswordIsEverShownOrStored() throws IOException {
    String login = ends.name + "_admin";
    String password = "right-" + UUID.randomUUID();
    String wrong = "wrong-" + UUID.randomUUID();
    ends.source.execute(
        "create table t (n int); create role "
            + login
            + " login superuser password '"
            + password
            + "'");
    String from = ends.source.url(login, password);
    String to = ends.target.url(login, password);
    List<String> shown = new ArrayList<>();

    Map.of(
            ends.source.url(login, wrong), "password authentication failed",
            from.replace("/" + ends.name + "?", "/absent?"), "\"absent\" does not exist",
            from.replace(":" + Ends.SERVER.port() + "/", ":port/"), "malformed",
            from.replace("//", "//" + login + ":" + wrong + "@"), "malformed",
            from.replace("postgresql", "postgres"), "jdbc:postgresql://")
        .forEach(
            (url, cause) -> {
              TestCli.Outcome outcome = ends.replicateBetween(url, to);
              assertThat(outcome.failed()).contains("--from", cause).hasLineCount(1);
              shown.add(outcome.toString());
            });
    shown.add(ends.replicateBetween(from, to).succeeded());
    shown.add(ends.run("stop @_rep\nalter connection @_tgt, password '" + wrong + "'"));
    assertThat(ends.abendOnStartOf(ends.replicat)).contains("CONNECTION_REFUSED").hasLineCount(1);
    shown.add(
        ends.run("info connection *\ninfo @_*, detail\nview report @_rep\nview params @_ext"));
    shown.add(Ends.NODE.node(0).log());
    try (Stream<Path> files = Files.walk(Ends.NODE.node(0).home())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        shown.add(Files.readString(file, java.nio.charset.StandardCharsets.ISO_8859_1));
      }
    }

    assertThat(
            shown.stream().filter(text -> text.contains(password) || text.contains(wrong)).count())
        .isZero();
  }
}
