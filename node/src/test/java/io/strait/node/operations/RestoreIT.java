package io.strait.node.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.strait.config.api.ProcessInfo.Status;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A source, a target or the journal comes back in an earlier state. The steps are
 * docs/recovery.md's.
 */
class RestoreIT {
  private static TestCluster cluster;

  @TempDir Path backups;

  @BeforeAll
  static void start() {
    cluster = TestCluster.single();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @AfterEach
  void deleteProcesses() {
    cluster.script("STOP *\nDELETE *, FORCE");
  }

  private static void shell(String command, Path one, Path other)
      throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", command, "sh", one.toString(), other.toString())
                .inheritIO()
                .start()
                .waitFor())
        .isZero();
  }

  private void backUp(TestPostgres server) throws IOException, InterruptedException {
    server.crash();
    shell("cp -a \"$1\" \"$2\"", server.dataDirectory(), backups.resolve("data"));
    server.restart();
  }

  private void restore(TestPostgres server, boolean asStandby)
      throws IOException, InterruptedException {
    server.crash();
    shell(
        "rm -r \"$1\" && cp -a \"$2\" \"$1\""
            + (asStandby ? " && cp -a \"$1/PG_VERSION\" \"$1/standby.signal\"" : ""),
        server.dataDirectory(),
        backups.resolve("data"));
    server.restart();
  }

  @Test
  void aTargetThatWentBackGetsTheChangesAgain() {
    try (Shop shop = Shop.on(TestPostgres.shared());
        TestDatabase admin = TestPostgres.shared().newDatabase()) {
      String target = shop.target().name();
      cluster.replicate("back", shop.source(), shop.target(), "public.*");
      cluster.run("stop back_rep");
      admin.execute("create database backup_" + target + " template " + target);
      cluster.run("start back_rep");
      shop.sell(100);
      shop.assertEqualAfterWaitingFor(cluster, "back_rep");

      cluster.run("stop back_rep");
      admin.execute("drop database " + target + " with (force)");
      admin.execute("alter database backup_" + target + " rename to " + target);
      cluster.run("start back_rep");

      shop.assertEqualAfterWaitingFor(cluster, "back_rep");
      assertThat(cluster.run("view report back_rep")).contains("gone back");

      cluster.run("stop back_rep");
      shop.target().execute("drop schema strait cascade");
      assertThat(cluster.runFailing("start back_rep")).contains("CHECKPOINT_LOST");
    }
  }

  @Test
  void aSourceThatWentBackIsRefusedEvenOnceItsLogHasGrownPastTheTrail() throws Exception {
    try (TestPostgres server = TestPostgres.start()) {
      Shop shop = Shop.on(server);
      cluster.replicate("undone", shop.source(), shop.target(), "public.*");
      backUp(server);
      shop.sell(1000);
      shop.assertEqualAfterWaitingFor(cluster, "undone_rep");

      restore(server, false);
      assertThat(cluster.awaitStatus("undone_ext", Status.ABENDED).error())
          .contains("SOURCE_HISTORY_CHANGED", "restored");
      shop.sell(20_000);
      cluster.cli().run("start undone_ext");
      assertThat(cluster.awaitStatus("undone_ext", Status.ABENDED).error())
          .contains("no longer has the commit");
      assertThat(shop.target().rows("select count(*) from sale")).containsExactly("1000");

      cluster.run("delete undone_ext");
      cluster.run(
          "replicate",
          "undone",
          "--from",
          shop.source().url(),
          "--to",
          shop.target().url(),
          "--tables",
          "public.*",
          "--overwrite");
      shop.assertEqualAfterWaitingFor(cluster, "undone_rep");
    }
  }

  @Test
  void aPromotedStandbyIsFollowedOnlyIfItHasAllThatWasCaptured() throws Exception {
    try (TestPostgres server = TestPostgres.start()) {
      Shop shop = Shop.on(server);
      cluster.replicate("standby", shop.source(), shop.target(), "public.*");
      cluster.run("stop standby_ext");
      shop.sell(10);
      backUp(server);

      restore(server, true);
      assertThat(cluster.run("start standby_ext")).contains("RETRYING", "standby");
      shop.source().rows("select pg_promote()");
      shop.sell(10);
      shop.assertEqualAfterWaitingFor(cluster, "standby_rep");

      restore(server, true);
      shop.source().rows("select pg_promote()");
      assertThat(cluster.awaitStatus("standby_ext", Status.ABENDED).error())
          .contains("SOURCE_HISTORY_CHANGED");
    }
  }

  @Test
  void aJournalFromABackupStopsBothEndsAndALostOneIsRebuilt() throws Exception {
    try (Shop shop = Shop.on(TestPostgres.shared());
        TestPostgres server = TestPostgres.start()) {
      TestDatabase journal = server.newDatabase();
      String[] again = {
        "replicate",
        "lost",
        "--from",
        shop.source().url(),
        "--to",
        shop.target().url(),
        "--tables",
        "public.*",
        "--overwrite"
      };
      try (TestCluster own = TestCluster.of(1, journal)) {
        own.run(again);
        String backup =
            server.run(
                "pg_dump",
                "--schema=strait",
                "--inserts",
                "--dbname=" + journal.url().substring("jdbc:".length()));
        shop.sell(100);
        shop.assertEqualAfterWaitingFor(own, "lost_rep");
        own.node(0).terminate();
        journal.execute("drop schema strait cascade;" + backup.replaceAll("(?m)^\\\\.*", ""));
        own.startAll();

        assertThat(own.awaitStatus("lost_ext", Status.ABENDED).error())
            .contains("journal database was restored");
        assertThat(own.awaitStatus("lost_rep", Status.ABENDED).error())
            .contains("gone back to an earlier state");
        own.run("delete lost_ext");
        own.run(again);
        shop.assertEqualAfterWaitingFor(own, "lost_rep");
      }

      String capture =
          shop.source()
              .rows("select pubname from pg_publication where pubname like 'strait\\_%'")
              .get(0);
      await()
          .ignoreExceptions()
          .until(
              () ->
                  !shop.source()
                      .rows("select pg_drop_replication_slot('" + capture + "')")
                      .isEmpty());
      shop.source()
          .execute(
              "drop publication " + capture + "; drop function strait." + capture + "() cascade");
      shop.sell(5);
      cluster.run(again);
      shop.assertEqualAfterWaitingFor(cluster, "lost_rep");
      assertThat(
              shop.source()
                  .rows(
                      "select count(*) from pg_replication_slots where database = current_database()"))
          .containsExactly("1");
    }
  }
}
