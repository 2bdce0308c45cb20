package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.strait.node.connector.handler.Records;
import io.strait.node.connector.iceberg.LakeTable;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestMariaDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What loads, schema changes and refused rows make of Iceberg tables. */
class LakeIT {
  @RegisterExtension final Ends ends = new Ends();
  @TempDir Path folder;

  @Test
  void theTablesHaveTheSourcesRowsWhateverHappensToThem() throws Exception {
    ends.source.execute(
        """
        create table note (id int primary key, body text, n int);
        alter table note alter body set storage external;
        insert into note select i, repeat(i || ' long ', 500), i from generate_series(1, 9) i;
        create table idle (id int primary key, price numeric(6, 2));
        create table bag (word text); alter table bag replica identity full;
        insert into bag values ('a'), ('a'), ('a'), (null);
        create table lax (id int primary key deferrable initially deferred, v text);
        alter table lax replica identity full; insert into lax values (1, 'one'), (2, 'two');
        create table sale (id int primary key) partition by range (id);
        create table sale_a partition of sale for values from (0) to (10);
        create table sale_b partition of sale for values from (10) to (20);
        insert into sale values (1), (11);
        create table sieved (id int primary key); insert into sieved values (1), (2), (3);
        create table east (id int primary key, v text); insert into east values (1, 'a'), (2, 'b'), (3, 'c');
        create table west (like east including all); insert into west values (100, 'w');
        create table heap (n int); create table pile (n int); insert into heap values (1); insert into pile values (2);
        create table dated (id int primary key, day date)""");
    Path props = folder.resolve(ends.name + ".props");
    Files.writeString(props, Records.props("type=iceberg\nwarehouseLocation=" + folder));
    ends.deliver(
        props,
        """
            MAP public.sale, TARGET lake.sale;
            MAP public.sieved, TARGET lake.sieved, FILTER (id <> 2);
            MAP public.dated, TARGET lake.dated, REPERROR (DEFAULT, DISCARD);
            MAP public.east, TARGET lake.shared;
            MAP public.west, TARGET lake.shared;
            MAP public.heap, TARGET lake.keyless;
            MAP public.pile, TARGET lake.keyless;
            MAP public.*, TARGET lake.*;
            """);
    assertSame("note", "bag", "lax", "sale");
    assertThat(lake("idle").columns()).containsExactly("id int", "price decimal(6, 2)");

    ends.source.execute(
        """
        update note set n = 0 where id < 3; update note set id = 10 where id = 3; delete from note where id = 4;
        delete from bag where ctid = (select min(ctid) from bag); update bag set word = 'b' where word is null;
        update lax set id = 3 - id; insert into lax values (1, 'new'); delete from lax where v = 'two';
        insert into idle values (1, 1.5); insert into dated values (1, 'infinity'), (2, '2021-03-14');
        alter table note add flag text default 'old'; alter table note rename n to m; update note set m = 7 where id = 5;
        create table fresh (id int primary key)""");
    assertSame("note", "bag", "lax", "idle");
    assertThat(lake("fresh").columns()).containsExactly("id int");
    assertThat(lake("dated").rows("from t")).containsExactly("2|2021-03-14");
    assertThat(ends.counts("lake.dated")).containsEntry("DISCARDS", 1L);

    ends.source.execute(
        """
        alter table note drop m; alter table note alter id type bigint; alter table idle alter price type numeric;
        truncate sale_a; alter table lax rename to moved; truncate bag; insert into bag values ('c');
        alter table sieved add r float default random(); delete from sieved where id = 1""");
    assertSame("note", "idle", "sale", "moved", "bag");
    assertThat(lake("note").columns()).containsExactly("id long", "body string", "flag string");
    assertThat(lake("sieved").rows("select id from t where r is not null or id = 1"))
        .containsExactly("3");
    ends.run("reload @_rep, table public.heap");
    assertThat(ends.abendOf(ends.replicat)).contains("lake.keyless is not reloaded");
    ends.run("start @_rep");
    ends.catchUp();
    reloadSharedTablesWhileTheSourceDeletes();
  }

  @Test
  void anUnloggedCascadeReachesALakeAndIsRefusedForAStream() throws Exception {
    assumeFalse(TestMariaDb.shared().isMySql(), "MySQL logs its cascades");
    try (TestMariaDb.Database maria = TestMariaDb.shared().newDatabase()) {
      maria.execute(
          """
          create table shelf (id int primary key); insert into shelf values (1), (2);
          create table book (id int primary key, shelf int, foreign key (shelf) references shelf (id) on delete cascade);
          insert into book values (1, 1), (2, 2)""");
      Path props = folder.resolve(ends.name + ".props");
      Files.writeString(
          props, Records.props("type=filewriter\nformat=json\npathMappingTemplate=" + folder));
      ends.run(
          "add connection @_src, url '" + maria.sourceUrl() + "'\nimport params '" + props + "'");
      ends.extractParams("TABLE " + maria.name() + ".*;");
      Ends.NODE.importParams(
          ends.replicat,
          ends.named(
              "REPLICAT @_rep\nTARGETDB LIBFILE libggjava.so SET property=dirprm/@.props\nMAP "
                  + maria.name()
                  + ".*, TARGET lake.*;"));
      ends.run(
          """
          add extract @_ext, tranlog, begin now
          add exttrail ./dirdat/@, extract @_ext
          add replicat @_rep, exttrail ./dirdat/@
          start @_ext""");
      assertThat(Ends.NODE.cli().run("start " + ends.replicat).failed())
          .contains("book", "IGNORECASCADES");

      Files.writeString(props, Records.props("type=iceberg\nwarehouseLocation=" + folder));
      ends.run("import params '" + props + "'\nstart @_rep\nreload @_rep, table *.*");
      ends.catchUp();
      maria.execute("delete from shelf where id = 1");
      ends.catchUp();
      assertThat(lake("book").rows("from t")).containsExactly("2|2");
      maria.execute(
          "alter table book add n int; insert into book values (3, 2, 3); insert into shelf values (4); update book set shelf = 4 where id = 3; delete from shelf where id = 2");
      ends.catchUp();
      assertThat(lake("book").rows("from t")).containsExactly("3|4|3");
      ends.run("stop @_*\ndelete @_*");
    }
  }

  /** The stopped extract holds back changes from before the snapshot, and from after it. */
  private void reloadSharedTablesWhileTheSourceDeletes() throws Exception {
    ends.run("stop @_ext");
    ends.source.execute(
        "delete from east where id < 3; insert into east values (2, 'again'); update east set id = 4 where id = 3");
    ends.run("reload @_rep, table public.east");
    TestCluster.await("the snapshot is taken")
        .until(
            () ->
                !ends.source
                    .rows(
                        "select from pg_stat_activity where datname = current_database() and state = 'idle in transaction' and backend_xmin is not null")
                    .isEmpty());
    ends.source.execute("insert into east values (5, 'e'); update east set id = 6 where id = 4");
    ends.run("start @_ext");
    ends.catchUp();
    assertThat(lake("shared").rows("from t order by id"))
        .containsExactly("2|again", "5|e", "6|c", "100|w");
    assertThat(lake("keyless").rows("from t order by n")).containsExactly("1", "2");
  }

  private void assertSame(String... tables) throws Exception {
    ends.catchUp();
    for (String table : tables) {
      assertThat(lake(table).rows("from t"))
          .as(table)
          .containsExactlyInAnyOrderElementsOf(ends.source.rows("select * from " + table));
    }
  }

  private LakeTable lake(String table) throws IOException {
    return LakeTable.in(folder.resolve("lake").resolve(table));
  }
}
