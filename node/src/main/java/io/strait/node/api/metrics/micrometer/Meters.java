package io.strait.node.api.metrics.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.strait.config.Version;
import io.strait.config.api.ClusterStatus;
import io.strait.config.api.ProcessInfo;
import io.strait.config.api.Reply;
import io.strait.node.api.metrics.Exposition;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The metrics of docs/monitoring.md. Each scrape has a registry of its own, so nothing runs between
 * scrapes and a deleted process leaves no series. A value that is not known is left out.
 */
public final class Meters implements Exposition {
  private static final List<String> NODE_STATUSES =
      List.of("JOINING", "UP", "DRAINED", "UNREACHABLE", "LEAVING", "DOWN");

  @Override
  public String of(ClusterStatus status) {
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    try {
      cluster(new Series(registry, Tags.empty()), status);
      status.processes().forEach(process -> process(registry, process));
      status.trails().forEach(trail -> trail(registry, trail));
      jvm(registry);
      return registry.scrape();
    } finally {
      registry.close();
    }
  }

  private static void cluster(Series series, ClusterStatus status) {
    series
        .with("version", Version.current())
        .with("node", status.node())
        .gauge("node.info", "The node that was scraped", 1);
    series.gauge(
        "journal.up",
        "Whether this node reaches the journal database",
        status.journalError() == null ? 1 : 0);
    series.counter(
        "failovers", "Nodes that went without handing their work over", status.failovers());
    for (String each : NODE_STATUSES) {
      long nodes = status.nodes().stream().filter(node -> node.status().equals(each)).count();
      series.with("status", each).gauge("nodes", "Nodes, as this one sees them", nodes);
    }
  }

  private static void process(MeterRegistry registry, ClusterStatus.Watched process) {
    ProcessInfo info = process.info();
    var series =
        new Series(
            registry,
            Tags.of("process", info.name(), "kind", process.task() ? "TASK" : info.type().name()));
    for (ProcessInfo.Status each : ProcessInfo.Status.values()) {
      series
          .with("status", each.name())
          .gauge(
              "process.status",
              "1 for the status that the process has",
              each == info.status() ? 1 : 0);
    }
    if (info.node() != null) {
      series.with("node", info.node()).gauge("process.placed", "Where the process runs", 1);
    }
    series.gauge("process.alarms", "Alarms that INFO shows", info.alarms().size());
    series.gauge("lag.seconds", "How far the process itself is behind", seconds(info.lagMillis()));
    series.gauge(
        "end.to.end.lag.seconds",
        "How far its output is behind the source",
        seconds(process.endToEndLagMillis()));
    series.gauge(
        "source.retained.log.bytes",
        "Log that the source keeps for the extract",
        process.retainedLogBytes());
    ClusterStatus.Counts totals = process.totals();
    if (totals != null) {
      series.counter("changes", "Inserts, updates and deletes", totals.changes());
      series.counter("transactions", "Source transactions", totals.transactions());
      series.counter("discards", "Discarded records", totals.discards());
      series.counter("abends", "Stops for a fault that needs an operator", totals.abends());
    }
    ProcessInfo.Load load = info.load();
    if (load != null && info.status() == ProcessInfo.Status.LOADING) {
      series.gauge("load.rows", "Rows that the load has copied", load.rows());
      series.gauge(
          "load.estimated.rows", "The source's estimate of them all", load.estimatedRows());
      series.gauge(
          "load.tables.left", "Tables that it has not finished", load.tables() - load.tablesDone());
    }
  }

  private static void trail(MeterRegistry registry, Reply.TrailInfo trail) {
    var series = new Series(registry, Tags.of("trail", trail.name()));
    series.gauge("trail.size.bytes", "What the journal database holds of the trail", trail.bytes());
    series.counter("trail.events", "Events written", trail.lastEvent());
  }

  private static void jvm(MeterRegistry registry) {
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
    // Micrometer's own gauge of usage needs a binder that lives between scrapes.
    FunctionCounter.builder(
            "process.cpu.seconds",
            ProcessHandle.current(),
            self -> self.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1000.0)
        .description("Processor time that the node has used")
        .register(registry);
  }

  private static @Nullable Double seconds(@Nullable Long millis) {
    return millis == null ? null : millis / 1000.0;
  }

  private record Series(MeterRegistry registry, Tags tags) {
    Series with(String label, String value) {
      return new Series(registry, tags.and(label, value));
    }

    void gauge(String name, String help, @Nullable Number value) {
      if (value != null) {
        Gauge.builder("strait." + name, () -> value)
            .description(help)
            .tags(tags)
            .register(registry);
      }
    }

    void counter(String name, String help, @Nullable Long value) {
      if (value != null) {
        // The meter holds its object only weakly.
        FunctionCounter.builder("strait." + name, registry, any -> value)
            .description(help)
            .tags(tags)
            .register(registry);
      }
    }
  }
}
