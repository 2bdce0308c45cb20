package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.strait.config.api.Runs;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.sql.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What consumers of a replicat's tables use: change journals, retention and load plans. */
class ConsumersIT {
  @RegisterExtension final Ends ends = new Ends();

  @Test
  void aChangeJournalFollowsAReplicatsRowsTruncatesAndSchemaChangesOnMariaDb() {
    try (TestMariaDb.Database target = TestMariaDb.shared().newDatabase()) {
      ends.source.execute(
          "create table item (id int primary key, note varchar(3), spare int); create table old (id int primary key); insert into old values (1)");
      ends.replicateBetween(ends.source.url(), target.url()).succeeded();
      ends.run(
          "add connection @.dw, url '%s'\nadd changejournal @.dw.j, table %s.*\nadd subscriber @.dw.j.s"
              .formatted(target.url(), target.name()));
      assertThat(Ends.NODE.runFailing(ends.named("wait subscriber @.dw.j.s, timeout 1")))
          .contains("No change came");
      ends.source.execute(
          """
          insert into item values (1, 'one', 0); truncate old;
          alter table item drop spare; alter table item rename note to label; alter table item alter label type varchar(9);
          insert into item values (2, 'longer')""");
      assertThat(
              ends.run(
                  "wait subscriber @.dw.j.s\nwait @_rep, timeout 60\nextend changejournal @.dw.j\nlock subscriber @.dw.j.s"))
          .contains("strait_jv_j_item: 2 rows");
      assertThat(target.rows("select jrn_flag, id, label from strait_jv_j_item order by id"))
          .containsExactly("I|1|one", "I|2|longer");
      assertThat(target.rows("select jrn_flag, id from strait_jv_j_old")).containsExactly("D|1");
      assertThat(ends.run("unlock subscriber @.dw.j.s\ninfo changejournal @.dw"))
          .contains("0 row images waiting");
      ends.run("stop @_*\ndelete subscriber @.dw.j.s\ndelete changejournal @.dw.j");
    }
  }

  @Test
  void historyAgesAwayAndAPlanConsumesAChangeJournal() {
    ends.both("create table item (id int primary key, at timestamptz)");
    ends.target.execute(
"""
create schema past; create table past.item (id int, at timestamptz);
create table past.others as select now() - interval '1 day' as at; create table past.timeless (id int);
create table seen (id int); create table total (n int)""");
    ends.startClassic(
        "TABLE public.item;",
        """
        MAP public.item, TARGET public.item;
        MAP public.*, TARGET past.*, INSERTALLRECORDS;
        RETAIN past.*, 10 SECONDS, BY at""");
    importFile(
        "@_total",
        "MAPPING @_total\nUSERIDALIAS @_tgt\nVARIABLE more\nTARGET public.total\nSTRATEGY APPEND\nQUERY select count(*) + :more as n from seen;");
    importFile(
        "@_plan",
        """
        PLAN @_plan
        USERIDALIAS @_tgt
        STEP take, LOCK @_tgt.j.s
        STEP copy, SQL insert into seen select id from strait.jv_j_item where jrn_subscriber = 's';
        STEP release, UNLOCK @_tgt.j.s
        STEP hundred, SET more, SQL select 100;
        PARALLEL
          STEP total, MAPPING @_total
          STEP other, MAPPING @_total, more = 200
        ENDPARALLEL""");
    ends.run(
        "add changejournal @_tgt.j, table public.item\nadd subscriber @_tgt.j.s\nadd mapping @_total\nadd plan @_plan");
    ends.source.execute(
        "insert into item values (1, now() - interval '1 day'), (2, now() + interval '1 day'), (3, null)");
    ends.run("wait @_rep, timeout 60\nrun @_plan\nrun plan @_plan");
    assertThat(ends.targetRows("table seen")).containsExactly("1", "2", "3");
    assertThat(ends.targetRows("table total")).containsExactly("103", "103", "203", "203");
    await()
        .untilAsserted(
            () ->
                assertThat(ends.targetRows("select id from past.item")).containsExactly("2", "3"));
    assertThat(ends.targetRows("select id from item")).hasSize(3);
    assertThat(ends.targetRows("table past.others")).as("what something else fills").hasSize(1);

    ends.replicatParams(
        "MAP public.item, TARGET past.item, INSERTALLRECORDS;\nRETAIN past.item, 1 DAY, BY id");
    ends.run("stop @_rep");
    assertThat(ends.abendOnStartOf(ends.replicat))
        .contains("RETAIN needs one column id of a date or timestamp type");
  }

  @Test
  void aMappingAppliesWindowAfterWindowAndBackupsGoOn() throws SQLException {
    ends.addConnections();
    ends.target.execute(
        "create table item (id int primary key, v text); create table copy (like item including all); create table live (like item including all)");
    String trickle =
        """
        MAPPING @_feed
        USERIDALIAS @_tgt
        TARGET public.copy
        DELETES WHERE (jrn_flag = 'D')
        QUERY select id, v, jrn_flag from strait.jv_j_item where jrn_subscriber = 'OdiDemo';""";
    importFile("@_feed", trickle);
    importFile(
        "@_plan",
        "PLAN @_plan\nSTEP data, WAIT @_tgt.j.ODIDEMO\nSTEP take, LOCK @_tgt.J.ODIDEMO\nSTEP feed, MAPPING @_feed\nSTEP release, UNLOCK @_tgt.j.odidemo");
    importFile(
        "@_live",
        "MAPPING @_live\nUSERIDALIAS @_tgt\nFOLLOW @_feed\nTARGET public.live\nQUERY select * from copy;");
    ends.run(
        "add changejournal @_tgt.j, table public.item\nadd subscriber @_tgt.j.OdiDemo\nadd mapping @_feed\nadd plan @_plan\nadd mapping @_live\nstart @_live");
    ends.target.execute("insert into item values (1, 'a'), (2, 'b'), (3, 'c')");
    ends.run("run @_plan");
    ends.target.execute("update item set v = 'A' where id = 1; delete from item where id = 2");
    importFile("@_feed", trickle.replace("OdiDemo", "odidemo"));
    assertThat(failing("run @_plan")).contains("write jrn_subscriber = 'OdiDemo'");
    importFile("@_feed", trickle);
    ends.run("run @_plan\nrun @_live");
    assertThat(ends.targetRows("table live")).containsExactly("1|A", "3|c");
    assertThat(Ends.NODE.process(ends.named("@_feed")).lagMillis()).isNull();
    Callable<Long> lag = () -> Ends.NODE.process(ends.named("@_live")).lagMillis();
    await().until(lag, millis -> millis == 0);
    try (Connection blocker = ends.target.connect()) {
      Sql.execute(blocker, "begin; lock table live");
      ends.target.execute("insert into copy values (4, 'd')");
      await().until(lag, millis -> millis > 0);
    }
    await().until(lag, millis -> millis == 0);

    assertThat(Ends.NODE.cli().reply(Runs.class, ends.named("view runs @_feed")).runs())
        .extracting(run -> run.status() + " " + run.deleted())
        .containsExactly("DONE 0", "FAILED 0", "DONE 1");
    ends.target.execute(ends.named("create role @_backup login in role pg_read_all_data"));
    assertThat(Ends.SERVER.run("pg_dump", "--role", ends.named("@_backup"), ends.target.name()))
        .contains("COPY strait.change_subscriber", "COPY strait.mapping_run");
  }

  @Test
  void runDoesNotInsertTheRowsOfAFailedPlanAgainUnasked() {
    ends.addConnections();
    ends.target.execute("create table fact (n int)");
    importFile(
        "@_facts",
        "MAPPING @_facts\nUSERIDALIAS @_tgt\nTARGET public.fact\nSTRATEGY APPEND\nQUERY select 1 as n;");
    importFile(
        "@_plan",
        "PLAN @_plan\nUSERIDALIAS @_tgt\nVARIABLE day DEFAULT 1\nSTEP facts, MAPPING @_facts\nSTEP tidy, SQL delete from later;");
    ends.run("add mapping @_facts\nadd plan @_plan");
    assertThat(failing("run @_plan")).contains("tidy FAILED");
    assertThat(failing("restart plan @_plan")).contains("tidy FAILED");
    assertThat(failing("run @_plan")).contains("(facts) again", "RESTART PLAN");
    assertThat(ends.targetRows("table fact")).hasSize(1);
    assertThat(failing("run @_plan, day = 2")).contains("facts DONE");
    ends.target.execute("create table later ()");
    ends.run("restart plan @_plan, fromstart\nrun @_plan");
    assertThat(ends.targetRows("table fact")).hasSize(4);
  }

  @Test
  void aPlanTakesItsPathsOnFailureAndRestartsAtTheFailedStep() {
    ends.addConnections();
    ends.target.execute("create table log (what text); create table strict (n int check (n > 0))");
    String plan =
        """
        PLAN @_plan
        USERIDALIAS @_tgt
        VARIABLE note
        STEP count, SET n, SQL select count(*) from log;
        SERIAL
          STEP optional, SQL insert into log select 'never' from nowhere;
        ONFAILURE CONTINUE
          STEP instead, SQL insert into log values ('instead');
        ENDSERIAL
        PARALLEL
          STEP note, SQL insert into log select :note where '{"a": 1}'::jsonb ? 'a';
          STEP tidy, SQL vacuum log;
          STEP picky, SQL insert into strict values (:n);
        ENDPARALLEL
        STEP last, SQL insert into log values ('last :note');
        ONFAILURE
          STEP alert, SQL insert into log values ('alert');
        """;
    importFile("@_plan", plan);
    ends.run("add plan @_plan");
    assertThat(failing("run @_plan")).contains("variable note has no value");
    assertThat(failing("run @_plan, note = 'x''); drop table log; --'"))
        .contains("picky FAILED", "strict_n_check", "tidy DONE", "RESTART PLAN");
    assertThat(failing("restart plan @_plan"))
        .contains("picky FAILED", "alert DONE")
        .doesNotContain("optional", "tidy");
    importFile("@_plan", plan.replace("(:n)", "(:n + 7)"));
    ends.run("restart plan @_plan\nwait @_plan");
    assertThat(ends.targetRows("table log"))
        .containsExactly("alert", "alert", "instead", "last :note", "x'); drop table log; --");
    assertThat(ends.targetRows("table strict")).containsExactly("7");
    assertThat(failing("restart plan @_plan")).contains("neither failed nor been stopped");
    assertThat(
            Ends.NODE
                .cli()
                .reply(Runs.class, ends.named("view runs @_plan, last 1"))
                .runs()
                .stream()
                .map(run -> run.step() + " " + run.status() + " " + run.inserted()))
        .containsExactly("null DONE 2", "picky DONE 1", "last DONE 1");

    ends.target.execute("delete from strict");
    importFile(
        "@_plan",
        "PLAN @_plan\nUSERIDALIAS @_tgt\nSCHEDULE EVERY 1 SECOND\nSTEP tick, SQL insert into strict values (1);\nSTEP hang, SQL select pg_sleep(600 * (count(*) - 1)) from strict;");
    ends.run("start @_plan");
    await()
        .until(
            () ->
                !ends.target
                    .rows(
                        "select from pg_stat_activity where wait_event = 'PgSleep' and (select count(*) from strict) = 2 and datname = current_database()")
                    .isEmpty());
    assertThat(failing("run @_plan")).contains("is in a run");
    assertThat(ends.run("kill @_plan\nview runs @_plan, last 1")).containsPattern("hang +STOPPED");
    ends.run("restart plan @_plan, skip hang");
    assertThat(ends.targetRows("table strict")).hasSize(2);
  }

  @Test
  void aMappingReadsAFileAndADatabaseWhoseDriverIsSupplied(@TempDir Path folder) throws Exception {
    Path home = Ends.NODE.node(0).home();
    String url = "jdbc:h2:" + folder.resolve("erp");
    try (Connection erp = DriverManager.getConnection(url, "reader", "hush-hush")) {
      Sql.execute(
          erp,
          """
    create table part (id bigint, name varchar(20), price decimal(12,2), made timestamp, ok boolean, raw varbinary(2), flag char(1));
    insert into part values (1, 'b\\''olt', 1.50, '0001-01-01 02:30:00.25', true, x'00ff', 'I'), (2, 'nut', 1000, null, null, null, 'I'),
      (3, null, null, null, null, null, 'D'), (4, 'other', 1, null, null, null, 'I')""");
    }
    ends.addConnections();
    ends.target.execute(
        "create table part (id int primary key, name text, price numeric(4,2), made timestamp, ok boolean, raw bytea)");
    importFile(
        "@_file",
        "MAPPING @_file\nUSERIDALIAS @_tgt\nVARIABLE day\nSOURCEFILE @_:day.csv\nTARGET public.part");
    assertThat(ends.run("add mapping @_file")).contains("checked when it runs");
    Files.writeString(
        Files.createDirectories(home.resolve("files")).resolve(ends.named("@_mon.csv")),
        "Id,Name\n3,gone soon\nthree,bad");
    assertThat(ends.run("run @_file, day = mon\nview rejects @_file"))
        .contains("1 inserted", "1 rejected", "err_line", "three");

    String add = "add connection @.erp, url '" + url + "', user reader, password hush-hush";
    assertThat(failing(add)).contains("put its JDBC driver into " + home.resolve("drivers"));
    Path jar =
        Path.of(
            DriverManager.getDriver(url)
                .getClass()
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    Files.copy(jar, Files.createDirectories(home.resolve("drivers")).resolve("h2.jar"));
    assertThat(ends.run(add + "\ntest connection @.erp")).contains("H2");
    String mapping =
        """
    MAPPING @_erp
    USERIDALIAS @_tgt
    SOURCEALIAS @.erp
    VARIABLE but
    TARGET public.part
    DELETES WHERE (flag = 'D')
    QUERY select * from part where coalesce(name, '') <> :but;""";
    importFile("@_erp", mapping + "\nFOLLOW @_file");
    assertThat(failing("add mapping @_erp")).contains("FOLLOW needs triggers");
    importFile("@_erp", mapping);
    assertThat(ends.run("add mapping @_erp\nrun @_erp, but = other"))
        .contains("1 inserted, 0 updated, 1 deleted, 1 rejected");
    assertThat(ends.targetRows("select name, price, made::text, ok, raw from part"))
        .containsExactly("b\\'olt|1.50|0001-01-01 02:30:00.25|t|\\x00ff");
    assertThat(failing("alter connection @.erp, password not-this\ntest connection @.erp"))
        .contains("refused the login")
        .doesNotContain("not-this");
    assertThat(failing("add connection @.bad, url '" + url + ":password=x'"))
        .contains("give it with PASSWORD");
  }

  private List<String> stepsOf(String plan) {
    return Ends.NODE
        .cli()
        .reply(Runs.class, ends.named("view runs " + plan + ", last 1"))
        .runs()
        .stream()
        .skip(1)
        .map(run -> run.step() + " " + run.status())
        .toList();
  }

  @Test
  void aPlanWaitsForChangesAndForAProcessUntilItsTimeoutOrAStop() {
    ends.both("create table item (id int primary key)");
    ends.target.execute("create table seen (id int)");
    ends.startClassic("TABLE public.item;", "MAP public.item, TARGET public.item;");
    String plan =
        """
    PLAN @_plan
    USERIDALIAS @_tgt
    STEP data, WAIT @_tgt.j.s, TIMEOUT 1
    STEP rest, WAIT @_rep
    STEP copy, SQL insert into seen table item;""";
    importFile("@_plan", plan);
    ends.run(
        "add changejournal @_tgt.j, table public.item\nadd subscriber @_tgt.j.s\nadd plan @_plan");
    assertThat(failing("run @_plan")).contains("data FAILED", "No change came");

    importFile("@_plan", plan.replace("TIMEOUT 1", "TIMEOUT 1 HOUR") + "\nSCHEDULE EVERY 1 SECOND");
    ends.run("start @_plan");
    await().until(() -> stepsOf("@_plan").equals(List.of("data RUNNING")));
    ends.run("stop @_plan");
    assertThat(stepsOf("@_plan")).containsExactly("data STOPPED");

    ends.source.execute("insert into item values (1)");
    ends.source.execute("insert into item values (2)");
    ends.run("restart plan @_plan");
    assertThat(ends.targetRows("table seen")).containsExactly("1", "2");
    ends.run("stop @_rep");
    assertThat(failing("run @_plan")).contains("rest FAILED", "is stopped");
  }

  @Test
  void aSubPlanIsRestartedAndStoppedWithItsCallerAndConditionsChooseSteps() {
    ends.addConnections();
    ends.target.execute("create table log (what text); create table item (id int primary key)");
    String inner =
        """
    PLAN @_inner
    USERIDALIAS @_tgt
    VARIABLE n
    VARIABLE who
    STEP first, SQL insert into log values (:who || ' ' || :n);
    STEP second, SQL insert into log select 'second' from later;
    STEP data, IF (:n > 0), WAIT @_tgt.j.s
    """;
    importFile("@_inner", inner);
    importFile(
        "@_outer",
        """
    PLAN @_outer
    USERIDALIAS @_tgt
    STEP count, SET n, SQL select count(*) from log;
    STEP reset, IF (:n > 99), SET n, SQL select 99;
    STEP empty, IF (not exists (select from log)), SQL insert into log values ('was empty');
    STEP never, IF (null), SQL insert into log values ('never');
    STEP sub, PLAN @_inner, who = 'outer'""");
    ends.run(
        "add changejournal @_tgt.j, table public.item\nadd subscriber @_tgt.j.s\nadd plan @_inner\nadd plan @_outer");
    assertThat(failing("run @_outer"))
        .contains("reset SKIPPED", "never SKIPPED", "sub FAILED", "Step second failed");
    assertThat(failing("run @_outer")).contains("(empty, sub) again");
    ends.target.execute("create table later as select 1");
    ends.run("restart plan @_outer");
    assertThat(ends.targetRows("table log")).containsExactly("outer 0", "second", "was empty");
    assertThat(stepsOf("@_inner")).containsExactly("second DONE", "data SKIPPED");

    CompletableFuture<String> run = CompletableFuture.supplyAsync(() -> failing("run @_outer"));
    await().until(() -> stepsOf("@_inner").contains("data RUNNING"));
    ends.run("stop @_outer");
    assertThat(run.join()).contains("was stopped");
    await().until(() -> stepsOf("@_inner").contains("data STOPPED"));

    importFile("@_inner", inner + "STEP back, PLAN @_outer");
    assertThat(failing("restart plan @_outer"))
        .contains(ends.named("@_outer -> @_inner -> @_outer"));
  }

  @Test
  void aRestartFinishesABegunSubPlanOnceWhateverItsConditionSaysNow() {
    ends.addConnections();
    ends.target.execute("create table log (what text)");
    importFile(
        "@_inner",
        """
    PLAN @_inner
    USERIDALIAS @_tgt
    STEP first, SQL insert into log select 'first' except table log;
    STEP second, SQL insert into log select 'second' from later;""");
    importFile(
        "@_outer",
        "PLAN @_outer\nUSERIDALIAS @_tgt\nSTEP sub, IF (not exists (select from log)), PLAN @_inner");
    ends.run("add plan @_inner\nadd plan @_outer");
    for (String byHand : List.of("", "restart plan @_inner, fromstart\n")) {
      ends.target.execute("truncate log; drop table if exists later");
      assertThat(failing("run @_outer")).contains("Step second failed");
      ends.target.execute("create table later as select 1");
      ends.run(byHand + "restart plan @_outer");
      assertThat(ends.targetRows("table log")).containsExactly("first", "second");
    }
  }

  @Test
  void plansThatCallOneSubPlanAtOnceTakeTurns() {
    ends.addConnections();
    ends.target.execute("create table log (what text)");
    importFile(
        "@_inner",
        "PLAN @_inner\nUSERIDALIAS @_tgt\nVARIABLE who\nSTEP one, SQL insert into log values (:who);");
    ends.run("add plan @_inner");
    List<String> callers = List.of("a", "b", "c", "d");
    for (String who : callers) {
      importFile("@_" + who, "PLAN @_%s\nSTEP sub, PLAN @_inner, who = %1$s".formatted(who));
      ends.run("add plan @_" + who);
    }
    callers.stream()
        .map(
            who ->
                CompletableFuture.runAsync(
                    () -> ends.run("run @_" + who), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(ends.targetRows("table log")).isEqualTo(callers);
  }

  private void importFile(String name, String text) {
    Ends.NODE.importParams(ends.named(name), ends.named(text));
  }

  private String failing(String command) {
    return Ends.NODE.scriptFailing(ends.named(command));
  }
}
