package io.strait.node.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo.Status;
import org.junit.jupiter.api.Test;

class NodeRigIT {
  @Test
  void aSingleNodeKeepsItsProcessesThroughAKill() {
    try (TestDatabase source = TestPostgres.shared().newDatabase();
        TestDatabase target = TestPostgres.shared().newDatabase();
        TestCluster cluster = TestCluster.single()) {
      source.execute("CREATE TABLE log (n int); INSERT INTO log VALUES (1)");
      cluster.replicate("one", source, target, "public.log");
      assertThat(cluster.importParams("mgr", "LAGCRITICALSECONDS 60")).contains("mgr");
      assertThat(cluster.runFailing("start nobody")).contains("nobody");

      cluster.hostOf("one_rep").kill();
      source.execute("INSERT INTO log VALUES (2)");
      cluster.startAll();

      cluster.awaitStatus("one_rep", Status.RUNNING);
      cluster.script("wait one_rep");
      assertThat(target.rows("SELECT n FROM log ORDER BY n")).containsExactly("1", "2");
      assertThat(cluster.coordinator()).isSameAs(cluster.node(0));
    }
  }
}
