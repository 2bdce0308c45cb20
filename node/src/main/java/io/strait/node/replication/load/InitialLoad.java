package io.strait.node.replication.load;

import static java.util.stream.Collectors.toSet;

import io.strait.node.replication.apply.RowLoader;
import io.strait.node.replication.refit.TableMaker;
import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.SchemaDiff;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Loads the mapped tables that have not been loaded yet, from one snapshot and over several
 * sessions, while no changes are applied. A table that the source has changed since the target's
 * was made is left to a reload, and so is every table once changes flow.
 */
final class InitialLoad {
  private final Loader.Origin origin;
  private final String capture;
  private final SourceView source;
  private final Loading.Supply supply;
  private final LoadTarget target;
  private final TableMap map;
  private final Loading loading;
  private final Run run;
  private Upstream.Passage passage;
  private final boolean followsDdl;

  InitialLoad(
      Loader.Origin origin,
      SourceView source,
      Loading.Supply supply,
      TableMap map,
      Loading loading,
      Run run) {
    this.origin = origin;
    this.source = source;
    this.supply = supply;
    this.map = map;
    this.loading = loading;
    this.run = run;
    capture = origin.capture();
    target = supply.target();
    passage = supply.upstream().open();
    followsDdl = map.params().ddl().isOn() && target.records().isEmpty();
  }

  /** {@code flowing} once the replicat has loaded its first tables. */
  void run(int sessions, boolean flowing) throws InterruptedException {
    List<TableDefinition> atSource = source.captured(capture);
    List<TableDefinition> mapped =
        atSource.stream()
            .flatMap(table -> passage.outputOf(table).stream())
            .filter(table -> map.maps(table.lineage()))
            .toList();
    forgetUnmapped(mapped);
    InitialLoadPlan plan = new InitialLoadPlan(capture, map, target, loading);
    UnloadedTables unloaded = new UnloadedTables(capture, map, supply, plan.ownership());
    List<TableDefinition> tables = new ArrayList<>(mapped);
    if (followsDdl) {
      tables.removeIf(table -> !plan.isKnown(table));
      prepare(unloaded, plan, atSource, mapped, flowing);
      tables.addAll(unloaded.definitions());
    } else if (target.records().isEmpty()) {
      create(describe(atSource, plan.withoutCounterpart(mapped)));
    }
    Map<TableName, List<TableDefinition>> wanted = plan.unloaded(tables);
    Set<TableName> shared =
        flowing && target.records().isPresent() ? Set.of() : plan.takeOver(wanted);
    if (flowing || wanted.isEmpty()) {
      leaveToReload(
          unloaded, wanted, root -> true, source.barrier(capture), plan.partitionedTargets(tables));
    } else {
      copy(unloaded, plan, wanted, shared, sessions);
      finish(plan.partitionedTargets(tables));
    }
    // So that the checkpoint passes the snapshot position at once, should the source be quiet.
    source.barrier(capture);
  }

  /** Learns what each table of the target was made from, and creates those that can be by now. */
  private void prepare(
      UnloadedTables unloaded,
      InitialLoadPlan plan,
      List<TableDefinition> atSource,
      List<TableDefinition> mapped,
      boolean flowing) {
    List<TableState> states =
        target.tableStates().stream().filter(state -> state.capture().equals(capture)).toList();
    unloaded.learn(
        UnloadedTables.withIdsOf(atSource, origin.tableOrigins().all()), states, flowing);
    List<TableDefinition> fresh =
        mapped.stream().filter(table -> !plan.isKnown(table) && !unloaded.knows(table)).toList();
    if (!fresh.isEmpty() && !flowing && !unloaded.hasOtherNames(mapped, states)) {
      List<Entry.Ddl> described = describe(atSource, fresh);
      // A new partition of a table made earlier waits for a reload, which refits its siblings too.
      Set<TableName> madeEarlier =
          described.stream()
              .map(Entry.Ddl::table)
              .filter(unloaded::knows)
              .map(TableDefinition::name)
              .collect(toSet());
      List<Entry.Ddl> origins =
          described.stream()
              .filter(each -> each.table().lineage().stream().noneMatch(madeEarlier::contains))
              .toList();
      origin.tableOrigins().put(origins);
      create(origins);
      unloaded.learn(origins, states, false);
    }
    unloaded.leaveHomeless(fresh.stream().filter(table -> !unloaded.knows(table)).toList());
  }

  /** As the source has them now, with the tables that they are partitions of. */
  private List<Entry.Ddl> describe(List<TableDefinition> atSource, List<TableDefinition> tables) {
    Set<Long> ids = tables.stream().map(TableDefinition::sourceId).collect(toSet());
    List<TableDefinition> asked =
        atSource.stream().filter(table -> ids.contains(table.sourceId())).toList();
    if (asked.isEmpty()) {
      return List.of();
    }
    List<Entry.Ddl> described =
        UnloadedTables.withIdsOf(
            asked,
            source.describe(
                new Selection(
                    asked.stream().map(table -> Selection.exactly(table.name())).toList(),
                    List.of())));
    Set<List<TableName>> lineages = asked.stream().map(TableDefinition::lineage).collect(toSet());
    List<Entry.Ddl> own =
        described.stream()
            .filter(
                each ->
                    ids.contains(each.table().sourceId())
                        && lineages.contains(each.table().lineage()))
            .toList();
    if (own.size() < asked.size()) {
      throw changedJustNow("A table that was to be loaded");
    }
    return described.stream()
        .filter(
            each -> ids.contains(each.table().sourceId()) || each.has(Alteration.PartitionBy.class))
        .toList();
  }

  private void create(List<Entry.Ddl> described) {
    if (!new TableMaker(map, supply, run).create(source, described, false)) {
      throw changedJustNow("A table that was to be created");
    }
  }

  private void copy(
      UnloadedTables unloaded,
      InitialLoadPlan plan,
      Map<TableName, List<TableDefinition>> wanted,
      Set<TableName> shared,
      int sessions)
      throws InterruptedException {
    List<TableDefinition> tables = wanted.values().stream().flatMap(List::stream).toList();
    try (Snapshot snapshot =
        source.snapshot(capture, tables.stream().map(TableDefinition::sourceId).collect(toSet()))) {
      passage = supply.upstream().openAfter(() -> source.barrier(capture), run::stopping);
      Set<TableName> changed = followsDdl ? unloaded.changedIn(snapshot) : new HashSet<>();
      Map<TableName, List<TableDefinition>> later = new LinkedHashMap<>();
      List<TableLoad> loads = new ArrayList<>();
      wanted.forEach(
          (table, sourceTables) -> {
            if (sourceTables.stream().anyMatch(each -> changed.contains(each.root()))) {
              later.put(table, sourceTables);
            } else {
              loads.add(
                  new TableLoad(
                      table,
                      sourceTables.stream().map(each -> inSnapshot(snapshot, each)).toList(),
                      passage,
                      shared.contains(table),
                      capture,
                      snapshot.position(),
                      (session, sourceTable, into) ->
                          new RowLoader(
                              session,
                              sourceTable,
                              supply.upstream(),
                              map,
                              session.names(),
                              into,
                              snapshot.position(),
                              run.steering(),
                              run)));
            }
          });
      leaveToReload(
          unloaded,
          later,
          changed::contains,
          0,
          plan.partitionedTargets(later.values().stream().flatMap(List::stream).toList()));
      if (!loads.isEmpty()) {
        new ParallelCopy(snapshot, target, loads, supply.maxRowsPerSecond(), run).run(sessions);
      }

      target.commitLoad(
          unloaded.loadedParents(root -> !changed.contains(root), snapshot.position()));
    }
  }

  /** The trail's changes to the tables are followed from the position {@code since} on. */
  private void leaveToReload(
      UnloadedTables unloaded,
      Map<TableName, List<TableDefinition>> tables,
      Predicate<TableName> roots,
      long since,
      List<TableName> parents) {
    finish(List.copyOf(tables.keySet()));
    finish(parents);
    List<TableState> states = new ArrayList<>(unloaded.staleBeside(roots, since));
    tables.forEach(
        (table, sourceTables) -> states.addAll(unloaded.stale(table, sourceTables, since)));
    target.commitLoad(states);
  }

  /** A partitioned table's indexes take over those of its partitions, so they must come last. */
  private void finish(List<TableName> tables) {
    tables.forEach(table -> TableLoad.finish(target, table, List.of(), List.of()));
  }

  /** A table that is left out falls behind, so it has to be loaded again if it ever comes back. */
  private void forgetUnmapped(List<TableDefinition> mapped) {
    Set<Long> mappedNow = mapped.stream().map(TableDefinition::sourceId).collect(toSet());
    List<TableState> states = target.tableStates();
    Set<Long> mappedBefore =
        states.stream()
            .filter(state -> map.maps(state.definition().lineage()))
            .map(TableState::sourceId)
            .collect(toSet());
    target.forget(
        states.stream()
            .filter(
                state ->
                    !mappedNow.contains(state.sourceId())
                        && !mappedBefore.contains(state.sourceId()))
            .toList());
    target.commitLoad(List.of());
  }

  private Snapshot.Table inSnapshot(Snapshot snapshot, TableDefinition table) {
    return snapshot
        .table(table.sourceId())
        .filter(
            found ->
                passage
                    .outputOf(found.definition())
                    .filter(
                        output ->
                            output.lineage().equals(table.lineage())
                                && SchemaDiff.haveSameColumns(output, table))
                    .isPresent())
        .orElseThrow(() -> changedJustNow("Table " + table.name()));
  }

  private static Fault changedJustNow(String table) {
    return new Fault(Code.SOURCE_TABLE_BUSY, table + " was dropped or altered just now.", "");
  }
}
