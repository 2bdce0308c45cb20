package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.params.ReplicatParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.NamedTables;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.process.SourcePath;
import io.strait.node.cluster.process.TableCounts;
import io.strait.node.cluster.process.TargetWriters;
import io.strait.node.replication.cutover.CutoverMemory;
import io.strait.node.replication.tables.Ownership;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.replication.verify.Replication;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.cutover.CutoverSource;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.run.Scope;
import io.strait.node.support.threads.Waiting;
import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Tally;
import io.strait.persistence.membership.Epochs;
import io.strait.persistence.trail.TrailReader;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A replicat of this cluster, and the extract behind it. */
final class LiveReplication implements Replication {
  private static final Duration LONGEST_COMMIT = Duration.ofMinutes(10);

  private static final List<Tally.Kind> IRREGULAR =
      List.of(
          Tally.Kind.DISCARDED,
          Tally.Kind.IGNORED,
          Tally.Kind.EXCEPTIONS,
          Tally.Kind.INSERT_COLLISIONS,
          Tally.Kind.UPDATE_COLLISIONS,
          Tally.Kind.DELETE_COLLISIONS,
          Tally.Kind.CONFLICTS);

  private final Incarnation.Joined node;
  private final Services services;
  private final Catalog catalog;
  private final Group replicat;
  private final SourcePath path;
  private final TableMap map;
  private final Scope scope;

  /** Aborting the scope ends all of its sessions. */
  LiveReplication(Incarnation.Joined node, String name, Scope scope) {
    this.node = node;
    this.scope = scope;
    services = node.services();
    catalog = services.catalog().read();
    replicat = catalog.onlineReplicat(name);
    if (replicat.order().paramsVersion() == 0) {
      throw new InputException(replicat + " has never run; START it first");
    } else if (replicat.order().connection() == null) {
      throw new InputException(
          replicat + " writes no database; only a database's tables can be compared");
    }
    path = SourcePath.required(services, catalog, replicat);
    map = new TableMap(services.paramsInForce(replicat, ReplicatParams.class));
  }

  @Override
  public String capture() {
    return path.capture();
  }

  @Override
  public Selection selection() {
    return path.selection();
  }

  @Override
  public TableMap map() {
    return map;
  }

  @Override
  public Upstream upstream() {
    return path.upstream(scope);
  }

  @Override
  public Ownership ownership(Target target) {
    return new Ownership(
        target,
        peers(target),
        capture().equals(replicat.capture()),
        Ownership.byTarget(target.tableStates()),
        () -> Optional.of(upstream()));
  }

  @Override
  public boolean catchUpWayBack(TableName table, Target target) throws InterruptedException {
    Optional<Group> extractThere = peers(target).extractOf(table);
    List<Group> back =
        catalog.groups().values().stream()
            .filter(group -> group.kind() == Group.Kind.REPLICAT && !group.task())
            .filter(
                group ->
                    extractThere.isPresent() && catalog.extractBehind(group).equals(extractThere))
            .toList();
    try {
      for (Group each : back) {
        new CatchUp(node, each.name()).await(null);
      }
      return !back.isEmpty();
    } catch (InputException stopped) {
      return false;
    }
  }

  private TargetWriters peers(Target target) {
    return new TargetWriters(
        services, map.params(), targetAccess().endpoint(), target::otherWritersOf);
  }

  @Override
  public void requireNamedTables() {
    try (SourceView source = openSource()) {
      NamedTables.require(services, catalog, replicat, source);
    }
  }

  @Override
  public SourceView openSource() {
    return path.open(scope);
  }

  @Override
  public SourceView openTargetToRead() {
    return read(targetAccess());
  }

  @Override
  public TargetSessions openTargetToAsk() {
    return write(new Owner(services.clusterId(), replicat.name(), 0));
  }

  @Override
  public TargetSessions openTargetToRepair() {
    TargetSessions target =
        write(
            new Owner(
                services.clusterId(),
                replicat.name() + TargetWriters.REPAIRING,
                new Epochs(services.journal()).next()));
    try {
      target.applying().claim();
      return target;
    } catch (RuntimeException e) {
      target.close();
      throw e;
    }
  }

  @Override
  public TrailReader openTrail() {
    return services.readTrail(trail());
  }

  @Override
  public String history() {
    Catalog now = services.catalog().read();
    Group current = now.group(replicat.name());
    List<TableCounts> counts = node.processes().stats(current).tables();
    return Group.ordersOf(now.chainOf(current))
        + path.standingElsewhere(scope).history()
        + " "
        + IRREGULAR.stream()
            .mapToLong(kind -> counts.stream().mapToLong(table -> table.of(kind)).sum())
            .sum();
  }

  @Override
  public boolean isRunning() {
    return catalog.chainOf(replicat).stream()
            .noneMatch(group -> node.processes().inspectPatiently(group).isIdle())
        && path.standingElsewhere(scope).halted() == null;
  }

  @Override
  public void catchUp() throws InterruptedException {
    if (new CatchUp(node, replicat.name()).await(null) instanceof Reply.Failure failure) {
      throw new InputException(failure.error());
    }
  }

  @Override
  public long lastEvent() {
    return services.trails().extent(trail()).last();
  }

  @Override
  public long appliedEvent() {
    return replicat.needsFrom(node.processes().inspectPatiently(replicat).progress());
  }

  // A commit shows on the target a moment before the replicat reports it.
  @Override
  public long eventNotYetPassed() throws InterruptedException {
    long last = lastEvent();
    long first = appliedEvent();
    return Waiting.until(
                LONGEST_COMMIT, () -> first >= last || appliedEvent() > first || !isRunning())
            && isRunning()
        ? Math.min(last, appliedEvent())
        : last;
  }

  private String trail() {
    return requireNonNull(replicat.placement()).trail();
  }

  CutoverMemory cutoverMemory() {
    return new CutoverMemory(services.memoryOf(replicat));
  }

  Group replicat() {
    return replicat;
  }

  /** Empty if the source is at another site. */
  Optional<Endpoint> sourceEndpoint() {
    return path.extract()
        .map(
            extract ->
                services
                    .access(catalog, extract, Owner.admin(services.clusterId()), scope)
                    .endpoint());
  }

  CutoverSource openCutoverSource() {
    return path.openCutover(scope);
  }

  Access targetAccess() {
    return services.access(catalog, replicat, Owner.admin(services.clusterId()), scope);
  }

  private SourceView read(Access access) {
    return Connectors.of(access.endpoint()).openSource(access, services.journal());
  }

  private TargetSessions write(Owner owner) {
    Access access = services.access(catalog, replicat, owner, scope);
    return Connectors.of(access.endpoint()).openTarget(access, map.settings());
  }
}
