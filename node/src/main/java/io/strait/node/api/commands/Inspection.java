package io.strait.node.api.commands;

import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import io.strait.config.Version;
import io.strait.config.api.ProcessInfo;
import io.strait.config.api.ProcessInfo.Status;
import io.strait.config.api.Reply;
import io.strait.config.command.ClusterCommands;
import io.strait.config.command.WatchCommands;
import io.strait.config.names.Groups;
import io.strait.config.names.NamePattern;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.catalog.Trail;
import io.strait.node.cluster.coordinator.CoordinatorCommand.Overview;
import io.strait.node.cluster.coordinator.TrailHold;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Lag;
import io.strait.node.cluster.process.MappingLag;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import io.strait.node.replication.trail.Placement;
import io.strait.node.spi.capture.Rewindable;
import io.strait.node.support.run.LoadProgress;
import io.strait.node.support.run.Progress;
import io.strait.persistence.change.Position;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.trail.TrailStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** INFO and LAG. INFO answers also while the journal or the coordinator is away. */
final class Inspection {
  private final Incarnation.Joined node;
  private final Services services;

  Inspection(Incarnation.Joined node) {
    this.node = node;
    services = node.services();
  }

  private Reply.Processes processes(Groups wanted, boolean tasksOnly, boolean diagnoses) {
    Overview overview = node.coordinator().overviewOrLastSeen();
    List<Group> groups =
        overview.catalog().select(wanted).stream()
            .filter(group -> !tasksOnly || group.task())
            .toList();
    Map<String, ProcessReport> reports = node.processes().inspect(groups);
    Map<String, ProcessInfo.Diagnosis> found =
        diagnoses
            ? fromJournal(() -> new Diagnoses(services, overview.catalog()).of(groups, reports))
                .orElse(Map.of())
            : Map.of();
    return new Reply.Processes(
        groups.stream()
            .map(group -> info(overview, group, reports.get(group.name()), found.get(group.name())))
            .toList());
  }

  Reply.Processes processes(Overview overview, List<Group> groups) {
    Map<String, ProcessReport> reports = node.processes().inspect(groups);
    return new Reply.Processes(
        groups.stream().map(group -> info(overview, group, reports.get(group.name()))).toList());
  }

  ProcessInfo info(Overview overview, Group group, @Nullable ProcessReport report) {
    return info(overview, group, report, null);
  }

  private ProcessInfo info(
      Overview overview,
      Group group,
      @Nullable ProcessReport report,
      ProcessInfo.@Nullable Diagnosis diagnosis) {
    Optional<String> journalAway = node.watch().journalAway().filter(any -> group.order().run());
    Status status = status(group, report);
    String error = report == null ? null : report.error();
    if (journalAway.isPresent() && status != Status.ABENDED) {
      status = Status.RETRYING;
      error = journalAway.get();
    }
    Progress progress = report == null ? Progress.NONE : report.progress();
    LoadProgress load = report == null ? null : report.load();
    Placement place = group.placement();
    return new ProcessInfo(
        group.name(),
        ProcessInfo.Type.valueOf(group.kind().name()),
        status,
        report == null ? null : report.node(),
        report == null ? null : lag(group, progress),
        error,
        progress.csn() == 0 ? null : Position.format(progress.csn()),
        progress.event(),
        group.order().connection(),
        place == null ? null : place.trail(),
        overview.catalog().trailsWrittenBy(group.name()).stream().map(Trail::name).toList(),
        group.order().paramsVersion(),
        report == null ? 0 : report.changes(),
        load == null
            ? null
            : new ProcessInfo.Load(
                load.tablesDone(), load.tables(), load.rows(), load.estimatedRows()),
        overview.concerns().alarms().getOrDefault(group.name(), List.of()),
        oldestLog(group),
        detail(group),
        report == null || !Lag.isMeasured(group)
            ? null
            : fromJournal(() -> Diagnoses.sinceCheckpoint(group, report, services.trails()))
                .orElse(null),
        diagnosis);
  }

  <T> Optional<T> fromJournal(Supplier<T> query) {
    try {
      return node.watch().journalAway().isPresent() ? Optional.empty() : Optional.of(query.get());
    } catch (JournalException away) {
      return Optional.empty();
    }
  }

  private @Nullable String oldestLog(Group group) {
    String capture = group.kind() == Group.Kind.EXTRACT ? group.capture() : null;
    try {
      return capture == null || node.watch().journalAway().isPresent()
          ? null
          : Rewindable.oldestNeeded(services.journal(), capture).orElse(null);
    } catch (JournalException away) {
      return null;
    }
  }

  private @Nullable String detail(Group group) {
    try {
      return group.kind() == Group.Kind.MAPPING && node.watch().journalAway().isEmpty()
          ? new Mappings(node).detail(group)
          : null;
    } catch (JournalException away) {
      return null;
    }
  }

  private static Status status(Group group, @Nullable ProcessReport report) {
    if (report == null) {
      return group.order().run() ? Status.STARTING : Status.STOPPED;
    }
    boolean restarting = group.order().run() && report.order() < group.order().number();
    return restarting ? Status.STARTING : Status.valueOf(report.phase().name());
  }

  private @Nullable Long lag(Group group, Progress progress) {
    try {
      return node.watch().journalAway().isPresent()
              || !(Lag.isMeasured(group) || MappingLag.isKnown(progress))
          ? null
          : Lag.millis(group, progress, services);
    } catch (JournalException away) {
      return null;
    }
  }

  void register(Handlers handlers) {
    handlers.on(
        WatchCommands.Info.class,
        (info, context) -> processes(info.processes(), info.tasksOnly(), true));
    handlers.on(
        WatchCommands.Lag.class, (lag, context) -> processes(lag.processes(), false, false));
    handlers.on(ClusterCommands.InfoCluster.class, (info, context) -> cluster());
    handlers.on(ClusterCommands.InfoManager.class, (info, context) -> cluster());
    handlers.on(ClusterCommands.InfoAgent.class, (info, context) -> agent());
    handlers.on(ClusterCommands.Versions.class, (info, context) -> versions(context));
    handlers.on(ClusterCommands.InfoTrail.class, (info, context) -> trails(info.trails()));
  }

  Reply cluster() {
    Collection<Group> groups = node.coordinator().overviewOrLastSeen().catalog().groups().values();
    return new Reply.Nodes(nodes(node.processes().inspect(groups)));
  }

  List<Reply.NodeInfo> nodes(Map<String, ProcessReport> reports) {
    return node.watch().nodes().stream()
        .map(
            each ->
                new Reply.NodeInfo(
                    each.address(),
                    each.status(),
                    each.coordinator(),
                    each.version(),
                    reports.entrySet().stream()
                        .filter(report -> each.address().equals(report.getValue().node()))
                        .map(Map.Entry::getKey)
                        .sorted()
                        .toList()))
        .toList();
  }

  Reply trails(NamePattern names) {
    Catalog catalog = services.catalog().read();
    List<Reply.TrailInfo> trails = new ArrayList<>();
    catalog.trails().values().stream()
        .filter(trail -> names.matches(trail.name()))
        .forEach(
            trail ->
                trails.add(
                    info(
                        catalog,
                        trail,
                        node.processes().inspect(catalog.readersOf(trail.name())))));
    Diagnoses diagnoses = new Diagnoses(services, catalog);
    for (Group writer : catalog.groups().values()) {
      diagnoses.remoteTrails(writer).stream()
          .filter(trail -> names.matches(trail.name()))
          .forEach(
              trail ->
                  trails.add(
                      new Reply.TrailInfo(
                          trail.name(), writer.name(), 0, 0, 0, List.of(), null, trail.host())));
    }
    if (trails.isEmpty() && !names.isWildcard()) {
      throw new InputException("there is no trail " + names + "; INFO TRAIL * lists them");
    }
    return new Reply.Trails(trails);
  }

  Reply.TrailInfo info(Catalog catalog, Trail trail, Map<String, ProcessReport> reports) {
    List<Group> readers = catalog.readersOf(trail.name());

    TrailStore.Extent extent = services.trails().extent(trail.name());
    return new Reply.TrailInfo(
        trail.name(),
        trail.writer(),
        extent.first(),
        extent.last(),
        extent.bytes(),
        readers.stream()
            .map(
                reader ->
                    new Reply.TrailReaderInfo(
                        reader.name(),
                        Optional.ofNullable(reports.get(reader.name()))
                            .map(r -> r.progress().event())
                            .orElse(0L)))
            .toList(),
        TrailHold.of(catalog, trail.name(), reports).reader(),
        null);
  }

  private Reply agent() {
    return Results.of(
        "The API is running, in the agent's place, at "
            + node.watch().apis().stream().map(String::valueOf).collect(joining(", "))
            + ".");
  }

  private Reply versions(Handlers.Context context) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Strait "
            + Version.current()
            + ", on Java "
            + Runtime.version()
            + " and "
            + System.getProperty("os.name"));
    if (context.session().login() != null) {
      lines.add("Database: " + Connections.describe(services, context.endpoint()));
    }
    return new Reply.Messages(lines);
  }
}
