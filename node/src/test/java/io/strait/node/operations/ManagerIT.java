package io.strait.node.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo.Status;
import io.strait.config.api.Reply;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Purge, alarms and the policy of mgr.prm. */
class ManagerIT {
  private static TestCluster cluster;

  private final Shop shop = Shop.on(TestPostgres.shared());

  @BeforeAll
  static void start() {
    cluster =
        TestCluster.builder()
            .javaOptions(
                "-Dstrait.trail.keep-for=0s",
                "-Dstrait.trail.max-size=4MiB",
                "-Dstrait.source.retained-log-alarm=1MiB",
                "-Dstrait.source.check-every=1s")
            .start();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @AfterEach
  void cleanUp() {
    cluster.importParams("mgr", "PORT 7809");
    cluster.script("STOP *\nDELETE *");
    shop.close();
  }

  private static Reply.TrailInfo trail(String name) {
    return cluster.cli().reply(Reply.Trails.class, "info trail " + name).trails().get(0);
  }

  private static void awaitAlarm(String process, String words) {
    cluster.awaitProcess(
        process,
        "an alarm of " + words,
        info -> info.alarms().stream().anyMatch(alarm -> alarm.contains(words)));
  }

  @Test
  void aStoppedReaderHoldsItsTrailWhichPausesTheWriterAndIsPurgedOnceRead() {
    cluster.importParams("mgr", "PURGEOLDEXTRACTS ./dirdat/kept, USECHECKPOINTS, MINKEEPHOURS 1");
    try (Shop other = Shop.on(TestPostgres.shared())) {
      cluster.replicate("held", shop.source(), shop.target(), "public.*");
      cluster.replicate("kept", other.source(), other.target(), "public.*");
      cluster.run("stop held_rep");
      other.sellOneByOne(34, 1_100_000);
      shop.sellOneByOne(34, 1_100_000);

      assertThat(cluster.awaitStatus("held_ext", Status.RETRYING).error())
          .contains("TRAIL_FULL", "held_rep");
      awaitAlarm("held_rep", "Trail held keeps more than 2 MiB");
      assertThat(trail("held"))
          .matches(info -> info.firstEvent() == 1 && "held_rep".equals(info.heldBy()));

      cluster.run("start held_rep");
      shop.assertEqualAfterWaitingFor(cluster, "held_rep");
      TestCluster.await("the purge").until(() -> trail("held").firstEvent() > 20);
      assertThat(trail("kept")).matches(info -> info.firstEvent() == 1 && info.bytes() > 32 << 20);
      TestCluster.await("the alarm to clear")
          .until(() -> cluster.run("view report mgr").contains("Cleared held_rep"));
      cluster.script("STOP kept*\nDELETE kept*");
    }
  }

  @Test
  void aStoppedExtractThatHoldsLogAndALaggingReplicatRaiseAlarms() throws SQLException {
    cluster.importParams("mgr", "LAGCRITICALSECONDS 1\nLAGINFOSECONDS 1");
    cluster.replicate("slow", shop.source(), shop.target(), "public.*");
    try (Connection blocker = shop.target().connect()) {
      Sql.execute(blocker, "begin; lock table sale");
      shop.sell(1);
      awaitAlarm("slow_rep", "lag is above");
    }
    assertThat(cluster.run("view report mgr")).contains("Lag of REPLICAT slow_rep");

    cluster.run("stop slow_ext");
    shop.sell(30_000);
    awaitAlarm("slow_ext", "of log for slot strait_slow_ext");
  }

  @Test
  void autorestartTriesAgainSoOftenAndAutostartActsWhenTheClusterStarts() {
    cluster.importParams(
        "mgr", "AUTORESTART REPLICAT *, RETRIES 1, WAITSECONDS 0\nAUTOSTART REPLICAT auto*");
    cluster.replicate("auto", shop.source(), shop.target(), "public.*");
    shop.target().execute("alter table sale add constraint never check (n < 0)");
    shop.sell(1);

    TestCluster.await("three abends").until(() -> timesInReport("ABENDED") == 3);
    shop.target().execute("alter table sale drop constraint never");
    cluster.run("stop auto_ext");
    cluster.importParams(
        "auto_rep", "REPLICAT auto_rep\nUSERIDALIAS auto_tgt\nMAP public.*, TARGET nowhere.*;");
    cluster.node(0).terminate();
    cluster.startAll();

    TestCluster.await("the row")
        .until(() -> shop.target().digests().equals(shop.source().digests()));
    assertThat(timesInReport("by AUTORESTART")).isEqualTo(2);
    assertThat(timesInReport("by AUTOSTART")).isEqualTo(1);
    assertThat(cluster.process("auto_rep").paramsVersion()).isEqualTo(1);
    assertThat(cluster.process("auto_ext").status()).isEqualTo(Status.STOPPED);
  }

  private static long timesInReport(String words) {
    return cluster.run("view report auto_rep").lines().filter(line -> line.contains(words)).count();
  }
}
