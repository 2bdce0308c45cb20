package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A pipeline as one thing, and what {@code strait replicate} keeps back from the first load on. */
class PipelineOptionsIT {
  @RegisterExtension final Ends ends = new Ends();

  private static final String[] WITHHOLDING = {
    "--exclude-column",
    "public.person.pin",
    "--mask",
    "public.person.email=hash,public.person.age=null",
    "--where",
    "public.person:country = 'SE'"
  };

  @BeforeEach
  void createTables() {
    ends.source.execute(
        """
        create table person (id int primary key, email varchar(20) unique check (email like '%@%'), age int not null, pin int, country text);
        create table visit (id int primary key); create table other (id int primary key);
        insert into person values (1, 'ann@example.com', 30, 1, 'SE'), (2, 'bo@example.com', 40, 2, 'NO'); insert into visit values (1); analyze""");
  }

  @Test
  void aDryRunListsEveryObstacleAndChangesNothing() {
    assertThat(ends.replicate("public.person", "--dry-run").succeeded())
        .contains("Would create 1 table", "CREATE TABLE", "about 2 rows", "Nothing was changed");
    ends.target.execute("create table visit as select 1 as id");
    ends.source.execute("create type mood as enum ('a', 'b'); alter table other add mood mood");
    ends.target.execute("create type mood as enum ('a')");

    assertThat(ends.replicate("public.*,public.absent").failed())
        .contains("no table matches public.absent", "there are rows in", "enum lacks 'b'");
    assertThat(ends.target.rows("select from pg_class where relname in ('person', 'checkpoint')"))
        .isEmpty();
    assertThat(ends.source.rows("select from pg_publication")).isEmpty();
  }

  @Test
  void masksAndFiltersHoldThroughEveryLaterChangeOfThePipeline() {
    ends.replicate("public.person", WITHHOLDING).succeeded();
    String hash = ends.target.rows("select email from person").get(0);
    assertThat(ends.replicate("public.person", WITHHOLDING).succeeded()).doesNotContain("started");
    assertThat(ends.replicate("public.person", "--where", "public.person:id > 0").failed())
        .contains("would keep them");
    ends.run(
        "alter pipeline @, add tables public.*\nwait @\nalter pipeline @, drop tables public.other");
    ends.source.execute(
        """
        update person set country = 'NO', email = 'gone@example.com' where id = 1;
        update person set country = 'SE', email = 'ann@example.com' where id = 2; insert into other values (1)""");

    assertThat(ends.run("verify @")).contains("No difference in 2 tables");
    assertThat(hash).matches("[0-9a-f]{64}");
    assertThat(ends.target.rows("select p.*, age is null from person p"))
        .singleElement()
        .asString()
        .startsWith("2|" + hash + "|")
        .endsWith("|SE|t");
    assertThat(ends.target.rows("table visit union all table other")).containsExactly("1");
    assertThat(ends.run("cutover @, quiet 0")).contains("Left out constraint person_email_check");
  }

  @Test
  void aMaskFollowsItsColumnThroughRenamesAndEndsWithIt() {
    ends.source.execute(
        "create table t (id int primary key, a text, b text); insert into t values (1, 'secret', 'secret')");
    ends.replicate("public.t", "--mask", "public.t.a=hash,public.t.b=null").succeeded();
    ends.source.execute(
        """
        update t set a = 'secret 2'; alter table t rename a to c; alter table t rename b to d;
        insert into t values (2, 'secret 2', 'secret')""");
    ends.catchUp();
    assertThat(ends.target.rows("select count(*), length(c), d from t group by c, d"))
        .containsExactly("2|64|NULL");
    ends.source.execute("alter table t drop c; insert into t values (3, 'secret')");
    ends.catchUp();
    ends.run("reload @_rep, table public.t\nverify @");
    assertThat(ends.target.rows("table t order by id"))
        .containsExactly("1|NULL", "2|NULL", "3|NULL");
  }

  @Test
  void aConstantInPlaceOfAColumnFollowsItToo() {
    ends.source.execute(
        "create table t (id int primary key, ssn text); insert into t values (1, 'secret')");
    ends.replicate("public.t", "--mask", "public.t.ssn=null").succeeded();
    ends.run("stop @_ext");
    Ends.NODE.importParams(
        ends.extract,
        ends.named(
            "EXTRACT @_ext\nUSERIDALIAS @_src\nEXTTRAIL ./dirdat/@\nDDL INCLUDE MAPPED\nTABLE public.t, COLMAP (USEDEFAULTS, ssn = 'x');"));
    ends.run("start @_ext");
    ends.source.execute("alter table t rename ssn to tax_id; insert into t values (2, 'secret')");
    ends.catchUp();
    assertThat(ends.target.rows("select id, tax_id from t order by id"))
        .containsExactly("1|NULL", "2|x");
  }

  @Test
  void optionsAndPasswordsComeFromFilesAndTheEnvironment(@TempDir Path folder) throws IOException {
    String login = ends.owner();
    ends.source.execute("alter table visit owner to " + login);
    Files.writeString(folder.resolve("secret"), login + "\r\n");
    Files.writeString(
        folder.resolve("pipeline"),
        "\uFEFF# visits\r\n%s --from '%s' \\\r\n  --to=\"%s\"\r\n\r\n--tables public.visit --from-password env:SECRET --to-password file:%s\r\n"
            .formatted(
                ends.name,
                withoutPassword(ends.source, login),
                withoutPassword(ends.target, login),
                folder.resolve("secret")));

    Ends.NODE
        .cli()
        .with("SECRET", login)
        .run("replicate", "@" + folder.resolve("pipeline"))
        .succeeded();

    assertThat(ends.target.rows("table visit")).containsExactly("1");
    assertThat(ends.run("info @\nstats @\nstop @\nstart @\nreload @, table public.visit\nwait @"))
        .contains(ends.extract, ends.replicat);
  }

  private static String withoutPassword(TestDatabase database, String login) {
    return database.url(login, login).replace("&password=" + login, "");
  }

  @Test
  void deletingAPipelineLeavesOnlyItsDataAndItsNeighbours() {
    ends.replicate("public.visit").succeeded();
    Ends.NODE.run(
        "replicate",
        ends.name + "_eu",
        "--from",
        ends.source.url(),
        "--to",
        ends.target.url(),
        "--tables",
        "public.other");
    assertThat(Ends.NODE.runFailing(ends.named("delete @"))).contains("DELETE PIPELINE");

    ends.target.execute("delete from visit");
    ends.run("verify @, repair\ndelete pipeline @");
    ends.source.execute("insert into other values (7)");
    ends.run("wait @_eu\ndelete pipeline @_eu");

    assertThat(ends.targetRows("table visit union all table other")).containsExactly("1", "7");
    String leftovers =
        "select from pg_namespace where nspname = 'strait' union all select from pg_replication_slots where database = current_database()";
    assertThat(ends.source.rows(leftovers)).isEmpty();
    assertThat(ends.target.rows(leftovers)).isEmpty();
    assertThat(ends.run("info all\ninfo connection *\ninfo trail *"))
        .doesNotContain(ends.name + "_", ends.name + " ");
    assertThat(Ends.NODE.runFailing("view params " + ends.extract)).contains("no parameter file");
  }

  @Test
  void aFilterFollowsItsColumnThroughARename() {
    ends.source.execute(
        "create table t (id int primary key, region text); insert into t values (1, 'EU'), (2, 'US')");
    ends.replicate("public.*", "--where", "public.t:region = 'EU'").succeeded();
    ends.backlog(
        "alter table t rename region to area",
        "insert into t values (3, 'EU'), (4, 'US'); update t set area = 'US' where id = 1");
    ends.catchUp();
    assertThat(ends.targetRows("select id, area from t")).containsExactly("3|EU");
    assertThat(ends.run("verify @")).contains("No difference");
    ends.source.execute("alter table t add region text");
    assertThat(ends.abendOf(ends.extract)).contains("another has taken its name", "write \"area\"");
  }

  @Test
  void aFirstLoadWaitsUntilTheExtractHasSeenAHiddenColumnsNewName() {
    ends.source.execute(
        "create table t (id int primary key, pin text); insert into t values (1, '1234')");
    ends.target.execute(
        "create table t (id int primary key constraint shut check (id < 0), old_pin text)");
    ends.replicate("public.*", "--exclude-column", "public.t.pin").failed();
    ends.run("stop @_*");
    ends.target.execute("alter table t drop constraint shut");
    ends.replicatParams("MAP public.*, TARGET public.*;");
    ends.source.execute("alter table t rename pin to old_pin; alter table t add pin text");

    ends.start("@_rep");
    String holdsSnapshot =
        "select from pg_stat_activity where datname = current_database() and state = 'idle in transaction'";
    TestCluster.await("the load")
        .until(
            () ->
                !ends.source.rows(holdsSnapshot).isEmpty()
                    || !ends.target.rows("table t").isEmpty());
    ends.run("start @_ext\nwait @_rep, timeout 60");
    assertThat(ends.target.rows("table t")).containsExactly("1|NULL");
  }
}
