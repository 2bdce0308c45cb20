package io.strait.node.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo.Status;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Trails and tables that are added, moved or left out while changes go on. */
class ReroutingIT {
  private static TestDatabase journal;
  private static TestCluster cluster;

  private final Shop shop = Shop.on(TestPostgres.shared());

  @BeforeAll
  static void start() {
    journal = TestPostgres.shared().newDatabase();
    cluster = TestCluster.of(1, journal);
  }

  @AfterAll
  static void stop() {
    cluster.close();
    journal.close();
  }

  @AfterEach
  void cleanUp() {
    cluster.script("STOP *\nDELETE *");
    cluster.cli().script("DELETE CONNECTION src\nDELETE CONNECTION tgt");
    shop.close();
  }

  private void connect() {
    shop.target().execute(Shop.TABLE);
    cluster.script(
        "ADD CONNECTION src, URL '"
            + shop.source().url()
            + "'\nADD CONNECTION tgt, URL '"
            + shop.target().url()
            + "'");
    cluster.importParams("rep", "REPLICAT rep\nUSERIDALIAS tgt\nMAP public.*, TARGET public.*;");
  }

  private void startWhileTrailRefusesEvents(String process, String trail) {
    journal.execute(
        "alter table strait.event_journal add constraint refuse check (persistence_id <> 'trail|"
            + trail
            + "')");
    cluster.run("start " + process);
    cluster.awaitStatus(process, Status.RETRYING);
    journal.execute("alter table strait.event_journal drop constraint refuse");
  }

  @Test
  void aTrailWhoseFirstWriteFailsMissesNothingThatAnotherGot() {
    connect();
    cluster.importParams(
        "cap", "EXTRACT cap\nUSERIDALIAS src\nEXTTRAIL a1\nEXTTRAIL a2\nTABLE public.*;");
    cluster.importParams("pump", "EXTRACT pump\nEXTTRAIL a3\nEXTTRAIL a4\nTABLE public.*;");
    cluster.script(
        "ADD EXTRACT cap, TRANLOG, BEGIN NOW\nADD EXTRACT pump, EXTTRAILSOURCE a2\nADD REPLICAT rep, EXTTRAIL a4");
    shop.sell(3);

    startWhileTrailRefusesEvents("cap", "a2");
    cluster.run("wait cap");
    startWhileTrailRefusesEvents("pump", "a4");
    cluster.run("start rep");

    shop.assertEqualAfterWaitingFor(cluster, "rep");

    cluster.importParams("cap", "EXTRACT cap\nUSERIDALIAS src\nEXTTRAIL a5\nTABLE public.*;");
    assertThat(cluster.scriptFailing("STOP cap\nSTART cap"))
        .contains("Name its earlier trail again");
  }

  @Test
  void aReplicatThatMovesToALaggingTrailRepeatsNothingAndNoticesARenameUpstream() {
    connect();
    cluster.importParams("cap", "EXTRACT cap\nUSERIDALIAS src\nEXTTRAIL b1\nTABLE public.*;");
    cluster.importParams("pump", "EXTRACT pump\nEXTTRAIL b2\nTABLE public.sale;");
    cluster.script(
        "ADD EXTRACT cap, TRANLOG, BEGIN NOW\nADD EXTRACT pump, EXTTRAILSOURCE b1\nADD REPLICAT rep, EXTTRAIL b1\nSTART *");
    shop.sell(1);
    cluster.script("WAIT pump\nSTOP pump");
    shop.sell(2);
    cluster.script(
        "WAIT rep\nSTOP rep\nDELETE rep\nADD REPLICAT rep, EXTTRAIL b2\nSTART rep\nSTOP rep\nSTART *");
    shop.sell(4);
    shop.assertEqualAfterWaitingFor(cluster, "rep");

    shop.source()
        .execute(
            "alter table sale rename to away; insert into away values (0); alter table away rename to sale");
    assertThat(cluster.awaitStatus("rep", Status.ABENDED).error())
        .contains("public.sale was renamed")
        .doesNotContain("away");
  }

  @Test
  void aTableThatWasLeftOutIsLoadedAgainWhenItComesBack() {
    shop.source().execute("create table always (n int)");
    shop.sell(1);
    cluster.replicate("back", shop.source(), shop.target(), "public.*");
    cluster
        .cli()
        .run(
            "replicate",
            "back",
            "--from",
            shop.source().url(),
            "--to",
            shop.target().url(),
            "--tables",
            "public.*",
            "--exclude",
            "public.sale")
        .succeeded();
    shop.sell(2);
    List<String> all =
        List.of(
            "replicate",
            "back",
            "--from",
            shop.source().url(),
            "--to",
            shop.target().url(),
            "--tables",
            "public.*");

    assertThat(cluster.runFailing(all.toArray(String[]::new)))
        .contains("public.sale", "--overwrite");
    cluster.run(Stream.concat(all.stream(), Stream.of("--overwrite")).toArray(String[]::new));
    shop.assertEqualAfterWaitingFor(cluster, "back_rep");

    for (String exclusion : List.of("MAPEXCLUDE public.sale\n", "")) {
      cluster.importParams(
          "back_rep",
          "REPLICAT back_rep\nUSERIDALIAS back_tgt\n" + exclusion + "MAP public.*, TARGET *.*;");
      cluster.cli().script("STOP back_rep\nSTART back_rep\nWAIT back_rep");
    }
    assertThat(cluster.awaitStatus("back_rep", Status.ABENDED).error())
        .contains("TARGET_NOT_EMPTY", "public.sale");
  }
}
