package io.strait.node.connector.mysql.capture;

import io.strait.node.connector.mysql.capture.binlog.ByteCursor;
import io.strait.node.connector.mysql.capture.binlog.EventGroup;
import io.strait.node.connector.mysql.capture.binlog.GroupEvents;
import io.strait.node.connector.mysql.capture.binlog.LogEvent;
import io.strait.node.connector.mysql.capture.binlog.LogFaults;
import io.strait.node.connector.mysql.capture.binlog.LogServer;
import io.strait.node.connector.mysql.capture.binlog.Savepoints;
import io.strait.node.connector.mysql.capture.ddl.LoggedStatement;
import io.strait.node.connector.mysql.capture.rows.RowEvents;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one transaction into entries, an event at a time. Its Begin comes with its first entry. */
final class TransactionReader implements AutoCloseable {
  private static final String TAG_COMMENT = "/* " + EventGroup.ORIGIN_COLUMN + "=";
  private static final String KEEP_ROW_FORMAT = "Keep binlog_format at ROW, also in sessions.";

  private final LogFollower follower;
  private final MappedTables mapped;
  private final EventGroup commit;
  private final EventGroup content;
  private final long csn;
  private final @Nullable BitSet undone;
  private final GroupEvents events;
  private final Consumer<Entry> emit = this::emit;
  private Consumer<Entry> entries = entry -> {};
  private String statementOrigin = "";
  private int place;
  private boolean begun;

  /** The content is the committing group itself, or the one that prepared an XA transaction. */
  TransactionReader(
      LogServer log,
      LogFollower follower,
      MappedTables mapped,
      EventGroup commit,
      EventGroup content,
      long csn) {
    this.follower = follower;
    this.mapped = mapped;
    this.commit = commit;
    this.content = content;
    this.csn = csn;
    undone = content.rollsBackToSavepoint() ? Savepoints.undone(() -> log.events(content)) : null;
    events = log.events(content);
  }

  /** Returns false when there is no more. */
  boolean step(Consumer<Entry> to) {
    entries = to;
    LogEvent event = events.next();
    if (event != null) {
      read(event);
      place++;
    }
    return event != null;
  }

  boolean hasBegun() {
    return begun;
  }

  private void read(LogEvent event) {
    Entry.Operation operation = event.operation();
    if (operation != null || event.type() == LogEvent.PARTIAL_UPDATE) {
      readRows(event, operation);
      return;
    }
    switch (event.type()) {
      case LogEvent.TABLE_MAP -> mapped.note(event);
      case LogEvent.QUERY -> readStatement(event);
      case LogEvent.LOAD_QUERY ->
          throw LogFaults.unreadable("a LOAD DATA statement in place of its rows", KEEP_ROW_FORMAT);

      default -> throw LogFaults.unreadable("an event of the unknown type " + event.type());
    }
  }

  private void readRows(LogEvent event, Entry.@Nullable Operation operation) {
    RowEvents rows = mapped.of(event, csn, emit);
    if (RowEvents.mayLackCascades(event)) {
      follower.requireParents();
    }
    if (rows == null) {
      return;
    } else if (operation == null) {
      throw LogFaults.unreadable(
          "a partial update of JSON in " + rows.table().name(),
          "Set binlog_row_value_options to ''.");
    }
    boolean rolledBack =
        content.outcome() == EventGroup.Outcome.ROLLED_BACK
            || (undone != null && undone.get(place));
    if (!rolledBack || !rows.table().isTransactional()) {
      rows.decode(event, operation, emit);
    }
  }

  private void readStatement(LogEvent event) {
    if (Savepoints.isAboutOne(event)) {
      return;
    }
    LoggedStatement statement = follower.statement(event, csn);
    if (statement.changesRows()) {
      refuseUnlessLeftOut(statement.changedTable());
      return;
    }
    ByteCursor text = event.statement();
    if (text.startsWith(TAG_COMMENT)) {
      text.take(TAG_COMMENT.length());
      statementOrigin = text.text(text.left()).split(" ", 2)[0];
    }
    statement.follow().forEach(emit);
  }

  /** Through a view or a trigger any statement can reach a captured table. */
  private void refuseUnlessLeftOut(Optional<TableName> table) {
    if (table
        .filter(
            name -> MySqlCatalog.isReserved(name) || follower.selection().excludes(List.of(name)))
        .isEmpty()) {
      throw LogFaults.unreadable(
          "a statement"
              + table.map(name -> " on " + name).orElse("")
              + " in place of the rows that it changed",
          KEEP_ROW_FORMAT
              + table
                  .map(
                      name ->
                          " If it changed no table that you need, add TABLEEXCLUDE "
                              + name
                              + " and START the extract.")
                  .orElse(""));
    }
  }

  private void emit(Entry entry) {
    if (!begun) {
      begun = true;
      String origin = statementOrigin.isEmpty() ? mapped.originOf(content) : statementOrigin;
      entries.accept(new Entry.Begin(csn, commit.commitMicros(), commit.number(), origin));
    }
    entries.accept(entry);
  }

  @Override
  public void close() {
    events.close();
  }
}
