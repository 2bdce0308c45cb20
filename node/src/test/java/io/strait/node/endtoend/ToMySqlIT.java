package io.strait.node.endtoend;

import static io.strait.persistence.change.DataType.UNSIZED;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.connector.mysql.apply.MySqlTypes;
import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A real MySQL as a target, for a login with the documented rights and no others. */
class ToMySqlIT {
  private static final String RIGHTS =
      "SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, INDEX, REFERENCES";

  @RegisterExtension final Ends ends = new Ends();
  private final TestMariaDb.Database target = TestMariaDb.sharedMySql().newDatabase();

  @Test
  void aTriggerIsRefusedWhetherOrNotTheLoginCanSeeIt() {
    ends.source.execute("create table t (id int primary key); insert into t values (1)");
    String table =
        "create table t (id int primary key); create trigger more before insert on t for each row set new.id = new.id + 1";
    TestMariaDb.Database mariaDb = TestMariaDb.shared().newDatabase();
    target.execute(table);
    mariaDb.execute(table);

    assertThat(replicate(ends.source.url(), login(target, RIGHTS), "*.*").failed())
        .contains("GRANT TRIGGER");
    assertThat(replicate(ends.source.url(), login(target, RIGHTS + ", TRIGGER"), "*.*").failed())
        .contains("trigger more");
    assertThat(replicate(ends.source.url(), login(mariaDb, RIGHTS), "*.*").failed())
        .contains("TRIGGER");
  }

  @Test
  void jsonAndWrongLabelsArriveFromMySql() {
    TestMariaDb.Database source = TestMariaDb.sharedMySql().newDatabase();
    source.execute(
        """
        create table t (id int primary key, doc json, e enum('a'), f enum('a'), g int as (doc ->> '$[2]'));
        set sql_mode = ''; insert into t (id, doc, e, f) with recursive s (n) as (select 1 union all select n + 1 from s where n < 900)
          select n, json_array(rand(n), 1.50, n), 'none', 'none' from s;
        create table log (n int, doc json);
        insert into log values (1, json_object('a "?\\\\é', json_array(0.10, 123456789012345678901.5, 1e300))), (2, cast(2.500 as json)), (3, null), (4, '[1.0]')""");
    replicate(source.sourceUrl(), login(target, RIGHTS + ", TRIGGER"), source.name() + ".*")
        .succeeded();
    source.execute(
        "update t set doc = json_set(doc, '$[0]', rand(id * 7)) where id <= 300; update log set n = n + 10");

    assertThat(ends.run("verify @_rep")).contains("No difference");
    for (String query : List.of("select * from t order by id", "select * from log order by n")) {
      assertThat(target.rows(query)).isEqualTo(source.rows(query));
    }
  }

  @Test
  void aDoubleGoesPastAJsonParserThatWouldChangeIt() throws SQLException {
    String document = "[0.9187219868413551, -1.7976931348623157e308, 0.5]";
    NativeColumn json =
        new NativeColumn(
            "c", "json", "json", UNSIZED, UNSIZED, UNSIZED, "", "", false, false, false, false);
    Storage storage = MySqlTypes.ofMySql(text -> "[0]").storage(json, "other");
    Storage.Constructed value =
        (Storage.Constructed) storage.from(storage.asSource("c")).apply(document);

    try (Connection open = target.connect()) {
      assertThat(Sql.text(open, "select cast(" + value.expression() + " as char)", "[0, 0, 0.5]"))
          .isEqualTo(document);
    }
  }

  @Test
  void aServerThatWantsPrimaryKeysTakesTablesWithout() {
    ends.source.execute("create table first (n int)");
    replicate(ends.source.url(), login(target, RIGHTS + ", TRIGGER"), "public.*").succeeded();

    for (String setting :
        new String[] {"sql_require_primary_key", "sql_generate_invisible_primary_key"}) {
      target.execute("set global " + setting + " = 1");
      try {
        ends.run("stop @_rep\nstart @_rep"); // a session keeps the setting that it began with
        ends.source.execute(
            "create table %s (n int not null); insert into %1$s values (1), (2), (2)"
                .formatted(setting));

        ends.source.execute(
            """
            delete from %s where n = 2; alter table %1$s add constraint one primary key (n); insert into %1$s values (3)"""
                .formatted(setting));
        ends.catchUp();
        assertThat(target.rows("show index from " + setting))
            .singleElement()
            .asString()
            .contains("PRIMARY|1|n|");
        ends.source.execute(
            "alter table %s drop constraint one; insert into %1$s values (3)".formatted(setting));
        ends.run("verify @_rep");
        assertThat(target.rows("select n from " + setting))
            .containsExactlyInAnyOrder("1", "3", "3");
      } finally {
        target.execute("set global " + setting + " = 0");
      }
    }
  }

  @Test
  void foreignKeysThatShareANameAreCreated() {
    // MariaDB 12.1 names each table's first key so. Earlier servers take that once in a database.
    TestMariaDb.Database one = TestMariaDb.shared().newDatabase();
    TestMariaDb.Database other = TestMariaDb.shared().newDatabase();
    String table =
        "create table %s (id int primary key, up int, constraint `1` foreign key (up) references %1$s (id) on delete cascade); insert into %1$s values (1, null), (2, 1)";
    one.execute(table.formatted("a"));
    other.execute(table.formatted("b"));
    replicate(
            one.url(),
            login(target, RIGHTS + ", TRIGGER"),
            one.name() + ".*," + other.name() + ".*")
        .succeeded();
    other.execute("delete from b where id = 1");
    ends.catchUp();

    assertThat(target.rows("select (select count(*) from a), count(*) from b"))
        .containsExactly("2|0");
  }

  private static String login(TestMariaDb.Database database, String rights) {
    return database.urlWith(rights + " ON " + database.name() + ".*");
  }

  private TestCli.Outcome replicate(String from, String to, String tables) {
    return Ends.NODE
        .cli()
        .run("replicate", ends.name, "--from", from, "--to", to, "--tables", tables);
  }
}
