package io.strait.node.replication.load;

import io.strait.node.spi.capture.Snapshot;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.node.support.run.LoadProgress;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a snapshot's rows for an initial load, a reload or a one-off load. It holds all readers
 * together to MAXLOADRATE, shows the progress, and breaks off between chunks. Any thread may use
 * it.
 */
final class SnapshotCopier {
  private final Snapshot snapshot;
  private final Throttle throttle;
  private final Run run;
  private final BooleanSupplier givenUp;
  private int tables;
  private long estimatedRows;
  private int tablesDone;
  private long rows;

  /** A rate of 0 sets no limit. */
  SnapshotCopier(Snapshot snapshot, long rowsPerSecond, Run run, BooleanSupplier givenUp) {
    this.snapshot = snapshot;
    this.run = run;
    this.givenUp = givenUp;
    throttle = new Throttle(rowsPerSecond);
  }

  /** {@code count} is how often {@link #tableDone} will be called. */
  synchronized void expect(int count, Stream<Snapshot.Table> sources) {
    tables = count;
    estimatedRows = sources.mapToLong(Snapshot.Table::estimatedRows).sum();
    advance(0, 0);
  }

  /** The arguments are those of {@link Snapshot.Reader#read}. */
  void copy(
      Snapshot.Reader from,
      Snapshot.Table table,
      String slice,
      @Nullable String predicate,
      Consumer<List<Row>> into) {
    from.read(
        table,
        slice,
        predicate,
        throttle.before(
            chunk -> {
              checkWanted();
              into.accept(chunk);
              advance(0, chunk.size());
            }));
  }

  void tableDone() {
    advance(1, 0);
  }

  void checkWanted() {
    if (givenUp.getAsBoolean()) {
      throw new Fault(Code.PLAN_OUTDATED, "The load was broken off.", "");
    }
  }

  void reportStart(Collection<TableName> targets) {
    report("Loading " + Words.some(targets, "table"));
  }

  synchronized void reportEnd() {
    report("Loaded " + Words.count(rows, "row"));
  }

  private void report(String what) {
    run.note(what + " as of " + Position.format(snapshot.position()) + ".");
  }

  private synchronized void advance(int moreTables, long moreRows) {
    tablesDone += moreTables;
    rows += moreRows;
    run.gauge().loading(new LoadProgress(tablesDone, tables, rows, estimatedRows));
  }
}
