package io.strait.node.connector.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.strait.config.command.Begin;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.Source;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableName;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.SqliteJournal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** An extract's view of one database, with no node: its entries, and a mirror that they keep. */
final class Capture implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  final TestMariaDb.Database database;
  MySqlSourceDatabase source;
  final String name = UUID.randomUUID().toString();
  final Mirror mirror = new Mirror(this::load);

  private final Journal journal;
  private Position position = Position.NONE;
  private long lastCsn;
  private Source stream;

  Capture(TestMariaDb server, Path folder) throws SQLException {
    database = server.newDatabase();
    journal = Journal.open(new SqliteJournal(folder.resolve(name + ".db")));
    source = open(database.sourceUrl());
  }

  MySqlSourceDatabase open(String url) {
    return new MySqlSourceDatabase(access(url), journal);
  }

  Access access(String url) {
    return new Access(new Endpoint(url, null, null), new Owner("test", name, 1), new Scope());
  }

  void reconnect(String url) {
    pause();
    source.close();
    source = open(url);
  }

  Selection selection(String tables, String... excluded) {
    return new Selection(patterns(tables.split(",", -1)), patterns(excluded));
  }

  TableName table(String table) {
    return new TableName(database.name(), table);
  }

  /** Begins now, with a load. */
  void register(String tables) {
    pause();
    position = source.register(name, selection(tables), note -> {});
    mirror.loadAll(source.captured(name));
  }

  /** Begins in the past as a new capture, with the mirror as its backup. Returns the notes. */
  String beginAt(Begin begin, String... excluded) {
    source.unregister(name);
    lastCsn = 0;
    return moveTo(begin, 0, excluded);
  }

  String moveTo(Begin begin) {
    return moveTo(begin, position.csn());
  }

  private String moveTo(Begin begin, long earliest, String... excluded) {
    pause();
    List<String> notes = new ArrayList<>();
    position = source.register(name, selection("*", excluded), begin, earliest, notes::add);
    return String.join("\n", notes);
  }

  /** As a backup records them. */
  Begin.AfterGtids gtids() {
    String variable = source.describe().startsWith("MariaDB") ? "gtid_binlog_pos" : "gtid_executed";
    return new Begin.AfterGtids(
        database.rows("select @@global." + variable).get(0).replaceAll("\\s", ""));
  }

  Begin.AtLogPlace endOfLog() {
    List<String> files = database.rows("show binary logs");
    String[] last = files.get(files.size() - 1).split("\\|", -1);
    return new Begin.AtLogPlace(last[0], Long.parseLong(last[1]));
  }

  void select(String tables, String... excluded) {
    pause();
    source.align(name, selection(tables, excluded), note -> {});
  }

  /** The next read is by a new run. */
  void pause() {
    if (stream != null) {
      stream.close();
      stream = null;
    }
  }

  /** Runs the statements, and returns the entries of all that has not been read yet. */
  List<Entry> after(String sql) {
    database.execute(sql);
    return read();
  }

  /** Without Begin, Commit and Barrier. */
  List<Entry> read() {
    return transactions().stream()
        .filter(
            entry ->
                !(entry instanceof Entry.Begin
                    || entry instanceof Entry.Commit
                    || entry instanceof Entry.Barrier))
        .toList();
  }

  List<Entry> transactions() {
    long end = source.barrier(name);
    if (stream == null) {
      stream = source.read(name, position);
    }
    List<Entry> entries = new ArrayList<>();
    for (Instant deadline = Instant.now().plus(PATIENCE);
        position.csn() < end;
        position = stream.position()) {
      assertThat(Instant.now()).as("the log is read in time").isBefore(deadline);
      stream.poll(entries::add, Duration.ofMillis(100));
    }
    for (Entry entry : entries) {
      if (entry instanceof Entry.Begin begin) {
        assertThat(begin.csn()).isGreaterThan(lastCsn);
        lastCsn = begin.csn();
      }
      mirror.apply(entry, lastCsn);
    }
    return entries;
  }

  /** The fault that stops the reading, also after a restart. */
  Fault fault() {
    Fault first = catchThrowableOfType(Fault.class, this::read);
    assertThat(first).as("a fault").isNotNull();
    pause();
    Fault second = catchThrowableOfType(Fault.class, this::read);
    pause();
    assertThat(second)
        .as("the same fault after a restart")
        .isNotNull()
        .extracting(Fault::code)
        .isEqualTo(first.code());
    return second;
  }

  /** What the entries have made equals what a load gives now, in ids, columns and every byte. */
  void assertMirrored() {
    read();
    Mirror loaded = new Mirror(this::load);
    loaded.loadAll(source.captured(name));
    Map<TableName, Mirror.Content> mirrored = mirror.contents();
    assertThat(mirrored.keySet()).isEqualTo(loaded.contents().keySet());
    loaded
        .contents()
        .forEach(
            (table, content) -> assertThat(mirrored.get(table)).as("%s", table).isEqualTo(content));
  }

  @Override
  public void close() {
    pause();
    source.close();
    journal.close();
  }

  private Snapshot load(Set<Long> ids) {
    return source.snapshot(name, ids);
  }

  private List<TablePattern> patterns(String... tables) {
    return Stream.of(tables)
        .flatMap(table -> TablePatterns.parseList("tables", database.name() + "." + table).stream())
        .toList();
  }
}
