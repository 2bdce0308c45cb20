package io.strait.node.warehouse.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import org.junit.jupiter.api.Test;

/** Restarts from histories that would take a long time, or a kill at one instant, to come about. */
class PlanHistoryIT {
  @Test
  void aRestartRepeatsNoStepOfASubPlanThatOthersHaveRunSince() {
    try (TestDatabase target = TestPostgres.shared().newDatabase();
        TestDatabase journal = TestPostgres.shared().newDatabase();
        TestCluster cluster = TestCluster.of(1, journal)) {
      target.execute("create table log (what text)");
      cluster.run("add connection dw, url '" + target.url() + "'");
      cluster.importParams(
          "sub",
          "PLAN sub\nUSERIDALIAS dw\nVARIABLE who\nSTEP first, SQL insert into log values (:who);\nSTEP second, SQL table later;");
      cluster.importParams("top", "PLAN top\nSTEP call, PLAN sub, who = called");
      cluster.script("add plan sub\nadd plan top");
      cluster.runFailing("run top");
      // As a KILL leaves it, just after the step's commit.
      journal.execute("update strait.run set status = 'STOPPED' where step = 'first'");
      target.execute("create table later ()");
      cluster.script("run sub, who = other\nrestart plan top");
      assertThat(target.rows("table log")).containsExactlyInAnyOrder("called", "other");

      target.execute("drop table later; truncate log");
      cluster.runFailing("run top");
      journal.execute(
          """
   insert into strait.run (subject, id, request, status, started_at)
   select subject, n, request, 'DONE', 0 from generate_series(1, 1000) n,
     (select * from strait.run where subject = 'sub' and parent is null order by line limit 1) earlier""");
      assertThat(cluster.scriptFailing("restart plan top"))
          .contains("no longer says how far it got");
      assertThat(target.rows("table log")).containsExactly("called");
    }
  }
}
