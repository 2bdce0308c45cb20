package io.strait.node.drill;

import static io.strait.node.drill.Pipeline.REPLICAT;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo.Status;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestProxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class DrillIT {
  private static final List<String> SHORT_RUN =
      List.of(
          "kill-extract-in-wide-transaction",
          "crash-source",
          "freeze-in-journal-write",
          "crash-target",
          "kill-replicat-in-wide-transaction",
          "crash-journal",
          "drain",
          "rolling-restart",
          "silent-target");

  @Test
  void everyTransferArrivesOnceAndWhole() {
    try (Drill drill = new Drill("Three nodes");
        TestProxy toSource = TestProxy.to(drill.sourceServer.port());
        TestProxy toTarget = TestProxy.to(drill.targetServer.port());
        TestProxy toJournal = TestProxy.to(drill.journalServer.port())) {
      TestDatabase journal = drill.journalServer.newDatabase();
      TestCluster cluster =
          drill.add(TestCluster.builder().nodes(3).journal(toJournal.url(journal)));
      cluster.startAll();
      drill.target.execute(Bank.LEDGER);
      Gate inLedger = Gate.inLedger(drill.target);
      drill.bank.transferWide();
      drill.bank.open();

      killInLoad(
          new Pipeline(cluster, toSource.url(drill.source), toTarget.url(drill.target)), inLedger);
      drill.beginAudit();
      cluster.startAll();
      drill.say("kill-in-load");

      Map<String, Runnable> faults = new HashMap<>();
      faults.putAll(new NodeFaults(drill, cluster, journal, inLedger).byName());
      faults.putAll(new DatabaseFaults(drill, cluster, toSource, toTarget, toJournal).byName());
      drill.suffer(faults, SHORT_RUN);
      drill.finish();
    }
  }

  /** With half of the ledger copied. The command that began the load follows it to its end. */
  private static void killInLoad(Pipeline pipeline, Gate inLedger) {
    FutureTask<Void> command = new FutureTask<>(pipeline::replicate, null);
    inLedger.strike(
        new Thread(command, "replicate")::start,
        () -> {
          pipeline.cluster().awaitStatus(REPLICAT, Status.LOADING);
          pipeline.cluster().hostOf(REPLICAT).kill();
        });
    assertThat(command).succeedsWithin(TestCluster.PATIENCE);
  }
}
