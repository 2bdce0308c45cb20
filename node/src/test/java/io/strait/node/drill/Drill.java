package io.strait.node.drill;

import static io.strait.node.testing.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo;
import io.strait.config.api.ProcessInfo.Status;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestMariaDb;
import io.strait.node.testing.TestPostgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/**
 * A bank at a source, an auditor at a target, and clusters between them that suffer faults. Source,
 * target and journal have a server each, so that one can crash alone.
 */
final class Drill implements AutoCloseable {
  final TestPostgres sourceServer;
  final TestPostgres targetServer;
  final TestPostgres journalServer;
  final TestDatabase source;
  final TestDatabase target;
  final Bank bank;

  private final Random random = new Random(Plan.SEED);
  private final List<TestCluster> clusters = new ArrayList<>();
  private final long began = System.nanoTime();
  private final List<Auditor> auditors = new ArrayList<>();

  /** The settings are lines of every server's postgresql.conf. */
  Drill(String name, String... settings) {
    sayName(name);
    sourceServer = TestPostgres.start(settings);
    targetServer = TestPostgres.start(settings);
    journalServer = TestPostgres.start(settings);
    source = sourceServer.newDatabase();
    target = targetServer.newDatabase();
    bank = new Bank(source, Plan.SEED);
  }

  /** With the bank on MariaDB. The one PostgreSQL database is its target, and a source in turn. */
  Drill(String name, TestMariaDb.Database bankDatabase) {
    sayName(name);
    targetServer = TestPostgres.start();
    sourceServer = targetServer;
    journalServer = TestPostgres.start();
    target = targetServer.newDatabase();
    source = target;
    bank = new Bank(bankDatabase, Plan.SEED);
  }

  /** Takes charge of a cluster, whose nodes are started again after each fault. */
  TestCluster add(TestCluster.Builder builder) {
    TestCluster cluster = builder.build();
    clusters.add(cluster);
    return cluster;
  }

  /** From now on the target must hold whole transactions. */
  void beginAudit() {
    beginAudit(target.url());
  }

  void beginAudit(String... urls) {
    Stream.of(urls).map(Auditor::new).forEach(auditors::add);
    awaitFlow();
  }

  void suffer(Map<String, Runnable> faults, List<String> shortRun) {
    Plan.choose(faults.keySet(), shortRun).forEach(name -> suffer(name, faults.get(name)));
  }

  void suffer(String name, Runnable fault) {
    Duration unused = takeLongestStall();
    try {
      fault.run();
      awaitFlow();
      clusters.forEach(TestCluster::startAll);
      await("every process runs")
          .untilAsserted(
              () -> assertThat(processes()).allMatch(each -> each.status() == Status.RUNNING));
      awaitFlow();
    } catch (RuntimeException | AssertionError e) {
      say("%s FAILED, with the seed %d", name, Plan.SEED);
      throw e;
    }
    say("%-36s stalled %5.1f s", name, takeLongestStall().toMillis() / 1000.0);
  }

  /** Waits until an audit has passed a transfer that was made after this call. */
  void awaitFlow() {
    long before = bank.progress();
    try {
      await("transfers reach the target").until(() -> progress() > before);
    } catch (ConditionTimeoutException e) {
      throw new AssertionError("Transfers do not reach the target: " + processes(), e);
    }
  }

  <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Lets time pass, where the time is part of the fault. */
  void hold(Duration least, Duration most) {
    Duration time = Duration.ofMillis(random.nextLong(least.toMillis(), most.toMillis()));
    await("the fault lasts").pollDelay(time).untilAsserted(() -> auditors.forEach(Auditor::check));
  }

  /** Ends the transfers. The target must then become equal to the source. */
  void finish() {
    settle();
    assertThat(target.digests()).containsKey("bank.ledger").isEqualTo(source.digests());
  }

  /** Ends the transfers, and waits until the last has passed every audit. */
  void settle() {
    bank.close();
    long last = bank.progress();
    await("the last transfer reaches the target").until(() -> progress() == last);
    say(
        "All arrived: %d ledger rows, %d audits",
        last, auditors.stream().mapToLong(Auditor::audits).sum());
  }

  void say(String format, Object... values) {
    System.out.printf(
        Locale.ROOT,
        "[drill %3d s] %s%n",
        Duration.ofNanos(System.nanoTime() - began).toSeconds(),
        String.format(Locale.ROOT, format, values));
  }

  @Override
  public void close() {
    clusters.forEach(TestCluster::close);
    List.of(sourceServer, targetServer, journalServer).forEach(TestPostgres::close);
    bank.close();
    auditors.forEach(Auditor::close);
  }

  private void sayName(String name) {
    say("%s, with the seed %d (-Dstrait.drill.seed=%2$d)", name, Plan.SEED);
  }

  private long progress() {
    return auditors.stream().mapToLong(Auditor::progress).min().orElseThrow();
  }

  private Duration takeLongestStall() {
    return Collections.max(auditors.stream().map(Auditor::takeLongestStall).toList());
  }

  private List<ProcessInfo> processes() {
    return clusters.stream().flatMap(cluster -> cluster.processes().stream()).toList();
  }
}
