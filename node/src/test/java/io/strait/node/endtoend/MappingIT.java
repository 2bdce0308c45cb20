package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What TABLE and MAP statements make of rows. Each table stands for one kind of statement. */
class MappingIT {
  @RegisterExtension final Ends ends = new Ends();

  @Test
  void columnsAreMappedAndRowsFiltered() {
    ends.source.execute(
        """
        create table person (id int primary key, first text, last text, born date, pay numeric, photo text);
        alter table person alter photo set storage external;
        create table sale (id int primary key, amount int, region text);
        create table coded (id int primary key, code text, label text);
        alter table coded replica identity full;
        create table tally (mark text, n int, unwanted text);
        create table hostile ("a'; drop table x; --" text primary key)""");
    ends.target.execute(
        """
        create table member (no bigint primary key, name text, born text, photo text, site text, grade text default 'none');
        create table big_sale (region text, id int, amount int, site text, primary key (site, id));
        create table coded (code text, label text);
        create table tally (mark text, twice int);
        create table hostile (v text primary key)""");
    ends.startClassic(
        "TABLE public.*, TOKENS (tk-site = 'north');\nTABLE public.person, COLSEXCEPT (pay);",
        """
        MAP public.person, TARGET public.member, COLMAP (USEDEFAULTS, no = id, name = @STRCAT (first, ' ', last),
          born = @DATE ('DD.MM.YYYY', 'YYYY-MM-DD', born), site = @TOKEN ('tk-site'),
          grade = @CASE (id, 1, 'first'));
        MAP public.sale, TARGET public.big_sale, WHERE (amount > 100), COLMAP (USEDEFAULTS, site = 'here');
        MAP public.coded, TARGET public.coded, KEYCOLS (code), COLMAP (USEDEFAULTS);
        MAP public.tally, TARGET public.tally, COLMAP (mark = mark, twice = @COMPUTE (n * 2));
        MAP public.hostile, TARGET public.hostile, COLMAP (v = @STRCAT ("a'; drop table x; --", '''); --'));
        """);

    ends.backlog(
        """
        insert into person values (1, 'Ada', 'King', '1815-12-10', 9, repeat('x', 9000)), (2, 'Al', null, null, 9, null);
        insert into sale values (1, 50, 'e'), (2, 500, 'w'), (3, 700, 'w');
        insert into coded values (1, 'a', 'one'), (2, 'b', 'two');
        insert into tally values ('m', 1, 'p'), ('m', 1, 'q'), ('m', 2, 'r');
        insert into hostile values (E'\\\\N\\t''')""",
        """
        update person set id = 3, last = 'Lovelace' where id = 1;
        update sale set amount = 501 where id = 2;
        delete from sale where id = 3;
        update coded set code = 'c' where id = 1;
        delete from coded where id = 2;
        delete from tally where unwanted = 'q'""");
    ends.catchUp();

    assertThat(ends.targetRows("select no, name, born, length(photo), site, grade from member"))
        .containsExactly(
            "2|NULL|NULL|NULL|north|none", "3|Ada Lovelace|10.12.1815|9000|north|first");
    assertThat(ends.run("view trail @, table public.person"))
        .contains("last = 'Lovelace'")
        .doesNotContain("pay");
    assertThat(ends.targetRows("table big_sale")).containsExactly("w|2|501|here");
    assertThat(ends.targetRows("table coded")).containsExactly("c|one");
    assertThat(ends.targetRows("table tally")).containsExactly("m|2", "m|4");
    assertThat(ends.targetRows("table hostile")).containsExactly("\\N\t''); --");
  }

  @Test
  void operationsChangeTheirKind() {
    ends.source.execute("create table item (id int primary key, v text)");
    ends.target.execute(
        """
        create table history (id int, v text, op text, image text, at int);
        create table plain_history (id int, v text);
        create table soft (id int primary key, v text, gone boolean);
        create table archive (id int primary key, v text)""");
    ends.startClassic(
        "GETUPDATEBEFORES\nTABLE public.item;",
        """
        MAP public.item, TARGET public.plain_history, INSERTALLRECORDS;
        GETUPDATEBEFORES
        MAP public.item, TARGET public.history, INSERTALLRECORDS, COLMAP (USEDEFAULTS,
          op = @GETENV ('GGHEADER', 'OPTYPE'), image = @GETENV ('GGHEADER', 'BEFOREAFTERINDICATOR'),
          at = @GETENV ('RECORD', 'FILERBA'));
        IGNOREUPDATEBEFORES
        IGNOREDELETES
        MAP public.item, TARGET public.archive;
        ALLOWDUPTARGETMAP
        MAP public.item, TARGET public.soft, COLMAP (USEDEFAULTS, gone = 0);
        GETDELETES
        IGNOREINSERTS
        IGNOREUPDATES
        UPDATEDELETES
        MAP public.item, TARGET public.soft, COLMAP (USEDEFAULTS, gone = 1);
        """);

    ends.backlog(
        "insert into item values (1, 'a'); update item set v = 'b'; update item set id = 2; delete from item; truncate item");
    ends.catchUp();

    assertThat(
            ends.targetRows(
                "select string_agg(concat_ws(' ', op, image, id, v), ', ' order by at) from history"))
        .containsExactly(
            "INSERT AFTER 1 a, SQL COMPUPDATE BEFORE 1 a, SQL COMPUPDATE AFTER 1 b,"
                + " PK UPDATE BEFORE 1 b, PK UPDATE AFTER 2 b, DELETE BEFORE 2 b");
    assertThat(ends.targetRows("table plain_history")).containsExactly("1|a", "1|b", "2|b", "2|b");
    assertThat(ends.targetRows("table archive")).containsExactly("2|b");
    assertThat(ends.targetRows("table soft")).containsExactly("2|b|t");
  }

  @Test
  void aLookupSeesTheChangesBeforeIt() {
    ends.both("create table city (id int primary key, name text)");
    ends.source.execute("create table guest (id int primary key, city int)");
    ends.target.execute(
        "create table guest (id int primary key, city text, other text default 'missing')");
    ends.startClassic(
        "TABLE public.*;",
        """
        MAP public.city, TARGET public.city;
        MAP public.guest, TARGET public.guest,
          SQLEXEC (ID find, QUERY 'select name from city where id = :c', PARAMS (c = city)),
          SQLEXEC (ID broken, QUERY 'select 1 / 0 as nothing', NOPARAMS, ERROR IGNORE),
          COLMAP (id = id, city = find.name, other = broken.nothing);
        """);

    ends.backlog(
        "insert into city values (1, 'Oslo')",
        "insert into city values (2, 'Bern'); insert into guest values (1, 1), (2, 2), (3, 9)");
    ends.catchUp();

    assertThat(ends.targetRows("table guest"))
        .containsExactly("1|Oslo|missing", "2|Bern|missing", "3|NULL|missing");
    assertThat(ends.report(ends.replicat)).contains("SQLEXEC broken failed");
  }

  @Test
  void aLookupThatFailsStopsTheReplicatByDefault() {
    ends.both("create table guest (id int primary key, city text)");
    ends.startClassic(
        "TABLE public.*;",
        """
        MAP public.guest, TARGET public.guest,
          SQLEXEC (ID find, QUERY 'select name from citty', NOPARAMS),
          COLMAP (id = id, city = find.name);
        """);
    ends.source.execute("insert into guest values (1, 'Oslo')");

    assertThat(ends.abendOf(ends.replicat)).contains("SQLEXEC find", "citty");
    assertThat(ends.targetRows("table guest")).isEmpty();
  }

  @Test
  void aValueThatCannotBeMappedStopsTheReplicatAtItsTransaction() {
    ends.source.execute("create table t (id int primary key, v text)");
    ends.target.execute("create table t (id int primary key, v numeric(4, 1))");
    ends.startClassic(
        "TABLE public.t;", "MAP public.t, TARGET public.t, COLMAP (id = id, v = @NUMSTR (v));");

    ends.backlog(
        "insert into t values (1, '1.5')",
        "insert into t values (2, '2'), (3, 'many')",
        "insert into t values (4, '1.25')",
        "insert into t values (5, '5')");

    assertThat(ends.abendOf(ends.replicat)).contains("MAPPING_FAILED", "(id)=(3)", "column v");
    ends.start("@_rep, skiptransaction");
    assertThat(ends.abendOf(ends.replicat)).contains("more decimals", "(id)=(4)", "column v");
    ends.run("start @_rep, skiptransaction");
    ends.catchUp();
    assertThat(ends.targetRows("table t")).containsExactly("1|1.5", "5|5.0");
  }
}
