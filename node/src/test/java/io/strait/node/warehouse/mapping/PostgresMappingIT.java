package io.strait.node.warehouse.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.params.MappingParams;
import io.strait.config.params.ParamsParser;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestMariaDb;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.store.RunStore.Counts;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PostgresMappingIT extends FollowContract {
  private final TestDatabase database = TestPostgres.shared().newDatabase();

  static Warehouse open(String url, Owner owner) {
    Endpoint endpoint = new Endpoint(url, null, null);
    return Connectors.of(endpoint).openWarehouse(new Access(endpoint, owner, new Scope()));
  }

  @Override
  Warehouse open(Owner owner) {
    return open(database.url(), owner);
  }

  @Override
  String schema() {
    return "public";
  }

  @Override
  void execute(String sql) {
    database.execute(sql);
  }

  @Override
  String renameColumn(String table, String from, String to) {
    return "alter table %s rename %s to %s".formatted(table, from, to);
  }

  @Override
  String generatedKind() {
    return Integer.parseInt(rows("show server_version_num").get(0)) < 180000 ? "stored" : "virtual";
  }

  @AfterEach
  void drop() {
    database.close();
  }

  private Counts across(String from, String to, String target, String rest) {
    var params =
        (MappingParams)
            ParamsParser.parse(
                "m.prm", "MAPPING m\nUSERIDALIAS dw\nTARGET " + target + "\n" + rest);
    return new Mapper(
            params,
            owner(1),
            () -> open(to, owner(1)),
            new Origin.Database(() -> open(from, owner(1))))
        .once(UUID.randomUUID().toString(), Map.of());
  }

  @Test
  void aFilesMoneyAndTimesAreNeitherMisreadNorRounded() {
    execute("create table dim (id int primary key, cost money, at time(0))");
    save("in.csv", "id;cost;at\n1;12,50;10:11:12.0\n2;1,239;\n3;;10:11:12.7");
    assertThat(run("TARGET dim\nSOURCEFILE in.csv, DELIMITER ';', DECIMALMARK ','"))
        .isEqualTo(new Counts(1, 0, 0, 2));
    assertThat(rows("select id, cost::numeric, at from dim")).containsExactly("1|12.50|10:11:12");
  }

  @Test
  void valuesCrossDatabasesAndEnginesUnchanged() {
    String kinds =
        "create table kinds (id int primary key, t text, b bytea, n numeric(12,4), f real, d float8, ok boolean, day date, at timestamptz, u uuid)";
    execute(
        kinds
            + """
            ; insert into kinds values (1, E'a\\tb\\\\N\\n\\U0001F600', '\\x00ff', -1.25, 1.2345678, 0.1, true, '2024-02-29', '2024-03-10 02:30:00.123456+02', gen_random_uuid()),
              (2, repeat('x', 200000), '', 0, 0, 1e300, false, null, null, null), (3, '', null, null, null, null, null, null, null, null)""");
    String all = "select * from kinds order by id";
    try (TestDatabase other = TestPostgres.shared().newDatabase();
        TestMariaDb.Database maria = TestMariaDb.shared().newDatabase()) {
      other.execute(
          kinds
              + "; create type mood as enum ('a'); create table short (id bigint, t varchar(2), m mood)");
      maria.execute(
          "create table kinds (id int primary key, t longtext, b blob, n decimal(12,4), f float, d double, ok boolean, day date, at datetime(6), u char(36)) charset utf8mb4");
      across(database.url(), other.url(), "public.kinds", "STRATEGY APPEND\nQUERY " + all + ";");
      assertThat(other.rows(all)).isEqualTo(database.rows(all));
      across(database.url(), maria.url(), maria.name() + ".kinds", "QUERY " + all + ";");
      assertThat(across(maria.url(), other.url(), "public.kinds", "QUERY select * from kinds;"))
          .as("nothing differs")
          .isEqualTo(Counts.NONE);

      assertThat(
              across(
                  database.url(),
                  other.url(),
                  "public.short",
                  "STRATEGY APPEND\nQUERY select id, t from kinds where id < 3;"))
          .as("too long")
          .isEqualTo(new Counts(0, 0, 0, 2));
      assertThat(
              across(
                  database.url(),
                  maria.url(),
                  maria.name() + ".kinds",
                  "QUERY select id, id / 3.0 as n from kinds;"))
          .as("would be rounded")
          .isEqualTo(new Counts(0, 1, 0, 2));
      for (String from : List.of(database.url(), maria.url())) {
        assertThat(
                across(
                    from,
                    other.url(),
                    "public.short",
                    "STRATEGY APPEND\nQUERY select 9223372036854775808 as id;"))
            .as("out of range")
            .isEqualTo(new Counts(0, 0, 0, 1));
      }
      across(
          database.url(),
          other.url(),
          "public.short",
          "STRATEGY APPEND\nQUERY select id, 'a' as m from kinds where id = 1;");
      assertThat(other.rows("select * from short")).containsExactly("1|NULL|a");
    }
  }

  @Test
  void bytesEnterATextColumnAsTheirTextOrNotAtAll() {
    execute("create table word (w varchar(9))");
    String append = "STRATEGY APPEND\nQUERY select %s as w;";
    try (TestDatabase other = TestPostgres.shared().newDatabase();
        TestMariaDb.Database maria = TestMariaDb.shared().newDatabase()) {
      run("TARGET word\n" + append.formatted("'\\xc3a9'::bytea"));
      across(other.url(), database.url(), "public.word", append.formatted("'\\xc3a9'::bytea"));
      across(maria.url(), database.url(), "public.word", append.formatted("x'c3a9'"));
      across(maria.url(), database.url(), "public.word", append.formatted("x'ff'"));
      assertThat(rows("select err_detail from e$_word"))
          .singleElement()
          .asString()
          .contains("not UTF-8");
    }
    assertThat(rows("table word")).containsExactly("é", "é", "é");
  }

  @Test
  void theServerJudgesAFilesOtherTypesAndNaNIsNoOverflow() {
    execute(
        "create type mood as enum ('ok'); create table dim (id int primary key, m mood, doc jsonb, at timestamptz, n numeric(3,1), f real)");
    save(
        "in.csv",
        """
    id,m,doc,at
    1,ok,"{""a"": 1}",2024-03-10T02:30:00.5+02:00
    2,sad,{,
    3,ok,"[1,",
    4,,,01/02/2024
    5,o\0k,,
    6,,,2024-03-10 02:30""");
    assertThat(run("TARGET dim\nSOURCEFILE in.csv")).isEqualTo(new Counts(2, 0, 0, 4));
    assertThat(rows("select doc, at from dim"))
        .containsExactly("null|2024-03-10 02:30:00+00", "{\"a\": 1}|2024-03-10 00:30:00.5+00");
    assertThat(rejects("dim"))
        .containsExactly(
            "2|does not fit m", "3|does not fit doc", "4|does not fit at", "5|does not fit m");
    assertThat(
            run(
                "TARGET dim\nQUERY select * from (values ('7', 'NaN'::numeric, 'Infinity'::float8), ('8', 0, 1e39), ('3000000000', 0, 0)) v (id, n, f);"))
        .isEqualTo(new Counts(1, 0, 0, 2));
  }

  @Test
  void deletesWhereCrossesDatabasesAndEngines() {
    String filled = "create table dim (id int primary key); insert into dim values (1), (2)";
    String rest =
        "DELETES WHERE (flag = 'D')\nQUERY select 1 as id, 'D' as flag union all select 3, 'I';";
    execute(filled);
    try (TestDatabase other = TestPostgres.shared().newDatabase();
        TestMariaDb.Database maria = TestMariaDb.shared().newDatabase()) {
      other.execute(filled);
      maria.execute(filled);
      assertThat(
              List.of(
                  across(database.url(), other.url(), "public.dim", rest),
                  across(database.url(), maria.url(), maria.name() + ".dim", rest),
                  across(maria.url(), database.url(), "public.dim", rest)))
          .containsOnly(new Counts(1, 0, 1, 0));
    }
  }

  @Test
  void followsWhatFunctionsAndMaterializedViewsRead() {
    execute(
        SHOP
            + """
      ; insert into a values (1, 1, 0); insert into b values (1, 0, 5); create materialized view kept as table b;
      create function inner_v(n int) returns int return (select v from b where id = n);
      create function plain(n int) returns int language plpgsql as 'begin return inner_v(n); end';
      create function dynamic(n int) returns int language plpgsql as $$ begin execute 'select v from b' into n; return n; end $$""");
    Map.of(
            "select id, plain(b) as v from a",
            "(public.b) recomputes it in full",
            "select id, dynamic(b) as v from a",
            "(public.dynamic()), whose changes",
            "select id, v from kept",
            "(public.kept), whose changes")
        .forEach(
            (query, said) -> {
              execute("drop table if exists dim; create table dim (id int primary key, v int)");
              try (MappingSession session = session("m", "dim\nQUERY " + query + ";")) {
                Following following = new Following(session, "start", false);
                assertThat(following.description()).contains(said);
                following.catchUp();
                execute("update b set v = v + 1; refresh materialized view kept");
                TestCluster.await(query)
                    .until(() -> following.catchUp().orElseThrow().updated() == 1);
                assertThat(rows("table dim")).isEqualTo(rows(query));
              }
            });
  }

  @Test
  void followsPartitionsInAnotherDatabase() {
    execute(
        """
        create table "Odd Name" ("Id" int primary key, doc json) partition by range ("Id");
        create table low partition of "Odd Name" for values from (0) to (10)""");
    try (TestDatabase other = TestPostgres.shared().newDatabase();
        Warehouse target = open(other.url(), owner(1));
        Warehouse source = open(owner(1))) {
      other.execute(
          "create domain whole as bigint not null; create table known as select generate_series(1, 2) as id; alter table known add unique (id); create table dim (id whole primary key references known (id), doc json)");
      MappingParams params =
          params(
              "FOLLOW rep\nTARGET dim\nQUERY select \"Id\", doc from \"Odd Name\" where not doc::jsonb ? 'x';");
      Following following =
          new Following(
              new MappingSession(
                  owner(1), target, source, Binding.of(params, Map.of(), target, source)),
              "start",
              false);
      following.catchUp();
      execute(
          "set session_replication_role = replica; insert into low values (1, '{}'); insert into \"Odd Name\" values (2, '{}')");
      assertThat(following.catchUp()).contains(new Counts(2, 0, 0, 0));
      execute("update low set doc = '{ }' where \"Id\" = 1");
      assertThat(following.catchUp()).contains(new Counts(0, 1, 0, 0));
      execute("delete from low");
      assertThat(following.catchUp()).contains(new Counts(0, 0, 2, 0));
      execute("insert into low values (3, '{}')");
      assertThat(following.catchUp()).contains(new Counts(0, 0, 0, 1));
      other.execute("insert into known values (3)");
      TestCluster.await("the row whose parent has come")
          .until(() -> following.catchUp().orElseThrow().inserted() == 1);
      execute("create table high partition of \"Odd Name\" default");
      assertThat(following.catchUp()).isEmpty();
    }
  }
}
