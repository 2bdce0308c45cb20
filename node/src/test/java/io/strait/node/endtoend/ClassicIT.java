package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo;
import io.strait.config.api.Reply;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Processes that are set up by hand, with GGSCI's commands. */
class ClassicIT {
  @RegisterExtension final Ends ends = new Ends();

  @Test
  void fromAddToDeleteWhichLeavesNothingOnTheSource() {
    ends.source.execute(
        "create table keyed (id int primary key); create table keyless (n int); create table late (n int); create table other (id int primary key)");
    ends.target.execute(
        "create schema copy; create table copy.keyed (id int primary key); create table copy.keyless (n int)");
    ends.addConnections();
    assertThat(
            ends.run(
                """
            DBLOGIN USERIDALIAS @_src
            ADD TRANDATA public.keyless
            ADD EXTRACT @_ext, TRANLOG, BEGIN NOW
            ADD EXTTRAIL ./dirdat/@, EXTRACT @_ext
            ADD REPLICAT @_rep, EXTTRAIL ./dirdat/@"""))
        .contains("1 table (public.late) can begin only at START");
    ends.source.execute(
        "insert into keyed values (1), (2); insert into keyless values (1), (1); insert into other values (1)");
    ends.extractParams("TABLE PUBLIC.KEY*;");
    ends.replicatParams("MAP public.*, TARGET COPY.*;");
    ends.run("START @_*");
    ends.source.execute("update keyless set n = 2; delete from keyed where id = 1");
    ends.catchUp();

    assertThat(ends.target.rows("table copy.keyed union all table copy.keyless"))
        .containsExactly("2", "2", "2");
    assertThat(ends.tableStats())
        .containsExactlyInAnyOrder(
            new Reply.TableStats("copy.keyed", 0, 2, 0, 1, 0, List.of()),
            new Reply.TableStats("copy.keyless", 0, 2, 2, 0, 0, List.of()));
    assertThat(ends.run("LAG @_*")).contains(ends.extract, ends.replicat);
    assertThat(ends.run("INFO REPLICAT @_rep, DETAIL")).contains("RUNNING", ends.name + "_tgt");
    assertThat(ends.report(ends.extract)).contains("Capturing from source position");
    assertThat(Ends.NODE.runFailing("delete " + ends.extract)).contains("STOP it first");

    ends.run("STOP @_*\nDELETE @_*");
    assertThat(
            ends.source.rows(
                """
            select slot_name from pg_replication_slots where database = current_database()
            union all select pubname from pg_publication union all select evtname from pg_event_trigger
            union all select nspname from pg_namespace where nspname = 'strait'"""))
        .isEmpty();
  }

  @Test
  void aTruncateReachesExactCopiesAndStopsWhereOtherRowsMayLie() {
    List<String> tables = List.of("mirror", "ignored_early", "ignored_late", "merged", "forced");
    tables.forEach(table -> ends.both("create table " + table + " (n int)"));
    ends.startClassic(
        "TABLE public.m*;\nTABLE public.forced;\nTABLE public.ignored_late;\nIGNORETRUNCATES\nTABLE public.ignored_early;",
        """
        MAP public.mirror, TARGET public.mirror;
        MAP public.ignored_early, TARGET public.ignored_early;
        MAP public.merge*, TARGET public.merged;
        GETTRUNCATES
        MAP public.force*, TARGET public.forced;
        IGNORETRUNCATES
        MAP public.ignored_late, TARGET public.ignored_late;""");
    tables.forEach(table -> ends.source.execute("insert into " + table + " values (1)"));
    ends.source.execute("truncate " + String.join(", ", tables).replace("merged, ", ""));
    ends.catchUp();
    ends.source.execute("truncate merged");

    assertThat(ends.abendOf(ends.replicat))
        .contains("public.merged cannot be emptied", "IGNORETRUNCATES", "GETTRUNCATES");
    assertThat(tables)
        .filteredOn(table -> ends.target.rows("table " + table).isEmpty())
        .containsExactly("mirror", "forced");
  }

  @Test
  void aReplicatThatIsAddedAgainResumesFromItsCheckpoint() {
    startOnOneTable();
    ends.run("stop @_rep\ndelete @_rep");
    ends.source.execute("insert into t values (2)");
    ends.run("add replicat @_rep, exttrail ./dirdat/@");
    ends.assertResumes();
  }

  @Test
  void anExtractThatIsAddedAgainLeavesAGapThatOnlyTheOperatorCanPass() {
    startOnOneTable();
    ends.run("stop @_ext\ndelete @_ext");
    ends.source.execute("insert into t values (2)");
    ends.run(
        "add extract @_ext, tranlog, begin now\nadd exttrail ./dirdat/@, extract @_ext\nstart @_ext");
    ends.source.execute("insert into t values (3)");

    Matcher remedy =
        Pattern.compile("TRAIL_GAP.*(EXTSEQNO \\d+)").matcher(ends.abendOf(ends.replicat));
    assertThat(remedy.find()).isTrue();
    assertThat(ends.target.rows("table t")).containsExactly("1");

    assertThat(ends.run("alter @_rep, " + remedy.group(1) + "\nstart @_rep")).contains("skipped");
    ends.catchUp();
    assertThat(ends.target.rows("table t")).containsExactly("1", "3");
  }

  @Test
  void aTableMadeAnewDoesNotInheritRowsThatWereStillOnTheirWay() {
    ends.both("create table t (n int)");
    ends.startClassic("TABLE public.*;", "MAP public.*, TARGET public.*;");
    ends.run("stop @_rep");
    ends.source.execute("insert into t values (1)");
    ends.run("wait @_ext");
    ends.source.execute("drop table t; create table t (n int)");
    ends.run("wait @_ext");
    ends.source.execute("insert into t values (2)");
    ends.run("wait @_ext");

    assertThat(ends.abendOnStartOf(ends.replicat)).contains("public.t was made anew");
    ends.target.execute("truncate t");
    ends.assertResumes();
  }

  @Test
  void aNewTableStopsTheReplicatUntilTheTargetHasItAndIsThenLoaded() {
    startOnOneTable();
    ends.source.execute("create table u as select 1 as n");

    assertThat(ends.abendOf(ends.replicat)).contains("TARGET_TABLE_MISSING", "public.u");
    ends.target.execute("create table u (n int)");
    ends.assertResumes();
  }

  private void startOnOneTable() {
    ends.both("create table t (n int)");
    ends.startClassic("TABLE public.*;", "MAP public.*, TARGET public.*;");
    ends.source.execute("insert into t values (1)");
    ends.assertSame();
  }

  @Test
  void aGeneratedColumnThatTheTargetWouldLeaveEmptyIsRefused() {
    ends.source.execute(
        "create table box (side int, area int generated always as (side * side) stored)");
    ends.target.execute("create table box (side int, area int)");
    ends.startClassic("TABLE public.box;", "MAP public.box, TARGET public.box;");
    ends.source.execute("insert into box values (3)");

    assertThat(Ends.NODE.awaitStatus(ends.replicat, ProcessInfo.Status.ABENDED).error())
        .contains("area", "generated");
    assertThat(ends.target.rows("table box")).isEmpty();
  }
}
