package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A standby can take over with no cutover. */
class SequencesIT {
  @RegisterExtension final Ends ends = new Ends();

  @Test
  void noRowArrivesAheadOfItsSequence() {
    String login = ends.owner();
    String schema =
        """
        set role %s;
        create sequence own; create sequence down increment -5; create sequence coded;
        create table t (id serial primary key, no bigint generated always as identity, mine bigint, low int default nextval('down'), code text default 'n' || nextval('coded'));
        """
            .formatted(login);
    ends.both(schema);
    ends.source.execute("select setval('own', 500, false)");
    ends.replicateAs(login, "public.*").succeeded();
    ends.catchUp();
    assertThat(ends.target.rows("select last_value, is_called from own")).containsExactly("500|f");

    for (int rows = 1; rows <= 3; rows++) {
      ends.source.execute("insert into t (mine) values (nextval('own'))");
      String arrived = "select from t having count(*) = " + rows;
      TestCluster.await("the row").until(() -> !ends.target.rows(arrived).isEmpty());
    }
    ends.run("kill @_*");

    assertThat(ends.target.rows("insert into t (mine) values (nextval('own')) returning *"))
        .containsExactly("4|4|503|-16|n4");
  }

  @Test
  void aSequenceIsSetBackWithItsSourceUnlessTheTargetHasDrawnFromIt() throws SQLException {
    ends.both(
        "create table t (id serial primary key, other serial, apart serial); create table archive (id int primary key)");
    ends.target.execute("alter sequence t_apart_seq restart with 1000");
    ends.replicate();
    ends.source.execute("insert into t select from generate_series(1, 9)");
    ends.catchUp();
    ends.target.execute("select setval('t_other_seq', 100)");
    ends.source.execute("truncate t restart identity; insert into t default values");
    ends.catchUp();
    assertThat(
            ends.target.rows(
                "select a.last_value, b.last_value, c.last_value from t_id_seq a, t_other_seq b, t_apart_seq c"))
        .containsExactly("1|100|1000");

    ends.source.execute("insert into archive values (nextval('t_id_seq'))");
    TestCluster.await("the row").until(() -> !ends.target.rows("table archive").isEmpty());
    assertThat(ends.target.rows("select last_value from t_id_seq")).containsExactly("2");

    ends.source.execute("create sequence busy");
    ends.catchUp();
    try (Connection holder = ends.source.connect()) {
      Sql.execute(holder, "begin; drop sequence busy");
      ends.source.execute("insert into t default values");
      TestCluster.await("the row").until(() -> ends.target.rows("table t").size() == 2);
      assertThat(ends.target.rows("select nextval('t_id_seq')")).containsExactly("4");
    }
  }

  @Test
  void onlyTheSequencesThatAreNamedFollowAndUnderTheirMappedNames() {
    ends.source.execute(
        "create sequence invoice; create sequence unnamed; create table t (id serial primary key); create table shared (id serial primary key)");
    ends.target.execute(
        "create sequence bill; create sequence unnamed; create table u (id serial primary key); create table shared (id serial primary key)");
    ends.startClassic(
        "SEQUENCE public.invoice;\nSEQUENCE public.*_seq;\nTABLE public.*;",
        "MAP public.invoice, TARGET public.bill;\nMAP public.t, TARGET public.u;\nMAP public.shared, TARGET public.shared;\nMAP public.more*, TARGET public.shared;");
    ends.source.execute(
        "insert into t default values; insert into shared default values; select nextval('invoice'), nextval('unnamed')");
    ends.catchUp();

    assertThat(
            ends.target.rows(
                "select nextval('bill'), nextval('u_id_seq'), nextval('unnamed'), nextval('shared_id_seq')"))
        .containsExactly("2|2|1|1");
  }

  @Test
  void theFirstLoadOfAQuietMariaDbSetsTheSequences() {
    try (TestMariaDb.Database from = TestMariaDb.shared().newDatabase();
        TestMariaDb.Database to = TestMariaDb.shared().newDatabase()) {
      List.of(from, to)
          .forEach(
              end -> end.execute("create sequence n nocache; create table t (id int primary key)"));
      from.execute("insert into t values (nextval(n))");

      Ends.NODE.run(
          "replicate",
          ends.name,
          "--from",
          from.cutoverSourceUrl(),
          "--to",
          to.url(),
          "--tables",
          from.name() + ".*");
      ends.run("wait @_rep\nstop @_*\ndelete @_*");

      assertThat(to.rows("select nextval(n)")).containsExactly("2");
    }
  }

  @Test
  void anExtractThatIsBehindKeepsBackTheSequenceOfARenamedHiddenColumn() {
    ends.source.execute("create table t (id serial primary key, secret serial)");
    ends.target.execute("create table t (id serial primary key)");
    ends.startClassic(
        "SEQUENCE public.*;\nTABLE public.t, COLSEXCEPT (secret);",
        "MAP public.*, TARGET public.*;");
    ends.catchUp();
    ends.backlog("insert into t default values", "alter table t rename secret to later");
    ends.catchUp();
    assertThat(ends.run("view trail @")).contains("t_id_seq").doesNotContain("secret", "later");
    assertThat(ends.target.rows("select nextval('t_id_seq')")).containsExactly("2");
  }

  @Test
  void aSequenceThatStandsForAnAutoIncrementFollowsTheRows() {
    try (TestMariaDb.Database from = TestMariaDb.shared().newDatabase()) {
      from.execute("create table t (id int auto_increment primary key)");
      from.execute("create table loaded (id int auto_increment primary key)");
      from.execute("insert into loaded values (30)");
      ends.target.execute("create table loaded (id serial primary key)");
      ends.replicateTables(
              from.cutoverSourceUrl(),
              ends.target.url(),
              from.name() + ".*",
              "--target-schema",
              "public")
          .succeeded();
      ends.run("wait @_rep");
      assertThat(ends.target.rows("select nextval('loaded_id_seq')")).containsExactly("31");
      ends.run("cutover @, prepare");
      from.execute("insert into t values (null), (40), (7)");
      ends.run("wait @_rep");
      String last = "select pg_sequence_last_value(pg_get_serial_sequence('t', 'id'))";
      assertThat(ends.target.rows(last)).containsExactly("40");
      from.execute("update t set id = 50 where id = 40");
      ends.run("wait @_rep");
      assertThat(ends.target.rows(last)).containsExactly("50");

      // Rows that only a load brings.
      ends.target.execute("select setval(pg_get_serial_sequence('t', 'id'), 1)");
      ends.run("reload @_rep, table %s.t\nwait @_rep\nstop @_*\ndelete @_*".formatted(from.name()));
      assertThat(ends.target.rows("insert into t default values returning id"))
          .containsExactly("51");
    }
  }
}
