package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.testing.TestDatabase;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Between PostgreSQL servers, a cutover brings all that pg_dump shows. */
class WholeSchemaIT {
  private static final String APPLICATION =
      """
      create schema @; set search_path = @, public;
      create extension if not exists pg_trgm schema public;
      create type mood as enum ('low', 'high'); create type unused as enum ('a');
      create type pair as (a int, b text); create type span as range (subtype = float8);
      create domain positive as int not null default 1 check (value > 0);
      create collation exact (locale = 'C');
      create sequence loose increment 5 start 10;
      create function twice(n int) returns int immutable language sql as 'select n * 2';
      create table "Head er" (id serial primary key, no bigint generated always as identity (start 7), mood mood default 'low', n positive,
        code varchar(5) check (code in ('a', 'b')), uid uuid default gen_random_uuid(), name text collate exact, double int generated always as (id * 2) stored,
        during int4range, exclude using gist (during with &&), unique (code, n) deferrable) with (fillfactor = 70, toast.autovacuum_enabled = false);
      alter table "Head er" alter name set storage external, alter name set statistics 50, alter n set (n_distinct = 4);
      create index by_twice on "Head er" (twice(n)) where n > 1; create index by_name on "Head er" using gin (name gin_trgm_ops);
      create unique index by_uid on "Head er" (uid); alter table "Head er" cluster on by_uid;
      create table line (id int, head int references "Head er" on delete cascade, at date, primary key (id, at)) partition by range (at);
      create table line_old partition of line for values from (minvalue) to ('2020-01-01'); create table line_new partition of line default;
      create index by_sum on line ((id + head));
      create table later (id int) partition by list (id);
      create unlogged table cache (k serial primary key, v text default 'x'); insert into cache default values;
      create unlogged table basket (k int references cache on delete cascade); insert into basket values (1);
      create materialized view baskets as select count(*) as m from basket;
      create statistics both_columns on n, code from "Head er";
      create function stamp() returns trigger language plpgsql as $$ begin new.name := 'stamped'; return new; end $$;
      create trigger stamp before insert on "Head er" for each row execute function stamp();
      create trigger idle before update on "Head er" for each row execute function stamp(); alter table "Head er" disable trigger idle;
      create function nothing() returns trigger language plpgsql as 'begin return null; end';
      create trigger of_all after insert on line for each row execute function nothing();
      create function secret() returns bigint security definer language sql as 'select count(*) from @.line';
      revoke all on function secret() from public; grant execute on function secret() to reader; alter function secret() owner to keeper;
      create procedure tidy(inout n int) language sql as 'select 1';
      create aggregate total(int) (sfunc = int4pl, stype = int, initcond = '0');
      create operator ## (function = int4pl, leftarg = int, rightarg = int);
      create text search dictionary plain (template = simple); create text search configuration words (copy = english);
      create view inner_view with (security_barrier) as select id, code from "Head er" where n > 0 with check option;
      create view outer_view as select total(id) from inner_view; alter view outer_view owner to keeper;
      create rule ignore as on delete to inner_view do instead nothing;
      create materialized view counted as select count(*) as n from "Head er"; create unique index on counted (n);
      alter table "Head er" enable row level security, force row level security;
      create policy own on "Head er" to reader using (n > 1); create policy never on "Head er" as restrictive for delete using (false);
      grant usage on schema @ to reader; grant select, insert on "Head er" to reader with grant option; grant update (at) on line to reader;
      grant usage on sequence loose to reader; grant select on outer_view to public; alter table line_old owner to keeper;
      alter default privileges in schema @ grant select on tables to reader;
      comment on schema @ is 'it''s'; comment on column "Head er".n is 'n'; comment on view inner_view is 'v'; comment on trigger stamp on "Head er" is 't';
      comment on constraint line_pkey on line is 'k'; comment on type mood is 'm'; comment on policy own on "Head er" is 'p'; comment on aggregate total(int) is 'a';
      insert into "Head er" (code, n) values ('a', 2); insert into line values (1, 1, '2021-01-01'); refresh materialized view counted;
      """;

  @RegisterExtension final Ends ends = new Ends();

  @BeforeAll
  static void addRoles() {
    Ends.SERVER.database("postgres").execute("create role reader; create role keeper");
  }

  private static List<String> dumpOf(TestDatabase database) {
    String dump =
        Ends.SERVER.run(
            "pg_dump",
            "--schema-only",
            "--no-publications",
            "--exclude-schema=strait",
            database.name());
    return Stream.of(dump.replaceAll("(?m)^(--|\\\\).*", "").split(";\n"))
        .map(String::strip)
        .filter(
            statement ->
                !statement.contains("strait") && !statement.contains("REPLICA IDENTITY FULL"))
        .toList();
  }

  @Test
  void whatWasThereAndWhatWasMadeDuringReplicationArrivesWhole() {
    ends.source.execute(APPLICATION.replace("@", "early"));
    ends.replicate();
    ends.source.execute(
        APPLICATION.replace("@", "late")
            + "create table public.doc (id int primary key, file oid); insert into public.doc values (1, lo_from_bytea(0, 'pdf'))");
    ends.catchUp();
    assertThat(
            ends.targetRows(
                "select relnamespace::regnamespace::text from pg_class where relrowsecurity"))
        .containsExactly("early", "late");
    assertThat(ends.refusal("compare schema @"))
        .contains("Missing: view late.outer_view", "Missing: policy own on early");

    assertThat(ends.run("cutover @, prepare")).contains("Prepared.");
    assertThat(ends.target.rows("select from pg_trigger where not tgisinternal")).isEmpty();
    ends.source.execute(
        """
        insert into late."Head er" (code, n) values ('b', 3); delete from early."Head er";
        drop policy never on late."Head er"; revoke usage on sequence late.loose from reader;
        create or replace view late.outer_view as select late.total(id) + 1 as total from late.inner_view;
        alter type late.unused add value 'b'; refresh materialized view early.counted; select lo_put(file, 0, 'PDF!') from doc""");

    assertThat(ends.run("cutover @, quiet 0"))
        .contains("were not compared again", "DELETE PIPELINE");
    assertThat(dumpOf(ends.target)).containsExactlyInAnyOrderElementsOf(dumpOf(ends.source));
    assertThat(ends.run("compare schema @")).contains("has all");
    assertThat(
            ends.target.rows(
                "select convert_from(lo_get(file), 'UTF8'), v, n, m from doc, late.cache, early.counted, late.baskets"))
        .containsExactly("PDF!|x|0|1");
    assertThat(ends.target.rows("insert into late.cache default values returning k"))
        .containsExactly("2");
    assertThat(
            ends.target.rows(
                "insert into late.\"Head er\" (code) values ('a') returning id, no, name"))
        .containsExactly("3|9|stamped");
  }

  @Test
  void theScriptOfCompareSchemaCompletesTheTarget() {
    ends.source.execute(APPLICATION.replace("@", "app"));
    ends.replicate();

    ends.target.execute(Ends.NODE.cli().run(ends.named("compare schema @, sql")).out());

    assertThat(dumpOf(ends.target)).containsExactlyInAnyOrderElementsOf(dumpOf(ends.source));
  }

  @Test
  void whatCannotBeCarriedIsNamedAndNeedsForce() {
    String login = ends.owner();
    ends.source.execute(
        """
        set role %s; create table doc (id int primary key); create table secret (id int primary key);
        create view mixed as select id from doc join secret using (id); create view other as table secret;
        create function stamp() returns trigger language plpgsql as 'begin return new; end';
        create trigger stamp before insert on doc for each row execute function stamp();
        alter table doc enable row level security; create policy open on doc using (true);
        create policy listed on doc as restrictive using (id in (select id from secret));
        reset role; create view foreign_owned as table doc; alter view foreign_owned owner to keeper; grant select on foreign_owned to public"""
            .formatted(login));
    ends.replicateAs(login, "public.doc").succeeded();

    assertThat(ends.refusal("cutover @, quiet 0"))
        .contains(
            "policy listed on public.doc. It needs public.secret",
            "policy open",
            "GRANT keeper TO",
            "FORCE");
    assertThat(ends.target.rows("select from pg_trigger union all select from pg_policy"))
        .isEmpty();
    ends.source.execute("insert into doc values (1)");

    assertThat(ends.run("cutover @, quiet 0, force"))
        .contains("Not carried: policy listed", "Left out view public.mixed", "Added 1 trigger")
        .doesNotContain("public.other");
    assertThat(
            ends.target.rows(
                "select has_table_privilege('reader', 'foreign_owned', 'select'), count(*) from doc"))
        .containsExactly("f|1");
  }

  @Test
  void objectsFollowTheirTablesIntoAnotherSchema() {
    ends.source.execute(
        """
        create table head (id serial primary key, code text default 'public.head'); create table line (id int primary key, head int references head);
        create view heads as select head.id from head; create function lines() returns bigint language sql as 'select count(*) from line';
        insert into head default values""");
    ends.replicate("public.*", "--target-schema", "app").succeeded();

    assertThat(ends.refusal("cutover @, quiet 0"))
        .contains("function public.lines()", "names public.line");
    ends.target.execute(
        "create function lines() returns bigint language sql as 'select count(*) from app.line'");
    ends.run("cutover @, quiet 0");

    assertThat(ends.target.rows("select has_schema_privilege('public', 'app', 'usage')"))
        .containsExactly("t");
    assertThat(ends.target.rows("insert into app.head default values returning *"))
        .containsExactly("2|public.head");
    assertThat(ends.target.rows("select count(*), lines() from app.heads")).containsExactly("2|0");
    assertThatThrownBy(() -> ends.target.execute("insert into app.line values (1, 9)"))
        .hasMessageContaining("foreign key");
  }

  @Test
  void prepareTakesBackWhatStopsAReplicatAndTrustsOnlyAnUnbrokenFlow() {
    ends.source.execute(
        "create table t (id int primary key, old int); create table u (id int primary key); create view v as table t; insert into u values (1)");
    ends.replicate();
    ends.run("cutover @, prepare");
    ends.source.execute("drop view v; alter table t drop column old");
    assertThat(ends.abendOf(ends.replicat)).contains("old");

    assertThat(ends.refusal("cutover @, prepare")).contains("Removed 1 object (view public.v)");
    ends.run("start @\ncutover @, prepare");
    ends.target.execute("delete from u");
    assertThat(ends.refusal("cutover @, quiet 0, verify")).contains("missing (id)=(1)");
    assertThat(ends.refusal("cutover @, quiet 0")).contains("missing (id)=(1)");
    ends.run("verify @, repair\ncutover @, prepare\nstop @\nstart @");

    assertThat(ends.run("cutover @, quiet 0")).contains("All rows were compared again");
  }

  @Test
  void textOfAnUnknownEncodingArrivesByteForByte() {
    String ascii = "encoding 'SQL_ASCII' locale 'C' template template0";
    TestDatabase from = ends.database(ascii);
    TestDatabase to = ends.database(ascii);
    String rows = "select id, encode(convert_to(t, 'SQL_ASCII'), 'hex') from \"größe\" order by 1";
    from.execute(
        "create table \"größe\" (id int primary key, t text, a text[]); insert into \"größe\" values (1, convert_from('\\xe4ff', 'SQL_ASCII'), null)");
    ends.replicateBetween(from.url(), to.url()).succeeded();
    from.execute(
        "insert into \"größe\" select 2, t || 'é', array[t] from \"größe\"; update \"größe\" set t = t || t where id = 1");

    assertThat(ends.run("verify @")).contains("No difference");
    assertThat(to.rows(rows)).containsExactly("1|e4ffe4ff", "2|e4ffc3a9");
    assertThat(to.rows("select from pg_stats where tablename = 'größe'")).isNotEmpty();
  }
}
