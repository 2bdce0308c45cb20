package io.strait.node.replication.apply;

import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.ChangeLog;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Puts the rows that a load reads of one source table into one target table, through its MAPs. */
public final class RowLoader implements Steps {
  /** Where the data stands after a fault in a load. */
  public static final String BEGINS_AGAIN = "The table's load will begin again.";

  private final RowTarget target;
  private final TableDefinition table;
  private final Upstream.Passage passage;
  private final List<Feed> feeds;
  private final Run run;
  private final Place start;
  private List<Step> steps = new ArrayList<>();
  private long rows;

  /**
   * @param table as the source has it, before the TABLE statements upstream
   * @param into the target table, of all those that the map sends it to
   */
  public RowLoader(
      RowTarget target,
      TableDefinition table,
      Upstream upstream,
      TableMap map,
      TargetNames names,
      TableName into,
      long snapshotPosition,
      Steering steering,
      Run run) {
    this.target = target;
    this.table = table;
    this.run = run;
    passage = upstream.open();
    TableDefinition arriving = passage.outputOf(table).orElseThrow();
    Feeds compiler = new Feeds(target, map.process(), steering, new Diversions(run), run);
    feeds =
        map.destinations(arriving.lineage(), names).stream()
            .filter(to -> to.target().equals(into))
            .map(to -> compiler.open(arriving, to, null))
            .toList();
    if (feeds.isEmpty()) {
      throw new Fault(Code.PLAN_OUTDATED, "The target's table " + into + " has changed.", "");
    }
    start = Place.ofLoad(snapshotPosition);
    // The table is made now, since it may get no row.
    target
        .records()
        .filter(log -> log.keeps() != ChangeLog.Keeps.RECORDS)
        .ifPresent(log -> log.shape(into, feeds.get(0).output(), List.of()));
  }

  /**
   * The rows need stay valid only during the call. After a fault the transaction is rolled back.
   */
  public void insert(List<Row> chunk) {
    Optional<TableWriter> plain =
        feeds.size() == 1 && passage.changesNothingOf(table)
            ? feeds.get(0).plain()
            : Optional.empty();
    if (plain.isPresent()) {
      insertPlain(chunk, plain.get());
      return;
    }
    for (Row row : chunk) {
      rows++;
      Entry.RowChange insert =
          passage.pass(new Entry.RowChange(table, Entry.Operation.INSERT, null, row));
      if (insert != null) {
        feeds.forEach(feed -> feed.add(insert, this, start.csn()));
      }
    }
    writeNow();
  }

  /** When a chunk is refused, its rows are tried one by one, only to name the one at fault. */
  private void insertPlain(List<Row> chunk, TableWriter writer) {
    try {
      writer.insert(chunk);
    } catch (Rejection ofChunk) {
      target.rollback();
      for (Row row : chunk) {
        try {
          writer.insert(List.of(row));
        } catch (Rejection ofRow) {
          if (!ofRow.names().equals(ofChunk.names())) {
            break; // the rollback has brought a reloaded table's old rows and columns back
          }
          throw broken(
              () ->
                  ofRow.asFault(
                      writer, new Entry.RowChange(table, Entry.Operation.INSERT, null, row)));
        }
      }
      throw broken(() -> refused(writer.table(), ofChunk));
    }
  }

  public static Fault refused(TableName table, Rejection rejection) {
    return new Fault(
        Code.TARGET_TABLE_REFUSED,
        Fault.sentence("The load of " + table + " was refused: " + rejection.getMessage()),
        "Fix the target, then START the replicat.");
  }

  @Override
  public void add(Step step) {
    steps.add(step);
  }

  @Override
  public void writeNow() {
    try {
      StepResults ledger = ApplyPaths.either(target, steps);
      ledger.handOver(run::discard);
      Tally counted = ledger.tally();
      // The load counts its rows as loaded.
      List.copyOf(counted.tables())
          .forEach(
              each ->
                  counted.add(each, Tally.Kind.INSERTS, -counted.get(each, Tally.Kind.INSERTS)));
      run.gauge().count(counted);
    } catch (ApplyPaths.Stopped stopped) {
      throw broken(stopped::asFault);
    } catch (Diversion diversion) {
      throw broken(diversion::fault);
    }
    steps = new ArrayList<>();
  }

  @Override
  public Place place() {
    return new Place(start.transaction(), 0, 0, rows);
  }

  private Fault broken(Supplier<Fault> fault) {
    target.rollback();
    return fault.get().at(BEGINS_AGAIN);
  }
}
