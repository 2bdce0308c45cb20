package io.strait.node.drill;

import static io.strait.node.drill.Pipeline.EXTRACT;
import static io.strait.node.drill.Pipeline.REPLICAT;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo.Status;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestPostgres;
import io.strait.node.testing.TestProxy;
import java.util.Map;

/** What happens to the three databases, and to the links by which the nodes reach them. */
record DatabaseFaults(
    Drill drill, TestCluster cluster, TestProxy toSource, TestProxy toTarget, TestProxy toJournal) {

  Map<String, Runnable> byName() {
    return Map.of(
        "crash-source", () -> crash(drill.sourceServer, EXTRACT, ":" + toSource.port() + "/"),
        "crash-target", () -> crash(drill.targetServer, REPLICAT, ":" + toTarget.port() + "/"),
        "crash-journal", () -> crash(drill.journalServer, EXTRACT, "journal"),
        "silent-source", () -> silence(toSource),
        "silent-target", () -> silence(toTarget),
        "silent-journal", () -> silence(toJournal));
  }

  private void crash(TestPostgres server, String process, String namedInReason) {
    server.crash();
    assertThat(cluster.awaitStatus(process, Status.RETRYING).error())
        .containsIgnoringCase(namedInReason);
    server.restart();
  }

  private void silence(TestProxy link) {
    assertThat(link.connections()).isPositive();
    link.silenceExisting();
    drill.awaitFlow();
    // The server would otherwise keep the abandoned sessions through every round.
    link.cut();
  }
}
