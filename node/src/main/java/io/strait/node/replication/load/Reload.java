package io.strait.node.replication.load;

import static java.util.stream.Collectors.toSet;

import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.time.Time;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One try at a reload, on a thread and a target session of its own. It takes a snapshot, is given
 * its plan when the replicat has passed the snapshot position, and replaces the rows in one
 * transaction, which the replicat completes with the changes since.
 *
 * <p>Neither thread ever waits for the other while it holds locks: if the replicat does not come in
 * time, the rows are committed as of the plan, with their tables still stale. Rows that the next
 * try would double are rolled back instead.
 */
final class Reload {
  private static final Duration HANDOVER = Duration.ofSeconds(3);

  private static final Duration HANDOVER_OR_NOTHING = Duration.ofMinutes(1);
  private static final Duration LONGEST_WAIT = Duration.ofMillis(100);

  /**
   * {@code early} has the changes before the plan's position, whose deletes the snapshot would
   * undo.
   */
  private record Orders(ReloadPlan plan, HeldChanges early, long csn) {}

  private final String capture;
  private final Set<Long> stale;
  private final Loading.Supply supply;
  private final TableMap map;
  private final Run run;
  private final CompletableFuture<Orders> planned = new CompletableFuture<>();
  private final CompletableFuture<Void> altered = new CompletableFuture<>();
  private final CompletableFuture<Void> rowsIn = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile @Nullable Snapshot snapshot;
  private volatile List<SequenceValue> sequences = List.of();
  private volatile @Nullable ReloadWriter copied;
  private volatile @Nullable Fault failure;
  private boolean committed;

  Reload(String capture, Set<Long> stale, Loading.Supply supply, TableMap map, Run run) {
    this.stale = stale;
    this.capture = capture;
    this.supply = supply;
    this.map = map;
    this.run = run;
    var unused = run.fork("reload", this::work);
  }

  /**
   * Of the stale tables, and of all partitions, which a stale table can cover. One that it lacks is
   * gone.
   */
  static Snapshot snapshotOf(Set<Long> stale, SourceView source, String capture) {
    Supplier<Set<Long>> captured =
        () ->
            Stream.concat(
                    stale.stream(),
                    source.captured(capture).stream()
                        .filter(table -> !table.ancestors().isEmpty())
                        .map(TableDefinition::sourceId))
                .collect(toSet());
    while (true) {
      Set<Long> ids = captured.get();
      Snapshot taken = source.snapshot(capture, ids);
      try {
        // The barrier lets the replicat pass the snapshot position, should the source be quiet.
        source.barrier(capture);
        if (ids.containsAll(captured.get())) {
          return taken;
        }
      } catch (RuntimeException e) {
        taken.close();
        throw e;
      }
      taken.close();
    }
  }

  private void work() {
    try (SourceView source = supply.source().get();
        Snapshot taken = snapshotOf(stale, source, capture);
        LoadTarget session = supply.target().another()) {
      sequences = supply.upstream().sequencesOf(() -> source.sequenceValues(capture));
      snapshot = taken;
      run.time().await(planned, Time.FOR_EVER);
      Orders orders = planned.join();
      ReloadPlan plan = orders.plan();
      ReloadWriter writer = new ReloadWriter(plan, taken, session, supply, map, run, ended::isDone);
      writer.prepare();
      altered.complete(null);
      writer.copy();
      orders.early().drain(entries -> writer.replay(entries, orders.csn()));
      copied = writer;
      rowsIn.complete(null);
      Duration patience = plan.repeatable() ? HANDOVER : HANDOVER_OR_NOTHING;
      if (!run.time().await(ended, patience)) {
        commitAlone(writer, plan);
        run.time().await(ended, Time.FOR_EVER);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | OutOfMemoryError e) {
      if (!ended.isDone()) {
        failure = Fault.of(e);
      }
    } finally {
      altered.complete(null);
    }
  }

  private synchronized void commitAlone(ReloadWriter writer, ReloadPlan plan) {
    if (ended.isDone()) {
      return;
    }
    copied = null;
    if (!plan.repeatable()) {
      throw new Fault(
          Code.PLAN_OUTDATED, "The replicat was busy with one transaction for too long.", "");
    }
    writer.commit(plan.withoutDeferredDdl());
    committed = true;
    copied = writer;
  }

  Loading.Supply supply() {
    return supply;
  }

  Optional<Fault> failure() {
    return Optional.ofNullable(failure);
  }

  Optional<Snapshot> snapshot() {
    return Optional.ofNullable(snapshot);
  }

  /** Once it has its snapshot: values that cover the numbers in its rows. */
  List<SequenceValue> sequences() {
    return sequences;
  }

  void begin(ReloadPlan plan, HeldChanges early, long csn) {
    planned.complete(new Orders(plan, early, csn));
  }

  /** Whether it will alter no more tables, waiting for that so long. Only once it has ended. */
  boolean hasAltered(Duration longest) throws InterruptedException {
    return planned.isCancelled() || run.time().await(altered, longest);
  }

  /** Returns when the rows are in, or after a moment. */
  void awaitRows() throws InterruptedException {
    run.time().await(rowsIn, LONGEST_WAIT);
  }

  /** If the rows are in, adds the changes before this position, commits, and returns the states. */
  synchronized Optional<List<TableState>> finish(HeldChanges held, long csn) {
    ReloadWriter writer = copied;
    if (writer == null) {
      return Optional.empty();
    }
    try {
      held.drain(entries -> writer.replay(entries, csn));
      return Optional.of(writer.finish(capture, csn));
    } finally {
      end();
    }
  }

  /** From here on it commits nothing. Returns whether it has committed the rows alone. */
  synchronized boolean end() {
    ended.complete(null);
    planned.cancel(false);
    return committed;
  }
}
