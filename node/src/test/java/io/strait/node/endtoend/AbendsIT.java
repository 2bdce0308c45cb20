package io.strait.node.endtoend;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.postgres.session.Quote;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What cannot be applied exactly stops the replicat at that transaction, until it is fixed. */
class AbendsIT {
  /** In each text, {@code $t} is the case's own table. */
  private record Case(
      String table,
      String onSource,
      String onTarget,
      String change,
      List<String> words,
      String fix) {
    String sql(String text) {
      return text.replace("$t", table);
    }
  }

  private static final String INSERT = "delete from $t; insert into $t values (1, ?)";
  private static final String UPDATE = "update $t set v = ?";

  private static final List<Case> ROWS =
      List.of(
          drift(
              "no_row_to_update",
              "delete from $t",
              "update $t set v = 'b'",
              "insert into $t values (1, 'a')",
              "TARGET_ROW_MISSING",
              "(id)=(1)",
              "update"),
          drift(
              "no_row_to_delete",
              "delete from $t",
              "delete from $t",
              "insert into $t values (1, 'a')",
              "TARGET_ROW_MISSING",
              "(id)=(1)",
              "delete"),
          drift(
              "duplicate",
              "insert into $t values (2)",
              "insert into $t values (2, 'b')",
              "delete from $t where id = 2",
              "TARGET_ROW_EXISTS",
              "(id)=(2)"),
          drift(
              "duplicate_for_a_moment",
              "insert into $t values (2)",
              "insert into $t values (2, 'b'); delete from $t where id = 2",
              "delete from $t where id = 2",
              "TARGET_ROW_EXISTS",
              "(id)=(2)"),
          drift(
              "checked",
              "alter table $t add constraint short check (length(v) < 2)",
              "update $t set v = 'long'",
              "alter table $t drop constraint short",
              "TARGET_REJECTED_ROW",
              "(id)=(1)",
              "short"),
          drift(
              "gone",
              "alter table $t rename to away",
              "update $t set v = 'b'",
              "alter table away rename to $t",
              "TARGET_TABLE_MISSING"),
          new Case(
              "keyless",
              "create table $t (id int, v text); insert into $t values (1, 'a')",
              "update $t set v = 'A'",
              "delete from $t",
              List.of("TARGET_ROW_MISSING", "(id, v)=(1, a)"),
              "update $t set v = 'a'"),
          misfit("scale", INSERT, "numeric", "numeric(9,2)", "1.005"),
          misfit("digits", UPDATE, "numeric", "numeric(3,0)", "1000"),
          misfit("fraction", INSERT, "numeric", "int", "1.5"),
          misfit("width", UPDATE, "int8", "int4", "2147483648"),
          misfit("single", INSERT, "float8", "float4", "0.123456789"),
          misfit("length", UPDATE, "text", "varchar(3)", "abcd"),
          misfit("blanks", INSERT, "varchar", "varchar(3)", "ab   "),
          misfit("seconds", UPDATE, "timestamp", "timestamp(0)", "2001-02-03 04:05:06.5"),
          misfit("day", INSERT, "timestamp", "date", "2001-02-03 04:05"),
          misfit("spelling", UPDATE, "text", "int", "007"),
          new Case(
              "label",
              "create type size as enum ('s'); create table $t (id int primary key, v size)",
              "",
              "alter type size add value 'xl'",
              List.of("SCHEMA_CHANGED", "ALTER TYPE public.size ADD VALUE 'xl'"),
              "alter type size add value 'xl'"));

  private static final List<Case> IN_TEXT =
      List.of(
          misfit("elements", INSERT, "numeric[]", "numeric(4,1)[]", "{1.25}"),
          misfit("duration", UPDATE, "interval", "interval day", "1 day 02:00"),
          misfit("bits", INSERT, "varbit", "varbit(2)", "101"),
          misfit("scale", UPDATE, "numeric", "numeric(9,2)", "1.005"),
          misfit("length", INSERT, "text", "varchar(3)", "ab   "));

  private static final List<Case> TABLES =
      List.of(
          altered(
              "added",
              "alter table $t add n int default 7",
              "Column n",
              "ADD COLUMN n integer DEFAULT '7'"),
          altered("renamed_column", "alter table $t rename v to x", "RENAME COLUMN v TO x"),
          altered(
              "retyped",
              "alter table $t alter v type varchar(1) using upper(v)",
              "Column v",
              "TYPE character varying(1)"),
          altered("dropped", "alter table $t drop v", "Column v", "DROP COLUMN v"),
          altered(
              "dropped_and_added",
              "alter table $t drop v; alter table $t add v text",
              "DROP COLUMN v; ALTER TABLE"),
          altered(
              "exchanged",
              "alter table $t rename v to x; alter table $t rename w to v; alter table $t rename x to w",
              "RENAME COLUMN x TO w"),
          new Case(
              "renamed",
              "create table $t (id int primary key)",
              "",
              "alter table $t rename to named; insert into named values (2)",
              List.of("SCHEMA_CHANGED", "public.named"),
              "alter table $t rename to named"));

  @RegisterExtension final Ends ends = new Ends();

  @TestFactory
  Stream<DynamicTest> atARow() {
    return play(ROWS);
  }

  @TestFactory
  Stream<DynamicTest> atARowOfATextStream() {
    return play(IN_TEXT);
  }

  @TestFactory
  Stream<DynamicTest> atAChangedTable() {
    return play(TABLES);
  }

  @Test
  void atAValueThatTheLoadWouldRound() {
    ends.source.execute(
        "create table t (id int primary key, v numeric); insert into t select n, case n when 77 then 0.125 else 1 end from generate_series(1, 99) n");
    ends.target.execute("create table t (id int primary key, v numeric(9,2))");

    assertThat(ends.replicate("*.*").failed())
        .contains("VALUE_DOES_NOT_FIT", "column v of public.t", "(id)=(77)");
    assertThat(ends.target.rows("table t")).isEmpty();

    ends.target.execute("alter table t alter v type numeric");
    ends.replicate();
    ends.assertSame();
  }

  @Test
  void inATransactionOfManyEvents() {
    ends.source.execute("create table t (id int primary key, v text)");
    ends.replicate();
    ends.target.execute("insert into t values (11000, 'stray')");
    ends.source.execute(
        "insert into t select n, repeat(md5(n::text), 30) from generate_series(1, 12000) n");

    assertThat(ends.abendOf(ends.replicat)).contains("TARGET_ROW_EXISTS", "(id)=(11000)");
    assertThat(ends.target.rows("delete from t returning v")).containsExactly("stray");
    ends.assertResumes();
  }

  @Test
  void atATriggerThatTheLoginCannotKeepQuiet() {
    String login = ends.name + "_writer";
    ends.target.execute(
        "create role "
            + login
            + " login password 'writer'; alter database "
            + ends.target.name()
            + " owner to "
            + login);
    ends.source.execute("create table t (id int primary key); insert into t values (1)");
    ends.target.execute(
        "set role "
            + login
            + "; create table t (id int primary key);"
            + " create function bump() returns trigger language plpgsql as 'begin new.id = new.id + 1; return new; end';"
            + " create trigger bump before insert on t for each row execute function bump()");

    assertThat(ends.replicateBetween(ends.source.url(), ends.target.url(login, "writer")).failed())
        .contains("trigger bump", "session_replication_role");
    ends.target.execute("alter table t disable trigger bump");
    ends.replicateBetween(ends.source.url(), ends.target.url(login, "writer")).succeeded();
    ends.run("stop @_rep");
    ends.target.execute("alter table t enable trigger bump");
    ends.source.execute("insert into t values (5)");
    Ends.NODE.cli().run("start " + ends.replicat);
    assertThat(ends.abendOf(ends.replicat)).contains("trigger bump", "session_replication_role");
    ends.target.execute("alter table t disable trigger bump");
    ends.assertResumes();
  }

  private Stream<DynamicTest> play(List<Case> cases) {
    ends.source.execute(
        "create table marks (mark text);"
            + cases.stream().map(each -> each.sql(each.onSource())).collect(joining(";")));
    ends.replicate();
    ends.replicatParams("GETTRUNCATES\nMAP *.*, TARGET *.*;");
    ends.backlog();
    return cases.stream().map(each -> DynamicTest.dynamicTest(each.table(), () -> play(each)));
  }

  private void play(Case test) {
    // The replicat has written the table as it was, and meets the target's change while it runs.
    ends.source.execute(test.sql("truncate marks; update $t set id = id"));
    ends.catchUp();
    ends.target.execute(test.sql(test.onTarget()));
    ends.run("stop @_ext");
    ends.source.execute(
        test.sql(
            "begin; insert into marks values ('before'); commit; begin; $change; insert into marks values ('with'); commit; insert into marks values ('after')"
                .replace("$change", test.change())));
    ends.run("start @_ext");
    try {
      assertThat(ends.abendOf(ends.replicat))
          .contains(test.words())
          .contains("public." + test.table(), "START")
          .containsPattern("position [0-9A-F]+/[0-9A-F]+")
          .hasLineCount(1);
      assertThat(ends.target.rows("table marks")).as(test.table()).containsExactly("before");
    } finally {
      ends.target.execute(test.sql(test.fix()));
      ends.assertResumes();
    }
  }

  private static Case drift(
      String table, String onTarget, String change, String fix, String... words) {
    return new Case(
        table,
        "create table $t (id int primary key, v text); insert into $t values (1, 'a')",
        onTarget,
        change,
        List.of(words),
        fix);
  }

  private static Case misfit(
      String table, String change, String type, String narrower, String value) {
    return new Case(
        table,
        "create table $t (id int primary key, v " + type + "); insert into $t values (1, null)",
        "alter table $t alter v type " + narrower + " using null",
        change.replace("?", Quote.literal(value)),
        List.of("VALUE_DOES_NOT_FIT", "column v", "(id)=(1)"),
        "alter table $t alter v type " + type + " using null");
  }

  private static Case altered(String table, String ddl, String... words) {
    return new Case(
        table,
        "create table $t (id int primary key, v text, w text); insert into $t values (1, 'a', 'b')",
        "",
        ddl + "; insert into $t values (2)",
        Stream.concat(Stream.of("SCHEMA_CHANGED"), Stream.of(words)).toList(),
        ddl);
  }
}
