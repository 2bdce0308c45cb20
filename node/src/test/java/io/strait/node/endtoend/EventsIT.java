package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What makes a process halt, and what it runs and writes beside its rows. */
class EventsIT {
  @RegisterExtension final Ends ends = new Ends();

  @Test
  void eventsHaltBetweenTransactionsAndOnlyOnce() {
    ends.both("create table t (n int)");
    ends.source.execute("create table marker (name text primary key)");
    ends.startClassic(
        "TABLE public.*;",
        """
        MAP public.t, TARGET public.t, EVENTACTIONS (LOG);
        TABLE public.marker, WHERE (name = 'stop'), EVENTACTIONS (IGNORE, STOP);
        TABLE public.marker, WHERE (name = 'pause'), EVENTACTIONS (DISCARD, SUSPEND);
        TABLE public.marker, WHERE (name = 'skip'), EVENTACTIONS (IGNORE TRANSACTION);
        TABLE public.marker, WHERE (name = 'abort'), EVENTACTIONS (ABORT);""");
    String around =
        "insert into t values (%d); insert into marker values ('%s'); insert into t values (%d)";
    ends.backlog(
        around.formatted(1, "stop", 2),
        "insert into marker values ('skip'); insert into t values (3)",
        around.formatted(4, "pause", 5),
        around.formatted(6, "abort", 7),
        "insert into t values (8)");

    assertThat(Ends.NODE.runFailing("wait " + ends.replicat + ", timeout 60"))
        .contains("is stopped");
    assertThat(ends.targetRows("table t")).containsExactly("1", "2");

    ends.start("@_rep");
    awaitSuspension();
    assertThat(ends.targetRows("table t")).containsExactly("1", "2", "4", "5");
    ends.run("send @_rep, resume");

    assertThat(ends.abendOf(ends.replicat)).contains("EVENTACTIONS asks for an abend");
    ends.run("start @_rep, skiptransaction");
    ends.catchUp();
    assertThat(ends.targetRows("table t")).containsExactly("1", "2", "4", "5", "8");
    assertThat(ends.report(ends.replicat))
        .contains(
            "has met the insert in public.t at ",
            "(name)=(stop)",
            "3 changes in 2 tables (public.marker: 1, public.t: 2)");
    // Viewers read the report, and a table with no key has only whole rows to show.
    assertThat(ends.report(ends.replicat)).doesNotContain("(n)=");
    assertThat(ends.run("view discard @_rep")).contains("name = 'pause'", "n = '6'", "n = '7'");
  }

  private void awaitSuspension() {
    Ends.NODE.awaitProcess(
        ends.replicat, "suspended", info -> String.valueOf(info.error()).startsWith("SUSPENDED"));
  }

  @Test
  void endStopsBothProcessesAndLosesNothing() {
    ends.both("create table t (n int)");
    ends.startClassic("TABLE public.t;", "MAP public.t, TARGET public.t;");
    ends.run("stop @_*");
    List<String> times = new ArrayList<>();
    for (int n = 1; n <= 3; n++) {
      ends.source.execute("insert into t values (" + n + ")");
      times.add(ends.source.rows("select clock_timestamp()::timestamp").get(0) + "Z");
    }
    ends.replicatParams("END " + times.get(0) + "\nMAP public.t, TARGET public.t;");
    runToItsEnd("END " + times.get(1));
    runUntilStopped(ends.replicat);
    assertThat(ends.targetRows("table t")).containsExactly("1");

    ends.replicatParams("END RUNTIME\nMAP public.t, TARGET public.t;");
    runUntilStopped(ends.replicat);
    assertThat(ends.targetRows("table t")).containsExactly("1", "2");

    assertThat(ends.run("wait @_rep")).contains("has run to its end").doesNotContain("caught up");
    assertThat(ends.refusal("cutover @_rep, quiet 0")).contains("END RUNTIME");
    runToItsEnd("END RUNTIME");
    runUntilStopped(ends.replicat);
    assertThat(ends.targetRows("table t")).containsExactly("1", "2", "3");
  }

  private void runToItsEnd(String end) {
    ends.extractParams(end + "\nTABLE public.t;");
    runUntilStopped(ends.extract);
  }

  private void runUntilStopped(String process) {
    ends.run("start " + process);
    Ends.NODE.awaitStatus(process, ProcessInfo.Status.STOPPED);
  }

  @Test
  void standAloneSqlRunsAtStartAtIntervalsAndAtStop() {
    ends.both("create table t (n int); create table ran (what text)");
    String statements =
        """
        SQLEXEC "insert into ran values ('start')"
        SQLEXEC "insert into ran values ('every')" EVERY 1 SECONDS
        SQLEXEC "insert into ran values ('exit')" ONEXIT
        """;
    ends.startClassic(
        statements + "TABLE public.t;", statements + "MAP public.t, TARGET public.t;");
    ends.target.execute(
        "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()");
    ends.source.execute("insert into t values (1)");
    ends.catchUp();
    TestCluster.await("a periodic statement")
        .until(() -> ends.targetRows("table ran").contains("every"));
    ends.run("stop @_*");

    for (TestDatabase end : List.of(ends.source, ends.target)) {
      assertThat(end.rows("select * from ran where what <> 'every'"))
          .containsExactly("start", "exit");
    }
    ends.replicatParams("SQLEXEC 'table nowhere'\nMAP public.t, TARGET public.t;");
    assertThat(ends.abendOnStartOf(ends.replicat)).contains("SQLEXEC number 1 failed", "nowhere");
  }

  @Test
  void anAbendLeavesItsRowInTheFilesUnlessTheTrailIsEncrypted(@TempDir Path folder)
      throws Exception {
    ends.both("create table t (id int primary key, v text)");
    ends.source.execute("insert into t values (1, 'old'), (2, 'old')");
    Path discards = folder.resolve("dirrpt/r.dsc");
    Path report = folder.resolve("r.rpt");
    Path foreign = Files.writeString(folder.resolve("mine.txt"), "mine");
    Path empty = Files.createFile(folder.resolve("shared.dsc"));
    Files.setPosixFilePermissions(empty, PosixFilePermissions.fromString("rw-r--r--"));
    String extract =
        "REPORTFILE %s, PURGE\nDISCARDFILE %s\nTABLE public.t;".formatted(foreign, empty);
    ends.startClassic(
        extract,
        "DISCARDFILE %s, PURGE\nREPORTFILE %s, MAXBYTES 100\nMAP public.t, TARGET public.t;"
            .formatted(discards, report));
    ends.source.execute("delete from t where id = 1");

    assertThat(ends.abendOf(ends.replicat))
        .contains(
            "If the row is gone",
            "HANDLECOLLISIONS",
            "REPERROR (1403, DISCARD)",
            "RELOAD " + ends.replicat + ", TABLE public.t",
            "SKIPTRANSACTION");
    assertThat(discards).content().contains("DELETE of key (id)=(1)", "has not skipped it");
    assertThat(report).content().contains("ABENDED. TARGET_ROW_MISSING");
    assertThat(foreign).hasContent("mine");
    assertThat(empty).isEmptyFile();
    assertThat(ends.report(ends.extract)).contains("leaves it alone");

    ends.extractParams("ENCRYPTTRAIL\n" + extract);
    ends.run("stop @_ext\nstart @_ext\nstart @_rep, skiptransaction");
    ends.source.execute("update t set v = 'secret'");
    ends.abendOf(ends.replicat);

    assertThat(ends.run("view discard @_rep")).contains("'secret'");
    assertThat(discards).content().contains("VIEW DISCARD").doesNotContain("(id)=", "secret");
    assertThat(report).content().contains("TARGET_ROW_MISSING").doesNotContain("(id)=");
    assertThat(folder.resolve("r.rpt.1")).exists();
  }
}
