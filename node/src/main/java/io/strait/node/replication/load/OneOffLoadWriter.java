package io.strait.node.replication.load;

import io.strait.config.params.ExtractParams;
import io.strait.config.rules.TableRule;
import io.strait.node.replication.trail.OneOffLoads;
import io.strait.node.replication.transform.TableFilter;
import io.strait.node.replication.transform.TableStatements;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.Tally;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.EntryWriter;
import io.strait.persistence.trail.BatchCutter;
import io.strait.persistence.trail.TrailAppender;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** Writes one run of an extract task into one trail, as {@link OneOffLoads} lays it out. */
public final class OneOffLoadWriter {
  private static final Duration LOOK_AGAIN = Duration.ofSeconds(1);
  private static final Duration LAST_WRITES = Duration.ofSeconds(3);
  private static final Position OPEN = new Position(0, "");

  /** Asked before each event. It waits while the reader is behind, and throws if that is lost. */
  public interface Pace {
    void await() throws InterruptedException;
  }

  private final String load;
  private final ExtractParams params;
  private final ExtractParams.TrailOutput output;
  private final TrailAppender trail;
  private final Run run;
  private final EntryWriter writer = new EntryWriter();
  private final Tally tally = new Tally();
  private long rows;

  public OneOffLoadWriter(
      String load,
      ExtractParams params,
      ExtractParams.TrailOutput output,
      TrailAppender trail,
      Run run) {
    this.load = load;
    this.params = params;
    this.output = output;
    this.trail = trail;
    this.run = run;
  }

  /** Whether an earlier attempt has stored all of this load. */
  public boolean isComplete() {
    Batch last = trail.head().batch();
    return last.capture().equals(load) && last.position().csn() > 0;
  }

  /** Voids what an earlier attempt left. Returns once the opening is stored. */
  public void open() throws InterruptedException {
    trail.abortOpenTransaction();
    append(OneOffLoads.opening(load, output.appends()));
    awaitTrail(trail::isIdle);
  }

  /** Returns the number of rows, once all are stored. */
  public long write(Snapshot snapshot, Pace pace) throws InterruptedException {
    List<Snapshot.Table> tables =
        snapshot.tables().stream().filter(table -> !rulesFor(table).isEmpty()).toList();

    SnapshotCopier copier = new SnapshotCopier(snapshot, params.maxLoadRate(), run, run::stopping);
    copier.expect(tables.size(), tables.stream());
    TableFilter filter =
        new TableFilter(params, output, table -> false, TableFilter.discardsOf(run));
    long end = Math.max(1, snapshot.position());
    Entry.Begin begin = Place.ofLoad(end - 1).transaction();
    filter.apply(begin);
    writer.add(begin);
    // A reader can then tell an empty table from one that is not in the load.
    tables.forEach(
        table ->
            filter.outputOf(table.definition()).map(OneOffLoads::listing).ifPresent(writer::add));
    try (Snapshot.Reader reader = snapshot.openReader()) {
      for (Snapshot.Table table : tables) {
        copier.copy(
            reader,
            table,
            "",
            TableStatements.predicateOf(rulesFor(table)),
            chunk -> add(table.definition(), chunk, filter, pace));
        copier.tableDone();
      }
    }
    writer.add(new Entry.Commit());
    tally.addTransactions(1);
    append(
        writer.take(
            hasParts() ? Batch.Kind.LAST_PART : Batch.Kind.WHOLE, load, new Position(end, "")));
    awaitTrail(trail::isIdle);

    run.gauge().reached(new Progress(load, end, 0, 0, 0));
    return rows;
  }

  /** Adds its rows to the process's counts, once they will not be sent again. */
  public void count() {
    run.gauge().count(tally);
  }

  /** Tells readers that the load will not be completed. */
  public void giveUp() throws InterruptedException {
    if (!isComplete()) {
      append(Batch.empty(Batch.Kind.ABORT, load, OPEN));
      trail.awaitIdle(LAST_WRITES);
    }
  }

  private List<TableRule> rulesFor(Snapshot.Table table) {
    return output.tables().stream()
        .filter(rule -> Selection.matches(rule.source(), table.definition().lineage()))
        .toList();
  }

  private void add(TableDefinition table, List<Row> chunk, TableFilter filter, Pace pace) {
    try {
      for (Row row : chunk) {
        Entry taken = filter.apply(new Entry.RowChange(table, Entry.Operation.INSERT, null, row));
        if (taken != null) {
          writer.add(taken);
          tally.count(taken);
          rows++;
        }
        if (writer.size() >= BatchCutter.FULL) {
          pace.await();
          append(
              writer.take(hasParts() ? Batch.Kind.MIDDLE_PART : Batch.Kind.FIRST_PART, load, OPEN));
          // A large row has its turn for memory only until this chunk is done.
          awaitTrail(trail::hasRoom);
        }
      }

    } catch (InterruptedException killed) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }

  private boolean hasParts() {
    return trail.head().batch().kind().leavesTransactionOpen();
  }

  private void append(Batch batch) {
    trail.append(batch, TrailEvent.Upstream.NONE, () -> {});
  }

  private void awaitTrail(BooleanSupplier ready) throws InterruptedException {
    while (!ready.getAsBoolean()) {
      trail.awaitProgress(LOOK_AGAIN);
    }
  }
}
