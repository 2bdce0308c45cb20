package io.strait.node.replication.load;

import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.table.ParentsFirst;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Tally;
import io.strait.persistence.time.Time;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Copies tables with several sessions at once, the largest first. */
final class ParallelCopy {
  private static final long SMALL_TABLE_BYTES = 1 << 20;
  private static final int SMALL_TABLES_PER_SESSION = 8;

  private final Snapshot snapshot;
  private final LoadTarget target;
  private final SnapshotCopier copier;
  private final Run run;
  private final List<TableLoad> loads;

  private final Queue<TableLoad.Piece> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private volatile @Nullable Fault postponed;

  ParallelCopy(
      Snapshot snapshot, LoadTarget target, List<TableLoad> loads, long rowsPerSecond, Run run) {
    this.snapshot = snapshot;
    this.target = target;
    this.loads = loads;
    this.run = run;
    copier =
        new SnapshotCopier(
            snapshot, rowsPerSecond, run, () -> failure.get() != null || run.stopping());
  }

  /** A table that has to wait for a new snapshot does not hold up the others; it is thrown last. */
  void run(int sessions) throws InterruptedException {
    Map<TableName, Set<TableName>> parents = new HashMap<>();
    loads.forEach(load -> parents.put(load.target(), target.mustBeLoadedBefore(load.target())));
    boolean ordered = parents.values().stream().anyMatch(before -> !before.isEmpty());
    ParentsFirst.order(
            loads.stream().sorted(Comparator.comparingLong(TableLoad::bytes).reversed()).toList(),
            TableLoad::target,
            load -> parents.getOrDefault(load.target(), Set.of()))
        .forEach(load -> waiting.addAll(load.pieces()));
    copier.reportStart(loads.stream().map(TableLoad::target).toList());
    copier.expect(loads.size(), loads.stream().flatMap(load -> load.sources().stream()));
    List<Future<?>> others = new ArrayList<>();
    for (int i = ordered ? 1 : Math.min(sessions, sessionsWorthOpening()); i > 1; i--) {
      others.add(run.fork("load-" + i, this::copyThroughAnother));
    }
    copy(target);
    for (Future<?> other : others) {
      run.time().await(other, Time.FOR_EVER);
    }
    Throwable failed = failure.get() != null ? failure.get() : postponed;
    if (failed != null) {
      throw Fault.of(failed);
    }
    copier.reportEnd();
  }

  /** A session takes longer to open than a few small tables do to copy. */
  private int sessionsWorthOpening() {
    int large =
        loads.stream()
            .filter(load -> load.bytes() > SMALL_TABLE_BYTES)
            .mapToInt(load -> load.pieces().size())
            .sum();
    return large + (waiting.size() - large) / SMALL_TABLES_PER_SESSION;
  }

  private void copyThroughAnother() {
    try (LoadTarget another = target.another()) {
      copy(another);
    } catch (RuntimeException e) {
      failure.compareAndSet(null, e);
    }
  }

  private void copy(LoadTarget to) {
    try (Snapshot.Reader from = snapshot.openReader()) {
      for (TableLoad.Piece piece = waiting.poll(); piece != null; piece = waiting.poll()) {
        copy(piece, from, to);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      failure.compareAndSet(null, e);
      waiting.clear();
      if (to == target) {
        // Its locks must not outlast it while the other sessions wind down.
        if (e instanceof Fault fault && fault.code() == Code.SCHEMA_CHANGED) {
          to.rollback();
        } else {
          to.close();
        }
      }
    }
  }

  private void copy(TableLoad.Piece piece, Snapshot.Reader from, LoadTarget to) {
    TableLoad load = piece.load();
    try {
      copier.checkWanted();
      if (load.copy(piece, from, to, copier)) {
        Tally loaded = new Tally();
        loaded.add(load.target(), Tally.Kind.LOADED, load.rows());
        run.gauge().count(loaded);
        copier.tableDone();
      }
    } catch (Fault fault) {
      if (fault.code() != Code.SOURCE_TABLE_BUSY) {
        throw fault;
      }
      to.rollback();
      postponed = fault;
    }
  }
}
