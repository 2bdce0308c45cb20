package io.strait.node.replication.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.strait.node.replication.apply.RowLoader;
import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.tables.OtherWriters;
import io.strait.node.replication.tables.Ownership;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Brings a replicat the rows that its trail lacks. Capture is already running, so each table is
 * copied from a snapshot and its snapshot position recorded; the replicat then drops its changes
 * before the snapshot position.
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
      Supplier<TargetDatabase> targetDatabase,
      Supplier<SourceDatabase> targetReader,
      Supplier<Upstream> upstream) {}

  private final @Nullable Origin origin;
  private final TableMap map;
  private final LoadTarget target;
  private final OtherWriters others;
  private final int sessions;
  private final Run run;

  /** The origin is null when the trail comes from another cluster. */
  public Loader(
      @Nullable Origin origin,
      TableMap map,
      LoadTarget target,
      OtherWriters others,
      int sessions,
      Run run) {
    this.others = others;
    this.origin = origin;
    this.map = map;
    this.target = target;
    this.sessions = sessions;
    this.run = run;
  }

  @Override
  public Optional<String> reachable() {
    return Optional.ofNullable(origin).map(Origin::capture);
  }

  @Override
  public Optional<Supply> supply(String capture) {
    return Optional.ofNullable(origin)
        .filter(from -> from.capture().equals(capture))
        .map(this::supply);
  }

  private Supply supply(Origin from) {
    Upstream upstream = from.upstream().get();
    LongStream rates =
        LongStream.concat(
            LongStream.of(map.params().maxLoadRate()),
            upstream.stages().stream().mapToLong(stage -> stage.params().maxLoadRate()));
    return new Supply(
        from.source(),
        target,
        from.targetReader(),
        upstream,
        rates.filter(rate -> rate > 0).min().orElse(0));
  }

  @Override
  public Ownership ownership(String capture, Function<TableName, List<TableState>> statesOf) {
    return new Ownership(
        target, others, loadsAll(capture), statesOf, () -> supply(capture).map(Supply::upstream));
  }

  @Override
  public Optional<String> loadsAllOf() {
    return Optional.ofNullable(origin).filter(Origin::loadsAll).map(Origin::capture);
  }

  @Override
  public void loadMissing(String loadedFor) throws InterruptedException {
    if (origin != null && origin.loadsAll() && !origin.loadedFor().equals(loadedFor)) {
      load(origin, null, 0, loadedFor.startsWith(origin.capture() + " "));
      target.markLoaded(origin.loadedFor());
      target.commitLoad(List.of());
    }
  }

  @Override
  public void load(TableDefinition table, long csn) throws InterruptedException {
    load(requireNonNull(origin), table, csn, true);
  }

  /** While other tables flow, it only makes the new ones stale, and the replicat reloads them. */
  private void load(Origin from, @Nullable TableDefinition met, long metAt, boolean flowing)
      throws InterruptedException {
    run.gauge().enter(Phase.LOADING);
    run.onStop(run::abort);
    try (SourceDatabase source = from.source().get()) {
      Supply supply = supply(from);
      Upstream.Passage passage = supply.upstream().open();
      List<TableDefinition> captured = new ArrayList<>();
      Set<Long> reshaped = new HashSet<>();
      for (TableDefinition table : source.captured(from.capture())) {
        passage
            .outputOf(table)
            .ifPresent(
                output -> {
                  captured.add(output);
                  if (!output.name().equals(table.name())
                      || !output.columns().equals(table.columns())) {
                    reshaped.add(table.sourceId());
                  }
                });
      }
      if (met == null) {
        forgetUnmapped(captured);
      }
      InitialLoadPlan plan = new InitialLoadPlan(from.capture(), map, target, this, met, metAt);
      List<TableDefinition> mapped =
          captured.stream()
              .filter(table -> map.maps(table.lineage()))
              .filter(
                  table ->
                      met == null
                          ? !(flowing && map.params().ddl().isOn() && plan.succeedsAnother(table))
                          : plan.isMet(table)
                              || (from.loadsAll()
                                  && !Collections.disjoint(table.ancestors(), met.ancestors())))
              .toList();
      if (from.loadsAll() && target.records().isEmpty()) {
        createMissing(from, source, plan.withoutCounterpart(mapped), reshaped);
      }
      Map<TableName, List<TableDefinition>> wanted = plan.unloaded(mapped);
      if (!wanted.isEmpty() && flowing) {
        leaveToReload(from.capture(), plan, wanted, source.barrier(from.capture()));
      } else if (!wanted.isEmpty()) {
        boolean followsDdl = map.params().ddl().isOn() && target.records().isEmpty();
        try {
          if (followsDdl && plan.hasOtherShapes(wanted)) {
            throw changedMeanwhile();
          }
          new InitialLoad(map, target, sessions, run)
              .copy(source, from.capture(), supply, plan, wanted);
        } catch (Fault fault) {
          if (!followsDdl || fault.code() != Code.SCHEMA_CHANGED) {
            throw fault;
          }
          // The target's tables are older than the snapshot, and the trail tells what lies between.
          target.rollback();
          InitialLoadPlan rest = new InitialLoadPlan(from.capture(), map, target, this, null, 0);
          leaveToReload(from.capture(), rest, rest.unloaded(mapped), 0);
        }
      }

      // A partitioned table's indexes take over those of its partitions, so they come last.
      plan.partitionedTargets(mapped)
          .forEach(parent -> TableLoad.finish(target, parent, List.of(), List.of()));
      // The barrier also lets the checkpoint pass the snapshot position at once, should the source
      // be quiet.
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

  /** The target's tables are as the source's were at the position {@code since}. */
  private void leaveToReload(
      String capture,
      InitialLoadPlan plan,
      Map<TableName, List<TableDefinition>> wanted,
      long since) {

    if (target.records().isEmpty()) {
      plan.takeOver(wanted);
    }

    wanted.forEach(
        (table, sourceTables) ->
            TableLoad.finish(
                target,
                table,
                List.of(),
                sourceTables.stream()
                    .map(
                        sourceTable ->
                            TableState.awaitingReload(capture, sourceTable, table, since))
                    .toList()));
  }

  /** A table that the extract reshapes is made from what the trail shows of it, and no more. */
  private void createMissing(
      Origin from, SourceDatabase source, List<TableDefinition> tables, Set<Long> reshaped) {
    Map<TableName, TableName> names = new LinkedHashMap<>();
    for (TableDefinition table : tables) {
      Map<TableName, TableName> own = map.namesToCreate(table.lineage(), target.names());
      if (!reshaped.contains(table.sourceId())) {
        names.putAll(own);
      } else if (!own.isEmpty()) {
        TableName top = own.get(table.root());
        Alteration create = new Alteration.CreateTable();
        try {
          target
              .schema()
              .follow(
                  requireNonNull(top),
                  create,
                  new Entry.Ddl(table, table, List.of(create)),
                  run::note);
        } catch (Rejection rejection) {
          throw RowLoader.refused(requireNonNull(top), rejection);
        }
        target.commitLoad(List.of());
      }
    }

    if (!names.isEmpty()) {
      try (TargetDatabase database = from.targetDatabase().get()) {
        database.create(source, names, false).forEach(run::note);
      }
    }
  }

  private static Fault changedMeanwhile() {
    return new Fault(Code.SCHEMA_CHANGED, "A table has been altered since its load began.", "");
  }
}
