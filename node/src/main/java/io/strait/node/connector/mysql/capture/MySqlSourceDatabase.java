package io.strait.node.connector.mysql.capture;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import io.strait.config.command.Begin;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.capture.binlog.LogCursor;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.spi.capture.Rewindable;
import io.strait.node.spi.capture.SequenceReader;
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
import io.strait.persistence.journal.Journal;
import io.strait.persistence.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL or MariaDB server as a source. It is only ever read, and keeps its log for a time of its
 * own; a capture is its {@link CaptureHistory} in the journal.
 */
public final class MySqlSourceDatabase implements SourceDatabase, Rewindable {
  private static final Selection EVERYTHING =
      new Selection(List.of(new TablePattern(null, NamePattern.ANY, NamePattern.ANY)), List.of());

  /** Leaves room for a barrier after each alignment. */
  private static final int BETWEEN_ALIGNMENTS = 4;

  private final Access access;
  private final Journal journal;
  private final JdbcSession session;
  private @Nullable MySqlServer server;

  public MySqlSourceDatabase(Access access, Journal journal) {
    this.access = access;
    this.journal = journal;
    session = MySqlVendor.open(access);
  }

  @Override
  public String describe() {
    return session.call(
        open ->
            (MySqlVendor.isMariaDb(open) ? "MariaDB " : "MySQL ")
                + open.getMetaData().getDatabaseProductVersion().split("-", 2)[0]);
  }

  @Override
  public String instance() {
    return session.instance();
  }

  @Override
  public String engine() {
    return MySqlVendor.ENGINE;
  }

  @Override
  public List<Candidate> tables(Selection selection) {
    return names(selection).stream().map(name -> new Candidate(List.of(name))).toList();
  }

  @Override
  public List<TableDefinition> define(Selection selection) {
    return definitions(server().catalog().tables(selection));
  }

  @Override
  public List<Entry.Ddl> describe(Selection selection) {
    return server().catalog().tables(selection).stream()
        .map(table -> table.description(server().instance()))
        .toList();
  }

  @Override
  public List<Table> shapes(List<TableName> tables) {
    return tables.stream()
        .flatMap(name -> server().catalog().table(name).stream())
        .map(SourceTable::shape)
        .map(shape -> server().logsCascades() ? shape.withLoggedCascades() : shape)
        .toList();
  }

  @Override
  public List<TableName> withUnloggedCascades(Selection selection) {
    return shapes(names(selection)).stream()
        .filter(shape -> !shape.unloggedCascades().isEmpty())
        .map(Table::name)
        .toList();
  }

  @Override
  public List<Rule> rules(Set<TableName> tables) {
    return new MySqlRules(server()).of(tables);
  }

  @Override
  public List<Finding> check(List<TableName> tables, boolean needsNewCapture) {
    return new MySqlChecks(server()).ofAll(tables);
  }

  /** The log has whole rows of every table. */
  @Override
  public List<TableName> logWholeRows(Selection selection) {
    return names(selection);
  }

  @Override
  public Position register(String capture, @Nullable Selection selection, Consumer<String> notes) {
    CaptureHistory history = history(capture);
    CaptureHistory.Stored earlier = history.load();
    long era = earlier.versions().isEmpty() ? 0 : LogCursor.eraAfter(earlier.reached().csn());
    // The position first: a table that changes before it is described is then known to be a guess.
    Position start = server().log().end(era).position();
    List<SourceTable> tables =
        selection == null ? capturable(notes) : server().catalog().tables(selection);
    history.begin(
        start, requireNonNullElse(selection, EVERYTHING), identified(tables, earlier, era));
    return start;
  }

  @Override
  public Optional<Rewindable> rewindable() {
    return Optional.of(this);
  }

  @Override
  public boolean takes(Begin begin) {
    return true;
  }

  /** In the same log the era stays, so that loads still cover just what their snapshots had. */
  @Override
  public Position register(
      String capture,
      @Nullable Selection selection,
      Begin begin,
      long earliest,
      Consumer<String> notes) {
    if (begin instanceof Begin.Now) {
      return register(capture, selection, notes);
    }
    CaptureHistory history = history(capture);
    CaptureHistory.Stored earlier = history.load();
    boolean sameLog = reachedInThisLog(earlier).isPresent();
    long era =
        sameLog
            ? LogCursor.eraOf(earliest)
            : earlier.versions().isEmpty() ? 0 : LogCursor.eraAfter(earlier.reached().csn());
    List<String> found = new ArrayList<>();
    LogCursor start = server().log().search(era).find(begin, found::add);
    if (sameLog && !LogCursor.isNextTo(start.csn(), earliest)) {
      throw new InputException(
          "it stands at source position %s, and cannot go back, since its trails could get changes twice; give a later position, or DELETE it and add it again. To apply a trail again, move its replicat"
              .formatted(Position.format(earliest)));
    } else if (start.csn() < earliest) {
      start.passMark(earliest - 1);
    }
    Selection wanted = requireNonNullElse(selection, EVERYTHING);
    List<SourceTable> today =
        selection == null ? capturable(found::add) : server().catalog().tables(selection);
    history.begin(
        start.position(),
        wanted,
        new EarlierTables(server(), start.position(), wanted, identified(today, earlier, era))
            .find(found::add));
    found.forEach(notes);
    return start.position();
  }

  @Override
  public boolean hasLostLog(String capture) {
    return reachedInThisLog(history(capture).load())
        .map(server().log()::hasPurgedAfter)
        .orElse(true);
  }

  /** Empty for a new capture, and if the server was restored or its log was reset. */
  private Optional<LogCursor> reachedInThisLog(CaptureHistory.Stored history) {
    return history.versions().isEmpty()
        ? Optional.empty()
        : server().log().recognize(history.reached());
  }

  @Override
  public void unregister(String capture) {
    history(capture).forget();
  }

  /** New tables show in the log, so there is work only when the selection has changed. */
  @Override
  public boolean align(String capture, Selection selection, Consumer<String> notes) {
    CaptureHistory history = history(capture);
    if (!history.latestAlignment().selection().equals(selection)) {
      // A command and the extract may both be aligning.
      String lock = MySqlVendor.md5(capture);
      session.call(open -> Sql.holds(open, "select get_lock(?, 3600)", lock));
      try {
        realign(history, selection, notes);
      } finally {
        session.call(open -> Sql.holds(open, "select release_lock(?)", lock));
      }
    }
    return true;
  }

  private void realign(CaptureHistory history, Selection selection, Consumer<String> notes) {
    CaptureHistory.Alignment last = history.latestAlignment();
    if (last.selection().equals(selection)) {
      return;
    }
    long mark = present(last) + BETWEEN_ALIGNMENTS - 1;
    List<SourceTable> joining =
        names(selection).stream()
            .filter(name -> !MySqlCatalog.selects(last.selection(), name))
            .flatMap(name -> server().catalog().table(name).stream())
            .toList();
    history.add(
        new CaptureHistory.Alignment(
            mark, selection, identified(joining, history.load(), LogCursor.eraOf(mark))));
    joining.forEach(table -> notes.accept("Table " + table.name() + " is captured from now on."));
  }

  @Override
  public void fence() {
    session.endSessionsThrough(access.owner().epoch());
  }

  @Override
  public Source read(String capture, Position resume) {
    CaptureHistory history = history(capture);
    List<Finding> lacking =
        new MySqlChecks(server()).ofSettings(() -> names(history.latestAlignment().selection()));
    if (!lacking.isEmpty()) {
      throw new Fault(
          Code.SOURCE_LOG_UNREADABLE,
          lacking.stream().map(Finding::what).collect(joining(" ")),
          lacking.stream().map(Finding::fix).collect(joining(" ", "", " Then START the extract.")));
    }
    return new MySqlSource(server(), history, capture, resume);
  }

  @Override
  public List<TableDefinition> captured(String capture) {
    CaptureHistory history = history(capture);
    try (Lookahead lookahead = new Lookahead(server(), history)) {
      return definitions(lookahead.tablesAt(present(history.latestAlignment())));
    }
  }

  @Override
  public Snapshot snapshot(Selection selection) {
    return MySqlSnapshot.of(server(), selection, SnapshotSessions.Placing.WANTED);
  }

  @Override
  public Snapshot view(Selection selection) {
    return MySqlSnapshot.of(server(), selection, SnapshotSessions.Placing.NONE);
  }

  @Override
  public Snapshot snapshot(String capture, Set<Long> sourceIds) {
    session.endSessionsThrough(access.owner().epoch() - 1);
    CaptureHistory history = history(capture);
    CaptureHistory.Alignment last = history.latestAlignment();
    // Before the snapshot, so that it begins no later than the snapshot position.
    Lookahead lookahead = new Lookahead(server(), history);
    try {
      return new MySqlSnapshot(
          server(),
          last.selection(),
          SnapshotSessions.Placing.REQUIRED,
          lookahead,
          csn -> Math.max(LogCursor.eraOf(last.csn()) + csn, last.csn() + 1),
          table -> sourceIds.contains(table.id()));
    } catch (RuntimeException e) {
      lookahead.close();
      throw e;
    }
  }

  @Override
  public long barrier(String capture) {
    CaptureHistory history = history(capture);
    long csn = present(history.latestAlignment());
    history.askForBarrier(csn);
    return csn;
  }

  @Override
  public Optional<SequenceReader> openSequences(String capture) {
    if (!session.call(MySqlVendor::isMariaDb)) {
      return Optional.empty();
    }
    CaptureHistory.Alignment last = history(capture).latestAlignment();
    return Optional.of(new MariaDbSequenceReader(MySqlVendor.open(access), () -> present(last)));
  }

  @Override
  public long retainedBytes(String capture) {
    return 0;
  }

  @Override
  public void close() {
    session.close();
  }

  private long present(CaptureHistory.Alignment last) {
    return Math.max(server().log().present(LogCursor.eraOf(last.csn())), last.csn() + 1);
  }

  /** A table keeps the id under which the capture has known its name. */
  private List<SourceTable> identified(
      List<SourceTable> tables, CaptureHistory.Stored history, long era) {
    long now = server().log().present(era);
    Map<TableName, Long> known = new HashMap<>();
    if (!history.versions().isEmpty()) {
      history
          .tablesByWhetherKept(Long.MAX_VALUE)
          .values()
          .forEach(some -> some.forEach(table -> known.put(table.name(), table.id())));
    }
    Set<Long> taken = Set.copyOf(known.values());
    return tables.stream()
        .map(
            table ->
                table.as(
                    known.getOrDefault(
                        table.name(),
                        taken.contains(table.id())
                            ? SourceTable.idOf(table.name(), now)
                            : table.id()),
                    now))
        .toList();
  }

  private List<SourceTable> capturable(Consumer<String> notes) {
    return names(EVERYTHING).stream()
        .flatMap(
            name ->
                server().catalog().table(name, refusal -> notes.accept(refusal.what())).stream())
        .toList();
  }

  private List<TableName> names(Selection selection) {
    return server().catalog().list(selection).stream().map(MySqlCatalog.Listed::name).toList();
  }

  private List<TableDefinition> definitions(Collection<SourceTable> tables) {
    return tables.stream()
        .sorted(Comparator.comparing(SourceTable::name))
        .map(table -> table.definition(server().instance()))
        .toList();
  }

  private CaptureHistory history(String capture) {
    return new CaptureHistory(journal, capture);
  }

  private synchronized MySqlServer server() {
    if (server == null) {
      server = MySqlServer.on(access, session);
    }
    return server;
  }
}
