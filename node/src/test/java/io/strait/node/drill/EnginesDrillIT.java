package io.strait.node.drill;

import static io.strait.node.drill.Pipeline.EXTRACT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.strait.config.api.ProcessInfo.Status;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestMariaDb;
import io.strait.node.testing.TestNode;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * From MariaDB to PostgreSQL, and from there to another MariaDB, on one cluster of three nodes.
 * With STRAIT_MYSQLD, MySQL takes the place of both.
 */
@EnabledIfSystemProperty(
    named = "strait.drill.seed",
    matches = ".+",
    disabledReason =
        "scripts/drill runs it; its seven servers and nodes take too long to start for every run")
class EnginesDrillIT {
  private static final String RETURN_REPLICAT = "back_rep";
  private static final List<String> SHORT_RUN =
      List.of(
          "kill-extract-in-wide-transaction",
          "kill-replicat-in-wide-transaction",
          "crash-source",
          "kill-return-replicat-in-wide-transaction",
          "crash-return-target");
  private static final List<String> CONTENTS =
      List.of(
          "SELECT id, balance, entries FROM bank.accounts",
          "SELECT account, amount, note FROM bank.ledger");

  private Drill drill;
  private TestCluster cluster;
  private TestMariaDb.Database returned;

  @Test
  void everyTransferArrivesOnceAndWholeInBoth() {
    try (TestMariaDb first = TestMariaDb.start();
        TestMariaDb last = TestMariaDb.start();
        Drill opened =
            new Drill(
                (first.isMySql() ? "MySQL" : "MariaDB") + " to PostgreSQL and back",
                bankOn(first))) {
      drill = opened;
      returned = bankOn(last);
      TestDatabase journal = drill.journalServer.newDatabase();
      cluster = drill.add(TestCluster.builder().nodes(3).journal(journal));
      cluster.startAll();
      drill.bank.open();
      new Pipeline(
              cluster, first.database("bank").sourceUrl() + first.verifiedTls(), drill.target.url())
          .replicate();
      cluster.run(
          "replicate",
          "back",
          "--from",
          drill.target.url(),
          "--to",
          returned.url(),
          "--tables",
          Bank.TABLES);
      drill.beginAudit(drill.target.url(), returned.driverUrl());

      Map<String, Runnable> faults =
          new HashMap<>(
              new NodeFaults(drill, cluster, journal, Gate.inLedger(drill.target)).byName());
      faults.put("crash-source", () -> crash(first, EXTRACT));
      faults.put("crash-return-target", () -> crash(last, RETURN_REPLICAT));
      faults.put("kill-return-replicat-in-wide-transaction", () -> inWideReturn(TestNode::kill));
      faults.put(
          "freeze-return-replicat-in-wide-transaction",
          () -> inWideReturn(TestNode::freeze).thaw());
      drill.suffer(faults, SHORT_RUN);

      drill.settle();
      for (String query : CONTENTS) {
        List<String> rows = first.database("bank").rows(query).stream().sorted().toList();
        assertThat(drill.target.rows(query).stream().sorted().toList())
            .isNotEmpty()
            .isEqualTo(rows);
        assertThat(returned.rows(query).stream().sorted().toList()).isEqualTo(rows);
      }
    }
  }

  private void crash(TestMariaDb server, String process) {
    server.crash();
    assertThat(cluster.awaitStatus(process, Status.RETRYING).error())
        .contains(":" + server.port() + "/");
    server.restart();
  }

  /**
   * The replicat is struck while it waits for the lock on an account that a wide transfer changes.
   */
  private TestNode inWideReturn(Consumer<TestNode> fault) {
    TestNode node = cluster.hostOf(RETURN_REPLICAT);
    try (Connection holder = returned.connect()) {
      Sql.execute(holder, "BEGIN; SELECT * FROM accounts WHERE id = 102 FOR UPDATE");
      drill.bank.transferWide();
      await("a write waits for the account")
          .until(
              () ->
                  Sql.first(
                              holder,
                              "SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_current_waits'",
                              row -> row.getInt(2))
                          .orElseThrow()
                      > 0);
      fault.accept(node);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    drill.awaitFlow();
    cluster.awaitAllUp();
    return node;
  }

  private static TestMariaDb.Database bankOn(TestMariaDb server) {
    server.database("mysql").execute("CREATE DATABASE bank");
    return server.database("bank");
  }
}
