package io.strait.node.replication.replicat;

import io.strait.config.rules.MapRule;
import io.strait.node.replication.apply.Feed;
import io.strait.node.replication.apply.Feeds;
import io.strait.node.replication.apply.Steps;
import io.strait.node.replication.load.Reloads;
import io.strait.node.replication.refit.PendingRefits;
import io.strait.node.replication.schema.HandlerTables;
import io.strait.node.replication.schema.UnfollowedDdl;
import io.strait.node.replication.tables.PendingReloads;
import io.strait.node.replication.tables.TableFaults;
import io.strait.node.replication.tables.TableStates;
import io.strait.node.replication.tables.Tables;
import io.strait.node.replication.transform.ColumnNames;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.Target;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where each source table's changes go. It stops at a table whose target has fallen out of step.
 */
final class Routes {
  private static final int MOST_KEPT_DEFINITIONS = 10_000;

  /**
   * A stale table's route has no feed, unless its target keeps its rows in a reload and so must not
   * miss a delete.
   *
   * @param from earlier changes are in a load, or in a copy that the operator has made
   * @param beingMerged whether it lacks that feed only because a reload holds the target's rows
   */
  record Route(
      Destination destination,
      @Nullable Feed feed,
      long from,
      boolean awaitsReload,
      boolean beingMerged) {}

  private final Tables tables;
  private final String capture;
  private final TableMap map;
  private final Target target;
  private final TableStates tableStates;
  private final PendingReloads pendingReloads;
  private final PendingRefits refits;
  private final Reloads reloads;
  private final UnfollowedDdl unfollowed;
  private final Feeds feeds;
  private final Steps steps;
  private final IdentityHashMap<TableDefinition, List<Route>> compiled = new IdentityHashMap<>();
  private final Map<List<TableName>, Long> starts = new HashMap<>();
  private final long latestStart;

  Routes(
      Tables tables,
      PendingReloads pendingReloads,
      Reloads reloads,
      UnfollowedDdl unfollowed,
      Feeds feeds,
      Steps steps) {
    this.tables = tables;
    this.pendingReloads = pendingReloads;
    this.reloads = reloads;
    this.unfollowed = unfollowed;
    this.feeds = feeds;
    this.steps = steps;
    refits = new PendingRefits(tables);
    capture = tables.capture();
    map = tables.map();
    target = tables.target();
    tableStates = tables.tableStates();
    latestStart = map.params().maps().stream().mapToLong(MapRule::fromCsn).max().orElse(0);
  }

  /** To be called when a table has been altered, or has become stale or current. */
  void forget() {
    compiled.clear();
  }

  List<Route> of(TableDefinition table, long csn) {
    List<Route> routes = compiled.get(table);
    if (routes != null) {
      return routes;
    }
    unfollowed.judge(table.sourceId(), csn);
    // Before its snapshot position the table may have had another shape or name than the target was
    // given.
    if (isLoadedPast(table, csn)) {
      return List.of();
    }
    if (compiled.size() > MOST_KEPT_DEFINITIONS) {
      compiled.clear();
    }
    routes = compile(table, csn);
    compiled.put(table, routes);
    return routes;
  }

  boolean isLoadedPast(TableDefinition table, long csn) {
    if (startsAfter(table, csn)) {
      return true;
    }
    Collection<TableState> states = tableStates.of(table);
    return states.stream().anyMatch(state -> !state.hasTarget() && state.isAheadOf(csn))
        || (states.stream().anyMatch(TableState::hasTarget)
            && states.stream()
                .filter(TableState::hasTarget)
                .allMatch(state -> state.isAheadOf(csn)));
  }

  /** Whether every statement that takes the table gives it a later start position. */
  boolean startsAfter(TableDefinition table, long csn) {
    if (csn >= latestStart) {
      return false;
    }
    return csn
        < starts.computeIfAbsent(
            table.lineage(),
            lineage ->
                tables.destinations(lineage).stream()
                    .mapToLong(to -> to.rule().fromCsn())
                    .min()
                    .orElse(0));
  }

  private List<Route> compile(TableDefinition table, long csn) {
    List<TableName> lineage = lineageOf(table);
    List<Destination> destinations = map.destinations(lineage, target.names());
    if (tables.followsDdl() && !map.excludes(lineage)) {
      requestRefitIfRenamed(table, csn);
    }
    boolean waits = !refits.of(table).isEmpty();
    Optional<TableState> renamed =
        waits || map.excludes(lineage) || tables.keepsRecords()
            ? Optional.empty()
            : checkRename(table, destinations, csn);
    if (map.skipsSome(lineage, destinations)) {
      tables
          .run()
          .note(
              "Of the MAP statements that send "
                  + table.name()
                  + " to the same table, only the first is used. ALLOWDUPTARGETMAP would use all.");
    }
    List<Route> routes = new ArrayList<>();
    for (Destination destination : destinations) {
      Optional<TableState> known =
          tableStates.of(table).stream()
              .filter(state -> state.target().equals(destination.target()))
              .findFirst()
              .or(() -> renamed);
      TableDefinition asKnown = table.named(table.name(), lineage.subList(1, lineage.size()));
      new HandlerTables(tables, pendingReloads, reloads, steps).meet(table, destination);
      if (waits && refits.covers(asKnown, destination)) {
        routes.add(awaitingRefit(destination));
        continue;
      }
      Optional<TableState> stale = pendingReloads.covering(asKnown, destination);
      if (stale.isPresent() && (known.isPresent() || !stale.get().needsRefit())) {
        pendingReloads.join(asKnown, destination.target(), stale.get(), csn);
        routes.add(suspended(table, destination));
      } else if (known.isEmpty() && (stale.isPresent() || tables.loading().loadsAll(capture))) {
        refits.awaitPlace(asKnown, destination, csn);
        routes.add(leftToRefit(table, destination, csn));
      } else {
        routes.add(routeOrRefit(table, destination, known, csn));
      }
    }
    return routes;
  }

  /** For a rename that the trail has not told. */
  private void requestRefitIfRenamed(TableDefinition table, long csn) {
    for (TableState state : List.copyOf(tableStates.of(table))) {
      if (state.hasTarget()
          && !state.needsRefit()
          && state.since() <= csn
          && !state.definition().name().equals(table.name())) {
        tables.refuseLostClauses(state.definition(), table);
        refits
            .placeOf(state, table)
            .filter(
                to ->
                    to.exists()
                        && tables.destinations(table.lineage()).stream()
                            .noneMatch(now -> now.target().equals(to.target())))
            .filter(
                to ->
                    refits.request(
                        state.definition(), to.keptAt(to.target(), state.definition().name()), csn))
            .ifPresent(to -> leftToRefit(table, to, csn));
      }
    }
  }

  /** Rows can have columns that no change has told of, as from a source that describes none. */
  private Route routeOrRefit(
      TableDefinition table, Destination to, Optional<TableState> known, long csn) {
    try {
      return route(table, to, known, csn);
    } catch (Fault fault) {
      TableState state =
          known
              .filter(any -> fault.code() == Code.SCHEMA_CHANGED && to.exists())
              .orElseThrow(() -> fault);
      if (!refits.hasOtherColumns(state, table) || !refits.request(state.definition(), to, csn)) {
        throw fault;
      }
      tables
          .run()
          .note(
              "Table %s has other columns from %s on. The target's %s will be refitted and reloaded."
                  .formatted(table.name(), Position.format(csn), to.target()));
      return leftToRefit(table, to, csn);
    }
  }

  /** The table has just become stale, and its fellow partitions may have. */
  private Route leftToRefit(TableDefinition table, Destination to, long csn) {
    reloads.disturb(table, csn);
    compiled.clear();
    return awaitingRefit(to);
  }

  private static Route awaitingRefit(Destination to) {
    return new Route(to, null, 0, true, false);
  }

  private Route suspended(TableDefinition table, Destination to) {

    boolean merges = tables.merges(table, to);
    boolean locked = merges && reloads.isWriting(table, to.target());
    Feeds lenient = tables.keepsRecords() ? feeds : feeds.lenient(); // a handler is so by itself
    Feed feed = merges && !locked ? lenient.open(table, to, null) : null;
    return new Route(to, feed, 0, true, locked);
  }

  private Route route(
      TableDefinition table, Destination destination, Optional<TableState> known, long csn) {
    TableName name = destination.target();
    if (!destination.exists()) {
      throw TableFaults.missing(table.name(), name);
    }
    if (known.isEmpty()) {
      refuseRowsOfNamesake(table, name);
    }
    boolean isNews = known.filter(state -> csn < state.since()).isEmpty();
    Feed feed =
        feeds.open(
            table,
            destination,
            known
                .filter(any -> isNews)
                .map(state -> withoutHidden(state.definition(), table, name))
                .orElse(null));

    TableState now =
        known
            .map(state -> state.movedTo(name).redefined(table, csn))
            .orElseGet(() -> TableState.met(capture, table, name, csn));
    if (isNews && lineageOf(table).equals(table.lineage())) {
      tableStates.learn(now, csn);
    }
    return new Route(
        destination,
        feed,
        Math.max(now.loadedThrough(), destination.rule().fromCsn()),
        now.awaitsReload(),
        false);
  }

  /** A column that the operator has hidden since is not one that the source has lost. */
  private TableDefinition withoutHidden(
      TableDefinition earlier, TableDefinition now, TableName to) {
    if (ColumnNames.lackingIn(now.columns(), earlier).isEmpty()) {
      return earlier;
    }
    TableDefinition shown =
        tables
            .loading()
            .supply(capture)
            .map(supply -> supply.upstream().withoutHidden(earlier, now))
            .orElse(earlier);
    for (Column hidden : ColumnNames.lackingIn(shown.columns(), earlier)) {
      tables
          .run()
          .note(
              "As COLS or COLSEXCEPT asks, column %s of %s is no longer replicated. If %s still has that column, drop it to remove its earlier values."
                  .formatted(TableName.readable(hidden.name()), now.name(), to));
    }
    return shown;
  }

  void refuseRowsOfNamesake(TableDefinition table, TableName name) {
    if (!tables.keepsRecords() && tableStates.hadNamesake(table, name) && !isEmptyByNow(name)) {
      throw TableFaults.madeAnew(table.name(), name);
    }
  }

  boolean isEmptyByNow(TableName table) {
    steps.writeNow();
    return target.isEmpty(table);
  }

  /**
   * The source no longer knows what a dropped partition belonged to, or what its parent was called,
   * but the target does.
   */
  private List<TableName> lineageOf(TableDefinition table) {
    return tableStates.of(table).stream()
        .map(TableState::definition)
        .filter(
            earlier ->
                earlier.name().equals(table.name())
                    && !earlier.ancestors().equals(table.ancestors()))
        .filter(earlier -> table.ancestors().isEmpty() || (hasTarget(earlier) && !hasTarget(table)))
        .findFirst()
        .orElse(table)
        .lineage();
  }

  private boolean hasTarget(TableDefinition table) {
    return tables.destinations(table.lineage()).stream().anyMatch(Destination::exists);
  }

  /** Returns the state of a table that has been renamed on both sides. */
  private Optional<TableState> checkRename(
      TableDefinition table, List<Destination> destinations, long csn) {
    Optional<TableState> latest =
        tableStates.of(table).stream()
            .filter(state -> state.since() <= csn && state.hasTarget())
            .max(Comparator.comparingLong(TableState::since))
            .filter(state -> !state.definition().name().equals(table.name()))
            .filter(state -> map.maps(state.definition().lineage()))
            .filter(
                state -> destinations.stream().noneMatch(d -> d.target().equals(state.target())));
    latest.ifPresent(state -> tables.refuseLostClauses(state.definition(), table));
    if (latest.isPresent()
        && (destinations.isEmpty() || target.names().exists(latest.get().target()))) {
      throw TableFaults.renamed(latest.get(), table.name(), destinations);
    }
    return latest;
  }
}
