package io.strait.node.connector.debezium;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.strait.config.command.Begin;
import io.strait.config.names.TablePatterns;
import io.strait.node.spi.capture.Rewindable;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.Source;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.Rows;
import io.strait.node.testing.TestCluster;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.SqliteJournal;
import io.strait.persistence.store.CaptureStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** An extract's view of a source, with no node: it reads, and starts again, as an extract does. */
public final class Capture implements AutoCloseable {
  private static final String NAME = "capture";

  public final DebeziumSourceDatabase source;
  public final List<String> notes = new ArrayList<>();

  /** Of all transactions so far, with the position that followed each. */
  public final List<Entry.Begin> begins = new ArrayList<>();

  public final List<Position> positions = new ArrayList<>();

  /** The faults that an extract would have retried. */
  public final List<Code> retried = new ArrayList<>();

  private final Journal journal;
  private final Selection selection;
  private Position position = Position.NONE;
  private Source stream;

  public Capture(Path folder, String tables, Function<Access, SourceDialect> dialect)
      throws SQLException {
    journal = Journal.open(new SqliteJournal(folder.resolve("journal.db")));
    selection = new Selection(TablePatterns.parseList(tables), List.of());
    Endpoint endpoint = new Endpoint("jdbc:scripted:", null, null);
    source =
        new DebeziumSourceDatabase(
            new Access(endpoint, new Owner("test", NAME, 1), new Scope()), journal, dialect);
  }

  /** As ADD EXTRACT, and later as ALTER. */
  public void begin(Begin begin) {
    resumeAt(source.register(NAME, selection, begin, position.csn(), notes::add));
  }

  /** The next read is by a new run. */
  public void resumeAt(Position earlier) {
    if (stream != null) {
      stream.close();
      stream = null;
    }
    position = earlier;
  }

  public Position position() {
    return position;
  }

  public String oldestLog() {
    return oldestLog(NAME);
  }

  public String oldestLog(String capture) {
    return Rewindable.oldestNeeded(journal, capture).orElseThrow();
  }

  public CaptureStore store() {
    return new CaptureStore(journal, NAME);
  }

  public boolean align() {
    return source.align(NAME, selection, notes::add);
  }

  /** What blocks the capture of the selected tables, each with its remedy. */
  public List<String> findings() {
    List<TableName> tables =
        source.tables(selection).stream().map(SourceView.Candidate::name).toList();
    return source.check(tables, true).stream().map(each -> each.what() + " " + each.fix()).toList();
  }

  /** The transactions that have not been read yet, a line for each entry, but for empty ones. */
  public List<String> read() {
    long end = source.barrier(NAME);
    List<String> whole = new ArrayList<>();
    List<Entry> open = new ArrayList<>();
    Instant deadline = Instant.now().plus(TestCluster.PATIENCE);
    while (position.csn() < end) {
      assertThat(Instant.now()).as("the log is read in time").isBefore(deadline);
      try {
        if (stream == null) {
          open.clear();
          stream = source.read(NAME, position);
        }
        stream.poll(entry -> take(entry, open, whole), Duration.ofMillis(100));
        position = stream.position();
        stream.release(position);
      } catch (Fault fault) {
        resumeAt(stream == null ? position : stream.position());
        if (fault.code().retry() == Code.Retry.AFTER_OPERATOR) {
          throw fault;
        }
        retried.add(fault.code());
        assertThat(retried).as("retries, the last for %s", fault.getMessage()).hasSizeLessThan(100);
      }
    }
    return whole;
  }

  /** The fault that stops the reading, as the operator sees it. */
  public String abend() {
    Fault fault = catchThrowableOfType(Fault.class, this::read);
    assertThat(fault).as("a fault").isNotNull();
    return fault.code() + ": " + fault.getMessage();
  }

  /** A table's rows as a load reads them, written as inserts. */
  public List<String> load(String table) {
    try (Snapshot snapshot = source.snapshot(selection);
        Snapshot.Reader reader = snapshot.openReader()) {
      Snapshot.Table found =
          snapshot.tables().stream()
              .filter(each -> each.definition().name().name().equals(table))
              .findFirst()
              .orElseThrow();
      List<String> rows = new ArrayList<>();
      reader.read(
          found, "", chunk -> chunk.forEach(row -> rows.add("INSERT " + table + shown(row))));
      return rows;
    }
  }

  public long cut() {
    try (Snapshot snapshot = source.snapshot(selection)) {
      return snapshot.position();
    }
  }

  private void take(Entry entry, List<Entry> open, List<String> whole) {
    if (!(entry instanceof Entry.Commit)) {
      open.add(entry);
      return;
    }
    String lines =
        open.stream()
            .skip(1)
            .filter(each -> !(each instanceof Entry.Barrier))
            .map(Capture::shown)
            .collect(Collectors.joining("\n"));
    if (!lines.isEmpty()) {
      whole.add(lines);
      begins.add((Entry.Begin) open.get(0));
      positions.add(stream.position());
    }
    open.clear();
  }

  private static String shown(Entry entry) {
    if (entry instanceof Entry.RowChange change) {
      return change.operation()
          + " "
          + change.table().name().name()
          + shown(change.before())
          + shown(change.after());
    } else if (entry instanceof Entry.Ddl ddl) {
      return "DDL %s %s: %s"
          .formatted(
              ddl.table().name().name(),
              ddl.alterations().stream().map(each -> each.getClass().getSimpleName()).toList(),
              ddl.table().columns().stream()
                  .map(column -> column.name() + " " + column.typeName())
                  .collect(Collectors.joining(", ")));
    } else if (entry instanceof Entry.Truncate truncate) {
      return "TRUNCATE " + truncate.tables().get(0).name().name();
    }
    return "JOINED " + ((Entry.SchemaChange) entry).table().name().name();
  }

  private static String shown(Row row) {
    return row == null ? "" : " " + Rows.values(row);
  }

  @Override
  public void close() {
    resumeAt(position);
    source.close();
    journal.close();
  }
}
