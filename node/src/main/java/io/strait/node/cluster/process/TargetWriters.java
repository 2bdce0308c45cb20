package io.strait.node.cluster.process;

import static java.util.stream.Collectors.toSet;

import io.strait.config.InputException;
import io.strait.config.names.NamePattern;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.MappingParams;
import io.strait.config.params.Params;
import io.strait.config.params.ReplicatParams;
import io.strait.config.rules.Origins;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.replication.tables.OtherWriters;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds who else writes a replicat's target: by what the target has recorded, and by what the
 * cluster's other processes are set up to do, which holds before their first change.
 */
public final class TargetWriters implements OtherWriters {

  /** The checkpoint row under which VERIFY repairs ends in this. */
  public static final String REPAIRING = "(repair)";

  private final Services services;
  private final String replicat;
  private final Endpoint target;
  private final String tag;
  private final Function<TableName, List<Owner>> recorded;

  // What has been worked out for one state of the catalog.
  private Catalog catalog = Catalog.EMPTY;
  private final Map<String, Optional<Params>> params = new HashMap<>();
  private final Map<String, Optional<String>> instances = new HashMap<>();
  private @Nullable List<Owner> claimantsOfSource;

  /** {@code recorded} asks the target, as {@link Target#otherWritersOf} does. For one thread. */
  public TargetWriters(
      Services services,
      ReplicatParams replicat,
      Endpoint target,
      Function<TableName, List<Owner>> recorded) {
    this.services = services;
    this.replicat = replicat.name();
    this.target = target;
    this.recorded = recorded;
    tag = replicat.settings().tagOrDefault();
  }

  @Override
  public List<String> of(TableName table) {
    return Stream.concat(
            inThisCluster(table).stream(),
            inOtherClusters(table).stream().map(TargetWriters::describe))
        .toList();
  }

  public List<String> inThisCluster(TableName table) {
    refresh();
    Set<String> haveWritten =
        recorded.apply(table).stream()
            .filter(this::isOfThisCluster)
            .map(Owner::process)
            .collect(toSet());
    return catalog.groups().values().stream()
        .filter(group -> !group.name().equals(replicat) && !group.task())
        .filter(
            group ->
                (group.kind() == Group.Kind.REPLICAT && haveWritten.contains(group.name()))
                    ? isOnTarget(group).orElse(true)
                    : namesInFull(group, table) && isOnTarget(group).orElse(false))
        .map(Group::toString)
        .toList();
  }

  public List<Owner> inOtherClusters(TableName table) {
    return recorded.apply(table).stream().filter(writer -> !isOfThisCluster(writer)).toList();
  }

  public static String describe(Owner writer) {
    return "REPLICAT " + writer.process() + " of cluster " + writer.cluster();
  }

  @Override
  public Optional<String> siteOf(TableName table) {
    return extractOf(table)
        .map(Group::toString)
        .or(() -> writersOfSource().stream().findFirst().map(TargetWriters::describe));
  }

  /**
   * The extract of this cluster that captures the table on the target, without this replicat's
   * changes.
   */
  public Optional<Group> extractOf(TableName table) {
    refresh();
    return catalog.groups().values().stream()
        .filter(
            group ->
                extractParams(group)
                    .filter(
                        file -> leavesOut(file, tag) && Selection.of(file).selects(List.of(table)))
                    .isPresent())
        .flatMap(group -> catalog.extractBehind(group).stream())
        .filter(extract -> isOnTarget(extract).orElse(false))
        .findFirst();
  }

  /**
   * Of these tables of the target, those whose changes a replicat of this cluster would take back
   * into what {@code capture} reads at {@code source}, with no tags to end the round.
   */
  public Map<Group, List<TableName>> echoesOf(
      List<TableName> tables, Endpoint source, ExtractParams capture) {
    refresh();
    Selection captured = Selection.of(capture);
    Map<Group, List<TableName>> echoes = new LinkedHashMap<>();
    for (Group group : catalog.groups().values()) {
      if (group.name().equals(replicat)
          || group.task()
          || !(paramsOf(group).orElse(null) instanceof ReplicatParams back)
          || back.handler() != null) {
        continue;
      }
      Upstream upstream;
      try {
        upstream = services.upstreamOf(catalog, group);
      } catch (InputException cannotStart) {
        continue;
      }
      if (leavesOut(capture, back.settings().tagOrDefault())
          && upstream.stages().stream().anyMatch(stage -> leavesOut(stage.params(), tag))) {
        continue;
      }
      TableMap map = new TableMap(back);
      List<TableName> returning =
          tables.stream()
              .filter(
                  table ->
                      upstream.lineageOf(List.of(table)).filter(map::maps).stream()
                          .flatMap(arriving -> map.targetsAsWritten(arriving).stream())
                          .anyMatch(home -> captured.selects(List.of(home))))
              .toList();
      if (!returning.isEmpty()
          && catalog.extractBehind(group).flatMap(this::isOnTarget).orElse(false)
          && isOn(group, source).orElse(false)) {
        echoes.put(group, returning);
      }
    }
    return echoes;
  }

  /**
   * Another cluster may run the way back. It shows only as a replicat whose changes are left out at
   * the source.
   */
  private List<Owner> writersOfSource() {
    Group own = catalog.groups().get(replicat);
    Group extract = own == null ? null : catalog.extractBehind(own).orElse(null);
    if (own == null
        || extract == null
        || catalog.upstreamOf(own).stream()
            .flatMap(group -> extractParams(group).stream())
            .allMatch(
                file -> file.origins().equals(Origins.ALL) && file.excludedUsers().isEmpty())) {
      return List.of();
    }
    if (claimantsOfSource == null) {
      Access access =
          services.access(catalog, extract, Owner.admin(services.clusterId()), new Scope());
      try (TargetDatabase source = Connectors.of(access.endpoint()).openTargetDatabase(access)) {
        claimantsOfSource =
            source.claimants().stream()
                .filter(each -> !isOfThisCluster(each) && !each.process().endsWith(REPAIRING))
                .toList();
      } catch (Fault loginOnlyCaptures) {
        return List.of();
      }
    }
    return claimantsOfSource;
  }

  private static boolean leavesOut(ExtractParams file, String tag) {
    return !file.origins().takes(tag) || !file.excludedUsers().isEmpty();
  }

  private boolean isOfThisCluster(Owner writer) {
    return writer.cluster().equals(services.clusterId());
  }

  /** That a wildcard fits the name says nothing: its source may have no such table. */
  private boolean namesInFull(Group group, TableName table) {
    Params file = paramsOf(group).orElse(null);
    if (file instanceof MappingParams mapping) {
      return mapping.target().matches(table.schema(), table.name());
    }
    return file instanceof ReplicatParams other
        && other.handler() == null
        && other.maps().stream()
            .anyMatch(
                rule ->
                    sends(rule.source().schema(), rule.target().schema(), table.schema())
                        && sends(rule.source().table(), rule.target().table(), table.name()));
  }

  private static boolean sends(NamePattern from, NamePattern to, String name) {
    return to.isWildcard()
        ? !from.isWildcard() && to.filledWith(from.text()).equalsIgnoreCase(name)
        : to.matches(name);
  }

  private Optional<Boolean> isOnTarget(Group group) {
    return isOn(group, target);
  }

  /** Empty if its database does not answer. Two URLs can lead to one database. */
  private Optional<Boolean> isOn(Group group, Endpoint database) {
    Optional<Endpoint> endpoint = endpointOf(group);
    if (endpoint.isEmpty()) {
      return Optional.empty();
    } else if (endpoint.get().location().equals(database.location())) {
      return Optional.of(true);
    }
    return instanceOf(endpoint.get()).flatMap(other -> instanceOf(database).map(other::equals));
  }

  private Optional<Endpoint> endpointOf(Group group) {
    try {
      return paramsOf(group)
          .flatMap(
              file ->
                  Optional.ofNullable(group.order().connection())
                      .or(() -> services.connectionOf(catalog, file, group.name()))
                      .map(
                          connection ->
                              services.logins(catalog).endpoint(connection, Logins.of(file))));
    } catch (InputException cannotStart) {
      return Optional.empty();
    }
  }

  private Optional<String> instanceOf(Endpoint endpoint) {
    return instances.computeIfAbsent(
        endpoint.location(),
        any -> {
          try (SourceDatabase database = services.openSource(endpoint)) {
            return Optional.of(database.instance());
          } catch (Fault unreachable) {
            return Optional.empty();
          }
        });
  }

  private Optional<ExtractParams> extractParams(Group group) {
    return paramsOf(group)
        .filter(file -> !group.task() && file instanceof ExtractParams)
        .map(ExtractParams.class::cast);
  }

  private Optional<Params> paramsOf(Group group) {
    return params.computeIfAbsent(
        group.name(), any -> services.paramsInForceOrNewest(group, Params.class));
  }

  private void refresh() {
    Catalog now = services.catalog().read();
    if (!now.groups().equals(catalog.groups())) {
      params.clear();
      instances.clear();
      claimantsOfSource = null;
    }
    catalog = now;
  }
}
