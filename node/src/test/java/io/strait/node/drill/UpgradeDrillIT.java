package io.strait.node.drill;

import static io.strait.node.drill.Pipeline.EXTRACT;
import static io.strait.node.drill.Pipeline.REPLICAT;
import static io.strait.node.testing.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestNode;
import io.strait.persistence.sql.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Three nodes of an earlier release are replaced one by one, while transfers and DDL flow. */
@EnabledIfSystemProperty(
    named = "strait.drill.release",
    matches = ".+",
    disabledReason = "run by scripts/drill --upgrade")
class UpgradeDrillIT {
  private static final String JOURNAL_SCHEMA = "SELECT max(version) FROM strait.journal_version";

  private final Drill drill = new Drill("A rolling upgrade");
  private final TestDatabase journal = drill.journalServer.newDatabase();
  private final TestCluster cluster =
      drill.add(
          TestCluster.builder()
              .nodes(3)
              .journal(journal)
              .javaOptions("-Dstrait.log.libraries=WARN"));
  private int addedColumns;

  @AfterEach
  void close() {
    drill.close();
  }

  @Test
  void everyTransferArrivesOnceWhileTwoReleasesShareTheCluster() {
    Path launcher = Path.of(System.getProperty("strait.drill.release"));
    cluster.nodes().forEach(node -> node.runRelease(launcher));
    cluster.startAll();
    drill.bank.open();
    new Pipeline(cluster, drill.source.url(), drill.target.url()).replicate();
    drill.beginAudit();
    List<Gate> gates = List.of(Gate.inWideTrail(journal), Gate.inLedger(drill.target));
    assertThat(journal.rows(JOURNAL_SCHEMA)).as("as 0.1.0 makes it").containsExactly("1");

    upgrade(0);
    assertThat(journal.rows(JOURNAL_SCHEMA)).as("migrated").doesNotContain("1");
    share("one new node", cluster.node(0), cluster.node(1), gates);
    upgrade(1);
    share("one old node", cluster.node(2), cluster.node(1), gates);
    upgrade(2);

    drill.finish();
    cluster.run("verify", REPLICAT);
  }

  @Test
  void anOldNodeFinishesTheInitialLoadThatANewOneBegan() throws Exception {
    cluster.node(0).runRelease(Path.of(System.getProperty("strait.drill.release")));
    cluster.startAll();
    TestNode old = cluster.node(0);
    String tables = "CREATE TABLE loaded (n int); CREATE TABLE waiting (n int)";
    String more = "INSERT INTO loaded VALUES (1); INSERT INTO waiting VALUES (1)";
    drill.target.execute(tables);
    drill.source.execute(tables + "; INSERT INTO loaded SELECT generate_series(1, 5000); " + more);
    Stream.of(old, cluster.node(2)).forEach(node -> cluster.run("drain node " + node.address()));

    try (Connection gate = drill.target.connect()) {
      Sql.execute(gate, "BEGIN; LOCK waiting IN SHARE MODE");
      CompletableFuture<String> replicate =
          CompletableFuture.supplyAsync(
              () ->
                  cluster
                      .cli(cluster.node(2))
                      .run(
                          "replicate",
                          "two",
                          "--from",
                          drill.source.url(),
                          "--to",
                          drill.target.url(),
                          "--tables",
                          "public.*")
                      .succeeded());
      await("the new node has loaded one table, and claimed the other")
          .ignoreExceptions()
          .until(
              () ->
                  drill
                      .target
                      .rows("SELECT target_table FROM strait.table_state WHERE loading")
                      .equals(List.of("waiting")));
      drill.source.execute(more);
      cluster.run("undrain node " + old.address());
      cluster.node(1).kill();
      Sql.execute(gate, "COMMIT");
      replicate.get();
    }

    drill.source.execute(more);
    cluster.run("wait two_rep");
    assertThat(cluster.process("two_rep").node()).isEqualTo(old.address());
    assertThat(drill.target.digests()).containsOnlyKeys("public.loaded", "public.waiting");
    assertThat(drill.source.digests()).containsAllEntriesOf(drill.target.digests());
  }

  /** By the steps of docs/deploying.md. */
  private void upgrade(int index) {
    TestNode node = cluster.node(index);
    drill.suffer(
        "upgrade-node-" + index,
        () -> {
          cluster.run("drain node " + node.address());
          node.terminate();
          node.upgrade();
        });
  }

  /** The lone node is the only one of its release, so its processes fail over to the other. */
  private void share(String stage, TestNode lone, TestNode other, List<Gate> gates) {
    drill.say("With %s:", stage);
    drill.suffer(
        "move-there-and-back",
        () -> {
          workOn(lone);
          workOn(lone, other);
          workOn(other);
          workOn(lone, other);
          undrainAll();
        });
    for (Gate gate : gates) {
      drill.suffer(
          "kill-in-wide-write-to-" + (gate.database().equals(journal) ? "trail" : "target"),
          () -> {
            workOn(lone);
            gate.strike(drill.bank::transferWide, lone::kill);
            drill.awaitFlow();
            undrainAll();
          });
    }
    // Each node becomes the coordinator, and reads the catalog that the one before it wrote.
    for (int turn = 0; turn < cluster.nodes().size(); turn++) {
      TestNode coordinator = cluster.coordinator();
      drill.suffer(
          "commands-with-coordinator-" + cluster.nodes().indexOf(coordinator),
          () -> {
            Stream.of(lone, other).forEach(this::commandThrough);
            coordinator.terminate();
          });
    }
    // Pekko drops a message that it cannot read, and a timer may make up for the loss.
    assertThat(cluster.nodes().stream().flatMap(node -> node.log().lines()))
        .filteredOn(line -> line.contains("serializ"))
        .isEmpty();
  }

  /** Drains all other nodes, and sends DDL and a wide transfer through these. */
  private void workOn(TestNode... hosts) {
    List<String> addresses = Stream.of(hosts).map(TestNode::address).toList();
    addresses.forEach(address -> cluster.run("undrain node " + address));
    cluster.nodes().stream()
        .filter(node -> !addresses.contains(node.address()))
        .forEach(node -> cluster.run("drain node " + node.address()));
    await("the processes run on " + addresses)
        .untilAsserted(
            () ->
                assertThat(cluster.processes())
                    .allMatch(process -> process.status() == ProcessInfo.Status.RUNNING)
                    .map(ProcessInfo::node)
                    .hasSameElementsAs(addresses));
    drill.source.execute(
        "ALTER TABLE bank.accounts ADD extra_%1$d int DEFAULT %1$d".formatted(++addedColumns));
    drill.bank.transferWide();
    drill.awaitFlow();
  }

  private void undrainAll() {
    cluster.nodes().stream()
        .filter(TestNode::isAlive)
        .forEach(node -> cluster.run("undrain node " + node.address()));
  }

  private void commandThrough(TestNode node) {
    for (String process : List.of(EXTRACT, REPLICAT)) {
      cluster
          .cli(node)
          .script("stop @\nstart @\nwait @\nstats @\nlag @\ninfo @, detail".replace("@", process))
          .succeeded();
    }
  }
}
