package io.strait.node.cluster.coordinator;

import io.strait.config.params.ManagerParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import io.strait.node.support.run.Phase;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * AUTOSTART and AUTORESTART. Transient faults need neither, since a process retries those itself.
 * Restarts are counted in memory, so a coordinator that moves counts afresh.
 */
final class RestartPolicy {
  /** The restarts of one process since its window began. */
  private static final class History {
    Instant windowBegan = Instant.now();
    int restarts;
    long abendedOrder;
    Instant abendSeen = Instant.now();
  }

  private final Services services;
  private final AtomicBoolean justStarted;
  private final Map<String, History> histories = new HashMap<>();

  RestartPolicy(Services services, AtomicBoolean justStarted) {
    this.services = services;
    this.justStarted = justStarted;
  }

  void apply(ManagerParams policy, Catalog catalog, Map<String, ProcessReport> reports) {
    if (reports.keySet().containsAll(catalog.groups().keySet()) && justStarted.getAndSet(false)) {
      catalog.groups().values().stream()
          .filter(group -> !group.task() && policy.autoStart().stream().anyMatch(group::isIn))
          .filter(group -> !group.order().run() || hasAbended(group, reports))
          .forEach(group -> start(group, "AUTOSTART"));
      return;
    }
    for (Group group : catalog.groups().values()) {
      if (!group.task() && hasAbended(group, reports)) {
        policy.autoRestart().stream()
            .filter(rule -> group.isIn(rule.groups()))
            .findFirst()
            .ifPresent(rule -> restartIfDue(group, rule));
      }
    }
  }

  private static boolean hasAbended(Group group, Map<String, ProcessReport> reports) {
    ProcessReport report = reports.get(group.name());
    return report != null
        && report.phase() == Phase.ABENDED
        && report.order() == group.order().number();
  }

  private void restartIfDue(Group group, ManagerParams.AutoRestart rule) {
    History history = histories.computeIfAbsent(group.entityId(), any -> new History());
    Instant now = Instant.now();
    if (history.abendedOrder != group.order().number()) {
      history.abendedOrder = group.order().number();
      history.abendSeen = now;
      if (now.isAfter(history.windowBegan.plus(rule.reset()))) {
        history.windowBegan = now;
        history.restarts = 0;
      }
    }
    if (history.restarts <= rule.retries() && !now.isBefore(history.abendSeen.plus(rule.delay()))) {
      history.restarts++;
      start(group, "AUTORESTART");
    }
  }

  /** With the parameters that it last ran with: an edit waits for an operator's START. */
  private void start(Group group, String by) {
    Group.Order last = group.order();
    if (last.paramsVersion() == 0) {
      services.report(
          ManagerParams.FILE_NAME, by + " skips " + group + ", which no operator has started yet.");
      return;
    }
    services.catalog().propose(new CatalogEvent.Ordered(group.name(), last.restart()));
    services.report(ManagerParams.FILE_NAME, by + " starts " + group + ".");
    services.report(group.name(), "Started by " + by + ".");
  }
}
