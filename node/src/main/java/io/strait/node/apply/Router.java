package io.strait.node.apply;

import static java.util.Objects.requireNonNull;

import io.strait.config.rules.Truncates;
import io.strait.node.capture.Joining;
import io.strait.node.capture.Withheld;
import io.strait.node.database.Cascade;
import io.strait.node.run.Run;
import io.strait.node.transform.Destination;
import io.strait.node.transform.TableMap;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.format.FormatException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns the entries of one capture into steps. It drops what a load has already brought, and stops
 * at a change to a source table that the target has not had.
 */
final class Router implements AutoCloseable {
  private static final int MOST_KEPT_DEFINITIONS = 10_000;

  /**
   * A stale table's route has no feed, unless its target is no mirror and must not miss a delete.
   */
  private record Route(Destination destination, @Nullable Feed feed, long cut) {}

  private final String capture;
  private final TableMap map;
  private final Target target;
  private final Loading loading;
  private final Consumer<String> notes;
  private final Feeds feeds;
  private final Pending pending;
  private final TableMemory memory;
  private final Tables tables;
  private final Staleness staleness;
  private final Reloads reloads;
  private final Unfollowed unfollowed;
  private final UnloggedCascades cascades;
  private final IdentityHashMap<TableDefinition, List<Route>> compiled = new IdentityHashMap<>();

  Router(
      String capture,
      TableMap map,
      Target target,
      Loading loading,
      Run run,
      Feeds feeds,
      Pending pending) {
    this.feeds = feeds;
    this.pending = pending;
    this.capture = capture;
    this.map = map;
    this.target = target;
    this.loading = loading;
    this.notes = run::note;
    memory = new TableMemory(target.tableStates(), capture);
    tables = new Tables(capture, map, target, memory, loading, run);
    staleness = new Staleness(tables);
    reloads = new Reloads(tables, staleness);
    unfollowed = new Unfollowed(tables, staleness, reloads, feeds);
    cascades = new UnloggedCascades(tables, staleness, reloads, compiled::clear);
  }

  String capture() {
    return capture;
  }

  TableMemory memory() {
    return memory;
  }

  /** Adds the steps for an entry of the open transaction. */
  void route(Entry entry) {
    long csn = pending.csn();
    if (pending.sequence() <= memory.entriesCommittedOf(csn)) {
      return;
    }
    if (entry instanceof Entry.RowChange logged) {
      Entry.RowChange change = Cascade.isSetOffBy(logged) ? cascades.judge(logged, csn) : logged;

      for (Route route : routes(change.table(), csn)) {
        if (csn >= route.cut()) {
          requireNonNull(route.feed()).add(change, pending, csn);
        } else if (route.cut() == TableState.STALE) {
          hold(change, route, csn);
        }
      }
    } else if (entry instanceof Entry.Truncate truncate && feeds.diversionOf(csn) == null) {
      routeTruncate(truncate, csn);
    } else if (entry instanceof Entry.SchemaChange change) {
      onSchemaChange(change, csn);
    } else if (entry instanceof Entry.Ddl change && !isPast(change, csn)) {
      onDdl(change, csn);
    }
  }

  /** The open transaction has no more entries. */
  void end() {
    unfollowed.judgeAll(pending.csn());
  }

  /** All before this position is committed, and no transaction is open. */
  void between(long csn) {
    if (reloads.advance(csn)) {
      compiled.clear();
    }
  }

  boolean isReloading() {
    return reloads.isBusy();
  }

  @Override
  public void close() {
    reloads.close();
  }

  private void hold(Entry.RowChange change, Route route, long csn) {
    reloads.hold(change, pending.place());
    if (route.feed() != null && change.operation() != Entry.Operation.INSERT) {
      route.feed().add(change, pending, csn);
    }
  }

  /**
   * Whether a load has brought the table as it was later. A partitioned one is loaded by its parts.
   */
  private boolean isPast(Entry.Ddl change, long csn) {
    Collection<TableState> states = memory.of(change.table());
    if (states.isEmpty() && csn < memory.highestCut()) {
      states =
          memory.all().stream()
              .filter(
                  state ->
                      state.definition().ancestors().contains(change.before().name())
                          || state.definition().ancestors().contains(change.table().name()))
              .toList();
    }
    return !states.isEmpty() && states.stream().allMatch(state -> csn < state.since());
  }

  private void onDdl(Entry.Ddl change, long csn) {
    TableDefinition table = change.table();
    if (!map.maps(change.before().lineage()) && !map.maps(table.lineage())) {
      return;
    }
    compiled.clear();
    reloads.disturb(change.before(), csn);
    reloads.disturb(table, csn);
    if (tables.keepsRecords()) {
      new Recording(tables, staleness, feeds, pending).follow(change);
      new KeptTables(tables, staleness, pending).follow(change);
    } else if (map.params().ddl().isOn()) {
      fence(table, csn, pending.sequence() - 1);
      new DdlFollower(tables, staleness, reloads, pending, change).follow();
      fence(table, csn, pending.sequence());
    } else if (!change.has(Alteration.CreateTable.class)) {
      if (change.has(Alteration.DropTable.class)) {
        tables
            .destinations(table.lineage())
            .forEach(to -> notes.accept(TableFaults.dropped(table.name(), to.target(), csn)));
      }
      unfollowed.add(change);
    } else if (!change.has(Alteration.PartitionBy.class)) {
      onJoined(table, change.has(Alteration.Rewritten.class), csn);
    }
    // It may have become stale just now.
    reloads.disturb(change.before(), csn);
    reloads.disturb(table, csn);
  }

  /**
   * Writes what precedes an alteration. Where that would commit it, it is committed with its place.
   */
  private void fence(TableDefinition table, long csn, long entries) {
    pending.writeNow();
    if (target.schema().commitsByItself()) {
      memory.reach(table, csn, entries);
      pending.commitSoFar();
    }
  }

  private List<Route> routes(TableDefinition table, long csn) {
    List<Route> routes = compiled.get(table);
    if (routes != null) {
      return routes;
    }
    unfollowed.judge(table.sourceId(), csn);
    // Before its cut the table may have had another shape or name than the target was given.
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

  private boolean isLoadedPast(TableDefinition table, long csn) {
    Collection<TableState> states = memory.of(table);
    for (TableState state : states) {
      if (csn < state.cut() && state.target().equals(TableState.NOWHERE)) {
        return true;
      }
    }
    List<TableState> loaded =
        states.stream().filter(state -> !state.target().equals(TableState.NOWHERE)).toList();
    return !loaded.isEmpty()
        && loaded.stream().allMatch(state -> csn < (state.isStale() ? state.since() : state.cut()));
  }

  private List<Route> compile(TableDefinition table, long csn) {
    List<TableName> lineage = lineageOf(table);
    List<Destination> destinations = map.destinations(lineage, target.names());
    Optional<TableState> renamed =
        map.excludes(lineage) || tables.keepsRecords()
            ? Optional.empty()
            : checkRename(table, destinations, csn);
    if (map.passesOverSome(lineage, destinations)) {
      notes.accept(
          "Of the MAP statements that send "
              + table.name()
              + " to the same table, only the first is used. ALLOWDUPTARGETMAP would use all.");
    }
    List<Route> routes = new ArrayList<>();
    for (Destination destination : destinations) {
      Optional<TableState> known =
          memory.of(table).stream()
              .filter(state -> state.target().equals(destination.target()))
              .findFirst()
              .or(() -> renamed);
      TableDefinition asKnown = table.named(table.name(), lineage.subList(1, lineage.size()));
      new KeptTables(tables, staleness, pending).meet(table, destination);
      Optional<TableState> stale = staleness.covering(asKnown, destination);
      if (stale.isPresent()) {
        staleness.join(asKnown, destination.target(), stale.get(), csn);
        routes.add(suspended(table, destination));
        continue;
      } else if (known.isEmpty() && loading.loadsAll(capture)) {
        throw new LoadNeeded(table, csn);
      }
      routes.add(route(table, destination, known, csn));
    }
    return routes;
  }

  private Route suspended(TableDefinition table, Destination to) {

    boolean merges =
        !tables.keepsRecords()
            && !to.rule().keepsHistory()
            && !tables.isMirror(table, to)
            && !reloads.isWriting(table, to.target());
    return new Route(to, merges ? feeds.lenient().open(table, to, null) : null, TableState.STALE);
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
            known.filter(any -> isNews).map(TableState::definition).orElse(null));

    long cut = known.map(TableState::cut).orElse(0L);
    if (isNews && lineageOf(table).equals(table.lineage())) {
      memory.learn(new TableState(capture, table, name, csn, cut, false), csn);
    }
    return new Route(destination, feed, cut);
  }

  private void refuseRowsOfNamesake(TableDefinition table, TableName name) {
    if (!tables.keepsRecords() && memory.hadNamesake(table, name) && !isEmptyByNow(name)) {
      throw TableFaults.madeAnew(table.name(), name);
    }
  }

  private boolean isEmptyByNow(TableName table) {
    pending.writeNow();
    return target.isEmpty(table);
  }

  /** The source no longer knows what a dropped partition belonged to, but the target does. */
  private List<TableName> lineageOf(TableDefinition table) {
    return memory.of(table).stream()
        .map(TableState::definition)
        .filter(earlier -> table.ancestors().isEmpty() && earlier.name().equals(table.name()))
        .findFirst()
        .orElse(table)
        .lineage();
  }

  /** Returns the state of a table that has been renamed on both sides. */
  private Optional<TableState> checkRename(
      TableDefinition table, List<Destination> destinations, long csn) {
    Optional<TableState> latest =
        memory.of(table).stream()
            .filter(state -> state.since() <= csn && !state.target().equals(TableState.NOWHERE))
            .max(Comparator.comparingLong(TableState::since))
            .filter(state -> !state.definition().name().equals(table.name()))
            .filter(state -> map.maps(state.definition().lineage()))
            .filter(
                state -> destinations.stream().noneMatch(d -> d.target().equals(state.target())));
    if (latest.isPresent()
        && (destinations.isEmpty() || target.names().exists(latest.get().target()))) {
      throw TableFaults.renamed(latest.get(), table.name(), destinations);
    }
    return latest;
  }

  private void routeTruncate(Entry.Truncate truncate, long csn) {
    Set<TableName> emptied = new LinkedHashSet<>();
    for (TableDefinition table : truncate.tables()) {
      reloads.disturb(table, csn);
      for (Route route : routes(table, csn)) {
        Destination to = route.destination();
        Feed feed = route.feed();
        if (feed == null
            || (csn < route.cut() && route.cut() != TableState.STALE)
            || to.truncates() == Truncates.IGNORE) {
          continue;
        }
        Optional<Step> record = feed.truncateRecord(pending.place());
        boolean whole =
            to.standsFor().equals(table.name())
                || truncate.wholeAncestors().contains(to.standsFor());
        if (whole
            && record.isPresent()
            && (to.truncates() == Truncates.GET || tables.isMirror(table, to))) {
          pending.add(record.get());
        } else if (to.truncates() == Truncates.DEFAULT
            && !(record.isPresent() && tables.isMirror(table, to))
            && (!to.isMirror() || table.partial() || target.isFedByAnotherProcess(to.target()))) {
          notes.accept(TableFaults.truncateNotApplied(table.name(), to.target(), csn));
        } else if (whole) {
          emptied.add(to.target());
        } else if (loading.reaches(capture) && tables.isMirror(table, to)) {
          staleness.markWhole(table, to, csn);
          reloads.disturb(table, csn);
          compiled.clear();
        } else {
          throw TableFaults.partlyTruncated(table.name(), to.target());
        }
      }
    }
    if (!emptied.isEmpty()) {
      pending.add(new Step.Truncate(List.copyOf(emptied)));
      if (memory.voidLaterLoads(emptied, csn)) {
        compiled.clear();
      }
    }
  }

  private void onSchemaChange(Entry.SchemaChange change, long csn) {
    if (Withheld.is(change)) {
      refuseIfNeeded(change, csn);
      return;
    }
    if (!change.action().equals(Entry.SchemaChange.JOINED)) {
      throw FormatException.newerThanThisRelease("the schema change " + change.action());
    }
    onJoined(
        change.table(), Joining.WITH_ROWS.equals(change.attributes().get(Joining.REASON)), csn);
  }

  private void onJoined(TableDefinition table, boolean lacksRows, long csn) {
    if (!map.maps(table.lineage()) || isLoadedPast(table, csn)) {
      return;
    }
    if (memory.of(table).stream().anyMatch(TableState::isStale)) {
      reloads.disturb(table, csn);
      return;
    }

    if (loading.loadsAll(capture) || (lacksRows && loading.reaches(capture))) {
      throw new LoadNeeded(table, csn);
    }
    for (Destination to : map.destinations(table.lineage(), target.names())) {
      if (lacksRows && (!to.exists() || isEmptyByNow(to.target()))) {
        throw TableFaults.joinedWithRows(table.name(), to.target());
      } else if (!lacksRows && to.exists() && memory.of(table).isEmpty()) {
        refuseRowsOfNamesake(table, to.target());
      }
    }
    notes.accept(
        "Changes to " + table.name() + " are in the trail from " + Position.format(csn) + " on.");
  }

  /** Under an unchanged name, it is the operator who has taken the table out of the trail. */
  private void refuseIfNeeded(Entry.SchemaChange withheld, long csn) {
    memory.of(withheld.table()).stream()
        .filter(state -> csn >= state.cut() && !state.target().equals(TableState.NOWHERE))
        .max(Comparator.comparingLong(TableState::since))
        .filter(state -> !Withheld.hasLineageOf(withheld, state.definition()))
        .filter(
            state ->
                map.maps(state.definition().lineage()) && target.names().exists(state.target()))
        .filter(state -> !memory.hadNamesake(state.definition(), state.target()))
        .ifPresent(
            state -> {
              throw TableFaults.withheld(state);
            });
  }
}
