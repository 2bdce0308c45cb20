package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * With no superuser, a change that leaves no row in the log still reaches the target before WAIT
 * ends.
 */
class NoEventTriggersIT {
  private static final String PARTITIONS =
      """
      create table p (id int, k int, primary key (id, k)) partition by list (k);
      create table p1 partition of p for values in (1); create table p2 partition of p for values in (2);
      create table p3 partition of p for values in (3) partition by hash (id);
      create table p30 partition of p3 for values with (modulus 1, remainder 0);
      create table p4 partition of p for values in (4);
      insert into p select n, n from generate_series(1, 4) n;""";

  @RegisterExtension final Ends ends = new Ends();
  private final String login = ends.owner();

  @Test
  void aRewriteReloadsItsTableButVacuumFullDoesNot() {
    asOwner(
        """
        create table converted (id int primary key, n int); insert into converted values (1, 1);
        create table again as table converted; create table retyped as table converted;
        create table kept (id int primary key); insert into kept values (1); alter table kept add n int default 5;
        create table emptied as table converted""");
    ends.replicateAs(login, "public.*").succeeded();

    ends.source.execute("vacuum full kept");
    asOwner("cluster kept using kept_pkey; truncate emptied");
    ends.assertSame();
    assertThat(ends.report(ends.replicat)).containsOnlyOnce("Loading ");

    asOwner(
        """
        alter table converted alter n type int using n * 10; alter table again drop n, add n int;
        alter table retyped alter n type bigint using n + 1""");
    ends.assertSame();
  }

  @Test
  void partitionsLeaveAndJoinTheirParent() {
    asOwner(PARTITIONS + "create table p5 (like p including all); insert into p5 values (5, 5)");
    ends.replicateAs(login, "public.*").succeeded();

    ends.backlog(
        """
        set role %s; insert into p values (9, 1); drop table p1; alter table p detach partition p2;
        alter table p detach partition p3; alter table p attach partition p5 for values in (5);
        create table later partition of p for values in (1); insert into p values (6, 1), (7, 5)"""
            .formatted(login));

    ends.catchUp();
    assertThat(ends.target.digests()).containsAllEntriesOf(ends.source.digests());
  }

  @Test
  void aPlainTargetTableLosesThePartitionsRowsAndGetsThemBack() {
    asOwner(PARTITIONS);
    ends.target.execute(
        "set role " + login + "; create table p (id int, k int, primary key (id, k))");
    ends.replicateAs(login, "public.p").succeeded();

    asOwner("drop table p1; alter table p detach partition p2; insert into p2 values (8, 2)");
    ends.catchUp();
    assertThat(ends.targetRows("select id from p")).containsExactly("3", "4");

    asOwner("alter table p attach partition p2 for values in (2); drop table p3");
    ends.catchUp();
    assertThat(ends.targetRows("select id from p")).containsExactly("2", "4", "8");
  }

  private void asOwner(String statements) {
    ends.source.execute("set role " + login + "; " + statements);
  }
}
