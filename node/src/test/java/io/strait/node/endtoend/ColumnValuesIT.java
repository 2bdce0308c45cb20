package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestMariaDb;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Columns whose two ends differ: in holding bytes or text, in a formula, or after unseen DDL. */
class ColumnValuesIT {
  @RegisterExtension final Ends ends = new Ends();
  private final TestMariaDb.Database source = TestMariaDb.shared().newDatabase();
  private final TestMariaDb.Database target = TestMariaDb.shared().newDatabase();

  @Test
  void bytesAndTextCrossIntoPostgres() {
    String page = source.name() + ".page";
    source.execute(
        """
        create table page (title varbinary(99) primary key, body text, ref binary(16), code varbinary(9));
        create table log (line blob);
        insert into page values ('Main_Page', 'a\\\\b\\x41', x'123e4567e89b12d3a456426655440000', 'a'), ('Gone', '\\\\x41', null, null);
        insert into log values ('twin'), ('twin')""");
    ends.target.execute(
        "create schema %s; create table %s (title text primary key, body bytea, ref uuid, code char(3)); create table %1$s.log (line text)"
            .formatted(source.name(), page));
    replicate(source.url(), ends.target.url(), source.name() + ".*");
    source.execute(
        "update page set title = 'Zoë' where title = 'Gone'; update page set code = 'b'; delete from log limit 1");
    ends.catchUp();

    assertThat(ends.targetRows("select title, convert_from(body, 'UTF8'), ref, code from " + page))
        .containsExactly(
            "Main_Page|a\\bx41|123e4567-e89b-12d3-a456-426655440000|b  ", "Zoë|\\x41|NULL|b  ");
    assertThat(ends.targetRows("select * from " + source.name() + ".log")).containsExactly("twin");
    ends.run("verify @_rep");

    ends.target.execute(
        "update "
            + source.name()
            + ".log set line = '\\x7477696e'; update "
            + page
            + " set title = 'Other' where title = 'Zoë'");
    ends.run("verify @_rep, repair");
    assertThat(ends.targetRows("select title from " + page)).containsExactly("Main_Page", "Zoë");
    assertThat(ends.targetRows("select * from " + source.name() + ".log")).containsExactly("twin");

    source.execute("insert into page (title, code) values ('Odd', x'ff')");
    assertThat(ends.abendOf(ends.replicat))
        .contains("VALUE_DOES_NOT_FIT", "column code", "not UTF-8");
  }

  @Test
  void bytesAndTextCrossFromPostgres() {
    ends.source.execute(
        """
        create table page (id int primary key, title bytea, body text);
        insert into page values (1, 'Main_Page', '\\x41')""");
    ends.target.execute("create table page (id int primary key, title varchar(9), body bytea)");
    target.execute("create table page (id int primary key, title varchar(9), body blob)");
    ends.replicate();
    Ends.NODE.run(
        "replicate",
        ends.name + "_my",
        "--from",
        ends.source.url(),
        "--to",
        target.url(),
        "--tables",
        "*.*");
    ends.source.execute("insert into page values (2, 'Zoë', 'é\\')");
    ends.run("verify @_rep\nverify @_my_rep");

    assertThat(ends.targetRows("select id, title, convert_from(body, 'UTF8') from page"))
        .isEqualTo(target.rows("select id, title, convert(body using utf8mb4) from page"))
        .containsExactly("1|Main_Page|\\x41", "2|Zoë|é\\");

    ends.target.execute(
        "alter table page alter title type text; update page set title = '\\x5a6fc3ab' where id = 2");
    assertThat(differences("")).contains("title is '\\x5a6fc3ab', not 'Zoë'");

    ends.source.execute("insert into page values (3, '\\xff', '')");
    assertThat(ends.abendOf(ends.name + "_my_rep")).contains("column title", "not UTF-8");
  }

  @Test
  void formulasAreFollowed() {
    source.execute(
        """
        create table t (id int primary key, a int, b int, kept int as (a * 2) stored, seen int as (a + 1) virtual,
          plain int, moment timestamp null, day date as (date(moment)) stored, key (seen));
        set time_zone = '-05:00'; insert into t (id, a, b, plain, moment) values (1, 1, 10, 7, '2024-01-01 23:00'), (2, 2, 20, 7, null)""");
    replicate(source.url(), target.url(), source.name() + ".*");
    assertThat(generated("t")).containsExactly("kept|STORED GENERATED", "seen|VIRTUAL GENERATED");
    assertThat(Ends.NODE.runFailing("cutover " + ends.replicat + ", quiet 1"))
        .contains("Not carried: formula", "t.day");

    source.execute(
        """
        alter table t modify kept int as (a * 5) stored, modify seen int as (a + 2) virtual;
        alter table t modify plain int as (if(b >= 20, 1, -1)) stored, add fresh varchar(9) as (concat('it''s', b)) virtual;
        set sql_mode = 'ANSI_QUOTES'; create table u (n int, twice int as ("n" * 2), odd varchar(9) as (hex(x'0a')) stored);
        insert into u (n) values (1), (1); insert into t (id, a, b) values (3, 3, 30)""");
    assertEqual();
    assertThat(generated("t"))
        .containsExactly(
            "kept|STORED GENERATED",
            "seen|VIRTUAL GENERATED",
            "plain|STORED GENERATED",
            "fresh|VIRTUAL GENERATED");
    assertThat(generated("u")).containsExactly("twice|VIRTUAL GENERATED");

    source.execute(
        """
        alter table t modify plain int, modify kept int as (b * 3) stored, modify seen int as (b + length(x'01')) virtual, drop a;
        insert into t (id, b, plain) values (4, 40, 9)""");
    assertEqual();
    assertThat(generated("t")).containsExactly("kept|STORED GENERATED", "fresh|VIRTUAL GENERATED");
    assertThat(target.rows("show index from t where column_name = 'seen'")).hasSize(1);

    target.execute("alter table u modify twice int as (n * 3)");
    assertThat(differences("")).contains("twice is '3', not '2'", "formula");
  }

  @Test
  void aFormulaThatReadsTheClockIsNotCompared() {
    assumeFalse(TestMariaDb.shared().isMySql());
    source.execute(
        "create table t (n int, asked datetime(6) as (now(6))); insert into t (n) values (1), (2)");
    replicate(source.url(), ends.target.url(), source.name() + ".*");
    source.execute("delete from t where n = 1");

    assertThat(ends.run("verify @_rep")).contains("No difference");
  }

  @Test
  void verifyComparesGeneratedColumnsOnPostgresAndCountsNoVainRepair() {
    String table =
        "create table t (id int primary key, g int generated always as (id * %s) stored)";
    ends.source.execute(table.formatted(2) + "; insert into t values (0), (1), (2)");
    ends.target.execute(table.formatted(3));
    ends.replicate();

    assertThat(differences(", repair"))
        .contains("g is '3', not '2'", "2 differences", "formula")
        .doesNotContain("repaired");
  }

  @Test
  void anotherEngineFollowsDdlWithNoSuperuser() {
    String owner = ends.name + "_owner";
    ends.source.execute(
        """
        create table t (id int primary key, note text, price int, a int); insert into t values (1, 'old', 5, 6);
        create role %s login replication password 'owner'; grant create on database %s to %1$s; alter table t owner to %1$s"""
            .formatted(owner, ends.source.name()));
    replicate(ends.source.url(owner, "owner"), target.url(), "public.*");

    ends.source.execute("alter table t rename a to b; insert into t (id) values (2)");

    ends.source.execute(
        "alter table t alter price type bigint using price * 100; insert into t (id) values (3)");
    ends.catchUp();
    assertThat(target.rows("select * from t where id = 1")).containsExactly("1|old|500|6");

    ends.source.execute(
        "alter table t drop note; alter table t add note text; insert into t (id) values (4)");
    ends.catchUp();
    assertThat(target.rows("select note, price, b from t where id = 1"))
        .containsExactly("NULL|500|6");
  }

  private String differences(String options) {
    TestCli.Outcome outcome = Ends.NODE.cli().run("verify " + ends.replicat + options);
    assertThat(outcome.failed()).contains("not shown to equal");
    return outcome.out();
  }

  private void replicate(String from, String to, String tables) {
    Ends.NODE.run("replicate", ends.name, "--from", from, "--to", to, "--tables", tables);
  }

  private List<String> generated(String table) {
    return target.rows(
        "select column_name, extra from information_schema.columns where table_schema = database() and extra like '% GENERATED' and table_name = '"
            + table
            + "' order by ordinal_position");
  }

  private void assertEqual() {
    ends.run("wait @_rep, timeout 60\nverify @_rep");
    assertThat(target.rows("select * from t order by id"))
        .isEqualTo(source.rows("select * from t order by id"));
    assertThat(target.rows("select * from u")).isEqualTo(source.rows("select * from u"));
  }
}
