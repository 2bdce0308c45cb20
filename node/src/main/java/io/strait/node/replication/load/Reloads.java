package io.strait.node.replication.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.strait.config.names.TablePattern;
import io.strait.node.replication.refit.PendingRefits;
import io.strait.node.replication.refit.TablePlacement;
import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.tables.PendingReloads;
import io.strait.node.replication.tables.TableFaults;
import io.strait.node.replication.tables.TableStates;
import io.strait.node.replication.tables.Tables;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reloads the stale tables while the others flow.
 *
 * <p>Invariant: a table is recorded as stale before any change to it is skipped, and stays so until
 * it has every change before the checkpoint. So whatever breaks a reload off, the next one starts
 * from a new snapshot and needs nothing of the last.
 */
public final class Reloads implements AutoCloseable {
  private static final long PAUSE_AFTER_FAILURE_NANOS = Duration.ofSeconds(1).toNanos();

  private static final Duration LOOK_AGAIN = Duration.ofSeconds(5);

  private final Tables tables;
  private final TableStates tableStates;
  private final PendingReloads pendingReloads;
  private final Consumer<List<SequenceValue>> sequences;
  private final Run run;
  private @Nullable Reload reload;

  /** One that was given up, and may still be altering a table. */
  private @Nullable Reload abandoned;

  private @Nullable InlineReload inline;
  private @Nullable ReloadPlan plan;
  private HeldChanges held = new HeldChanges();

  /** Those held until the plan was made. From then on they are the reload's to read. */
  private HeldChanges early = new HeldChanges();

  /** The tables that were stale as the snapshot was asked for. */
  private Set<Long> askedFor = Set.of();

  private long disturbedAt;
  private long lastRequest;
  private long nextTryAt;

  /** {@code sequences} is given the source's values before a reload writes any row. */
  public Reloads(
      Tables tables, PendingReloads pendingReloads, Consumer<List<SequenceValue>> sequences) {
    this.sequences = sequences;
    this.tables = tables;
    this.pendingReloads = pendingReloads;
    tableStates = tables.tableStates();
    run = tables.run();
    nextTryAt = run.time().nanos();
  }

  public boolean isBusy() {
    return !tableStates.stale().isEmpty() || inline != null;
  }

  /** Whether another session may hold this table's rows. */
  public boolean isWriting(TableDefinition table, TableName target) {
    return plan != null && plan.copies(table.sourceId(), target);
  }

  /** Takes a change of a stale table. One from before the snapshot began is in it. */
  public void hold(Entry.RowChange change, Place place) {
    if (reload != null || inline != null) {
      held.add(place, change);
    }
  }

  /** To be told before a table is altered or truncated: a snapshot from before that will not do. */
  public void disturb(TableDefinition table, long csn) {
    if (plan != null && plan.concerns(table)) {
      ReloadPlan broken = plan;
      if (end()) {
        broken.withoutDeferredDdl().forEach(tableStates::put);
      }
    } else if (pendingReloads.isInFamilyOf(table)) {
      disturbedAt = csn;
    }
  }

  /**
   * To be called when all before this position is committed, and nothing after it is routed.
   * Returns whether any table's routes have changed.
   */
  public boolean advance(long csn) {
    boolean requested = run.steering().lastReload() > lastRequest && takeRequests(csn);
    if (reload == null) {
      return (isBusy() && run.time().nanos() - nextTryAt >= 0 && start(csn)) || requested;
    }
    if (plan != null || reload.failure().isPresent()) {
      return finishIfCopied(csn) || requested;
    }
    Snapshot snapshot = reload.snapshot().filter(taken -> csn >= taken.position()).orElse(null);
    if (snapshot == null) {
      return requested;
    } else if (disturbedAt >= snapshot.position()
        || !askedFor.containsAll(staleIds())
        || tableStates.stale().stream().anyMatch(state -> state.since() > csn)
        || new TablePlacement(tables, reload.supply(), csn).arrange(snapshot)) {
      end();
    } else {
      plan = ReloadPlan.of(snapshot, reload.supply().upstream(), tables, pendingReloads);
      early = held;
      held = new HeldChanges();
      sequences.accept(reload.sequences());
      reload.begin(plan, early, csn);
    }
    return true;
  }

  /** Waits until the reload that is writing has ended, with every change before this position. */
  public void complete(long csn) throws InterruptedException {
    while (plan != null && !run.stopping()) {
      requireNonNull(reload).awaitRows();
      finishIfCopied(csn);
    }
  }

  /** Returns whether the reload has ended, one way or the other. */
  private boolean finishIfCopied(long csn) {
    Fault failure = requireNonNull(reload).failure().orElse(null);
    if (failure != null) {
      retryAfter(failure);
      return true;
    }
    Optional<List<TableState>> finished = reload.finish(held, csn);
    finished.ifPresent(
        states -> {
          end();
          states.forEach(tableStates::put);
        });
    return finished.isPresent();
  }

  private boolean start(long csn) {
    if (tables.keepsRecords()) {
      return advanceInline(csn);
    } else if (tableStates.stale().stream().allMatch(state -> state.since() <= csn)) {
      awaitAbandoned();
      askedFor = staleIds();
      reload = new Reload(tables.capture(), askedFor, supply(), tables.map(), run);
    }
    return false;
  }

  /**
   * A handler has no shapes that could be out of step, so it can be loaded at once. But a table
   * that keeps its earlier rows must first have had every delete before the snapshot position, and
   * the extract must have seen every rename of a hidden column.
   */
  private boolean advanceInline(long csn) {
    if (inline == null) {
      askedFor = staleIds();
      inline = new InlineReload(tables, askedFor, supply());
    }
    long snapshotPosition = inline.position();
    if (disturbedAt >= snapshotPosition || !askedFor.containsAll(staleIds())) {
      end();
      return false;
    } else if (csn < snapshotPosition
        && (inline.followsColumns()
            || tableStates.stale().stream().anyMatch(this::keepsEarlierRows))) {
      return false;
    }
    try {
      inline.finish(pendingReloads, held, csn).forEach(tableStates::put);
    } finally {
      end();
    }
    return true;
  }

  private Set<Long> staleIds() {
    return tableStates.stale().stream()
        .filter(state -> !state.isOfWholeParent())
        .map(TableState::sourceId)
        .collect(toSet());
  }

  private boolean keepsEarlierRows(TableState state) {
    return tables.destinations(state.definition().lineage()).stream()
        .anyMatch(
            to -> to.target().equals(state.target()) && tables.merges(state.definition(), to));
  }

  private void retryAfter(Fault failure) {
    ReloadPlan broken = plan;
    if (end() && broken != null) {
      broken.withoutDeferredDdl().forEach(tableStates::put);
    }
    if (failure.needsOperator()) {
      throw failure;
    }
    run.note("A reload will begin again. " + failure.getMessage());
    nextTryAt = run.time().nanos() + PAUSE_AFTER_FAILURE_NANOS;
  }

  private boolean takeRequests(long csn) {
    Steering steering = run.steering();
    Loading.Supply supply = supply();
    List<TablePattern> patterns =
        steering.reloads().stream()
            .filter(request -> request.id() > lastRequest)
            .flatMap(request -> request.tables().stream())
            .toList();
    Upstream.Passage passage = supply.upstream().open();
    List<TableState> marked = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    try (SourceView source = supply.source().get()) {
      for (TableDefinition captured : source.captured(tables.capture())) {
        TableDefinition table = passage.outputOf(captured).orElse(null);
        if (table != null
            && (Selection.matchesAny(patterns, captured.lineage())
                || Selection.matchesAny(patterns, table.lineage()))) {
          marked.addAll(requested(table, csn, refused));
        }
      }
      source.barrier(tables.capture());
    }
    if (!marked.isEmpty()) {
      run.gauge().enter(Phase.LOADING);
      supply.target().commitLoad(marked);
      supply.target().publishCommitted(); // the request is forgotten from here on
      marked.forEach(tableStates::put);
    }
    lastRequest = steering.lastReload();
    run.gauge().tookReload(lastRequest);
    if (!refused.isEmpty()) {
      throw new Fault(
          Code.TARGET_TABLE_REFUSED,
          String.join(" ", refused),
          "To load it, give its MAP statement a TARGET of its own and RELOAD again. START goes on without that.");
    }
    return true;
  }

  /** The table is taken as the replicat knows it, since the source may be far ahead. */
  private List<TableState> requested(TableDefinition now, long csn, List<String> refused) {
    TableDefinition table =
        tableStates.of(now).stream()
            .filter(state -> state.hasTarget())
            .max(Comparator.comparingLong(TableState::since))
            .map(TableState::definition)
            .orElse(now);
    List<TableState> states = new ArrayList<>();
    for (Destination to : tables.destinations(table.lineage())) {
      if (new PendingRefits(tables).covers(table, to)) {
        continue;
      } else if (isYetToBeMet(table, to)) {
        states.add(
            TableState.awaitingReload(tables.capture(), table, to.target(), csn)
                .unplaced(tableStates.nextTurn()));
        continue;
      }
      Optional<String> obstacle = tables.obstacleToReload(table, to);
      if (obstacle.isPresent()) {
        String line =
            to.target()
                + " is not reloaded from "
                + table.name()
                + ", because "
                + obstacle.get()
                + ".";
        run.note(line);
        if (tables.keepsRecords()) {
          refused.add(line); // RELOAD itself has asked a database, but cannot ask a handler
        }
      } else {
        // The changes since a snapshot that is under way have not been kept for this table.
        disturb(table, csn);
        if (plan == null) {
          end();
        }
        states.add(pendingReloads.marked(table, to.target(), csn));
      }
    }
    return states;
  }

  /**
   * Whether the trail has yet to tell of its making. The target's table of that name is another's
   * then.
   */
  private boolean isYetToBeMet(TableDefinition table, Destination to) {
    return !tables.keepsRecords()
        && tableStates.of(table).isEmpty()
        && (tables.loading().loadsAll(tables.capture())
            || (tables.followsDdl()
                && (!to.exists() || tableStates.hadNamesake(table, to.target()))));
  }

  /**
   * For a change of the source that only a reload can follow. A history that has begun needs none;
   * any other table that cannot have one stops the replicat, unless DDLERROR says otherwise.
   */
  public boolean mayFollow(Entry.Ddl change, Destination to, long csn) {
    TableDefinition table = change.table();
    if (to.rule().keepsHistory()
        && !tables.target().onlyAppends()
        && !tables.target().isEmpty(to.target())) {
      return false;
    }
    Optional<Fault> obstacle =
        tables.loading().reaches(tables.capture())
            ? tables
                .obstacleToReload(table, to)
                .map(why -> TableFaults.cannotReload(table.name(), to.target(), why))
            : Optional.of(
                TableFaults.cannotReload(table.name(), to.target(), "its source is out of reach"));
    obstacle.ifPresent(fault -> tables.stopAt(change, new Alteration.Rewritten(), to, csn, fault));
    return obstacle.isEmpty();
  }

  private Loading.Supply supply() {
    return tables.loading().supply(tables.capture()).orElseThrow(TableFaults::sourceOutOfReach);
  }

  /** Returns whether the rows of the reload have been committed. */
  private boolean end() {
    boolean committed = reload != null && reload.end();
    if (reload != null && tables.target().schema().commitsByItself()) {
      abandoned = reload;
    }
    reload = null;
    if (inline != null) {
      inline.close();
      inline = null;
    }
    plan = null;
    disturbedAt = 0;
    early.close();
    held.close();
    held = new HeldChanges();
    return committed;
  }

  /** To be called with no lock held, before a table is altered where DDL commits by itself. */
  public void awaitAbandoned() {
    try {
      while (abandoned != null && !run.stopping() && !abandoned.hasAltered(LOOK_AGAIN)) {
        run.note("Waiting for a reload that was broken off to end its last ALTER TABLE.");
      }
    } catch (InterruptedException killed) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
    abandoned = null;
  }

  @Override
  public void close() {
    end();
  }
}
