package io.strait.node.cluster.coordinator;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.params.ManagerParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.process.Lag;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Holds the lag of running processes against the thresholds of mgr.prm. */
final class LagWatch {
  private final Services services;
  private final Map<String, Instant> notedAt = new HashMap<>();

  LagWatch(Services services) {
    this.services = services;
  }

  /** Returns an alarm for each process past LAGCRITICAL, by name. */
  Map<String, String> check(
      ManagerParams policy, Catalog catalog, Map<String, ProcessReport> reports) {
    Map<String, String> alarms = new HashMap<>();
    Duration critical = policy.lagCritical();
    Duration notable = policy.lagInfo();
    for (Group group : catalog.groups().values()) {
      ProcessReport report = reports.get(group.name());
      if (report == null || !group.order().run() || (critical == null && notable == null)) {
        continue;
      }
      Duration lag = Duration.ofMillis(Lag.millis(group, report.progress(), services));
      if (critical != null && lag.compareTo(critical) > 0) {
        alarms.put(group.name(), "Its lag is above the critical " + critical.toSeconds() + " s.");
      }
      Instant due =
          notedAt
              .getOrDefault(group.name(), Instant.EPOCH)
              .plus(requireNonNullElse(policy.lagReportEvery(), Duration.ofHours(1)));
      if (notable != null && lag.compareTo(notable) > 0 && Instant.now().isAfter(due)) {
        notedAt.put(group.name(), Instant.now());
        services.report(
            ManagerParams.FILE_NAME, "Lag of " + group + " is " + lag.toMillis() + " ms.");
      }
    }
    return alarms;
  }
}
