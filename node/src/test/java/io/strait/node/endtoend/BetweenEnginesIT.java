package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An application's rules, names and cascades on their way to another engine. */
class BetweenEnginesIT {
  @RegisterExtension final Ends ends = new Ends();
  private final TestMariaDb.Database maria = TestMariaDb.shared().newDatabase();

  @AfterEach
  void dropMaria() {
    ends.run("stop @_*\ndelete @_*");
    maria.close();
  }

  private TestCli.Outcome toPostgres(String... options) {
    return ends.replicateTables(
        maria.cutoverSourceUrl(),
        ends.target.url(),
        maria.name() + ".*",
        Stream.concat(Stream.of("--target-schema", "public"), Stream.of(options))
            .toArray(String[]::new));
  }

  private void assertRefused(String statement, String why) {
    assertThatThrownBy(() -> ends.target.execute(statement)).hasMessageContaining(why);
  }

  @Test
  void rulesOfMariaDbHoldOnPostgres() {
    maria.execute(
        """
        create table Users (ID int unsigned auto_increment primary key, Login varchar(8) not null default 'it''s' unique, xmin int,
          plan enum('free', 'pa\\\\id') default 'free', stock int unsigned default 3 comment 'in\\nstore', half decimal(9,2) as (stock / 2) stored,
          label varchar(40) as (concat(Login, ':', half)) virtual, raw varbinary(4) default 'ab', made datetime default now(), next int default (1 + 2),
          seen timestamp(3) null default '2020-01-01' on update now(3), url text, unique (url(5)), constraint small check (stock < 100)) comment 'people';
        create table post (id int primary key, author varchar(8), foreign key (author) references Users (Login) on update cascade);
        insert into Users (Login, url) values ('Admin', 'abcdef'); insert into post values (1, 'ADMIN');
        create view Busy as select u.Login as Who, count(*) as n, group_concat(p.id order by p.id separator '+') as ids, max(ifnull(stock, 0) / 2) as half
          from Users u left join post p on p.author = u.Login group by u.Login;
        create view above as select Who from Busy where n > 0;
        create view odd as select soundex(Login) from Users;
        create trigger audit before insert on post for each row set new.id = new.id""");
    assertThat(toPostgres().succeeded()).contains("xmin of public.users is called xmin_");
    maria.execute(
        "alter table Users add column Late int default 4, add key Late (Late); update Users set xmin = 1; create table Later (ID int primary key, n int check (n > 0))");

    assertThat(ends.refusal("cutover @, prepare"))
        .contains("view " + maria.name() + ".odd", "SOUNDEX", "trigger audit")
        .doesNotContain("Busy");
    maria.execute(
        "insert into Users (Login) values ('bo'); update Users set Login = 'Root' where Login = 'Admin'");
    ends.target.execute(
        "create view odd as select 1; create function audit() returns trigger language plpgsql as 'begin return new; end'; create trigger audit before insert on post for each row execute function audit()");
    ends.run("cutover @, quiet 0");

    assertThat(
            ends.target.rows(
                "insert into users default values returning id, login, plan, half, label, raw, made <= now(), next, late"))
        .containsExactly("3|it's|free|1.50|it's:1.50|\\x6162|t|3|4");
    assertThat(
            ends.target.rows(
                "update users set stock = 5 where login = 'ROOT' returning seen > '2021-01-01', half, xmin_"))
        .containsExactly("t|2.50|1");
    assertThat(
            ends.target.rows(
                "update users set stock = stock where login = 'bo' returning seen < '2021-01-01'"))
        .containsExactly("t");
    assertThat(
            ends.target.rows(
                "select who, n, ids, half::float from busy join above using (who) where who = 'root'"))
        .containsExactly("Root|1|1|2.5");
    assertThat(
            ends.target.rows(
                "select obj_description('users'::regclass), col_description('users'::regclass, 5)"))
        .containsExactly("people|in\nstore");
    ends.target.execute("insert into users (login, plan) values ('x', 'pa\\id')");
    assertRefused("insert into users (login) values ('BO')", "duplicate key");
    assertRefused("insert into users (login, url) values ('c', 'ABCDEx')", "duplicate key");
    for (String values :
        List.of(
            "(login) values ('far too long')",
            "(login, plan) values ('c', 'gold')",
            "(login, stock) values ('c', -1)",
            "(login, stock) values ('c', 100)")) {
      assertRefused("insert into users " + values, "check constraint");
    }
    assertRefused("insert into later values (1, 0)", "check constraint");
    assertRefused("insert into post values (2, 'nobody')", "foreign key");
  }

  @Test
  void anApplicationsOwnTablesAreFilledByTheirTypes() {
    maria.execute(
        """
        create table Page (id int primary key, title varbinary(20), sha binary(6), live tinyint(1) default 1, a binary(16), b char(32), name varchar(9) unique);
        insert into Page values (1, 'Main', 'ab', 1, unhex(md5('a')), md5('b'), 'n')""");
    ends.target.execute(
        "create table page (id int primary key, title text, sha text, live boolean, a uuid, b uuid, name varchar(9) unique)");
    toPostgres("--convert", "nul-characters=remove").succeeded();
    maria.execute("insert into Page select 2, title, sha, 0, a, b, 'm' from Page");

    ends.run("cutover @, quiet 0");

    assertThat(
            ends.targetRows(
                "select title, sha, live, a = md5('a')::uuid, b = md5('b')::uuid, pg_typeof(name) from page"))
        .containsExactly("Main|ab|f|t|t|character varying", "Main|ab|t|t|t|character varying");
  }

  @Test
  void aValueThatTheTargetLacksStopsTheReplicatUntilItsConversionIsAsked() {
    maria.execute(
        "set sql_mode = 'ALLOW_INVALID_DATES'; create table t (id int primary key, body text, day date not null default '0000-00-00'); insert into t values (1, 'a', '2021-02-30')");
    assertThat(toPostgres().failed())
        .contains("t.day", "--convert zero-dates=null", "Nothing was changed");
    toPostgres("--convert", "zero-dates=null", "--names", "keep").succeeded();
    maria.execute(
        "set sql_mode = ''; alter table t add Later datetime not null; insert into t (id, body) values (2, concat('a', char(0), 'b'))");
    assertThat(ends.abendOf(ends.replicat)).contains("--convert nul-characters=remove");

    toPostgres("--convert", "nul-characters=remove").succeeded();

    assertThat(ends.run("verify @")).contains("No difference");
    assertThat(ends.targetRows("select id, body, day is null, \"Later\" is null from t"))
        .containsExactly("1|a|t|t", "2|ab|t|t");
    assertThat(ends.counts("public.t")).containsEntry("CONVERSIONS", 2L);
  }

  @Test
  void seededCascadesOfEveryKindLeaveEqualTables() throws SQLException {
    maria.execute(
        """
        create table shop (code varchar(5) primary key);
        create table shelf (shop varchar(5), no int, primary key (shop, no), foreign key (shop) references shop (code) on delete cascade on update cascade);
        create table book (id binary(2) primary key, shop varchar(5), shelf int, sequel binary(2),
          foreign key (shop, shelf) references shelf (shop, no) on delete cascade on update cascade, foreign key (sequel) references book (id) on delete cascade);
        create table label (book binary(2), shop varchar(5), foreign key (book) references book (id) on delete set null,
          foreign key (shop) references shop (code) on delete cascade on update set null);
        insert into shop values ('big'); insert into shelf values ('big', 1);
        insert into book select char(1 + seq div 200, 1 + seq % 200), 'BIG', 1, null from seq_0_to_450; insert into label select id, null from book""");
    toPostgres().succeeded();
    Random random = new Random(17);
    List<String> statements = new ArrayList<>(List.of("delete from shop"));
    for (int i = 0; i < 600; i++) {
      Supplier<String> shop = () -> "'" + "aAbBcd".charAt(random.nextInt(6)) + "'";
      Supplier<String> book = () -> "'" + (10 + random.nextInt(12)) + "'";
      statements.add(
          switch (random.nextInt(16)) {
            case 0, 1 -> "insert ignore into shop values (%s)".formatted(shop.get());
            case 2, 3, 4 ->
                "insert ignore into shelf values (%s, %s)".formatted(shop.get(), random.nextInt(2));
            case 5, 6, 7 ->
                "insert ignore into book values (%s, %s, %s, null)"
                    .formatted(book.get(), shop.get(), random.nextInt(2));
            case 8, 9 ->
                "update ignore book set sequel = %s where id = %s"
                    .formatted(book.get(), book.get());
            case 10, 11 ->
                "insert ignore into label values (%s, %s)".formatted(book.get(), shop.get());
            case 12 ->
                "update ignore shop set code = %s where code = %s"
                    .formatted(shop.get(), shop.get());
            case 13 -> "update ignore shelf set no = 1 - no where shop = " + shop.get();
            case 14 -> "delete from book where id = " + book.get();
            default ->
                random.nextInt(3) == 0 ? "delete from shop where code = " + shop.get() : "do 0";
          });
    }
    try (Connection open = maria.connect()) {
      for (String statement : statements) {
        try {
          Sql.execute(open, statement);
        } catch (SQLException refused) {
          // As when a cascade would give two rows one key.
          assertThat(refused.getSQLState()).startsWith("23");
        }
      }
    }

    assertThat(ends.run("verify @")).contains("No difference in 4 tables");
    assertThat(ends.report(ends.replicat)).doesNotContain("reload");
  }

  @ParameterizedTest
  @CsvSource({
    "utf8mb4_general_ci, 3",
    "latin1_swedish_ci, 2",
    "utf8mb4_bin, 1",
    "utf8mb4_nopad_bin, 0"
  })
  void aCascadeMatchesTextsAsTheCollationDoes(String collation, int alike) {
    assumeFalse(TestMariaDb.shared().isMySql(), "MySQL has other collations");
    maria.execute(
        """
        create table word (w varchar(5) primary key) collate %1$s;
        create table used (id serial, w varchar(5), foreign key (w) references word (w) on delete cascade) collate %1$s;
        insert ignore into word values ('ra'), ('ra '), ('RA'), ('rä');
        insert into used (w) values ('ra'), ('ra '), ('RA'), ('rä')"""
            .formatted(collation));
    toPostgres().succeeded();
    maria.execute("delete from word where w = 'ra'");
    ends.catchUp();
    assertThat(ends.target.rows("select id from used order by 1"))
        .hasSize(3 - alike)
        .isEqualTo(maria.rows("select id from used order by 1"));
  }

  @Test
  void aCascadeThatMasksOrFiltersWouldHideIsRefused() {
    assumeFalse(TestMariaDb.shared().isMySql(), "MySQL logs its cascades");
    maria.execute(
        """
        create table person (id int primary key, mail varchar(99) unique);
        create table note (id int primary key, mail varchar(99), foreign key (mail) references person (mail) on delete set null);
        insert into person values (1, 'a'); insert into note values (1, 'a')""");
    String note = maria.name() + ".note";
    assertThat(toPostgres("--mask", note + ".mail=hash").failed()).contains("finds the rows of");
    assertThat(toPostgres("--where", note + ":id > 0").failed()).contains("across the filter");
    toPostgres("--exclude-column", maria.name() + ".person.mail").succeeded();
    maria.execute("delete from person");
    assertThat(ends.abendOf(ends.replicat))
        .contains("are masked, changed or left out", "IGNORECASCADES");
  }

  @Test
  void aSequenceThatTheTargetsOwnDefaultNamesAsTextIsTheOneThatIsSet() {
    maria.execute(
        "create table person (id int auto_increment primary key); insert into person values (41)");
    ends.target.execute(
        "create sequence person_seq; create table person (id int default nextval('person_seq'::text) primary key)");
    toPostgres().succeeded();
    ends.run("cutover @, quiet 0");
    assertThat(
            ends.target.rows(
                "insert into person default values returning id, currval('person_seq')"))
        .containsExactly("42|42");
  }

  @Test
  void aTriggerWrittenByHandNeverRunsTwiceAndIsEnabledAtTheEnd() {
    String login = ends.name + "_writer";
    ends.target.execute(
        "create role %1$s login password 'writer'; alter database %2$s owner to %1$s"
            .formatted(login, ends.target.name()));
    maria.execute(
        """
        create table sale (id int primary key, note text, fulltext key words (note)); create table log (id int);
        create trigger logged after insert on sale for each row insert into log values (new.id)""");
    ends.replicateTables(
            maria.cutoverSourceUrl(), ends.target.url(login, "writer"), maria.name() + ".*")
        .succeeded();
    maria.execute("insert into sale values (1, 'a')");
    ends.catchUp();
    ends.target.execute(
        """
        set search_path = %s; create index words on sale using gin (to_tsvector('simple', note));
        create function logs() returns trigger language plpgsql set search_path from current as 'begin insert into log values (new.id); return new; end';
        create trigger logged after insert on sale for each row execute function logs(); reset search_path"""
            .formatted(maria.name()));
    maria.execute("insert into sale values (2, 'b')");
    assertThat(ends.abendOf(ends.replicat)).contains("trigger logged", "disable it");

    ends.target.execute("alter table " + maria.name() + ".sale disable trigger logged");
    ends.run("start @_rep\ncutover @, quiet 0");
    ends.target.execute("insert into " + maria.name() + ".sale values (3, 'c')");
    assertThat(ends.target.rows("select id from " + maria.name() + ".log order by 1"))
        .containsExactly("1", "2", "3");
  }

  @Test
  void theWayBackLeavesGeneratedColumnsToTheOldSource() {
    maria.execute(
        "create table line (id int primary key, q int, total int as (q * 2) stored, unit enum('kg', 'g') not null)");
    ends.replicateTables(maria.url(), ends.target.url(), maria.name() + ".*").succeeded();
    assertThat(ends.run("cutover @, prepare, reverse @_b")).contains("REVERSE " + ends.name + "_b");
    ends.run("cutover @, quiet 0, reverse @_b");
    ends.target.execute("insert into " + maria.name() + ".line (id, q) values (1, 4)");
    ends.run("cutover @_b, quiet 0");
    assertThat(maria.rows("select * from line")).containsExactly("1|4|8|kg");
  }

  @Test
  void aWayBackThatWouldStopAtOnceIsRefused() {
    maria.execute(
        "set sql_mode = ''; create table sale (id int primary key, sent datetime not null default '0000-00-00 00:00:00')");
    toPostgres("--convert", "zero-dates=null").succeeded();
    assertThat(ends.refusal("cutover @, prepare, reverse @_b"))
        .contains("could not write NULL", "sale.sent");
    maria.execute("set sql_mode = ''; alter table sale modify sent datetime");
    assertThat(ends.refusal("cutover @, prepare, reverse @_b"))
        .contains("cannot keep Strait's own tables");
  }

  @Test
  void aCaseBlindColumnThatGrowsAfterPrepareTakesLongerValues() {
    maria.execute(
        "create table person (id int primary key, mail varchar(3) unique, t time, f time(3), b bit(9), s set('a'), j json, y year, g point, d decimal(65, 30))");
    toPostgres().succeeded();
    ends.run("cutover @, prepare");
    maria.execute("alter table person modify mail varchar(5)");
    ends.run("cutover @, quiet 0");
    ends.target.execute("insert into person (id, mail) values (1, 'abcde')");
    assertRefused("insert into person values (2, 'ABCDE')", "duplicate key");
    assertRefused("insert into person values (2, 'abcdef')", "person_mail_length");
  }

  @Test
  void aSystemVersionedTableArrivesWithItsCurrentRows() {
    assumeFalse(TestMariaDb.shared().isMySql(), "MySQL has no system versioning");
    maria.execute(
        """
        create table hidden (id int primary key, n int, m int without system versioning) with system versioning;
        create table shown (id int, n int, s timestamp(6) as row start, e timestamp(6) as row end, period for system_time (s, e), primary key (id)) with system versioning;
        create table plain (id int primary key, n int);
        insert into hidden (id, n) values (1, 1), (2, 2); insert into shown (id, n) values (1, 1), (2, 2); update hidden set n = 5; update shown set n = 5""");
    toPostgres().succeeded();
    maria.execute("alter table plain add system versioning");
    for (String table : List.of("hidden", "shown", "plain")) {
      maria.execute(
          "insert into %1$s (id, n) values (3, 3), (4, 4); update %1$s set n = n + 1; delete from %1$s where id in (2, 4); delete history from %1$s"
              .formatted(table));
    }

    assertThat(ends.run("verify @")).contains("No difference in 3 tables");
    assertThat(ends.targetRows("select id, n from hidden")).containsExactly("1|6", "3|4");
    assertThat(ends.refusal("cutover @, quiet 0"))
        .contains("history of " + maria.name() + ".hidden");
  }

  @Test
  void rulesOfPostgresHoldOnMariaDb() {
    ends.source.execute(
        """
        create type mood as enum ('low', 'it''s'); create domain positive as int check (value > 0);
        create table head (id serial primary key, mood mood default 'low', n positive default 2, code varchar(5) default 'a' check (code in ('a', 'b')),
          twice int generated always as (n * 2) stored, made timestamptz default now(), uid uuid default gen_random_uuid(), live boolean default true);
        comment on table head is 'heads'; create view live as select id, code || '!' as loud from head where live and code like 'a%';
        create view halves as select n / 2 from head; create unique index one_live on head (code) where live; alter table head enable row level security;
        insert into head default values""");
    ends.replicateBetween(ends.source.url(), maria.url()).succeeded();

    assertThat(ends.refusal("cutover @, quiet 0"))
        .contains("view public.halves", "index one_live", "row security");
    ends.run("cutover @, quiet 0, force");

    maria.execute("insert into head () values ()");
    assertThat(
            maria.rows(
                "select id, mood, twice, made is not null, length(uid), loud from head join live using (id) where id = 2"))
        .containsExactly("2|low|4|1|36|a!");
    for (String values :
        List.of("(mood) values ('high')", "(n) values (0)", "(code) values ('c')")) {
      assertThatThrownBy(() -> maria.execute("insert into head " + values))
          .hasMessageContaining("head_");
    }
  }

  @Test
  void programsOfMariaDbAreCopiedToAnotherMariaDb() {
    try (TestMariaDb.Database other = TestMariaDb.shared().newDatabase()) {
      maria.execute(
          """
          create table t (id int primary key, n int check (n > 0), body text, fulltext key words (body)) comment 'c'; create table log (id int);
          create view v as select id from t; create function one() returns int deterministic return 1;
          create trigger noted after insert on t for each row insert into %s.log values (new.id + one())"""
              .formatted(maria.name()));
      Ends.NODE.run(
          "replicate",
          ends.name,
          "--from",
          maria.sourceUrl(),
          "--to",
          other.url(),
          "--tables",
          maria.name() + ".*");
      maria.execute(
          "insert into t values (1, 1, 'x'); create table later (id int primary key, n int default (id + 1), at timestamp null on update now())");
      assertThat(ends.refusal("compare schema @"))
          .contains("GRANT TRIGGER, EVENT, EXECUTE, SHOW VIEW");
      ends.run("alter connection @_src, url '" + maria.url() + "'\ncutover @, quiet 0");

      other.execute(
          "insert into t values (5, 1, 'hello'); insert into later (id) values (1); update later set id = 2");
      assertThat(other.rows("select log.id, n, at is not null from log, later order by 1"))
          .containsExactly("2|2|1", "6|2|1");
      assertThat(
              other.rows("select id from v join t using (id) where match (body) against ('hello')"))
          .containsExactly("5");
      assertThat(maria.rows("select id from log")).containsExactly("2");
      assertThatThrownBy(() -> other.execute("insert into t values (6, 0, '')"))
          .hasMessageContaining("t_n_check");
    }
  }

  @Test
  void storedValuesStayWhenOneStatementReplacesTheirFormulasInput() {
    try (TestMariaDb.Database other = TestMariaDb.shared().newDatabase()) {
      maria.execute(
          "create table t (id int primary key, n int, twice bigint as (n * 2) stored); insert into t (id, n) values (1, 13)");
      Ends.NODE.run(
          "replicate",
          ends.name,
          "--from",
          maria.url(),
          "--to",
          other.url(),
          "--tables",
          maria.name() + ".*");
      maria.execute(
          "alter table t drop column n, add column n text default '4'; insert into t (id) values (2)");

      ends.catchUp();

      assertThat(other.rows("select * from t")).isEqualTo(maria.rows("select * from t"));
    }
  }

  @Test
  void aCascadeThroughAMiddleTableNeedsThatTablesKeyUnchanged() {
    assumeFalse(TestMariaDb.shared().isMySql(), "MySQL logs its cascades");
    maria.execute(
        """
        create table head (id int primary key);
        create table line (id int primary key, head int, foreign key (head) references head (id) on delete cascade);
        create table part (id int primary key, line int, foreign key (line) references line (id) on delete cascade);
        insert into head values (1), (2); insert into line values (1, 1), (2, 2); insert into part values (1, 1), (2, 2)""");
    toPostgres().succeeded();
    maria.execute("delete from head where id = 1");
    ends.catchUp();
    assertThat(ends.target.rows("table part")).containsExactly("2|2");

    ends.run("stop @_rep");
    ends.replicatParams(
        "MAP %1$s.line, TARGET public.line, COLMAP (USEDEFAULTS, id = @COMPUTE(id + 0));\nMAP %1$s.*, TARGET public.*;"
            .formatted(maria.name()));
    ends.start("@_rep");
    maria.execute("delete from head");
    assertThat(ends.abendOf(ends.replicat))
        .contains(maria.name() + ".line", "masked, changed or left out");
  }

  @Test
  void aCascadeIgnoresCaseOnATargetThatIsNotUtf8() {
    assumeFalse(TestMariaDb.shared().isMySql(), "MySQL logs its cascades");
    maria.execute(
        """
        create table word (w varchar(5) primary key);
        create table used (id int primary key, w varchar(5), foreign key (w) references word (w) on delete cascade);
        insert into word values ('a'), ('b'); insert into used values (1, 'A'), (2, 'b')""");
    TestDatabase latin = ends.database("encoding 'LATIN1' locale 'C' template template0");
    ends.replicateTables(
            maria.cutoverSourceUrl(), latin.url(), maria.name() + ".*", "--target-schema", "public")
        .succeeded();
    maria.execute("delete from word where w = 'a'");
    ends.run("wait @");
    assertThat(latin.rows("table used")).containsExactly("2|b");
  }
}
