package io.strait.node.apply;

import io.strait.config.rules.Truncates;
import io.strait.node.capture.Joining;
import io.strait.node.capture.Withheld;
import io.strait.node.problem.Fault;
import io.strait.node.transform.Destination;
import io.strait.node.transform.TableMap;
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

/**
 * Turns the entries of one capture into steps. It drops what a load has already brought, and stops
 * at a change to a source table that the target has not had.
 */
final class Router {
  private static final int MOST_KEPT_DEFINITIONS = 10_000;

  private record Route(Destination destination, TableWriter writer, long cut) {}

  private final String capture;
  private final TableMap map;
  private final Target target;
  private final Loading loading;
  private final Consumer<String> notes;
  private final Runnable applyEarlier;
  private final TableMemory memory;
  private final IdentityHashMap<TableDefinition, List<Route>> compiled = new IdentityHashMap<>();

  /** A fault at such a time has its own position. */
  private boolean applyingEarlier;

  /** {@code applyEarlier} applies the transactions that have been routed whole and still wait. */
  Router(
      String capture,
      TableMap map,
      Target target,
      Loading loading,
      Consumer<String> notes,
      Runnable applyEarlier) {
    this.applyEarlier = applyEarlier;
    this.capture = capture;
    this.map = map;
    this.target = target;
    this.loading = loading;
    this.notes = notes;
    memory = new TableMemory(target.tableStates(), capture);
  }

  String capture() {
    return capture;
  }

  TableMemory memory() {
    return memory;
  }

  /** Adds the steps for an entry of the transaction with this commit number. */
  void route(Entry entry, long csn, List<Step> steps) {
    try {
      if (entry instanceof Entry.RowChange change) {
        for (Route route : routes(change.table(), csn)) {
          if (csn >= route.cut()) {
            steps.add(new Step.Change(route.writer(), change));
          }
        }
      } else if (entry instanceof Entry.Truncate truncate) {
        routeTruncate(truncate, csn, steps);
      } else if (entry instanceof Entry.SchemaChange change) {
        onSchemaChange(change, csn);
      }
    } catch (Fault fault) {
      throw fault.needsOperator() && !applyingEarlier ? fault.at(Committer.where(csn)) : fault;
    }
  }

  private List<Route> routes(TableDefinition table, long csn) {
    List<Route> routes = compiled.get(table);
    if (routes != null) {
      return routes;
    }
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
    return !loaded.isEmpty() && loaded.stream().allMatch(state -> csn < state.cut());
  }

  private List<Route> compile(TableDefinition table, long csn) {
    List<TableName> lineage = lineageOf(table);
    List<Destination> destinations = map.destinations(lineage, target.names());
    Optional<TableState> renamed =
        map.excludes(lineage) ? Optional.empty() : checkRename(table, destinations, csn);
    List<Route> routes = new ArrayList<>();
    for (Destination destination : destinations) {
      Optional<TableState> known =
          memory.of(table).stream()
              .filter(state -> state.target().equals(destination.target()))
              .findFirst()
              .or(() -> renamed);
      if (known.isEmpty() && loading.loadsAll(capture)) {
        throw new LoadNeeded(table, csn);
      }
      routes.add(route(table, destination, known, csn));
    }
    return routes;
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
    TableWriter writer =
        target.open(
            table, name, known.filter(any -> isNews).map(TableState::definition).orElse(null));
    long cut = known.map(TableState::cut).orElse(0L);
    if (isNews && lineageOf(table).equals(table.lineage())) {
      memory.learn(new TableState(capture, table, name, csn, cut, false));
    }
    return new Route(destination, writer, cut);
  }

  private void refuseRowsOfNamesake(TableDefinition table, TableName name) {
    if (memory.hadNamesake(table, name) && !isEmptyByNow(name)) {
      throw TableFaults.madeAnew(table.name(), name);
    }
  }

  private boolean isEmptyByNow(TableName table) {
    applyingEarlier = true;
    applyEarlier.run();
    applyingEarlier = false;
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

  private void routeTruncate(Entry.Truncate truncate, long csn, List<Step> steps) {
    Set<TableName> tables = new LinkedHashSet<>();
    for (TableDefinition table : truncate.tables()) {
      for (Route route : routes(table, csn)) {
        Destination to = route.destination();
        if (csn < route.cut() || to.truncates() == Truncates.IGNORE) {
          continue;
        }
        if (to.truncates() == Truncates.DEFAULT
            && (!to.soleFeeder() || target.isFedByAnotherProcess(to.target()))) {
          notes.accept(TableFaults.truncateNotApplied(table.name(), to.target(), csn));
        } else if (to.standsFor().equals(table.name())
            || truncate.wholeAncestors().contains(to.standsFor())) {
          tables.add(to.target());
        } else {
          throw TableFaults.partlyTruncated(table.name(), to.target());
        }
      }
    }
    if (!tables.isEmpty()) {
      steps.add(new Step.Truncate(List.copyOf(tables)));
      if (memory.voidLaterLoads(tables, csn)) {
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
    TableDefinition table = change.table();
    if (!map.maps(table.lineage()) || isLoadedPast(table, csn)) {
      return;
    }
    boolean lacksRows = Joining.WITH_ROWS.equals(change.attributes().get(Joining.REASON));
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
