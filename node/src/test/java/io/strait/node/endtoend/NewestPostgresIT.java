package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What PostgreSQL 18 does otherwise. Its server takes only connections over TLS. */
class NewestPostgresIT {
  private static final String VIRTUAL = " add g int generated always as (n * 2)";

  @RegisterExtension final Ends ends = new Ends(TestPostgres.newest());

  @Test
  void aVirtualColumnNeverFailsTheApplicationsUpdates() {
    ends.source.execute(
        """
        create table keyless (n int); alter table keyless%1$s;
        create table keyed (id int primary key, n int); alter table keyed%1$s;
        create table whole (id int primary key, n int); alter table whole replica identity full;
        insert into keyless values (1); insert into keyed values (1, 1); insert into whole values (1, 1)"""
            .formatted(VIRTUAL));
    assertThat(ends.replicate("public.*").failed()).contains("public.keyless", "virtual");
    ends.source.execute("update keyless set n = 2; alter table keyless add primary key (n)");
    ends.replicate();
    assertThat(
            Ends.NODE.scriptFailing(
                ends.named("dblogin useridalias @_src\nadd trandata public.keyed")))
        .contains("public.keyed", "virtual");

    ends.source.execute(
        """
        alter table keyed drop constraint keyed_pkey; update keyed set n = 2;
        alter table whole%1$s; update whole set n = 2;
        create table fresh (n int, g int generated always as (n * 2)); insert into fresh values (1); update fresh set n = 2"""
            .formatted(VIRTUAL));
    assertThat(Ends.NODE.runFailing("wait " + ends.replicat)).contains("public.fresh", "virtual");

    ends.run("stop @_ext");
    ends.source.execute(
        """
        alter table keyed add primary key (id); alter table whole replica identity default;
        alter table fresh add primary key (n)""");
    ends.assertResumes();
  }

  @Test
  void withNoSuperuserTheExtractTakesSuchATableOutAndReloadsItLater() {
    String login = ends.owner();
    ends.source.execute(
        "set role %s; create table t (n int); insert into t values (1);".formatted(login)
            + "create table stored (n int, g int generated always as (n * 2) stored); insert into stored values (1)");
    ends.replicateAs(login, "public.*").succeeded();
    ends.source.execute("insert into t values (2); update stored set n = 2");
    ends.assertSame();

    // As pg_upgrade leaves a publication of an older version.
    ends.source.execute(
        "alter publication " + publication() + " set (publish_generated_columns = none)");
    ends.both("alter table t" + VIRTUAL);
    assertThat(Ends.NODE.runFailing("wait " + ends.replicat)).contains("public.t", "virtual");
    ends.source.execute("update t set n = n + 10; update stored set n = 3");

    ends.run("stop @_ext");
    ends.source.execute("alter table t add primary key (n), replica identity default");
    ends.assertResumes();
  }

  @Test
  void newKindsOfConstraintsAndColumnsAreFollowed() {
    ends.source.execute(
        """
        create table t (id int primary key, n int, v text); alter table t%s; insert into t values (1, 1);
        create table whole (n int); insert into whole values (1);
        create table booked (room int4range, during int4range, v int, primary key (room, during without overlaps));
        insert into booked values ('[1,2)', '[1,5)', 1)"""
            .formatted(VIRTUAL));
    ends.replicate();

    ends.source.execute(
        """
        alter table t add constraint filled not null v not valid; alter table t alter g set expression as (n * 3);
        alter table whole add s int generated always as (n + 1) stored; update whole set n = 2; update booked set v = 2""");
    ends.assertSame();

    ends.target.execute("update booked set during = '[4,9)'");
    ends.source.execute("delete from booked");
    assertThat(ends.abendOf(ends.replicat)).contains("TARGET_ROW_MISSING");
  }

  @Test
  void aBacklogKnowsWhichColumnsWereGeneratedThen() {
    ends.source.execute(
        """
        create table a (id int primary key, n int);
        create table b (id int primary key, g int generated always as (id + 1) stored);
        create table c (like b including all)""");
    ends.replicate();

    ends.backlog(
        "insert into a values (1, 1); insert into b values (1)",
        "alter table a drop n, add n int generated always as (id + 1) stored; alter table b drop g",
        "insert into c values (1); alter table c rename g to h; insert into c values (2)");

    ends.assertSame();
  }

  @Test
  void aPublicationThatIsMadeAgainStopsTheExtract() {
    String login = ends.owner();
    ends.source.execute("set role " + login + "; create table t (id int primary key)");
    ends.replicateAs(login, "public.*").succeeded();
    ends.run("stop @_ext");

    String name = publication();
    ends.source.execute("drop publication " + name);
    ends.source.execute("insert into t values (1)");
    ends.source.execute("set role " + login + "; create publication " + name + " for table t");

    assertThat(ends.abendOnStartOf(ends.extract)).contains("SLOT_LOST", "made again");
  }

  @Test
  void aPromotedStandbyWithTheSlotCarriesOnWithRowsAndDdl() throws IOException {
    try (TestPostgres primary = TestPostgres.startNewest("hot_standby_feedback = on");
        TestPostgres standby = primary.startStandby("standby")) {
      TestDatabase before = primary.newDatabase();
      TestDatabase after = standby.database(before.name());
      before.execute("create table t (id int primary key); insert into t values (1)");
      String either = before.url().replace("//", "//127.0.0.1:" + standby.port() + ",");
      ends.replicateBetween(either, ends.target.url()).succeeded();
      TestCluster.await("the standby has the slot")
          .ignoreExceptions()
          .until(
              () -> {
                before.rows("select pg_log_standby_snapshot()"); // lets the slot advance
                after.rows("select pg_sync_replication_slots()");
                return !after
                    .rows("select from pg_replication_slots where synced and not temporary")
                    .isEmpty();
              });
      before.execute("insert into t values (2)");
      ends.catchUp();

      primary.run("pg_ctl", "-D", primary.dataDirectory().toString(), "stop", "-m", "fast");
      after.rows("select pg_promote()");
      after.execute("alter table t add n int default 3; insert into t values (3, 4)");

      ends.catchUp();
      assertThat(ends.target.digests()).isEqualTo(after.digests());
      ends.run("stop @_*\ndelete @_ext");
    }
  }

  private String publication() {
    return ends.source.rows("select pubname from pg_publication").get(0);
  }
}
