package io.strait.node.connector.memory;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.spi.capture.JoinReason;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.Source;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A {@link MemoryDatabase} as a source. It has one capture, whatever that is called. */
public final class MemorySource extends MemorySession implements SourceDatabase {
  static final String ENGINE = "memory";
  static final String BARRIER = "send a barrier";

  private final MemoryLog log;

  public MemorySource(MemoryDatabase database, Access access) {
    super(database, access);
    log = database.log();
  }

  @Override
  public String describe() {
    return "Memory";
  }

  @Override
  public String instance() {
    return database.name;
  }

  @Override
  public String engine() {
    return ENGINE;
  }

  @Override
  public List<Candidate> tables(Selection selection) {
    return define(selection).stream().map(table -> new Candidate(table.lineage())).toList();
  }

  @Override
  public List<TableDefinition> define(Selection selection) {
    pass("define");
    return selected(selection).stream().map(MemoryTable::definition).toList();
  }

  @Override
  public List<Table> shapes(List<TableName> tables) {
    return define(new Selection(tables.stream().map(Selection::exactly).toList(), List.of()))
        .stream()
        .map(Table::of)
        .toList();
  }

  @Override
  public List<Finding> check(List<TableName> tables, boolean needsNewCapture) {
    return List.of();
  }

  @Override
  public List<TableName> logWholeRows(Selection selection) {
    throw new UnsupportedOperationException("a table with a key logs only that");
  }

  @Override
  public Position register(String capture, Selection selection, Consumer<String> notes) {
    unregister(capture);
    selected(requireNonNullElse(selection, Selection.ALL))
        .forEach(table -> log.captured.add(table.definition().sourceId()));
    return new Position(log.append(List.of()), "");
  }

  @Override
  public void unregister(String capture) {
    log.captured.clear();
  }

  @Override
  public boolean align(String capture, Selection selection, Consumer<String> notes) {
    pass("align");
    for (MemoryTable table : selected(selection)) {
      if (log.captured.add(table.definition().sourceId())) {
        Map<String, String> why = Map.of(JoinReason.REASON, JoinReason.WITH_ROWS);
        log.append(
            List.of(new Entry.SchemaChange(table.definition(), Entry.SchemaChange.JOINED, why)));
      }
    }
    return true;
  }

  @Override
  public void fence() {
    pass("fence");
    endEarlierSessions();
  }

  @Override
  public Source read(String capture, Position resume) {
    pass("read the log");
    if (resume.csn() < log.purged) {
      throw new Fault(Code.SOURCE_LOG_PURGED, "The log no longer has " + resume + ".", "");
    }
    return new LogReader(resume.csn());
  }

  @Override
  public List<TableDefinition> captured(String capture) {
    pass("list the captured tables");
    return log.tablesAt(log.end()).stream().map(MemoryTable::definition).toList();
  }

  @Override
  public Snapshot snapshot(Selection selection) {
    pass("take a snapshot");
    return new MemorySnapshot(this, log.end(), selected(selection));
  }

  @Override
  public Snapshot snapshot(String capture, Set<Long> sourceIds) {
    pass("take a snapshot");
    long position = log.end();
    return new MemorySnapshot(
        this,
        position,
        log.tablesAt(position).stream()
            .filter(table -> sourceIds.contains(table.definition().sourceId()))
            .toList());
  }

  @Override
  public long barrier(String capture) {
    pass(BARRIER);
    return log.barrier();
  }

  @Override
  public long retainedBytes(String capture) {
    return log.end() - log.released;
  }

  private List<MemoryTable> selected(Selection selection) {
    return database.tables().values().stream()
        .filter(table -> selection.selects(table.definition().lineage()))
        .toList();
  }

  /** Gives one entry at each poll. */
  private final class LogReader implements Source {
    private long position;
    private int entry;
    private volatile boolean stopped;

    LogReader(long position) {
      this.position = position;
    }

    @Override
    public boolean poll(Consumer<Entry> entries, Duration longest) {
      if (!isBehind() && (longest.isZero() || !await(() -> stopped || isBehind(), longest))) {
        return false;
      }
      pass("poll");
      if (stopped) {
        throw new Fault(Code.DATABASE_UNAVAILABLE, "Reading has been stopped.", "");
      }
      Entry next = log.commits.get((int) position - 1).entries().get(entry++);
      if (next instanceof Entry.Commit) {
        position++;
        entry = 0;
      }
      entries.accept(next);
      return true;
    }

    @Override
    public boolean isBehind() {
      return position < log.end();
    }

    @Override
    public Position position() {
      return new Position(position, "");
    }

    @Override
    public void release(Position durable) {
      if (durable.csn() > log.released) {
        pass("release the log");
        log.released = Math.max(log.released, durable.csn());
      }
    }

    @Override
    public void stopReading() {
      stopped = true;
    }

    @Override
    public Stray explain(TableDefinition table) {
      return Stray.CAPTURED;
    }

    @Override
    public void close() {}
  }

  @Override
  public List<Rule> rules(Set<TableName> tables) {
    return List.of();
  }
}
