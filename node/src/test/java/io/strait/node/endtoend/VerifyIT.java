package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCli;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VerifyIT {
  private static final int RUNS_UNDER_LOAD = Integer.getInteger("strait.verify.runs", 3);

  @RegisterExtension final Ends ends = new Ends();

  @Test
  void driftIsFoundListedAndFixed() {
    ends.source.execute(
        """
        create table stock (id int primary key, qty int, note text unique);
        insert into stock select n, n, 'n' || n from generate_series(1, 30000) n;
        create table twins (mark text, tags int[]);
        insert into twins values ('a', '{1}'), ('a', '{1}'), ('b', null);
        create table other (id int primary key, price numeric, at timestamp, doc json, code char(3));
        insert into other values (1, 1.5, '2020-01-01 10:00:00.5', '{"b": 1,  "a": [2.0]}', 'x')""");
    ends.target.execute(
        "create table other (code text, doc jsonb, at timestamptz, price numeric(9, 3), id bigint primary key)");
    ends.replicate();
    assertThat(ends.run("verify @_rep"))
        .contains("public.stock: 30000 rows, equal", "No difference in 3 tables");

    ends.target.execute(
        """
        update stock set qty = 8 - qty where id in (3, 5);
        delete from stock where id = 7;
        insert into stock values (-1, 0, null);
        delete from twins where ctid = (select min(ctid) from twins where mark = 'a');
        insert into twins values ('b', null);
        update other set price = 1.501""");
    TestCli.Outcome found = Ends.NODE.cli().run("verify", ends.replicat);
    found.failed();
    assertThat(found.out())
        .contains(
            "1 missing, 1 extra, 2 different",
            "different (id)=(3): qty is '5', not '3'",
            "missing (id)=(7): qty = '7'; note = 'n7'",
            "extra (id)=(-1): qty = '0'; note = NULL",
            "missing (mark, tags)=(a, {1})",
            "extra (mark, tags)=(b, NULL)",
            "different (id)=(1): price is '1.501', not '1.5'",
            "7 differences");

    assertThat(ends.run("verify @_rep, table public.stock, repair"))
        .contains("equal, 4 repaired")
        .doesNotContain("twins");
    assertThat(ends.run("verify @_rep, repair")).contains("No difference in 3 tables");
    assertThat(ends.targetRows("table twins")).containsExactly("a|{1}", "a|{1}", "b|NULL");
    assertThat(ends.targetRows("select sum(qty) from stock where id < 9")).containsExactly("36");

    ends.target.execute(
        """
        update stock set note = null where id = 1;
        update stock set note = 'n1' where id = 2; update stock set note = 'n2' where id = 1""");
    assertThat(ends.run("verify @_rep, table public.stock, repair")).contains("equal, 2 repaired");

    ends.source.execute(
        "alter table stock rename to store; alter table store alter qty type text using qty + 1, add extra int default 4");
    ends.run("reload @_rep, table public.twins");
    assertThat(ends.run("verify @_rep"))
        .contains("public.store: 30000 rows, equal", "No difference in 3");
    ends.source.execute("create unlogged table unheard as select 1 as id");
    found = Ends.NODE.cli().run(ends.named("verify @_rep, table public.unheard"));
    found.failed();
    assertThat(found.out()).contains("public.unheard is not captured");
    ends.source.execute("drop table unheard");
    ends.target.execute("alter table store drop note");
    found = Ends.NODE.cli().run("verify", ends.replicat);
    found.failed();
    assertThat(found.out()).contains("public.store: not compared", "lacks 1 column (note)");
  }

  @Test
  void mappingsAndFiltersAreHonouredOrNamed() {
    ends.source.execute("create table t (id int primary key, name text, secret text)");
    ends.target.execute(
        "create table big (no int primary key, loud text, at timestamp); create table log (id int, name text)");
    ends.startClassic(
        "TABLE public.t, COLSEXCEPT (secret);",
        """
        MAP public.t, TARGET public.big, FILTER (id > 1), COLMAP (no = id, loud = @STRUP (name), at = @DATENOW ());
        MAP public.t, TARGET public.log, INSERTALLRECORDS;
        """);
    ends.source.execute("insert into t values (1, 'a', 's'), (2, 'b', 's'), (3, 'c', 's')");
    ends.catchUp();
    ends.target.execute(
        "update big set loud = 'b' where no = 2; insert into big values (9, 'own')");

    TestCli.Outcome found = Ends.NODE.cli().run(ends.named("verify @_rep, repair"));
    assertThat(found.failed()).contains("why a table was not compared");
    assertThat(ends.run("verify @_rep, table public.big")).contains("No difference");
    assertThat(Ends.NODE.cli().run(ends.named("cutover @_rep, quiet 0")).out())
        .contains("Not cut over");
    assertThat(found.out())
        .doesNotContain("No difference")
        .contains(
            "public.big: 2 rows, equal, 1 repaired",
            "1 column (at)",
            "Only on the target: 1 row",
            "public.log: not compared");
    assertThat(ends.targetRows("select no, loud from big")).containsExactly("2|B", "3|C", "9|own");
  }

  @Test
  void rowsThatChangeMeanwhileRaiseNoAlarmAndHideNone() throws Exception {
    ends.source.execute(
        """
        create table account (id int primary key, balance int, big text);
        alter table account alter big set storage external;
        insert into account select n, 100, case when n < 5 then repeat('x', 3000) end from generate_series(1, 2000) n;
        create table ledger (account int, amount int)""");
    ends.replicate();
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> transfers = CompletableFuture.runAsync(() -> transfer(done));
    try {
      for (int run = 1; run <= RUNS_UNDER_LOAD; run++) {
        assertThat(ends.run("verify @_rep"))
            .contains("No difference in 2 tables")
            .doesNotContain("Not compared");
        ends.target.execute(
            "update account set balance = -1 where id = "
                + (1000 + run)
                + "; insert into ledger values (0, "
                + run
                + ")");
        assertThat(ends.run("verify @_rep, repair"))
            .containsPattern("account: .*equal, 1 repaired")
            .containsPattern("ledger: .*equal, 1 repaired");
      }
    } finally {
      done.set(true);
      transfers.get();
    }
    ends.assertSame();
  }

  @Test
  void twoRepairsAtOnceDoubleNoRow() {
    ends.source.execute(
        "create table twins as select n % 2 as mark from generate_series(1, 2000) n");
    ends.replicate();
    ends.target.execute("delete from twins where mark = 1; create table deleted (mark int)");
    ends.target.execute(
        """
        create function note() returns trigger language plpgsql as 'begin insert into public.deleted values (1); return null; end';
        create trigger noting after delete on twins for each row execute function note();
        alter table twins enable always trigger noting""");
    Stream.generate(
            () ->
                CompletableFuture.runAsync(
                    () -> Ends.NODE.cli().run(ends.named("verify @_rep, repair")),
                    work -> new Thread(work).start()))
        .limit(2)
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(ends.targetRows("select count(*), (select count(*) from deleted) from twins"))
        .containsExactly("2000|0");
  }

  private void transfer(AtomicBoolean done) {
    Random random = new Random(1);
    try (Connection source = ends.source.connect()) {
      while (!done.get()) {
        Sql.execute(
            source,
            """
            update account set balance = balance + 1 where abs(id) = %1$d;
            update account set balance = balance - 1, id = -id where id in (%2$d, -%2$d);
            insert into ledger values (%1$d, 1);
            delete from ledger where ctid = (select ctid from ledger where account = %2$d limit 1)"""
                .formatted(1 + random.nextInt(20), 1 + random.nextInt(20)));
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
