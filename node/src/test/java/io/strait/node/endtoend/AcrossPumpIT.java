package io.strait.node.endtoend;

import static io.strait.node.endtoend.FarSite.FAR;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.strait.config.api.Reply;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What works in one cluster, at a site that can reach only its own database. */
class AcrossPumpIT {
  private static final String SECRET = "hush";

  @RegisterExtension
  @Order(1)
  final Ends ends = new Ends();

  @RegisterExtension
  @Order(2)
  final FarSite far = new FarSite(ends);

  @TempDir Path folder;

  @Test
  void anApplicationIsLoadedFollowedRepairedAndCutOver() {
    ends.source.execute(
        """
        create type mood as enum ('low', 'high');
        create table customer (id serial primary key, mood mood default 'low', name text check (name <> ''));
        create table sale (id int, customer int references customer, day date, primary key (id, day)) partition by range (day);
        create table sale_all partition of sale default;
        create unlogged table cache (k text primary key, v bytea, twice text generated always as (k || k) stored);
        create view moods as select mood, count(*) from customer group by 1;
        insert into customer (name) values ('jo'), ('ida');
        insert into sale values (1, 1, '2030-01-01');
        insert into cache values (e'a\\tb', '\\x00ff');
        select lo_from_bytea(4711, 'picture')""");
    far.startPump("SEQUENCE public.*;\nTABLE public.*;");
    far.startReplicat("");
    far.run("reload @_rep, table public.*\nwait @_rep");
    ends.source.execute("create table summary as select n as id from generate_series(1, 50) n");
    ends.source.execute(
        "alter table customer add ticket serial; insert into customer (name) values ('bo')");

    assertThat(far.run("wait @_rep")).contains("caught up with the source");
    ends.target.execute(
        "update customer set name = 'drift' where id = 1; delete from summary where id = 7; insert into summary values (99)");
    assertThat(far.refusal("verify @_rep")).contains("3 differences");
    far.run("verify @_rep, repair");
    assertThat(far.refusal("compare schema @_rep")).contains("view public.moods");
    assertThat(far.refusal("cutover @_rep, reverse back"))
        .contains("both databases in one cluster");

    assertThat(far.run("cutover @_rep, quiet 0")).contains("at the source's site");
    assertThat(ends.target.digests()).isEqualTo(ends.source.digests());
    assertThat(ends.target.rows("select count(*), convert_from(lo_get(4711), 'utf8') from moods"))
        .containsExactly("1|picture");
    assertThat(far.run("cutover @_rep")).contains("was cut over earlier");
    assertThat(ends.target.rows("insert into customer (name) values ('new') returning id, ticket"))
        .containsExactly("4|4");
    ends.source.execute("insert into summary values (51)");
    assertThat(far.refusal("cutover @_rep")).contains("has been written since");
  }

  @Test
  void nothingThatThePumpKeepsBackReachesTheOtherSite() {
    ends.source.execute(
        """
        create table hush_table (id serial primary key);
        create table person (id int primary key, region text, hush_column text default 'hush' check (hush_column <> 'hush2'));
        create table note (id int primary key, about int references hush_table);
        create index on person (hush_column);
        comment on column person.hush_column is 'hush';
        create view leaky as select id, hush_column from person;
        create view plain as select id from person;
        create function peek() returns trigger language plpgsql as $$ begin perform from hush_table; return new; end $$;
        create trigger peeking before insert on note for each row execute function peek();
        create function stamp() returns trigger language plpgsql as $$ begin new.hush_column := 'x'; return new; end $$;
        create trigger stamping before update on person for each row execute function stamp();
        create function total() returns trigger language plpgsql as $$ begin new.hush_total := 1; return new; end $$;
        create trigger totalling before update on hush_table for each row execute function total();
        insert into person values (1, 'EU'), (2, 'hush'), (3, 'EU');
        select lo_from_bytea(0, 'hush')""");
    far.startPump(
        "SEQUENCE public.*;\nTABLEEXCLUDE public.hush_table;\nTABLE public.person, COLSEXCEPT (hush_column), WHERE (region = 'EU');\nTABLE public.*;");
    far.startReplicat("");
    far.run("reload @_rep, table public.*\nwait @_rep");
    assertThat(ends.targetRows("table person")).containsExactly("1|EU", "3|EU");
    assertThat(far.refusal("reload @_rep, table public.hush_table")).contains("no captured table");

    ends.source.execute("alter table person rename region to area");
    far.run("wait @_rep");
    ends.target.execute("insert into person values (4, 'EU'), (5, 'own')");
    far.run("verify @_rep, repair");
    assertThat(ends.targetRows("table person")).containsExactly("1|EU", "3|EU", "5|own");
    ends.source.execute("truncate person; insert into person values (6, 'EU')");
    far.run("wait @_rep");
    assertThat(ends.targetRows("table person")).containsExactly("5|own", "6|EU");

    assertThat(far.refusal("compare schema @_rep, sql"))
        .contains("public.plain", "needed objects")
        .doesNotContain(SECRET);
    assertThat(far.refusal("cutover @_rep, quiet 0")).contains("needed objects", "FORCE");
    assertThat(far.run("cutover @_rep, quiet 0, force\nview report @_rep\nview trail @_far"))
        .doesNotContain(SECRET);
    assertThat(
            ends.target.rows(
                "select relname from pg_class union select attname from pg_attribute union select proname from pg_proc where prosrc ~ 'hush' union select oid::name from pg_largeobject_metadata"))
        .contains("plain")
        .doesNotContain("peek", "leaky")
        .noneMatch(name -> name.contains(SECRET) || name.matches("\\d+"));

    far.replicatParams(
        "USERIDALIAS @_tgt\nMAP public.hush_table_id_seq, TARGET public.mine;\nMAP public.*, TARGET public.*;");
    assertThat(far.refusal("start @_rep")).contains("that the other site sends");
  }

  @Test
  void aLoadGoesOnAfterACutLinkAndEqualTablesAreComparedByTheirSums() throws SQLException {
    ends.both("create table noise (id int primary key, v text)");
    ends.source.execute(
        "insert into noise select n, (select string_agg(md5(n || '.' || part), '') from generate_series(1, 30) part) from generate_series(1, 25000) n");
    ends.target.execute(
        """
        create function gate(id int) returns boolean language plpgsql as $$ begin perform pg_advisory_xact_lock_shared(1); return true; end $$;
        alter table noise add check (id <> 2 or gate(id))""");
    far.startPump("TABLE public.*;");
    far.startReplicat(
        "MAP public.noise, TARGET public.noise, COLMAP (USEDEFAULTS, v = @STRUP (v));");
    try (Connection holder = ends.target.connect()) {
      Sql.execute(holder, "select pg_advisory_lock(1)");
      far.run("reload @_rep, table public.noise");
      TestCluster.await("the load waits")
          .until(
              () ->
                  Sql.holds(
                      holder,
                      "select true from pg_locks where locktype = 'advisory' and not granted"));
      far.link.refuse();
      far.link.cut();
      FAR.awaitProcess(ends.replicat, "shows the dead link", process -> process.lagMillis() > 3000);
    }
    far.link.pass();
    far.run("wait @_rep");
    assertThat(far.run("view report @_rep"))
        .containsOnlyOnce("Loading")
        .doesNotContain("begin again");
    FAR.awaitProcess(ends.replicat, "has no lag", process -> process.lagMillis() < 1000);

    long loaded = far.link.bytes();
    assertThat(far.run("verify @_rep")).contains("No difference");
    assertThat(far.link.bytes() - loaded).isLessThan(loaded / 200);
    ends.target.execute("update noise set v = 'drift' where id = 9");
    assertThat(far.refusal("verify @_rep")).contains("1 difference");
    assertThat(far.link.bytes() - loaded).isLessThan(loaded / 20);

    ends.run("stop @_ext");
    assertThat(far.refusal("wait @_rep")).contains("EXTRACT " + ends.extract, "is stopped");
    FAR.awaitProcess(
        ends.replicat, "shows the stopped extract", process -> process.lagMillis() > 3000);
    assertThat(far.run("wait @_rep, arrived")).contains("caught up with its trail");
  }

  @Test
  void twoPumpsBringFirstLoadsAndNewTablesToADatabaseAndToFiles() throws IOException {
    ends.source.execute(
        "create table a (id int primary key, hush text); insert into a values (1, 'hush'), (2, 'hush'); create table b (id int primary key); insert into b values (1)");
    far.startPump("TABLE public.a, WHERE (id > 1);\nTABLE public.*;");
    String token =
        Ends.NODE.cli().reply(Reply.NewToken.class, ends.named("add token @, role pump")).token();
    FAR.importParams(
        ends.named("@_on"),
        ends.named(
            "EXTRACT @_on\nRMTHOST localhost, MGRPORT %s\nRMTTRAIL @_third\nTABLE public.a, COLSEXCEPT (hush);\nTABLE public.*;"
                .formatted(Ends.NODE.node(0).port())));
    far.run(
        "add connection @_third, url 'http://localhost:%s', password %s\nadd extract @_on, exttrailsource @_far\nstart @_on\nwait @_on"
            .formatted(Ends.NODE.node(0).port(), token));
    Path props =
        Files.writeString(
            folder.resolve(ends.name + ".props"),
            "gg.handlerlist=out\ngg.handler.out.type=filewriter\ngg.handler.out.format=json\ngg.handler.out.pathMappingTemplate="
                + folder.resolve("out"));
    ends.run("import params '" + props + "'");
    Ends.NODE.importParams(
        ends.named("@_files"),
        ends.named(
            "REPLICAT @_files\nTARGETDB LIBFILE libggjava.so SET property=dirprm/@.props\nMAP public.*, TARGET public.*;"));
    ends.replicatParams("DDL INCLUDE MAPPED\nMAP public.*, TARGET public.*;");
    ends.run(
        "add replicat @_rep, exttrail @_third\nadd replicat @_files, exttrail @_third\nstart @_*\nreload @_rep, table public.*\nreload @_files, table public.*");
    ends.source.execute("create table made as select 7 as id");

    ends.run("wait @_rep\nwait @_files");
    assertThat(
            ends.targetRows(
                "select a::text from a union all select b::text from b union all select made::text from made"))
        .containsExactly("(1)", "(2)", "(7)");
    try (Stream<Path> files = Files.walk(folder.resolve("out"))) {
      assertThat(
              files
                  .filter(file -> file.toString().endsWith(".json"))
                  .map(file -> contentOf(file.toFile()))
                  .collect(joining()))
          .contains("\"id\":7", "\"id\":2", "\"id\":1")
          .doesNotContain(SECRET);
    }
    ends.target.execute("delete from a; insert into b values (2)");
    assertThat(ends.refusal("verify @_rep")).contains("2 differences");
    assertThat(ends.run("verify @_rep, repair\ncutover @_rep, quiet 0")).contains("Cut over");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      COLSEXCEPT (pin) | rename pin to hush_pin; alter table t add pin text | t
      COLS (id)        | rename to u                                        | u""")
  void aHiddenColumnStaysHiddenUnderANameThatThePumpHasYetToRead(
      String clause, String alteration, String table) {
    ends.source.execute(
        "create table t (id int primary key, pin text); insert into t values (1, 'hush')");
    far.startPump("TABLE public.t, " + clause + ";\nTABLE public.*;");
    far.startReplicat("");
    ends.run("stop @_ext");
    ends.source.execute("alter table t " + alteration);

    CompletableFuture<String> reload =
        CompletableFuture.supplyAsync(() -> far.run("reload @_rep, table public." + table));
    String asking =
        "select from pg_stat_activity where datname = current_database() and query ~ 'emit_message' and pid <> pg_backend_pid()";
    TestCluster.await("the request")
        .until(() -> reload.isDone() || !ends.source.rows(asking).isEmpty());
    assertThat(reload).isNotDone();
    ends.run("start @_ext");
    assertThat(reload.join() + far.run("wait @_rep\nview report @_rep")).doesNotContain(SECRET);
    assertThat(ends.target.rows("table " + table)).containsExactly("1");
  }

  @Test
  void aBusyMariaDbIsLoadedFollowedAndCutOver() {
    try (TestMariaDb.Database from = TestMariaDb.shared().newDatabase();
        TestMariaDb.Database to = TestMariaDb.shared().newDatabase()) {
      from.execute(
          "create table t (id int auto_increment primary key, v varchar(9) default 'x' check (v <> '')); create view seen as select id from t; insert into t () values ()");
      ends.run("alter connection @_src, url '" + from.cutoverSourceUrl() + "'");
      far.run("alter connection @_tgt, url '" + to.url() + "'");
      from.execute("create sequence ticket nocache; do setval(ticket, 41)");
      far.startPump(from.name(), "SEQUENCE %1$s.*;\nTABLE %1$s.*;".formatted(from.name()));
      from.execute("insert into t () values ()");
      ends.run("wait @_pump");
      far.replicatParams(
          "USERIDALIAS @_tgt\nDDL INCLUDE MAPPED\nMAP %s.*, TARGET %s.*;"
              .formatted(from.name(), to.name()));

      far.run(
          "add replicat @_rep, exttrail @_far\nreload @_rep, table *.*\nstart @_rep\nwait @_rep");
      // A quiet MariaDB puts nothing into the trail, so the load has to bring the value.
      to.execute("create sequence ticket nocache");
      far.run("reload @_rep, table *.*\nwait @_rep");
      assertThat(to.rows("select nextval(ticket)")).containsExactly("42");
      from.execute(
          "create table made as select 7 as id; insert into t () values (); delete from t where id = 3");

      far.run("cutover @_rep, quiet 0");
      to.execute("insert into t () values ()");
      assertThat(to.rows("select id from seen union all select id from made order by 1"))
          .containsExactly("1", "2", "4", "7");
      far.run("stop @_*");
      ends.run("stop @_*\ndelete @_*");
    }
  }
}
