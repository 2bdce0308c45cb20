package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCluster;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tables that are loaded while the others flow. */
class ReloadIT {
  @RegisterExtension final Ends ends = new Ends();

  @Test
  void aReloadReplacesTheRowsInOneStepAndSurvivesItsProcess() throws SQLException {
    ends.source.execute(
        "create table big (id int primary key, v int); insert into big select generate_series(1, 300), 0; create table other (n int)");
    ends.replicate();
    ends.replicatParams("DDL INCLUDE MAPPED\nMAXLOADRATE 100\nMAP *.*, TARGET *.*;");
    ends.backlog();
    ends.target.execute(
        "delete from big where id > 200; create view seen as table big; create table child (id int references big)");

    try (Connection reader = ends.target.connect()) {
      Sql.execute(reader, "begin isolation level repeatable read; select 1");
      ends.run("reload @_rep, table public.big");
      awaitCopy();
      ends.source.execute("update big set v = 1 where id > 290; insert into other values (1)");
      TestCluster.await("the other table flows")
          .until(() -> !ends.target.rows("table other").isEmpty());
      assertThat(ends.target.rows("select count(*) from seen")).containsExactly("200");

      ends.run("kill @_rep\nstart @_rep");
      awaitCopy();
      ends.source.execute("delete from big where id = 300; insert into big values (301, 2)");
      ends.catchUp();

      assertThat(Sql.number(reader, "select count(*) from big")).isEqualTo(200);
    }
    ends.target.execute("drop table child");
    ends.assertSame();
  }

  @Test
  void aReloadDeletesOnlyRowsThatTheSourceCouldHaveGiven() {
    ends.source.execute(
        "create table t (id int primary key, v int); insert into t values (1, 1), (2, 2), (3, 3)");
    ends.target.execute(
        "create table copy (id int primary key, v int); create table part (like copy including all); create table history (id int, v int);"
            + " insert into copy values (0, 0), (2, 0), (9, 9); insert into part table copy; insert into history table copy");
    ends.startClassic(
        "TABLE public.t;",
        "MAP public.t, TARGET public.copy;\nMAP public.t, TARGET public.part, WHERE (id > 1);\nMAP public.t, TARGET public.history, INSERTALLRECORDS;");

    ends.run("reload @_rep, table public.*");
    ends.catchUp();

    assertThat(ends.target.rows("table copy order by 1")).containsExactly("1|1", "2|2", "3|3");
    assertThat(ends.target.rows("table part order by 1")).containsExactly("0|0", "2|2", "3|3");
    assertThat(ends.target.rows("table history order by 1")).containsExactly("0|0", "2|0", "9|9");
  }

  @Test
  void aReloadThatBreaksOffLosesNoDeleteAndDoublesNoRowWhereTheTargetKeepsItsRows() {
    ends.source.execute(
        "create table big (id int primary key, v int); alter table big replica identity full; create table other (n int)");
    ends.target.execute(
        "create table big (id int primary key, v int); create table keyless (id int, v int); create table other (n int)");
    String filtered =
        "MAXLOADRATE 200\nMAP public.big, TARGET public.big, FILTER (@GETENV ('TRANSACTION', 'CSN') > 0);\nMAP public.other, TARGET public.other;";
    ends.startClassic("TABLE public.*;", filtered);
    ends.source.execute("insert into big select generate_series(1, 200), 0");
    ends.catchUp();

    ends.run("stop @_rep");
    ends.replicatParams(
        filtered
            + "\nMAP public.big, TARGET public.keyless, FILTER (@GETENV ('TRANSACTION', 'CSN') > 0);");
    ends.source.execute("update big set v = 1 where id = 5");
    ends.run("reload @_rep, table public.big\nstart @_rep");
    awaitCopy();
    ends.source.execute("delete from big where id = 200; insert into other values (1)");
    TestCluster.await("the delete is passed")
        .until(() -> !ends.target.rows("table other").isEmpty());
    ends.run("kill @_rep\nstart @_rep");
    ends.catchUp();

    List<String> rows = ends.source.rows("table big order by 1");
    assertThat(ends.target.rows("table big order by 1")).isEqualTo(rows);
    assertThat(ends.target.rows("table keyless order by 1")).isEqualTo(rows);
  }

  private void awaitCopy() {
    String copying =
        "select from pg_locks l join pg_stat_activity using (pid) where relation = 'big'::regclass and mode = 'RowExclusiveLock'";
    TestCluster.await("the copy is under way").until(() -> !ends.target.rows(copying).isEmpty());
  }
}
