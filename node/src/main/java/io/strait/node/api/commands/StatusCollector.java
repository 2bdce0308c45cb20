package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.api.ClusterStatus;
import io.strait.config.api.ProcessInfo;
import io.strait.config.api.Reply;
import io.strait.config.params.MappingParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.coordinator.CoordinatorCommand.Overview;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Totals;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the {@link ClusterStatus}, only when asked and with no call to a source or a target. */
public final class StatusCollector {
  private final Incarnation.Joined node;
  private final Inspection inspection;

  public StatusCollector(Incarnation.Joined node) {
    this.node = node;
    inspection = new Inspection(node);
  }

  public ClusterStatus take() {
    Overview overview = node.coordinator().overviewOrLastSeen();
    Catalog catalog = overview.catalog();
    Collection<Group> groups = new TreeMap<>(catalog.groups()).values();
    Map<String, ProcessReport> reports = node.processes().inspect(groups);
    long at = System.currentTimeMillis();
    Map<String, ProcessInfo> infos = new HashMap<>();
    for (Group group : groups) {
      infos.put(group.name(), inspection.info(overview, group, reports.get(group.name())));
    }
    return new ClusterStatus(
        at,
        node.watch().address(),
        node.watch().journalAway().orElse(null),
        inspection.fromJournal(node.watch()::failovers).orElse(null),
        inspection.nodes(reports),
        catalog.connections().values().stream()
            .map(stored -> Connections.info(stored, node.services()))
            .toList(),
        inspection.fromJournal(() -> trails(catalog, reports)).orElse(List.of()),
        groups.stream()
            .map(
                group ->
                    new ClusterStatus.Watched(
                        requireNonNull(infos.get(group.name())),
                        group.task(),
                        leaderOf(group),
                        lagThroughLeaders(catalog, group, infos),
                        overview.concerns().retainedLog().get(group.name()),
                        counts(reports.get(group.name()))))
            .toList());
  }

  private List<Reply.TrailInfo> trails(Catalog catalog, Map<String, ProcessReport> reports) {
    return catalog.trails().values().stream()
        .map(trail -> inspection.info(catalog, trail, reports))
        .toList();
  }

  private @Nullable String leaderOf(Group group) {
    try {
      return group.kind() != Group.Kind.MAPPING
          ? null
          : inspection
              .fromJournal(() -> node.services().files().newest(group.name(), MappingParams.class))
              .flatMap(params -> params.map(MappingParams::follows))
              .orElse(null);
    } catch (InputException unusable) {
      return null;
    }
  }

  /** A following mapping is also as far behind as what it follows. */
  private @Nullable Long lagThroughLeaders(
      Catalog catalog, Group group, Map<String, ProcessInfo> infos) {
    Long lag = endToEndLag(catalog, group, infos);
    Set<String> seen = new HashSet<>();
    for (String name = leaderOf(group); lag != null && name != null && seen.add(name); ) {
      Group leader = catalog.groups().get(name);
      lag =
          Math.max(
              lag,
              leader == null ? 0 : requireNonNullElse(endToEndLag(catalog, leader, infos), 0L));
      name = leader == null ? null : leaderOf(leader);
    }
    return lag;
  }

  private static @Nullable Long endToEndLag(
      Catalog catalog, Group group, Map<String, ProcessInfo> infos) {
    Stream<Group> feeders = catalog.upstreamOf(group).stream().filter(each -> !each.task());
    List<Long> lags =
        Stream.concat(Stream.of(group), feeders)
            .map(each -> requireNonNull(infos.get(each.name())).lagMillis())
            .toList();
    return lags.contains(null) ? null : Collections.max(lags);
  }

  private static ClusterStatus.@Nullable Counts counts(@Nullable ProcessReport report) {
    if (report == null) {
      return null;
    }
    Totals totals = report.totals();
    return new ClusterStatus.Counts(
        totals.transactions(), totals.changes(), totals.discards(), totals.abends());
  }
}
