package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cutovers in every direction between PostgreSQL and MariaDB, and the comparisons before them. */
class CutoverIT {
  @RegisterExtension final Ends ends = new Ends();
  private final List<TestMariaDb.Database> marias = new ArrayList<>();

  private TestMariaDb.Database maria() {
    marias.add(TestMariaDb.shared().newDatabase());
    return marias.get(marias.size() - 1);
  }

  @AfterEach
  void dropMarias() {
    ends.run("stop @_*\ndelete @_*");
    marias.forEach(TestMariaDb.Database::close);
  }

  @Test
  void postgresIsRefusedWhileWrittenAndThenHandedOverWithAWayBack() throws Exception {
    ends.source.execute(
        """
        create sequence shared start 100; create sequence down increment -2; create sequence loose;
        create sequence invoice; create sequence spent maxvalue 2;
        create table "odd ) one" (id serial primary key, no int generated always as identity,
          a bigint default nextval('shared'), d int default nextval('down'),
          code text default 'I-' || nextval('invoice'));
        create table line (id int default nextval('shared'), head int, primary key (id),
          constraint "to ) head" foreign key (head) references "odd ) one" on delete cascade deferrable)
          partition by range (id);
        create table line_all partition of line default;
        create table log (mark text);
        insert into "odd ) one" default values;
        select nextval('loose'), nextval('loose'), nextval('spent'), nextval('spent')""");
    ends.target.execute("create table own (id int primary key)");
    ends.replicate();
    ends.source.execute(
        """
        create table late (id serial primary key, head int constraint loosely references "odd ) one");
        insert into late (head) values (1), (1); insert into "odd ) one" default values;
        insert into line (head) values (1), (2); insert into log values ('a')""");

    try (Connection open = ends.source.connect()) {
      Sql.execute(open, "begin; insert into log values ('open')");
      assertThat(ends.refusal("cutover @_rep, quiet 0"))
          .contains("still being written", "public.log by session");
      Sql.execute(open, "commit");
      CompletableFuture<String> during =
          CompletableFuture.supplyAsync(() -> ends.refusal("cutover @_rep, quiet 30"));
      await()
          .pollInterval(Duration.ofMillis(300))
          .until(
              () -> {
                Sql.execute(open, "update log set mark = mark");
                return during.isDone();
              });
      assertThat(during.get()).contains("still being written", "public.log");
    }
    assertThat(ends.refusal("cutover @_rep, reverse @, quiet 0")).contains("cannot be called");
    ends.target.execute("delete from late where id = 2");
    assertThat(ends.refusal("cutover @_rep, quiet 0")).contains("missing (id)=(2)", "Not cut over");
    ends.target.execute("insert into late values (2, 1)");

    assertThat(ends.run("cutover @_rep, reverse @_b, quiet 0"))
        .contains("No difference in 4 tables", "Added 2 foreign keys", "flow back");
    assertThat(
            ends.target.rows(
                """
                insert into "odd ) one" default values returning *"""))
        .containsExactly("3|3|104|-5|I-3");
    assertThat(
            ends.target.rows("insert into late (head) values (3) returning id, nextval('loose')"))
        .containsExactly("3|3");
    assertThatThrownBy(() -> ends.target.rows("select nextval('spent')"))
        .hasMessageContaining("maximum");
    String keys =
        "select conname, pg_get_constraintdef(oid) from pg_constraint where contype = 'f' order by 1";
    assertThat(ends.target.rows(keys)).isEqualTo(ends.source.rows(keys));

    ends.target.execute(
        """
        delete from "odd ) one" where id = 2; insert into log values ('b'); insert into own values (1);
        create table later (id int primary key); insert into later values (1)""");
    ends.run("wait @_b_rep, timeout 60");
    ends.target.execute("drop table own");
    assertThat(ends.source.digests()).isEqualTo(ends.target.digests());
    assertThat(ends.run("info @_*")).doesNotContain(ends.extract, ends.replicat);
    assertThat(
            ends.source.rows(
                "select 1 from pg_replication_slots where database = current_database()"))
        .isEmpty();
  }

  @Test
  void postgresGoesToMariaDbAndBack() {
    assumeFalse(TestMariaDb.shared().isMySql(), "MySQL has no sequences");
    TestMariaDb.Database maria = maria();
    ends.source.execute(
        """
        create sequence down increment -1;
        create table head (id serial primary key, d int default nextval('down'), flag boolean,
          amount numeric, ratio real, raw bytea, wall timestamp, instant timestamptz, tags int[],
          doc jsonb, pad char(3), span interval, at time, u uuid);
        create table line (id text primary key, head int references head);
        create table twins (mark text);
        insert into head (flag, amount, ratio, raw, wall, instant, tags, doc, pad, span, at, u) values
          (true, 1.50, 0.1, '\\x00ff', '2021-03-14', '2021-11-07 01:30:00.5-05', '{1,NULL}',
           '{"a": "🎈"}', 'x', '1 day 2 hours', '10:00', gen_random_uuid());
        insert into head default values; insert into head default values; delete from head where id = 3;
        insert into line values ('a', 1), ('A', 1); insert into twins values ('a'), ('a'), ('a ')""");
    ends.replicateBetween(ends.source.url(), maria.url()).succeeded();
    maria.execute(
        """
        delete from head where id = 1; update head set ratio = 2 where id = 2;
        update line set head = 2 where id = 'A'; update twins set mark = 'A' limit 1""");
    assertThat(ends.run("verify @_rep, repair"))
        .containsPattern("head: 2 rows, equal, 2 repaired")
        .containsPattern("line: 2 rows, equal, 1 repaired")
        .containsPattern("twins: 3 rows, equal, 2 repaired");

    assertThat(ends.run("cutover @_rep, reverse @_b, quiet 0")).contains("Added 1 foreign key");
    assertThat(
            maria.rows(
                "insert into head (flag, tags, doc) values (0, '{2}', '[1,2]') returning id, d"))
        .containsExactly("4|-4");
    assertThatThrownBy(() -> maria.execute("insert into line values ('b', 9)"))
        .hasMessageContaining("foreign key");
    maria.execute("update head set flag = 0; delete from twins limit 1");

    assertThat(ends.run("cutover @_b_rep, quiet 0"))
        .contains("No difference in 3 tables", "_b_ext stopped");
    assertThat(ends.source.rows("insert into head default values returning id, d < -4"))
        .containsExactly("5|t");
    assertThat(ends.run("cutover @_b_rep, quiet 0")).contains("was cut over earlier");
    assertThat(ends.refusal("cutover @_b_rep, reverse @_c, quiet 0")).contains("with no way back");
    maria.execute("insert into twins values ('late')");
    assertThat(ends.refusal("cutover @_b_rep, quiet 0")).contains("written since", "twins");
  }

  @Test
  void mariaDbGoesToPostgresWithoutAKeyThatItsRowsBreak() throws SQLException {
    TestMariaDb.Database maria = maria();
    maria.execute(
        """
        create table head (id bigint unsigned auto_increment primary key, code char(2) unique, bits bit(3),
          t time(1), y year, f float, e enum('a', 'b'), doc json, at timestamp(2) null, raw binary(2));
        create table line (id int primary key, head bigint unsigned, code char(2),
          constraint sound foreign key (head) references head (id),
          constraint accentless foreign key (code) references head (code));
        insert into head values (7, 'a', 5, '-100:00:00.5', 2020, 0.1, 'b', '{"a":  1}', '2020-01-01', 'a');
        insert into line values (1, 7, 'ä')""");
    Ends.NODE
        .cli()
        .run(
            "replicate",
            ends.name,
            "--from",
            maria.url(),
            "--to",
            ends.target.url(),
            "--tables",
            maria.name() + ".*")
        .succeeded();
    String head = maria.name() + ".head";
    ends.target.execute(
        "update " + head + " set t = '1:00', bits = 1, raw = null, f = 3, at = now()");
    assertThat(ends.run("verify @_rep, repair")).contains("head: 1 row, equal, 1 repaired");
    try (Connection open = maria.connect()) {
      Sql.execute(
          open, "xa start 'x'; insert into head (code) values ('b'); xa end 'x'; xa prepare 'x'");
    }
    try {
      assertThat(ends.refusal("cutover @_rep, quiet 0")).contains("head by an open transaction");
    } finally {
      maria.execute("xa rollback 'x'");
    }

    assertThat(ends.refusal("cutover @_rep, quiet 0"))
        .contains("Not carried: foreign key accentless", "FORCE")
        .doesNotContain("sound");
    assertThat(ends.run("cutover @_rep, force, quiet 0"))
        .contains("Not carried: foreign key accentless", "Cut over");
    assertThat(ends.target.rows("insert into " + head + " default values returning id"))
        .containsExactly("9");
    assertThat(ends.target.rows("select conname from pg_constraint where contype = 'f'"))
        .containsExactly("sound");
  }

  @Test
  void mariaDbGoesToMariaDbAndItsCascadesRaiseNoAlarm() throws Exception {
    assumeFalse(TestMariaDb.shared().isMySql(), "MySQL has no sequences");
    TestMariaDb.Database from = maria();
    TestMariaDb.Database to = maria();
    from.execute(
        """
        create table head (id int auto_increment primary key);
        create table line (id int primary key, head int, foreign key (head) references head (id) on delete cascade);
        create sequence loose nocache; do nextval(loose);
        insert into head select seq from seq_1_to_5000; insert into line select id, id from head""");
    Ends.NODE
        .cli()
        .run(
            "replicate",
            ends.name,
            "--from",
            from.url(),
            "--to",
            to.url(),
            "--tables",
            from.name() + ".*")
        .succeeded();
    CompletableFuture<TestCli.Outcome> repair =
        CompletableFuture.supplyAsync(
            () -> Ends.NODE.cli().run(ends.named("verify @_rep, repair")));
    try (Connection open = from.connect()) {
      await()
          .pollInterval(Duration.ofMillis(5))
          .until(
              () -> {
                Sql.execute(open, "delete from head order by id desc limit 1");
                return repair.isDone();
              });
    }
    assertThat(repair.get().out())
        .containsAnyOf("No difference", "0 differences")
        .doesNotContain("repaired");

    assertThat(ends.run("cutover @_rep, quiet 0"))
        .contains("No difference in 2 tables")
        .doesNotContain("foreign key");
    assertThat(to.rows("insert into head values () returning id, nextval(loose)"))
        .containsExactly("5001|2");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void tablesThatAreNoExactCopiesGetTheirCountersToo(boolean toMariaDb) {
    ends.source.execute(
        """
        create table filtered (id serial primary key, region text);
        create table masked (id serial primary key, secret text);
        create table renumbered (id serial primary key);
        create table east (id serial primary key); create table west (id serial primary key);
        alter sequence west_id_seq restart 50""");
    TestMariaDb.Database maria = maria();
    Consumer<String> execute = toMariaDb ? maria::execute : ends.target::execute;
    Function<String, List<String>> rows = toMariaDb ? maria::rows : ends.target::rows;
    execute.accept(
        """
        create table filtered (id int primary key, region text);
        create table masked (id int primary key, secret text);
        create table renumbered (id int primary key); create table merged (id int primary key)""");
    ends.run(
        "add connection @_src, url '%s'\nadd connection @_tgt, url '%s'"
            .formatted(ends.source.url(), toMariaDb ? maria.url() : ends.target.url()));
    ends.extractParams("TABLE public.*;");
    ends.replicatParams(
        """
        MAP public.filtered, TARGET %1$s.filtered, WHERE (region = 'EU');
        MAP public.masked, TARGET %1$s.masked, COLMAP (id = id, secret = 'x');
        MAP public.renumbered, TARGET %1$s.renumbered, COLMAP (id = @COMPUTE (id + 100));
        MAP public.east, TARGET %1$s.merged;
        MAP public.west, TARGET %1$s.merged;"""
            .formatted(toMariaDb ? maria.name() : "public"));
    ends.run(
        """
        add extract @_ext, tranlog, begin now
        add exttrail ./dirdat/@, extract @_ext
        add replicat @_rep, exttrail ./dirdat/@
        start @_*""");
    ends.source.execute(
        """
        insert into filtered (region) values ('EU'), ('US'); insert into masked (secret) values ('s');
        insert into renumbered default values;
        insert into east default values; insert into west default values""");

    assertThat(ends.run("cutover @_rep, quiet 0"))
        .contains("Set 3 counters", "Left out the counter of public.renumbered.id");

    execute.accept(
        """
        insert into filtered (region) values ('EU'); insert into masked (secret) values ('t');
        insert into merged values (default)""");
    assertThat(rows.apply("select id from filtered order by 1")).containsExactly("1", "3");
    assertThat(rows.apply("select id from masked order by 1")).containsExactly("1", "2");
    assertThat(rows.apply("select id from merged order by 1")).containsExactly("1", "50", "51");
  }
}
