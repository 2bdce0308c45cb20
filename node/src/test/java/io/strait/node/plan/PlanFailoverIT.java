package io.strait.node.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class PlanFailoverIT {
  @Test
  void aRunOutlivesItsNodeWithEachStepDoneOnce() throws Exception {
    try (TestDatabase journal = TestPostgres.shared().newDatabase();
        TestDatabase dw = TestPostgres.shared().newDatabase();
        TestCluster cluster = TestCluster.of(2, journal);
        Connection gate = dw.connect()) {
      dw.execute("create table log (what text); create table gate (n int)");
      cluster.importParams(
          "gated",
          "MAPPING gated\nUSERIDALIAS dw\nTARGET public.log\nSTRATEGY APPEND\nQUERY select 'mapped ' || count(*) as what from gate;");
      cluster.importParams(
          "p",
          """
          PLAN p
          USERIDALIAS dw
          STEP count, SET n, SQL select count(*) from log;
          STEP first, SQL insert into log values ('first');
          PARALLEL
            STEP free, SQL insert into log values ('free');
            STEP held, SQL insert into log select 'held ' || count(*) from gate;
            STEP mapped, MAPPING gated
          ENDPARALLEL
          STEP last, SQL insert into log values ('last ' || :n);""");
      cluster.script("add connection dw, url '" + dw.url() + "'\nadd mapping gated\nadd plan p");
      gate.setAutoCommit(false);
      Sql.execute(gate, "lock table gate");
      CompletableFuture<String> run = CompletableFuture.supplyAsync(() -> cluster.run("run p"));
      TestCluster.await("two steps at the gate")
          .until(
              () ->
                  dw.rows(
                          "select count(*) from pg_locks where relation = 'gate'::regclass and not granted")
                      .equals(List.of("2")));
      cluster.hostOf("p").kill();
      gate.commit();
      assertThat(run.get(2, TimeUnit.MINUTES)).contains("PLAN p is done: 5 inserted");
      assertThat(dw.rows("table log"))
          .containsExactlyInAnyOrder("first", "free", "held 0", "mapped 0", "last 0");
    }
  }
}
