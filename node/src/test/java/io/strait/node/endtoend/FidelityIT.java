package io.strait.node.endtoend;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestDatabase;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What is loaded and what is streamed arrives unchanged. */
class FidelityIT {
  @RegisterExtension final Ends ends = new Ends();

  @TestFactory
  Stream<DynamicTest> inABinaryStream() {
    disagreeOnFormats();
    ends.source.execute(ColumnTypes.DEFINITIONS);
    return play(
        all(ColumnTypes.BINARY, TableShapes.PLAIN, TableShapes.WITH_REACTIONS),
        "",
        ends::replicate);
  }

  @TestFactory
  Stream<DynamicTest> inATextStream() {
    disagreeOnFormats();
    ends.source.execute(ColumnTypes.DEFINITIONS);
    return play(
        all(ColumnTypes.BINARY, ColumnTypes.TEXT, TableShapes.PLAIN, TableShapes.WITH_REACTIONS),
        "",
        ends::replicate);
  }

  @TestFactory
  Stream<DynamicTest> withLoginsThatAreNoSuperusers() {
    String login = ends.owner();
    return play(
        TableShapes.PLAIN,
        "set role " + login + ";",
        () -> ends.replicateAs(login, "*.*").succeeded());
  }

  @Test
  void intoTextColumnsEveryBinaryValueKeepsItsText() {
    List<String> types =
        List.of("bool", "float4", "float8", "numeric", "date", "timestamptz", "jsonb");
    String row = "true, 0.1, 1e100, 1.50, '0044-03-15 BC', '2001-02-03 04:05:06.7+08', '{\"a\":1}'";
    ends.source.execute(
        "create table t ("
            + types.stream().map(type -> "a_" + type + " " + type).collect(joining(","))
            + "); insert into t values ("
            + row
            + ")");
    ends.target.execute(
        "create table t ("
            + types.stream().map(type -> "a_" + type + " text").collect(joining(","))
            + ")");
    ends.replicate();
    ends.source.execute("insert into t table t; update t set a_bool = false where ctid = '(0,1)'");
    ends.assertSame();
  }

  @Test
  void betweenDatabasesOfOtherEncodings() {
    TestDatabase source = ends.database("encoding 'LATIN1' template template0");
    TestDatabase target = ends.database("encoding 'WIN1252' template template0");
    source.execute(
        "create type größe as enum ('groß'); create table tür (schlüssel text primary key, j jsonb, g größe); insert into tür values ('äÿ', '\"é\"', 'groß')");
    ends.replicateBetween(source.url(), target.url()).succeeded();
    source.execute(
        "insert into tür values ('ß', '\"ñ\"', 'groß'); update tür set schlüssel = 'ö' where schlüssel = 'äÿ'");
    ends.catchUp();
    source.execute("create table später (a text[]); insert into später values ('{ü}')");
    ends.catchUp();
    source.execute(
        "insert into später values ('{å}'); update tür set j = '\"ç\"' where schlüssel = 'ß'");
    ends.catchUp();

    assertThat(target.rows("table tür")).containsExactlyInAnyOrder("ö|\"é\"|groß", "ß|\"ç\"|groß");
    assertThat(target.rows("table später")).containsExactlyInAnyOrder("{ü}", "{å}");
  }

  @Test
  void transactionsArriveInTheOrderOfTheirCommits() throws SQLException {
    ends.source.execute(
        "create table t (id int primary key, v text); insert into t values (0, '')");
    ends.replicate();
    try (Connection first = ends.source.connect()) {
      Sql.execute(first, "begin; insert into t values (1, 'begun first')");
      ends.source.execute(
          "begin; insert into t values (2, 'prepared'); prepare transaction 'kept'");
      ends.source.execute(
          "begin; insert into t values (3, 'prepared'); prepare transaction 'undone'");
      ends.source.execute("update t set v = v || 'a' where id = 0");
      ends.catchUp();
      assertThat(ends.target.rows("table t")).containsExactly("0|a");

      ends.run("stop @_*\nstart @_*");
      ends.source.execute("commit prepared 'kept'");
      ends.source.execute("rollback prepared 'undone'");
      Sql.execute(first, "update t set v = v || 'b'; commit");
    }
    ends.assertSame();
  }

  @Test
  void aTargetTableMayHaveOtherColumnOrderCaseAndTypesAndMoreColumns() {
    ends.source.execute(
        "create table t (id int primary key, price numeric(5,2), note varchar(5), day date); insert into t values (1, 1.5, 'a', '2001-02-03'), (2, 2, 'b', null)");
    ends.target.execute(
        "create table t (own serial primary key, day timestamp, \"NOTE\" text, price numeric(9,3), id bigint not null unique, seen text default 'yes')");
    ends.replicate();
    ends.backlog(
        "insert into t values (3, 999.99, 'c', 'infinity'); update t set id = 4, note = 'moved' where id = 1; delete from t where id = 2");
    ends.catchUp();

    assertThat(ends.target.rows("table t"))
        .containsExactlyInAnyOrder(
            "1|2001-02-03 00:00:00|moved|1.500|4|yes", "3|infinity|c|999.990|3|yes");
  }

  @Test
  void aTriggerEnabledForReplicasSeesEachChangeAndWhatCameBefore() {
    ends.both(
        "create table customer (id int primary key, name text); create table sale (id int primary key, customer int)");
    ends.target.execute(
        """
        create table seen (step serial, name text);
        create function see() returns trigger language plpgsql as
          'begin insert into public.seen (name) values ((select name from public.customer where id = new.customer)); return null; end';
        create trigger see after insert or update on sale for each row execute function see();
        alter table sale enable always trigger see""");
    ends.replicate();
    ends.backlog(
        "insert into customer values (1, 'Ann'); insert into sale values (1, 1); update customer set name = 'Anne'; update sale set id = 2");
    ends.catchUp();

    assertThat(ends.target.rows("select name from seen order by step"))
        .containsExactly("Ann", "Anne");
  }

  private void disagreeOnFormats() {
    set(
        ends.source,
        "DateStyle = 'SQL, DMY'",
        "TimeZone = 'Asia/Kathmandu'",
        "IntervalStyle = sql_standard",
        "extra_float_digits = -5",
        "bytea_output = escape",
        "quote_all_identifiers = on");
    set(
        ends.target,
        "DateStyle = 'Postgres, MDY'",
        "TimeZone = 'America/New_York'",
        "IntervalStyle = iso_8601",
        "array_nulls = off",
        "xmloption = document",
        "standard_conforming_strings = off",
        "search_path = nowhere, public",
        "quote_all_identifiers = on",
        "default_transaction_isolation = serializable");
  }

  private static void set(TestDatabase database, String... settings) {
    database.execute(
        Stream.of(settings)
            .map(setting -> "alter database " + database.name() + " set " + setting)
            .collect(joining(";")));
  }

  @SafeVarargs
  private static List<Scenario> all(List<Scenario>... lists) {
    List<Scenario> all = new ArrayList<>();
    for (List<Scenario> list : lists) {
      all.addAll(list);
    }
    return all;
  }

  /** One pipeline carries them all, and each is compared after the load and after the stream. */
  private Stream<DynamicTest> play(List<Scenario> scenarios, String login, Runnable replicate) {
    ends.both(
        login
            + script(
                scenarios.stream().filter(each -> !each.onBoth().isEmpty()), Scenario::onBoth));
    ends.source.execute(login + script(scenarios.stream(), Scenario::onSource));
    replicate.run();
    Stream<DynamicTest> loaded = compare(scenarios, "loaded");
    ends.backlog(script(scenarios.stream(), Scenario::changes));
    ends.catchUp();
    return Stream.concat(loaded, compare(scenarios, "streamed"));
  }

  private static String script(Stream<Scenario> scenarios, Function<Scenario, String> part) {
    return scenarios
        .map(each -> "begin; " + each.in(part.apply(each)) + "; commit;")
        .collect(joining("\n"));
  }

  private Stream<DynamicTest> compare(List<Scenario> scenarios, String how) {
    Map<String, String> source = ends.source.digests();
    Map<String, String> target = ends.target.digests();
    return scenarios.stream()
        .map(
            each ->
                DynamicTest.dynamicTest(
                    each.schema() + " " + how,
                    () ->
                        assertThat(each.among(target))
                            .as(how)
                            .isNotEmpty()
                            .isEqualTo(each.among(source))));
  }
}
