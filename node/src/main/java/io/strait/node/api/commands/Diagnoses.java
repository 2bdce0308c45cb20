package io.strait.node.api.commands;

import io.strait.config.api.ProcessInfo;
import io.strait.config.names.Groups;
import io.strait.config.params.ExtractParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.catalog.Trail;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import io.strait.node.replication.trail.Placement;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.LockWait;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Scope;
import io.strait.node.support.threads.Threads;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.trail.TrailStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What INFO shows besides a process's report. It may ask a target, so monitors do not get it. */
final class Diagnoses {
  /** A replicat that has moved more lately than this waits for nothing. */
  private static final long STUCK_MILLIS = 1000;

  private static final Duration LONGEST_QUESTION = Duration.ofSeconds(3);

  private final Services services;
  private final Catalog catalog;

  Diagnoses(Services services, Catalog catalog) {
    this.services = services;
    this.catalog = catalog;
  }

  /**
   * A reader with nothing to read is as good as checkpointed, which GoldenGate's shows by writing
   * one.
   */
  static long sinceCheckpoint(Group group, ProcessReport report, TrailStore trails) {
    long now = System.currentTimeMillis();
    long since = Math.max(report.progress().asOf(), group.addedAt());
    Placement place = group.placement();
    if (place != null && report.phase() == Phase.RUNNING) {
      long waiting =
          trails
              .markFrom(place.trail(), nextEvent(group, report.progress()))
              .map(mark -> mark.storedAt().toEpochMilli())
              .orElse(now);
      since = Math.max(since, waiting);
    }
    return Math.max(0, now - since);
  }

  /** The targets are asked side by side, and none for long. */
  Map<String, ProcessInfo.Diagnosis> of(List<Group> groups, Map<String, ProcessReport> reports) {
    Scope scope = new Scope();
    try {
      Map<String, CompletableFuture<List<String>>> waits = new HashMap<>();
      groups.stream()
          .filter(group -> isStuck(group, reports.get(group.name())))
          .forEach(group -> waits.put(group.name(), lockWaits(group, scope)));
      Map<String, ProcessInfo.Diagnosis> found = new HashMap<>();
      for (Group group : groups) {
        ProcessReport report = reports.get(group.name());
        found.put(
            group.name(),
            new ProcessInfo.Diagnosis(
                report != null && report.hasFinished(group),
                report == null ? null : failedEvent(group, report),
                remoteTrails(group),
                waits
                    .getOrDefault(group.name(), CompletableFuture.completedFuture(List.of()))
                    .join()));
      }
      return found;
    } finally {
      scope.abort();
    }
  }

  List<ProcessInfo.RemoteTrail> remoteTrails(Group group) {
    if (group.type() != Groups.Type.EXTRACT) {
      return List.of();
    }
    List<String> local = catalog.trailsWrittenBy(group.name()).stream().map(Trail::name).toList();
    return services.paramsInForceOrNewest(group, ExtractParams.class).stream()
        .flatMap(params -> params.outputs().stream())
        .filter(
            output ->
                output.kind() != ExtractParams.OutputKind.TASK && !local.contains(output.trail()))
        .flatMap(
            output ->
                Stream.ofNullable(output.remote())
                    .map(
                        remote ->
                            new ProcessInfo.RemoteTrail(
                                output.trail(),
                                (remote.host().contains(":")
                                        ? "[" + remote.host() + "]"
                                        : remote.host())
                                    + ":"
                                    + remote.port())))
        .toList();
  }

  private static long nextEvent(Group reader, Progress progress) {
    long needed = reader.needsFrom(progress);
    return needed == progress.event() ? needed + 1 : needed;
  }

  /** A checkpoint can lie within an event. */
  private @Nullable Long failedEvent(Group group, ProcessReport report) {
    Placement place = group.placement();
    Progress progress = report.progress();
    if (place == null || report.phase() != Phase.ABENDED) {
      return null;
    }
    boolean isWithin =
        group.needsFrom(progress) == progress.event()
            && services
                .trails()
                .event(place.trail(), progress.event())
                .map(TrailEvent::batch)
                .filter(
                    batch ->
                        batch.position().csn() > progress.csn()
                            || batch.kind().leavesTransactionOpen())
                .isPresent();
    long event = isWithin ? progress.event() : nextEvent(group, progress);
    return event <= services.trails().last(place.trail()) ? event : null;
  }

  private boolean isStuck(Group group, @Nullable ProcessReport report) {
    return group.kind() == Group.Kind.REPLICAT
        && group.order().connection() != null
        && report != null
        && !report.isIdle()
        && sinceCheckpoint(group, report, services.trails()) >= STUCK_MILLIS;
  }

  /** A target that does not answer is the replicat's own to report. */
  private CompletableFuture<List<String>> lockWaits(Group replicat, Scope scope) {
    return CompletableFuture.supplyAsync(
            () -> {
              Access access =
                  services.access(catalog, replicat, Owner.admin(services.clusterId()), scope);
              try (TargetDatabase target =
                  Connectors.of(access.endpoint()).openTargetDatabase(access)) {
                // Of any run: only epoch 0 has another label.
                return target
                    .lockWaits(new Owner(services.clusterId(), replicat.name(), 1))
                    .stream()
                    .map(LockWait::describe)
                    .distinct()
                    .toList();
              }
            },
            work -> Threads.start("lock-waits", work))
        .exceptionally(unreachable -> List.of())
        .completeOnTimeout(List.of(), LONGEST_QUESTION.toMillis(), TimeUnit.MILLISECONDS);
  }
}
