package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestMariaDb;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code strait replicate} does with the user's own tables, files and earlier choices. */
class PipelineIT {
  private static final String COLUMNS =
      "select table_name || '.' || column_name from information_schema.columns where table_schema = 'public'";

  @RegisterExtension final Ends ends = new Ends();

  @Test
  void aColumnThatWasLeftOutStaysOut() {
    ends.source.execute(
        """
        create table person (id int primary key, name text, ssn text); insert into person values (1, 'Ann', '111');
        create table card (id int primary key, pin text not null, kind text default 'k', unique (id, pin)) partition by range (id);
        create table card1 partition of card for values from (0) to (10); insert into card values (1, '111')""");
    ends.target.execute("create table person (id int primary key, name text)");
    assertThat(ends.replicate("public.*").failed())
        .contains("--exclude-column 'public.person.ssn'", "Nothing was changed");
    assertThat(
            ends.replicate("public.*", "--exclude-column", "public.person.snn,public.person.id")
                .failed())
        .contains("Did you mean ssn?", "part of the table's key");
    assertThat(
            ends.source.rows(
                "select from pg_replication_slots where database = current_database()"))
        .isEmpty();

    ends.replicate("public.*", "--exclude-column", "public.person.ssn,public.card.pin").succeeded();
    ends.backlog(
        """
        insert into person values (2, 'Bo', '222'); alter table person rename ssn to tax;
        insert into person values (3, 'Cy', '333'); alter table person add age int default 7""",
        "alter table person alter tax type varchar(9); alter table person rename to people",
        "alter table card rename pin to code; create table card2 partition of card for values from (10) to (20)",
        "insert into people values (4, 'Di', '444'); insert into card values (11, '444')");
    ends.catchUp();
    ends.run("reload @_rep, table public.*");
    ends.catchUp();
    ends.source.execute("alter table people drop tax; insert into people values (5, 'Ed')");
    ends.replicate("public.*").succeeded();

    assertThat(ends.run("verify @_rep")).contains("No difference");
    assertThat(ends.targetRows("table people"))
        .containsExactly("1|Ann|7", "2|Bo|7", "3|Cy|7", "4|Di|7", "5|Ed|7");
    assertThat(ends.targetRows("table card")).containsExactly("11|k", "1|k");
  }

  @Test
  void noLoadAddsAColumnThatTheTargetHasAlwaysLacked() {
    ends.source.execute(
        "create table a (id int primary key, pay int); insert into a values (1, 9)");
    ends.target.execute("create table later (id int primary key)");
    ends.replicate("public.*").succeeded();

    ends.source.execute(
        "create table later (id int primary key, ssn text); insert into later values (1, '111')");
    assertThat(ends.abendOf(ends.replicat)).contains("--exclude-column public.later.ssn");
    String[] hiding = {"--exclude-column", "public.later.ssn,public.a.pay"};
    assertThat(ends.replicate("public.*", hiding).failed())
        .contains("Drop that column on the target");
    ends.target.execute("alter table a drop pay");
    ends.source.execute("insert into a values (2, 9)");
    ends.run("wait @_ext");
    ends.replicate("public.*", hiding).succeeded();

    assertThat(ends.run("verify @_rep"))
        .contains("public.a: 2 rows, equal", "public.later: 1 row, equal");
    assertThat(ends.targetRows(COLUMNS)).containsExactly("a.id", "later.id");
  }

  @Test
  void editsSurviveMoreTablesAndLoadingAfresh() {
    ends.source.execute(
        """
        create table card (id int primary key, email text, ssn text); insert into card values (1, 'ann@x', '111');
        create table visit as select 1 as id; create table secret as select 1 as id; create table old as select 1 as id""");
    ends.target.execute("create table masked (id int primary key, email text)");
    ends.replicate("public.old").succeeded();
    ends.run("stop @_*");
    ends.extractParams(
        "TABLEEXCLUDE public.secret\nTABLE public.old; TABLE public.card, COLSEXCEPT (ssn); -- the end");
    ends.replicatParams(
        "MAP public.old, TARGET *.*;\nMAP public.card, TARGET public.masked, COLMAP (id = id, email = 'hidden');");

    assertThat(ends.replicate("public.card,public.visit").failed())
        .contains("--exclude 'public.old'");
    assertThat(ends.replicate("public.*,public.secret").failed())
        .contains("leaves out 1 table (public.secret)");
    assertThat(
            ends.replicate("public.*", "--exclude", "public.old").succeeded()
                + ends.run("view params @_rep"))
        .contains("MAP \"public\".\"visit\"", "MAPEXCLUDE public.old");
    assertThat(ends.run("verify @_rep"))
        .contains("Not replicated, so not compared: public.old, public.secret.");

    ends.run("stop @_ext\nstop @_rep\ndelete @_ext");
    ends.source.execute("insert into card values (2, 'bo@x', '222'); insert into old values (2)");
    ends.replicate("public.*", "--overwrite").succeeded();
    ends.catchUp();
    assertThat(ends.targetRows("table masked")).containsExactly("1|hidden", "2|hidden");
    assertThat(ends.targetRows("table old")).containsExactly("1", "2");
    assertThat(ends.targetRows(COLUMNS))
        .containsExactly("masked.email", "masked.id", "old.id", "visit.id");
  }

  @Test
  void hidingAColumnByHandIsNotTakenForADrop() {
    ends.source.execute(
        "create table card (id int primary key, pin text); insert into card values (1, '1')");
    ends.replicate("public.card").succeeded();
    ends.extractParams("TABLE public.card, COLSEXCEPT (pin);");

    ends.replicate("public.card").succeeded();
    ends.source.execute("insert into card values (2, '2')");
    ends.catchUp();

    assertThat(ends.targetRows("table card")).containsExactly("1|1", "2|NULL");
    assertThat(ends.report(ends.replicat))
        .contains("column pin of public.card is no longer replicated");
  }

  @Test
  void aMariaDbTargetKeepsItsOwnSpellingAndColumns() {
    try (TestMariaDb.Database target = TestMariaDb.shared().newDatabase()) {
      ends.source.execute(
          "create table orders (id int primary key, ssn text); create table fresh (id int primary key, pin int unique);"
              + " insert into orders values (1, 'x'); insert into fresh values (2, 9)");
      target.execute("create table Orders (ID int primary key)");
      assertThat(ends.replicateBetween(ends.source.url(), target.url()).failed())
          .contains("public.orders.ssn");

      ends.replicateBetween(
              ends.source.url(),
              target.url(),
              "--exclude-column",
              "public.orders.ssn,public.fresh.pin")
          .succeeded();

      assertThat(target.rows("select * from Orders union all select * from fresh"))
          .containsExactly("1", "2");
      ends.run("stop @_*");
    }
  }

  @Test
  void filesThatTheFirstReleaseWroteAreKnownForUnedited() {
    ends.source.execute("create table a as select 1 as id; create table b as select 1 as id");
    String follows = "GETTRUNCATES\nDDL INCLUDE MAPPED\n";
    ends.extractParams(follows + "TABLEEXCLUDE public.b;\nTABLE public.*;\n");
    ends.replicatParams(follows + "MAPEXCLUDE public.b;\nMAP public.*, TARGET *.*;\n");

    ends.replicate("public.*").succeeded();

    ends.assertSame();
  }

  @Test
  void schemasAndTablesInAnotherLetterCaseAreUsed() {
    ends.source.execute(
        """
        create schema "Shop"; set search_path = "Shop";
        create table "Orders" as select 1 as id; create table "Fresh" as select 2 as id; create table twin as select 3 as id""");
    ends.target.execute(
        """
        create schema shop; set search_path = shop;
        create table orders (id int); create table later (id int); create table "Twin" (id int); create table "TWIN" (id int)""");
    assertThat(ends.replicate("shop.*").failed()).contains("shop.\"Twin\"", "shop.\"TWIN\"");
    ends.target.execute("drop table shop.\"TWIN\"");
    ends.replicate("shop.*").succeeded();
    ends.source.execute(
        """
        set search_path = "Shop"; create table "Later" (id int); insert into "Later" values (4);
        create table "FRESH" (id int); insert into "FRESH" values (5)""");

    assertThat(ends.run("verify @_rep")).contains("No difference in 5 tables");
    assertThat(ends.target.digests())
        .containsOnlyKeys(
            "shop.orders", "shop.later", "shop.\"Twin\"", "shop.\"Fresh\"", "shop.\"FRESH\"");

    ends.backlog("create table \"Shop\".orders (id int); insert into \"Shop\".orders values (6)");
    assertThat(ends.abendOf(ends.replicat)).contains("differ only in letter case");
    assertThat(ends.targetRows("table shop.orders")).containsExactly("1");
  }
}
