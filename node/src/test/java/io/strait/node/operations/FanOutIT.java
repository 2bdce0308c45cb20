package io.strait.node.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.strait.config.api.ProcessInfo;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Several trails from one extract, several readers of one trail, and pumps within a cluster. */
class FanOutIT {
  private static final String TABLES = Shop.TABLE + "; create table private (n int)";

  @Test
  void eachTargetGetsItsOwnTablesOnceThoughTheTrailsAdvanceApart() {
    try (TestCluster cluster = TestCluster.single();
        TestDatabase source = TestPostgres.shared().newDatabase();
        TestDatabase whole = TestPostgres.shared().newDatabase();
        TestDatabase filtered = TestPostgres.shared().newDatabase();
        TestDatabase second = TestPostgres.shared().newDatabase()) {
      Map<String, TestDatabase> databases =
          Map.of("src", source, "whole", whole, "filtered", filtered, "second", second);
      databases.forEach(
          (name, database) -> {
            database.execute(TABLES);
            cluster.script("ADD CONNECTION " + name + ", URL '" + database.url() + "'");
            if (!name.equals("src")) {
              cluster.importParams(
                  name,
                  "REPLICAT "
                      + name
                      + "\nUSERIDALIAS "
                      + name
                      + "\nMAP public.*, TARGET public.*;");
            }
          });
      cluster.importParams(
          "cap",
          "EXTRACT cap\nUSERIDALIAS src\nEXTTRAIL dirdat/aa\nTABLE public.*;\nRMTHOST localhost, MGRPORT "
              + cluster.node(0).port()
              + "\nRMTTRAIL dirdat/cc\nTABLE public.private;");
      cluster.importParams("sift", "EXTRACT sift\nEXTTRAIL dirdat/bb\nTABLE public.sale;");
      cluster.script(
          """
          ADD EXTRACT cap, TRANLOG, BEGIN NOW
          ADD EXTRACT sift, EXTTRAILSOURCE dirdat/aa
          ADD REPLICAT whole, EXTTRAIL dirdat/aa
          ADD REPLICAT filtered, EXTTRAIL dirdat/bb
          ADD REPLICAT second, EXTTRAIL dirdat/cc
          START *""");

      source.execute("insert into private values (1)");
      cluster.run("wait second");
      // Only the first trail gets these, so after the kill the second is resumed from further back.
      new Shop(source, whole).sell(60_000);
      await().until(() -> !whole.rows("select from sale limit 1").isEmpty());
      cluster.node(0).kill();
      source.execute("insert into private values (2); insert into sale values (0, 'both')");
      cluster.startAll();
      cluster.script("WAIT whole\nWAIT filtered\nWAIT second");

      String counts = "select (select count(*) from sale), (select count(*) from private)";
      assertThat(whole.digests()).isEqualTo(source.digests());
      assertThat(filtered.rows(counts)).containsExactly("60001|0");
      assertThat(second.rows(counts)).containsExactly("0|2");

      cluster.script("STOP sift\nALTER sift, EXTSEQNO 1\nSTART sift");
      assertThat(cluster.awaitStatus("filtered", ProcessInfo.Status.ABENDED).error())
          .contains("TRAIL_GAP", "EXTSEQNO");
      assertThat(filtered.rows(counts)).containsExactly("60001|0");

      cluster.importParams("sift", "EXTRACT sift\nEXTTRAIL dirdat/aa\nTABLE public.sale;");
      assertThat(cluster.scriptFailing("STOP sift\nSTART sift"))
          .contains("trail aa is written by cap");
    }
  }
}
