package io.strait.node.drill;

import static io.strait.node.drill.Pipeline.EXTRACT;
import static io.strait.node.drill.Pipeline.REPLICAT;
import static io.strait.node.testing.TestCluster.await;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What happens to the nodes of a cluster of three. The rest must go on without the victim. */
final class NodeFaults {
  private final Drill drill;
  private final TestCluster cluster;
  private final Gate inLedger;
  private final Gate inTrail;
  private final Gate inWideTrail;

  NodeFaults(Drill drill, TestCluster cluster, TestDatabase journal, Gate inLedger) {
    this.drill = drill;
    this.cluster = cluster;
    this.inLedger = inLedger;
    inTrail = Gate.inTrail(journal);
    inWideTrail = Gate.inWideTrail(journal);
  }

  Map<String, Runnable> byName() {
    return Map.ofEntries(
        entry("kill-extract", () -> kill(cluster.hostOf(EXTRACT))),
        entry("kill-replicat", () -> kill(cluster.hostOf(REPLICAT))),
        entry("kill-coordinator", () -> kill(cluster.coordinator())),
        entry("kill-extract-in-wide-transaction", () -> killAt(inWideTrail, EXTRACT)),
        entry("kill-replicat-in-wide-transaction", () -> killAt(inLedger, REPLICAT)),
        entry("kill-coordinator-then-another", this::killTwice),
        entry("kill-coordinator-of-two", () -> killOneOfTwo(true)),
        entry("kill-other-of-two", () -> killOneOfTwo(false)),
        entry("kill-all", this::killAll),
        entry("freeze-extract", () -> freeze(cluster.hostOf(EXTRACT))),
        entry("freeze-replicat", () -> freeze(cluster.hostOf(REPLICAT))),
        entry("freeze-coordinator", () -> freeze(cluster.coordinator())),
        entry("freeze-in-journal-write", () -> freezeAt(inTrail, () -> {}, EXTRACT)),
        entry(
            "freeze-replicat-in-wide-transaction",
            () -> freezeAt(inLedger, drill.bank::transferWide, REPLICAT)),
        entry("rolling-restart", this::restartInTurn),
        entry("drain", this::drain));
  }

  private void kill(TestNode node) {
    node.kill();
    awaitTakeover();
  }

  private void killAt(Gate gate, String process) {
    TestNode node = cluster.hostOf(process);
    gate.strike(drill.bank::transferWide, node::kill);
    awaitTakeover();
  }

  private void killTwice() {
    TestNode first = cluster.coordinator();
    first.kill();
    drill.hold(Duration.ofSeconds(2), Duration.ofSeconds(6));
    kill(drill.anyOf(livingBut(first)));
  }

  private void killOneOfTwo(boolean coordinator) {
    drill.anyOf(cluster.nodes()).terminate();
    awaitTakeover();
    TestNode leader = cluster.coordinator();
    kill(coordinator ? leader : livingBut(leader).get(0));
  }

  private void killAll() {
    cluster.nodes().forEach(TestNode::kill);
    cluster.startAll();
  }

  private void freeze(TestNode node) {
    node.freeze();
    awaitTakeover();
    node.thaw();
  }

  /** The gate opens on a frozen node, whose session then holds what it has written. */
  private void freezeAt(Gate gate, Runnable cause, String process) {
    TestNode node = cluster.hostOf(process);
    gate.strike(cause, node::freeze);
    awaitTakeover();
    node.thaw();
  }

  private void restartInTurn() {
    for (TestNode node : cluster.nodes()) {
      node.terminate();
      drill.awaitFlow();
      cluster.startAll();
    }
  }

  private void drain() {
    TestNode node = cluster.hostOf(drill.anyOf(List.of(EXTRACT, REPLICAT)));
    cluster.run("drain node " + node.address());
    await("nothing runs on " + node)
        .untilAsserted(
            () ->
                assertThat(cluster.processes())
                    .isNotEmpty()
                    .noneMatch(process -> node.address().equals(process.node())));
    drill.awaitFlow();
    cluster.run("undrain node " + node.address());
  }

  /** Rows can flow while the victim is still a member, if it ran no process. */
  private void awaitTakeover() {
    drill.awaitFlow();
    cluster.awaitAllUp();
  }

  private List<TestNode> livingBut(TestNode spared) {
    return cluster.nodes().stream().filter(node -> node.isAlive() && node != spared).toList();
  }
}
