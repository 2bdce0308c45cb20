package io.strait.node.warehouse.mapping;

import static io.strait.node.testing.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.Runs;
import io.strait.node.testing.Programs;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestNode;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Mappings and plans as processes: the example, and a pipeline whose nodes are killed. */
class WarehouseIT {
  private static final String JOINED =
      "select a.id, b.v as k, c.lo as v from a left join b on b.id = a.b left join c on c.id = b.c";
  private static final String SUMMED =
      "select coalesce(k, -1) as id, count(*)::int as k, sum(v)::int as v from joined group by 1";

  @Test
  void theExampleShowsAChangedFirstNameInAllThreeTables() {
    String shown = Programs.run(Programs.inCheckout("examples/warehouse/run").toString());
    assertThat(shown)
        .containsPattern("orders +\\| Harriet")
        .containsPattern("staging +\\| Harriet")
        .containsPattern("warehouse +\\| Mrs Harriet LUND")
        .containsPattern("Ola VIK +\\| known_city");
  }

  @Test
  void mappingsEndEqualToAFreshRunAndAPlanDoesEachStepOnceThroughKills() throws Exception {
    TestPostgres server = TestPostgres.shared();
    try (TestDatabase source = server.newDatabase();
        TestDatabase target = server.newDatabase();
        TestDatabase journal = server.newDatabase();
        TestCluster cluster = TestCluster.of(2, journal)) {
      Random random = new Random(Long.getLong("strait.seed", 1));
      Runnable churn =
          () ->
              IntStream.range(0, 25)
                  .forEach(i -> source.execute(FollowContract.randomChange(random)));
      Runnable compare =
          () -> {
            cluster.run("wait summed, timeout 100");
            assertThat(target.rows("select * from joined order by 1"))
                .isEqualTo(source.rows(JOINED + " order by 1"));
            assertThat(target.rows("select * from summed order by 1"))
                .isEqualTo(target.rows(SUMMED + " order by 1"));
          };
      source.execute(FollowContract.SHOP);
      churn.run();
      cluster.replicate("stage", source, target, "public.*");
      target.execute(
          "create table joined (id int primary key, k int, v int); create table summed (like joined including all); create table log (n int)");
      cluster.run("add connection dw, url '" + target.url() + "'");
      define(cluster, "joined", "FOLLOW stage_rep\nQUERY " + JOINED);
      define(cluster, "summed", "FOLLOW joined\nQUERY " + SUMMED);
      define(
          cluster,
          "log",
          "STRATEGY APPEND\nQUERY select n from generate_series(1, 100) n, pg_advisory_xact_lock(7)");
      cluster.run("start mapping *");
      compare.run();
      assertThat(cluster.run("info joined")).contains("only the affected keys");

      addPlan(cluster, target);
      CompletableFuture<String> plan;
      try (Connection gate = target.connect()) {
        Sql.execute(gate, "select pg_advisory_lock(7)");
        cluster.run("start log");
        plan = CompletableFuture.supplyAsync(() -> cluster.run("run p"));
        await("the run and two steps are under way")
            .until(
                () ->
                    target
                            .rows(
                                "select 1 from pg_locks where locktype = 'advisory' and objid = 7 and not granted")
                            .size()
                        == 3);
        for (TestNode host :
            new LinkedHashSet<>(
                List.of(cluster.hostOf("log"), cluster.hostOf("joined"), cluster.hostOf("p")))) {
          cluster.startAll();
          churn.run();
          host.kill();
          churn.run();
        }
      }
      compare.run();
      assertThat(cluster.run("wait log, timeout 100")).contains("100 inserted");
      assertThat(target.rows("select count(*) from log")).containsExactly("100");

      assertThat(plan.get(2, TimeUnit.MINUTES)).contains("PLAN p is done: 5 inserted");
      assertThat(target.rows("table steps"))
          .containsExactlyInAnyOrder("first", "free", "held", "mapped", "last 0");

      for (String change :
          List.of(
              "truncate b", "alter table b alter c type bigint", "alter table c add note text")) {
        source.execute(change);
        churn.run();
        compare.run();
      }
      target.execute("update c set lo = 77");
      cluster.run("reload stage_rep, table public.c");
      compare.run();
      target.execute("delete from joined");
      assertThat(cluster.run("run joined")).contains("recomputed");
      compare.run();

      source.execute("alter table b drop c; insert into b values (99, 1)");
      assertThat(cluster.runFailing("wait joined, timeout 100")).contains("abended", "b.c");
      cluster.run("wait stage_rep, timeout 100");
      cluster.run("stop mapping *");
      assertThat(cluster.cli().reply(Runs.class, "view runs").runs())
          .filteredOn(run -> !List.of("p", "sub").contains(run.name()))
          .extracting(run -> run.name() + " " + run.status())
          .containsExactlyInAnyOrder("joined FAILED", "summed STOPPED", "log DONE");
      assertThat(target.rows("select tgname from pg_trigger where tgname like 'strait_m%'"))
          .isEmpty();
      cluster.script("delete p\ndelete mapping *\nstop stage_*\ndelete stage_*");
      assertThat(target.rows("select tablename from pg_tables where tablename like 'm\\_%'"))
          .isEmpty();
    }
  }

  private static void addPlan(TestCluster cluster, TestDatabase target) {
    target.execute("create table steps (what text)");
    define(
        cluster,
        "steps",
        "STRATEGY APPEND\nQUERY select 'mapped' as what from pg_advisory_xact_lock(7)");
    cluster.importParams(
        "sub",
        """
            PLAN sub
            USERIDALIAS dw
            STEP free, IF (not exists (select from steps where what = 'free')),
              SQL insert into steps values ('free');
            STEP held, SQL insert into steps select 'held' from pg_advisory_xact_lock(7);""");
    cluster.run("add plan sub");
    cluster.importParams(
        "p",
        """
        PLAN p
        USERIDALIAS dw
        STEP count, SET n, SQL select count(*) from steps;
        STEP first, SQL insert into steps values ('first');
        PARALLEL
          STEP sub, PLAN sub
          STEP mapped, MAPPING steps
        ENDPARALLEL
        STEP last, SQL insert into steps values ('last ' || :n);""");
    cluster.run("add plan p");
  }

  private static void define(TestCluster cluster, String name, String rest) {
    cluster.importParams(
        name, "MAPPING %s\nUSERIDALIAS dw\nTARGET public.%1$s\n%s;".formatted(name, rest));
    cluster.run("add mapping " + name);
  }
}
