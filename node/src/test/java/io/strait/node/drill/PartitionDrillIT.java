package io.strait.node.drill;

import static io.strait.node.drill.Pipeline.EXTRACT;
import static io.strait.node.drill.Pipeline.REPLICAT;
import static io.strait.node.testing.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestNode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Real partitions. The victim stays alive, and still reaches the source and the target. */
@EnabledIfSystemProperty(
    named = Network.PROPERTY,
    matches = ".+",
    disabledReason = "scripts/drill makes the network namespaces that it needs")
class PartitionDrillIT {
  private static final String MEMBERS =
      "SELECT incarnation FROM strait.member WHERE state = 'MEMBER'";

  private Drill drill;
  private TestDatabase journal;
  private TestCluster cluster;
  private Network network;

  @Test
  void everyTransferArrivesOnceAndWhole() throws IOException {
    try (Drill opened = new Drill("Network partitions", Network.LISTEN)) {
      drill = opened;
      journal = drill.journalServer.newDatabase();
      cluster =
          drill.add(
              TestCluster.builder().nodes(3).journal(Network.share(drill.journalServer, journal)));
      network = new Network(cluster);
      cluster.startAll();
      drill.bank.open();
      new Pipeline(
              cluster,
              Network.share(drill.sourceServer, drill.source),
              Network.share(drill.targetServer, drill.target))
          .replicate();
      drill.beginAudit();
      Map<String, Runnable> faults = faults();
      drill.suffer(faults, faults.keySet().stream().sorted().toList());
      drill.finish();
    }
  }

  private Map<String, Runnable> faults() {
    Consumer<TestNode> fromNodes =
        node -> othersThan(node).forEach(other -> network.separate(node, other));
    Consumer<TestNode> fromOneNode = node -> network.separate(node, drill.anyOf(othersThan(node)));
    Consumer<TestNode> fromJournal = node -> network.separate(node, drill.journalServer);
    return Map.of(
        "node-from-one-node", () -> partition(anyHost(), fromOneNode),
        "node-from-journal", () -> partition(anyHost(), fromJournal),
        "node-from-nodes-and-journal", () -> partition(anyHost(), fromNodes.andThen(fromJournal)),
        "two-against-one", () -> partition(anyHost(), fromNodes),
        "two-against-coordinator", () -> partition(cluster.coordinator(), fromNodes));
  }

  /** The journal database must settle it, and rows must flow, while the partition lasts. */
  private void partition(TestNode victim, Consumer<TestNode> cutOff) {
    List<String> members = journal.rows(MEMBERS);
    assertThat(members).hasSize(3);
    cutOff.accept(victim);
    await("a node is evicted").until(() -> !journal.rows(MEMBERS).containsAll(members));
    drill.awaitFlow();
    // The evicted node tries to come back meanwhile.
    drill.hold(Duration.ofSeconds(5), Duration.ofSeconds(10));
    drill.awaitFlow();
    network.heal();
  }

  private TestNode anyHost() {
    return cluster.hostOf(drill.anyOf(List.of(EXTRACT, REPLICAT)));
  }

  private List<TestNode> othersThan(TestNode node) {
    return cluster.nodes().stream().filter(other -> other != node).toList();
  }
}
