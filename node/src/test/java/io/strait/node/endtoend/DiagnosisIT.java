package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo;
import io.strait.config.api.Reply;
import io.strait.node.testing.Ports;
import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator can find out about a feed. */
class DiagnosisIT {
  @RegisterExtension final Ends ends = new Ends();

  @Test
  void aTrailIsSearchedFromAnAbend() {
    ends.both(
        "create table t (id int primary key, name text); create table bulk (id int primary key, pad text)");
    ends.startClassic("TABLE public.*;", "MAP public.*, TARGET public.*;");
    ends.source.execute("insert into t values (1, 'Zoë')");
    ends.source.execute(
        "insert into bulk select n, repeat('x', 1000) || n from generate_series(1, 5000) n");
    ends.catchUp();
    ends.target.execute("insert into t values (2, 'in the way')");
    ends.source.execute("insert into t values (2, 'O''Neil'), (3, '1')");
    String position = find("Source position (\\S+);", ends.abendOf(ends.replicat));
    ends.source.execute("update t set name = 'Zoë Ann' where id = 1");
    ends.run("wait @_ext");

    String failing = view("csn " + position + ", count 2");
    assertThat(failing).containsSubsequence("BEGIN csn " + position, "O''Neil", "There is more");
    String event = find("(\\d+) +\\d+ +BEGIN", failing);
    assertThat(ends.run("info @_rep"))
        .contains(", event " + event + "\n", "EXTSEQNO " + event + " shows");
    assertThat(
            view(
                "csn " + Ends.NODE.process(ends.replicat).position() + ", table public.t, count 1"))
        .contains("O''Neil");

    String time = find("committed (\\S+)", failing);
    assertThat(view("table public.t, begin " + time + ", end " + time))
        .containsSubsequence(
            "BEGIN csn " + position + ", committed " + time, "id = '2'", "id = '3'", "2 records.");
    assertThat(view("table public.t, end " + time + ", last 3"))
        .containsSubsequence("Zoë", "O''Neil", "id = '3'", "3 records.");
    assertThat(view("value 'Zoë'")).contains("1 record.");
    assertThat(view("contains 'Zoë', last 1")).contains("UPDATE", "1 record.");
    assertThat(view("value 1, column NAME")).contains("id = '3'", "1 record.");

    String last = view("table public.bulk, last 1, nodata");
    assertThat(last).containsSubsequence("BEGIN csn", "INSERT public.bulk\n", "1 record.");
    assertThat(view("table public.bulk, count 1, csn " + find("csn (\\S+),", last)))
        .contains("(id = '1',");
    assertThat(view("table public.bulk, last 4999"))
        .doesNotContain("(id = '1',")
        .contains("(id = '2',", "4,999 records.");

    TestCli viewer =
        Ends.NODE
            .cli()
            .with(
                "STRAIT_TOKEN",
                Ends.NODE
                    .cli()
                    .reply(Reply.NewToken.class, ends.named("add token @, role viewer"))
                    .token());
    assertThat(viewer.run(ends.named("view trail @, nodata, value 'Zoë'")).failed())
        .contains("role operator");
    assertThat(viewer.run("view audit").succeeded()).contains("VALUE ***").doesNotContain("Zoë");
  }

  @Test
  void aWaitingReplicatNamesTheTableAndTheBlocker() throws SQLException {
    ends.both(
        "create table t (id int primary key, v int); create table u (id int primary key); insert into t values (1, 0)");
    String login = ends.owner();
    ends.target.execute("grant all on t, u to " + login);
    ends.addConnections();
    ends.run("alter connection @_tgt, url '" + ends.target.url(login, login) + "'");
    startFeed("MAP public.*, TARGET public.*;");
    ends.catchUp();
    assertThat(ends.run("info all")).containsPattern(ends.replicat + " +\\S+ +00:00:00 ");

    try (Connection holder = ends.target.connect()) {
      Sql.execute(holder, "set application_name = 'month end'; begin; update t set v = 1");
      ends.source.execute("insert into u values (1); update t set v = 2");
      awaitStatus(
          "waits for a lock on public.t, held by session "
              + Sql.text(holder, "select pg_backend_pid()")
              + " (user ",
          "application month end");
      assertThat(Ends.NODE.process(ends.replicat).sinceCheckpointMillis())
          .isGreaterThanOrEqualTo(1000);
    }
    ends.assertSame();
    assertThat(ends.run("info @_rep")).doesNotContain("waits");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void soItDoesOnMariaDbAndMySql(boolean mySql) throws SQLException {
    TestMariaDb.Database target =
        (mySql ? TestMariaDb.sharedMySql() : TestMariaDb.shared()).newDatabase();
    ends.source.execute("create table t (id int primary key, v int); insert into t values (1, 0)");
    target.execute("create table t (id int primary key, v int); insert into t values (1, 0)");
    String url =
        target.urlWith(
            "SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, INDEX, REFERENCES, TRIGGER ON "
                + target.name()
                + ".*");
    ends.run(
        "add connection @_src, url '"
            + ends.source.url()
            + "'\nadd connection @_tgt, url '"
            + url
            + "'");
    startFeed("MAP public.t, TARGET " + target.name() + ".t;");

    try (Connection holder = target.connect()) {
      Sql.execute(holder, "begin; update t set v = 1");
      ends.source.execute("update t set v = 2");
      awaitStatus("waits in a statement on " + target.name() + ".t", "grant the login PROCESS");
      String account = find("user=(\\w+)", url) + "@'127.0.0.1'";
      target.execute(
          "grant process on *.* to "
              + account
              + (mySql ? "; grant select on performance_schema.* to " + account : ""));
      awaitStatus(
          "waits for a lock on "
              + target.name()
              + ".t, held by session "
              + Sql.text(holder, "select connection_id()")
              + " (user strait");
      Sql.execute(holder, "rollback");
      ends.catchUp();
      Sql.execute(holder, "lock tables t read");
      ends.source.execute("update t set v = 3");
      awaitStatus(
          "on " + target.name() + ".t",
          mySql ? "held by session" : "Waiting for table metadata lock");
    }
    ends.catchUp();
  }

  @Test
  void statisticsHavePeriods() {
    ends.both("create table t (id int primary key)");
    ends.startClassic("TABLE public.t;", "MAP public.t, TARGET public.t;");
    ends.source.execute("insert into t values (1), (2)");
    ends.catchUp();
    assertThat(ends.run("stats @_rep, reset"))
        .containsPattern("Latest statistics since .*\n +Total inserts +0\n");
    ends.source.execute("insert into t values (3)");
    ends.catchUp();
    assertThat(ends.run("stats @_rep, latest, hourly, total, daily"))
        .containsPattern("Total statistics .*\n +Total inserts +3\n")
        .containsPattern("Latest statistics .*\n +Total inserts +1\n")
        .contains("Daily statistics", "Hourly statistics");
  }

  @Test
  void theStepsOfAClassicSetUpAnswerInTheirOwnTerms() {
    ends.both("create table keyless (n int); create table keyed (id int primary key)");
    String login = ends.owner();
    ends.source.execute("alter table keyless owner to " + login);
    ends.addConnections();
    String encrypted =
        find(
            "Encrypted password: (\\w+)",
            ends.run("encrypt password " + login + " blowfish encryptkey default"));
    assertThat(ends.run("view audit, last 1"))
        .contains("ENCRYPT PASSWORD ***")
        .doesNotContain(login);
    String words =
        "SOURCEDB @_src, USERID " + login + ", PASSWORD %s, AES256, ENCRYPTKEY DEFAULT\n";
    assertThat(ends.run("dblogin " + words.formatted(encrypted) + "add trandata public.keyless"))
        .contains("No unique key", "public.keyless");
    assertThat(ends.run("dblogin sourcedb @_src\nadd trandata public.keyed"))
        .doesNotContain("WARNING");
    assertThat(
            Ends.NODE.scriptFailing(
                ends.named(
                    "dblogin " + words.formatted(encrypted.substring(0, encrypted.length() - 2)))))
        .contains("cut short");
    assertThat(
            Ends.NODE.importParams(
                ends.named("@_def"),
                ends.named(
                    "DEFSFILE x.def\n" + words.formatted(encrypted) + "TABLE public.keyless;")))
        .doesNotContain("GoldenGate encrypted");
    assertThat(Ends.NODE.run("defgen", ends.named("@_def")))
        .contains("Definition for table public.keyless");

    startFeed("MAP public.*, TARGET public.*;");
    assertThat(Ends.NODE.runFailing(ends.named("kill extract @_rep")))
        .contains("but there is REPLICAT");
    assertThat(Ends.NODE.scriptFailing(ends.named("stop @_ext\nalter extract @_ext, extseqno 93")))
        .contains("PostgreSQL", "BEGIN NOW and RELOAD");

    // A port of the test's own, on which nothing listens.
    String host = "127.0.0.1, MGRPORT " + Ports.free();
    Ends.NODE.importParams(
        ends.named("@_p"),
        ends.named("EXTRACT @_p\nRMTHOST " + host + "\nRMTTRAIL ./dirdat/@_far\nTABLE public.*;"));
    ends.run("add extract @_p, exttrailsource ./dirdat/@");
    String address = host.replace(", MGRPORT ", ":");
    ends.start("@_p");
    assertThat(Ends.NODE.awaitStatus(ends.name + "_p", ProcessInfo.Status.RETRYING).error())
        .contains("Connection refused")
        .doesNotContain("java.");
    assertThat(ends.run("info @_p, detail")).contains(ends.name + "_far at " + address);
    assertThat(ends.run("info rmttrail ./dirdat/@_far"))
        .contains("written by " + ends.name + "_p to " + address);

    Ends.NODE.importParams(
        ends.named("@_x"),
        ends.named("EXTRACT @_x\nUSERIDALIAS @_src\nEXTFILE ./dirdat/@_f\nTABLE public.keyed;"));
    assertThat(ends.run("add extract @_x, sourceistable\ninfo @_x")).doesNotContain("its end");
    ends.run("start @_x\nwait @_x");
    assertThat(ends.run("info @_x")).contains("has run to its end");
  }

  private void startFeed(String maps) {
    ends.extractParams("TABLE public.*;");
    ends.replicatParams(maps);
    ends.run(
        "add extract @_ext, tranlog\nadd exttrail ./dirdat/@, extract @_ext\nadd replicat @_rep, exttrail ./dirdat/@\nstart @_ext\nstart @_rep");
  }

  private void awaitStatus(String... words) {
    TestCluster.await("the wait to show")
        .untilAsserted(() -> assertThat(ends.run("send @_rep, status")).contains(words));
  }

  private String view(String options) {
    return ends.run("view trail @, " + options);
  }

  private static String find(String regex, String text) {
    return Pattern.compile(regex)
        .matcher(text)
        .results()
        .findFirst()
        .orElseThrow(() -> new AssertionError(text))
        .group(1);
  }
}
