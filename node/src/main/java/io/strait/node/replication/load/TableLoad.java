package io.strait.node.replication.load;

import io.strait.node.replication.apply.RowLoader;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.capture.Snapshot;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The load of one target table, from all the source tables that feed it.
 *
 * <p>Invariant: a table gets its snapshot position in the transaction that completes it, and rows
 * that commit before that commit with a record that says so. A load that breaks off empties only a
 * table with that record. One that others write cannot be emptied, and takes its new rows in one
 * transaction.
 */
final class TableLoad {
  /** What one session copies and commits at a time. */
  record Piece(TableLoad load, List<Slice> slices) {}

  record Slice(Snapshot.Table table, String range) {}

  /** Compiles the MAP statements of a source table for one session. */
  interface Loaders {
    RowLoader open(LoadTarget session, TableDefinition source, TableName target);
  }

  private final Loaders loaders;
  private final TableName target;
  private final List<Snapshot.Table> sources;
  private final List<TableState> finished;
  private final List<Piece> pieces;
  private final AtomicInteger unfinished;
  private final AtomicLong rows = new AtomicLong();

  TableLoad(
      TableName target,
      List<Snapshot.Table> sources,
      Upstream.Passage passage,
      boolean shared,
      String capture,
      long snapshotPosition,
      Loaders loaders) {
    this.loaders = loaders;
    this.target = target;
    this.sources = sources;
    finished =
        sources.stream()
            .map(
                t ->
                    TableState.loaded(
                        capture,
                        passage.outputOf(t.definition()).orElseThrow(),
                        target,
                        snapshotPosition))
            .toList();
    List<Slice> slices =
        sources.stream()
            .flatMap(t -> t.slices().stream().map(range -> new Slice(t, range)))
            .toList();
    pieces =
        shared
            ? List.of(new Piece(this, slices))
            : slices.stream().map(slice -> new Piece(this, List.of(slice))).toList();
    unfinished = new AtomicInteger(pieces.size());
  }

  TableName target() {
    return target;
  }

  List<Piece> pieces() {
    return pieces;
  }

  long bytes() {
    return sources.stream().mapToLong(Snapshot.Table::bytes).sum();
  }

  List<Snapshot.Table> sources() {
    return sources;
  }

  long rows() {
    return rows.get();
  }

  /** Returns true if this piece completed the table. */
  boolean copy(Piece piece, Snapshot.Reader from, LoadTarget to, SnapshotCopier copier) {
    for (Slice slice : piece.slices()) {
      RowLoader loader = loaders.open(to, slice.table().definition(), target);
      copier.copy(
          from,
          slice.table(),
          slice.range(),
          null,
          chunk -> {
            loader.insert(chunk);
            rows.addAndGet(chunk.size());
          });
    }
    List<TableState> partly = finished.stream().map(TableState::partlyLoaded).toList();
    if (pieces.size() > 1) {
      // Sessions that store the same state at once would wait for each other, or collide.
      synchronized (this) {
        to.commitLoad(partly);
      }
    }
    if (unfinished.decrementAndGet() > 0) {
      return false;
    }
    finish(to, target, partly, finished);
    return true;
  }

  static void finish(
      LoadTarget to, TableName table, List<TableState> meanwhile, List<TableState> states) {
    try {
      to.finishTable(table, meanwhile);
      to.commitLoad(states);
    } catch (Rejection rejection) {
      throw RowLoader.refused(table, rejection);
    }
  }
}
