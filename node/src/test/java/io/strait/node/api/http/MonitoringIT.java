package io.strait.node.api.http;

import static io.strait.node.testing.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.strait.config.api.Reply;
import io.strait.node.testing.Programs;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestHttp;
import io.strait.node.testing.TestNode;
import io.strait.node.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What Prometheus, a load balancer and a log collector see of two nodes. One dies at the end. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MonitoringIT {
  private static final String LAG = "strait_end_to_end_lag_seconds";
  private static final String EXTRACT = "{kind=\"EXTRACT\",process=\"m_ext\"}";
  private static final String REPLICAT = "{kind=\"REPLICAT\",process=\"m_rep\"}";

  @AutoClose static final TestPostgres SERVER = TestPostgres.start();
  static final TestDatabase SOURCE = SERVER.newDatabase();

  static TestCluster cluster;
  static TestHttp monitor;

  @BeforeAll
  static void start() {
    cluster =
        TestCluster.builder()
            .nodes(2)
            .journal(SERVER.newDatabase())
            .arguments("--json-log")
            .javaOptions("-Dstrait.source.check-every=1s")
            .start();
    SOURCE.execute("create table t (id int primary key)");
    cluster.replicate("m", SOURCE, SERVER.newDatabase(), "public.*");
    monitor =
        new TestHttp(
            cluster.node(0),
            cluster.cli().reply(Reply.NewToken.class, "add token monitor, role viewer").token());
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  @Order(1)
  void lagGrowsWhileAnythingIsStoppedAndFallsToNothingOnAnIdleSource() {
    cluster.run("stop m_rep");
    SOURCE.execute("insert into t select generate_series(1, 7)");
    cluster.script("wait m_ext, timeout 60\nstop m_ext");
    awaitMetric("strait_lag_seconds" + REPLICAT, lag -> lag > 1);

    cluster.run("start m_rep");
    awaitMetric("strait_changes_total" + REPLICAT, changes -> changes == 7);
    awaitMetric("strait_lag_seconds" + REPLICAT, lag -> lag == 0);
    awaitMetric(LAG + REPLICAT, lag -> lag > 3);

    cluster.run("start m_ext");
    awaitMetric(LAG + REPLICAT, lag -> lag == 0);
    assertThat(scrape())
        .containsKey("strait_source_retained_log_bytes" + EXTRACT)
        .containsEntry("strait_nodes{status=\"UP\"}", 2.0)
        .containsEntry("strait_abends_total" + REPLICAT, 0.0);
  }

  @Test
  @Order(2)
  void theManualListsEveryMetricAndTheRulesUseNoOther() throws IOException {
    Set<String> served =
        new HashSet<>(
            Set.of("strait_load_rows", "strait_load_estimated_rows", "strait_load_tables_left"));
    served.addAll(namesIn(String.join("\n", scrape().keySet())));

    assertThat(namesIn(Files.readString(Programs.inCheckout("docs/monitoring.md"))))
        .isEqualTo(served);
    assertThat(namesIn(Files.readString(Programs.inCheckout("examples/prometheus/alerts.yml"))))
        .isSubsetOf(served);
    assertThat(new TestHttp(cluster.node(0), "").get("/metrics").statusCode()).isEqualTo(401);
  }

  @Test
  @Order(3)
  void healthFollowsADrainAndADeath() {
    TestNode other = cluster.node(1);
    var probe = new TestHttp(other, "");
    assertThat(probe.get("/health/ready").statusCode()).isEqualTo(200);
    cluster.cli(other).run("drain node " + other.address()).succeeded();
    assertThat(probe.get("/health/ready").statusCode()).isEqualTo(503);
    assertThat(probe.get("/health/live").statusCode()).isEqualTo(200);
    assertThat(scrape()).containsEntry("strait_failovers_total", 0.0);

    other.kill();
    awaitMetric("strait_failovers_total", failovers -> failovers == 1);
    await("a settled cluster").until(() -> monitor.get("/health/settled").statusCode() == 200);
    assertThat(scrape()).containsEntry("strait_nodes{status=\"UP\"}", 1.0);
  }

  @Test
  @Order(4)
  void everyLineOfTheLogIsJson() {
    assertThat(
            cluster
                .node(0)
                .log()
                .lines()
                .map(line -> JsonParser.parseString(line).getAsJsonObject()))
        .allMatch(line -> line.has("timestamp") && line.has("level"))
        .anySatisfy(
            line -> {
              assertThat(line.get("formattedMessage").getAsString()).contains("is evicted");
              assertThat(line.get("kvpList")).hasToString("[{\"subject\":\"mgr\"}]");
            });
  }

  private static void awaitMetric(String series, Predicate<Double> condition) {
    await(series)
        .untilAsserted(
            () -> assertThat(scrape()).extractingByKey(series).isNotNull().matches(condition));
  }

  private static Map<String, Double> scrape() {
    Map<String, Double> values = new TreeMap<>();
    monitor
        .get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith("strait_"))
        .forEach(
            line ->
                values.put(
                    line.substring(0, line.lastIndexOf(' ')),
                    Double.valueOf(line.substring(line.lastIndexOf(' ')))));
    return values;
  }

  private static Set<String> namesIn(String text) {
    return Pattern.compile("strait_[a-z_]+")
        .matcher(text)
        .results()
        .map(java.util.regex.MatchResult::group)
        .collect(Collectors.toSet());
  }
}
