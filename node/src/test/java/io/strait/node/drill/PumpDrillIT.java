package io.strait.node.drill;

import static io.strait.node.testing.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestNode;
import io.strait.node.testing.TestProxy;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** An extract and a pump in one cluster of two nodes, and the replicat in another. */
@EnabledIfSystemProperty(
    named = "strait.drill.seed",
    matches = ".+",
    disabledReason = "scripts/drill runs it; its two clusters take too long for every run")
class PumpDrillIT {
  private static final List<String> SHORT_RUN =
      List.of(
          "kill-pump",
          "kill-receiver",
          "cut-link-before-answer",
          "cut-link-in-wide-transaction",
          "kill-pump-in-wide-transaction",
          "kill-receiver-in-wide-transaction",
          "kill-pump-in-load",
          "kill-pump-in-verify");

  private Drill drill;
  private TestCluster sending;
  private TestCluster receiving;
  private TestNode named;
  private TestProxy link;
  private Gate inTrail;
  private Gate inWideTrail;
  private Gate inLedger;
  private Gate inRepair;

  @Test
  void everyTransferArrivesOnceAndWhole() {
    try (Drill opened = new Drill("A pump between two clusters")) {
      drill = opened;
      startClusters();
      try (TestProxy toNamed = TestProxy.to(named.port())) {
        link = toNamed;
        startProcesses();
        drill.bank.open();
        drill.beginAudit();
        Map<String, Runnable> faults = new HashMap<>(faults());
        Map.<String, Runnable>of(
                "kill-pump",
                () -> sending.hostOf("send").kill(),
                "kill-replicat",
                () -> receiving.hostOf("apply").kill(),
                "cut-link",
                link::cut)
            .forEach(
                (name, fault) -> {
                  faults.put(name + "-in-load", () -> inLoad(fault));
                  faults.put(name + "-in-verify", () -> inVerify(fault));
                  faults.put(name + "-in-repair", () -> inRepair(fault));
                });
        drill.suffer(faults, SHORT_RUN);
        drill.finish();
      }
    }
  }

  private Map<String, Runnable> faults() {
    return Map.of(
        "kill-pump",
        () -> sending.hostOf("send").kill(),
        "kill-receiver",
        () -> onLink(named::kill),
        "kill-replicat",
        () -> receiving.hostOf("apply").kill(),
        "kill-pump-in-wide-transaction",
        () -> inWideTransfer(sending.hostOf("send")::kill),
        "kill-receiver-in-wide-transaction",
        () -> onLink(() -> inWideTransfer(named::kill)),
        "cut-link-in-wide-transaction",
        () -> onLink(() -> inWideTransfer(link::cut)),
        "cut-link-before-answer",
        () -> onLink(() -> inTrail.strike(() -> {}, link::cut)),
        "silent-link",
        () -> onLink(link::silenceExisting),
        "join-receiver",
        this::joinReceiver,
        "freeze-receiver-in-journal-write",
        () -> onLink(this::freezeReceiver));
  }

  /** The event at the gate is stored once that opens, and the pump may never hear of it. */
  private void inWideTransfer(Runnable fault) {
    inWideTrail.strike(drill.bank::transferWide, fault);
  }

  /** The load waits at a row of a wide transfer, with more of the snapshot yet to be fetched. */
  private void inLoad(Runnable fault) {
    drill.bank.transferWide();
    drill.awaitFlow();
    inLedger.strike(() -> receiving.run("reload apply, table bank.*"), fault);
    receiving.run("wait apply, timeout 100");
  }

  /**
   * The comparison has the source's snapshot, and waits for the target's. It runs on a node that
   * lives.
   */
  private void inVerify(Runnable fault) {
    TestCli other = besideReplicat();
    CompletableFuture<String> verdict;
    try (Connection holder = drill.target.connect()) {
      Sql.execute(holder, "BEGIN; LOCK TABLE bank.closed");
      verdict = CompletableFuture.supplyAsync(() -> other.run("verify apply").succeeded());
      await("the comparison waits")
          .until(
              () ->
                  verdict.isDone()
                      || Sql.holds(
                          holder,
                          "SELECT true FROM pg_locks WHERE relation = 'bank.closed'::regclass AND NOT granted"));
      assertThat(verdict).isNotDone();
      fault.run();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    assertThat(verdict.join()).contains("No difference in 3 tables");
  }

  /**
   * The table has no key, so it would take a row twice. The repair has committed some rows, and
   * waits at another.
   */
  private void inRepair(Runnable fault) {
    TestCli other = besideReplicat();
    drill.target.execute(
        "DELETE FROM bank.closed WHERE account % 2 = 0; INSERT INTO bank.closed SELECT * FROM bank.closed WHERE account < 300");
    CompletableFuture<String> verdict = new CompletableFuture<>();
    inRepair.strike(
        () -> verdict.completeAsync(() -> other.run("verify apply, repair").succeeded()), fault);
    assertThat(verdict.join()).contains("650 repaired", "No difference in 3 tables");
    assertClosedAccountsEqual();
  }

  /** The pump has never heard of the node, which must ask it for a load and a comparison. */
  private void joinReceiver() {
    List<TestNode> earlier = receiving.nodes();
    TestNode joined = receiving.addNode();
    receiving.startAll();
    earlier.forEach(node -> receiving.run("drain node " + node.address()));
    receiving.awaitProcess(
        "apply", "is on the new node", process -> joined.address().equals(process.node()));
    drill.target.execute("DELETE FROM bank.closed WHERE account % 2 = 0");
    assertThat(
            receiving
                .cli(joined)
                .script("reload apply, table bank.closed\nwait apply, timeout 100\nverify apply")
                .succeeded())
        .contains("No difference in 3 tables");
    assertClosedAccountsEqual();
    earlier.forEach(node -> receiving.run("undrain node " + node.address()));
    receiving.removeNode(joined);
  }

  private void assertClosedAccountsEqual() {
    String all = "SELECT account FROM bank.closed ORDER BY 1";
    assertThat(drill.target.rows(all)).isEqualTo(drill.source.rows(all));
  }

  private TestCli besideReplicat() {
    TestNode replicats = receiving.hostOf("apply");
    return receiving.cli(
        receiving.nodes().stream().filter(node -> node != replicats).findFirst().orElseThrow());
  }

  private void freezeReceiver() {
    inTrail.strike(() -> {}, named::freeze);
    drill.awaitFlow();
    named.thaw();
  }

  /** After a fault the pump may be sending to the other node, where this one would miss it. */
  private void onLink(Runnable fault) {
    await("the pump sends to the node that it names")
        .until(
            () -> {
              sending.run("stop send");
              link.cut();
              sending.run("start send");
              drill.awaitFlow();
              return link.connections() > 0;
            });
    fault.run();
  }

  private void startClusters() {
    TestDatabase farJournal = drill.journalServer.newDatabase();
    sending = drill.add(TestCluster.builder().nodes(2).journal(drill.journalServer.newDatabase()));
    receiving =
        drill.add(TestCluster.builder().nodes(2).journal(farJournal).secret(sending.secret()));
    Stream.concat(sending.nodes().stream(), receiving.nodes().stream()).forEach(TestNode::start);
    sending.awaitAllUp();
    receiving.awaitAllUp();
    named = drill.anyOf(receiving.nodes());
    inTrail = Gate.inTrail(farJournal);
    inWideTrail = Gate.inWideTrail(farJournal);
  }

  private void startProcesses() {
    drill.target.execute(Bank.LEDGER + ";" + Bank.ACCOUNTS);
    Stream.of(drill.source, drill.target)
        .forEach(
            end ->
                end.execute(
                    "CREATE TABLE bank.closed AS SELECT generate_series(1, 1000) AS account"));
    inLedger = Gate.inLedger(drill.target);
    inRepair = Gate.at(drill.target, 4, "bank.closed", "account = 500");
    sending.run("add connection src, url '" + drill.source.url() + "'");
    sending.importParams(
        "capture", "EXTRACT capture\nUSERIDALIAS src\nEXTTRAIL ./dirdat/near\nTABLE bank.*;");
    sending.importParams(
        "send",
        "EXTRACT send\nRMTHOST 127.0.0.1, MGRPORT "
            + link.port()
            + "\nRMTTRAIL ./dirdat/far\nPASSTHRU\nTABLE bank.*;");
    sending.script(
        """
        ADD EXTRACT capture, TRANLOG, BEGIN NOW
        ADD EXTTRAIL ./dirdat/near, EXTRACT capture
        ADD EXTRACT send, EXTTRAILSOURCE ./dirdat/near
        ADD RMTTRAIL ./dirdat/far, EXTRACT send
        START *
        """);
    receiving.run("add connection tgt, url '" + drill.target.url() + "'");
    receiving.importParams("apply", "REPLICAT apply\nUSERIDALIAS tgt\nMAP bank.*, TARGET bank.*;");
    receiving.script("ADD REPLICAT apply, EXTTRAIL ./dirdat/far\nSTART apply");
  }
}
