package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a replicat does when the target's rows are not as the source's were. */
class CollisionsIT {
  @RegisterExtension final Ends ends = new Ends();

  @Test
  void collisionsAreFixedAndCounted() {
    ends.both(
        "create table t (id int primary key, v text, big text); create table filled (like t including all)");
    ends.target.execute(
        "create table loose (id int unique, v text); insert into loose values (1, 'stale'), (20, 'in the way'), (30, 'in the way'), (2, 'old')");
    ends.source.execute(
        """
        alter table t alter big set storage external;
        insert into t (id, v) select n, 'old' from generate_series(2, 5) n;
        insert into t values (6, 'old', repeat('x', 9000)), (7, 'old', repeat('x', 9000));
        insert into filled values (1, 'old', null);
        create table loose (id int primary key, v text);
        insert into loose values (2, 'old'), (3, 'old')""");
    ends.target.execute(
        "insert into t values (1, 'stale', null), (50, 'in the way', null), (7, 'old', 'kept'), (70, 'in the way', null)");
    ends.startClassic(
        "TABLE public.*;",
        "INSERTMISSINGUPDATES\nMAP public.filled, TARGET public.filled;\nNOINSERTMISSINGUPDATES\nMAP public.*, TARGET public.*;");
    ends.run("send replicat @_rep, handlecollisions");

    ends.source.execute(
        """
        insert into t values (1, 'new', null);
        update t set v = 'new' where id in (2, 6);
        delete from t where id = 3;
        update t set id = id * 10 where id in (4, 5, 7);
        insert into loose values (1, 'new');
        update loose set id = id * 10 where id > 1;
        update filled set v = 'new'""");
    ends.catchUp();

    assertThat(ends.targetRows("table t"))
        .containsExactly("1|new|NULL", "2|new|NULL", "40|old|NULL", "50|old|NULL", "70|old|kept");
    assertThat(ends.targetRows("table loose")).containsExactly("1|new", "20|old", "30|old");
    assertThat(ends.targetRows("table filled")).containsExactly("1|new|NULL");
    assertThat(ends.counts("public.t"))
        .containsEntry("INSERT_COLLISIONS", 1L)
        .containsEntry("UPDATE_COLLISIONS", 5L)
        .containsEntry("DELETE_COLLISIONS", 1L)
        .containsEntry("DISCARDS", 1L);

    ends.run("send replicat @_rep, nohandlecollisions");
    ends.source.execute("delete from t where id = 6");
    assertThat(ends.abendOf(ends.replicat)).contains("TARGET_ROW_MISSING");
  }

  @Test
  void errorsGoWhereReperrorSends() {
    ends.both(
        "create table t (id int primary key, v int); create table whole (like t including all); create table side (like t)");
    ends.source.execute("insert into t values (9, 9); create table cut (v text)");
    ends.target.execute(
        """
        alter table t add check (v > 0);
        insert into t values (1, 1);
        insert into whole values (2, 1);
        create table cut (v varchar(2) not null);
        create table failed (id int, error int, op text)""");
    ends.startClassic(
        "TABLE public.*;",
        """
        REPERROR (1, DISCARD)
        REPERROR (1403, IGNORE)
        REPERROR (DEFAULT, EXCEPTION)
        MAP public.t, TARGET public.t;
        MAP public.t, TARGET public.failed, EXCEPTIONSONLY, INSERTALLRECORDS,
          COLMAP (id = id, op = @GETENV ('LASTERR', 'OPTYPE'), error = @GETENV ('LASTERR', 'DBERRNUM'));
        REPERROR RESET
        MAP public.cut, TARGET public.cut, REPERROR (22001, IGNORE), REPERROR (-1400, IGNORE);
        MAP public.side, TARGET public.side, WHERE (v < 777);
        MAP public.whole, TARGET public.whole, REPERROR (1, TRANSDISCARD);
        """);

    ends.backlog(
        "insert into t values (1, 2), (2, 2), (3, -3); delete from t where id = 9",
        "insert into side values (1, 1), (7, 777); insert into whole values (1, 1), (2, 2)",
        "insert into side values (2, 2); insert into cut values ('long'), (null), ('ok')");
    ends.catchUp();

    assertThat(ends.targetRows("table t")).containsExactly("1|1", "2|2");
    assertThat(ends.targetRows("table failed")).containsExactly("3|23514|INSERT");
    assertThat(ends.targetRows("table cut")).containsExactly("ok");
    assertThat(ends.targetRows("table whole")).containsExactly("2|1");
    assertThat(ends.targetRows("table side")).containsExactly("2|2");
    assertThat(ends.counts("public.t"))
        .containsEntry("DISCARDS", 1L)
        .containsEntry("IGNORES", 1L)
        .containsEntry("EXCEPTIONS", 1L);
    assertThat(ends.run("view discard @_rep"))
        .contains("after v = '2'", "in public.side", "Its transaction was discarded")
        .doesNotContain("'777'");
  }

  @Test
  void aTransactionInPartsIsDiscardedWhole() {
    ends.both("create table t (id int primary key, v text)");
    ends.target.execute("insert into t values (0, 'there')");
    ends.startClassic(
        "TABLE public.t;", "REPERROR (DEFAULT, TRANSDISCARD)\nMAP public.t, TARGET public.t;");

    ends.backlog(
        "insert into t select n, repeat(md5(n::text), 10000) from generate_series(20, 0, -1) n",
        "insert into t values (99, 'later')");
    ends.catchUp();

    assertThat(ends.targetRows("table t")).containsExactly("0|there", "99|later");
    assertThat(ends.counts("public.t")).containsEntry("DISCARDS", 21L);
  }

  @Test
  void twoWaysSettleOnTheSameRows() {
    ends.both(
        """
        create table stock (id int primary key, price int, changed int, sold int, lost int);
        alter table stock replica identity full;
        insert into stock values (1, 10, 0, 0), (2, 10, 0, 0)""");
    String maps =
        """
        MAP public.stock, TARGET public.stock, COMPARECOLS (ON UPDATE ALL, ON DELETE ALL),
          RESOLVECONFLICT (UPDATEROWEXISTS, (sums, USEDELTA, COLS (sold, lost)), (DEFAULT, USEMAX (changed))),
          RESOLVECONFLICT (INSERTROWEXISTS, (DEFAULT, USEMAX (changed))),
          RESOLVECONFLICT (DELETEROWMISSING, (DEFAULT, IGNORE));
        """;
    ends.startClassic("TRANLOGOPTIONS EXCLUDETAG 0a\nTABLE public.stock;", maps);
    Ends.NODE.importParams(
        ends.name + "_back",
        "EXTRACT @_back\nUSERIDALIAS @_tgt\nTRANLOGOPTIONS EXCLUDETAG 00\nEXTTRAIL @_b\nTABLE public.stock;"
            .replace("@", ends.name));
    Ends.NODE.importParams(
        ends.name + "_home",
        ("REPLICAT @_home\nUSERIDALIAS @_src\nDBOPTIONS SETTAG 0A\n" + maps)
            .replace("@", ends.name));
    ends.run("add extract @_back, tranlog, begin now\nadd replicat @_home, exttrail @_b\nstop @_*");

    String change =
        "update stock set price = %1$d, changed = %1$d, sold = %1$d where id = 1; delete from stock where id = 2; insert into stock values (3, %1$d, %1$d, 0)";
    ends.source.execute(change.formatted(5));
    ends.target.execute(change.formatted(7));
    ends.run("start @_*\nwait @_rep, timeout 60\nwait @_home, timeout 60");

    ends.assertSame();
    assertThat(ends.targetRows("table stock")).containsExactly("1|7|7|12|NULL", "3|7|7|0|NULL");
    assertThat(ends.counts("public.stock"))
        .containsEntry("CONFLICTS", 3L)
        .containsEntry("UPDATES", 1L);
  }
}
