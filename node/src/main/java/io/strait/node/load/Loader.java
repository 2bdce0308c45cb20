package io.strait.node.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.strait.node.apply.Filling;
import io.strait.node.apply.Loading;
import io.strait.node.apply.TableState;
import io.strait.node.apply.TargetDatabase;
import io.strait.node.capture.SourceDatabase;
import io.strait.node.capture.Upstream;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.node.problem.Words;
import io.strait.node.run.Phase;
import io.strait.node.run.Run;
import io.strait.node.transform.TableMap;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Brings a replicat the rows that its trail lacks. Capture is already running, so each table is
 * copied from a snapshot and its cut recorded; the replicat then drops its changes before the cut.
 */
public final class Loader implements Loading {
  /**
   * The source behind a replicat's trail.
   *
   * @param loadsAll whether the replicat was made to load, and to create what the target lacks
   * @param loadedFor changes when the capture or the parameters do
   */
  public record Origin(
      String capture,
      boolean loadsAll,
      String loadedFor,
      Supplier<SourceDatabase> source,
      Supplier<TargetDatabase> targetDatabase) {}

  private final @Nullable Origin origin;
  private final TableMap map;
  private final LoadTarget target;
  private final int sessions;
  private final Run run;

  /** The origin is null when the trail comes from another cluster. */
  public Loader(@Nullable Origin origin, TableMap map, LoadTarget target, int sessions, Run run) {
    this.origin = origin;
    this.map = map;
    this.target = target;
    this.sessions = sessions;
    this.run = run;
  }

  @Override
  public boolean reaches(String capture) {
    return origin != null && origin.capture().equals(capture);
  }

  @Override
  public Optional<String> loadsAllOf() {
    return Optional.ofNullable(origin).filter(Origin::loadsAll).map(Origin::capture);
  }

  @Override
  public void loadMissing(String loadedFor) throws InterruptedException {
    if (origin != null && origin.loadsAll() && !origin.loadedFor().equals(loadedFor)) {
      load(origin, null, 0);
      target.markLoaded(origin.loadedFor());
      target.commitLoad(List.of());
    }
  }

  @Override
  public void load(TableDefinition table, long csn) throws InterruptedException {
    load(requireNonNull(origin), table, csn);
  }

  private void load(Origin from, @Nullable TableDefinition met, long metAt)
      throws InterruptedException {
    run.gauge().enter(Phase.LOADING);
    run.onStop(run::abort);
    try (SourceDatabase source = from.source().get()) {
      List<TableDefinition> captured = source.captured(from.capture());
      if (met == null) {
        forgetUnmapped(captured);
      }
      LoadPlan plan = new LoadPlan(from.capture(), map, target, met, metAt);
      List<TableDefinition> mapped =
          captured.stream()
              .filter(table -> map.maps(table.lineage()) && (from.loadsAll() || plan.isMet(table)))
              .toList();
      if (from.loadsAll()) {
        createMissing(from, source, plan.withoutCounterpart(mapped));
      }
      Map<TableName, List<TableDefinition>> wanted = plan.unloaded(mapped);
      if (!wanted.isEmpty()) {
        copy(source, from.capture(), plan, wanted);
      }
      // A partitioned table's indexes take over those of its partitions, so they come last.
      plan.partitionedTargets(mapped)
          .forEach(parent -> TableLoad.finish(target, parent, List.of()));
      // The barrier also lets the checkpoint pass the cut at once, should the source be quiet.
      plan.recordIfGone(source.barrier(from.capture()), run::note);
    }
  }

  /** A table that is left out falls behind, so it has to be loaded again if it ever comes back. */
  private void forgetUnmapped(List<TableDefinition> captured) {
    Set<Long> mappedNow =
        captured.stream()
            .filter(table -> map.maps(table.lineage()))
            .map(TableDefinition::sourceId)
            .collect(toSet());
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

  private void createMissing(Origin from, SourceDatabase source, List<TableDefinition> tables) {
    Map<TableName, TableName> names = new LinkedHashMap<>();
    tables.forEach(table -> names.putAll(map.namesToCreate(table.lineage())));
    if (!names.isEmpty()) {
      try (TargetDatabase database = from.targetDatabase().get()) {
        database.create(source, names, false).forEach(run::note);
      }
    }
  }

  private void copy(
      SourceDatabase source,
      String capture,
      LoadPlan plan,
      Map<TableName, List<TableDefinition>> wanted)
      throws InterruptedException {
    Set<TableName> shared = plan.takeOver(wanted);
    Set<Long> ids =
        wanted.values().stream()
            .flatMap(List::stream)
            .map(TableDefinition::sourceId)
            .collect(toSet());
    try (Snapshot snapshot = source.snapshot(capture, ids)) {
      List<TableLoad> loads = new ArrayList<>();
      wanted.forEach(
          (table, feeders) ->
              loads.add(
                  new TableLoad(
                      table,
                      feeders.stream().map(feeder -> inSnapshot(snapshot, feeder)).toList(),
                      shared.contains(table),
                      capture,
                      snapshot.cut(),
                      (session, feeder, into) ->
                          new Filling(
                              session,
                              feeder,
                              Upstream.NONE,
                              map,
                              session.names(),
                              into,
                              snapshot.cut(),
                              run))));
      run.note(
          "Loading "
              + Words.some(wanted.keySet(), "table")
              + " as of "
              + Position.format(snapshot.cut())
              + ".");
      new ParallelCopy(snapshot, target, loads, run).run(sessions);
      run.note(
          "Loaded "
              + Words.count(loads.stream().mapToLong(TableLoad::rows).sum(), "row")
              + " as of "
              + Position.format(snapshot.cut())
              + ".");
    }
  }

  private static Snapshot.Table inSnapshot(Snapshot snapshot, TableDefinition table) {
    return snapshot
        .table(table.sourceId())
        .filter(found -> found.definition().lineage().equals(table.lineage()))
        .orElseThrow(
            () ->
                new Fault(
                    Code.SOURCE_TABLE_BUSY,
                    "Table " + table.name() + " was dropped or renamed just now.",
                    ""));
  }
}
