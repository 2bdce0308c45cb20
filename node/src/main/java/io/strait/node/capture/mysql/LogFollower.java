package io.strait.node.capture.mysql;

import static java.util.Objects.requireNonNull;

import io.strait.node.capture.Joining;
import io.strait.node.capture.Selection;
import io.strait.node.capture.mysql.log.LogCursor;
import io.strait.node.capture.mysql.log.LogEvent;
import io.strait.node.capture.mysql.table.CapturedTables;
import io.strait.node.capture.mysql.table.LoggedStatement;
import io.strait.node.capture.mysql.table.SourceTable;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableName;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A place in the log together with the captured tables as they stand there. The extract has one,
 * and so has a load that runs ahead of it; both come to the same tables with the same ids.
 */
final class LogFollower implements CapturedTables.Present {
  private final MySqlServer server;
  private final LogCursor cursor;
  private final CapturedTables tables;
  private final Selection latest;
  private final Deque<CaptureHistory.Alignment> pending = new ArrayDeque<>();
  private final List<SourceTable> letGo;
  private Selection inForce;

  LogFollower(MySqlServer server, CaptureHistory.Stored history, Position from) {
    this.server = server;
    cursor = server.log().resume(from);
    Map<Boolean, List<SourceTable>> known = history.tablesByWhetherKept(from.csn());
    letGo = requireNonNull(known.get(false));
    pending.addAll(history.alignments());
    latest = pending.getLast().selection();
    do {
      inForce = pending.removeFirst().selection();
    } while (!pending.isEmpty() && pending.getFirst().csn() < from.csn());
    // A table is let go at once, so that leaving it out gets the extract past what stopped it.
    tables =
        new CapturedTables(
            requireNonNull(known.get(true)),
            name -> MySqlCatalog.selects(inForce, name) && MySqlCatalog.selects(latest, name),
            this,
            server.instance());
  }

  LogCursor cursor() {
    return cursor;
  }

  CapturedTables tables() {
    return tables;
  }

  Selection selection() {
    return latest;
  }

  boolean awaitsAlignment() {
    return !pending.isEmpty();
  }

  /** Whether a new selection takes effect before the source's next transaction. */
  boolean isAtAlignment() {
    return !pending.isEmpty() && LogCursor.isNextTo(cursor.csn(), pending.getFirst().csn());
  }

  /** Passes the alignment's mark, and returns the announcements of the tables that join. */
  List<Entry> align() {
    CaptureHistory.Alignment next = pending.removeFirst();
    cursor.passMark(Math.max(next.csn(), cursor.csn()));
    inForce = next.selection();
    letGo.stream().filter(table -> tables.find(table.name()).isEmpty()).forEach(tables::release);
    letGo.clear();
    tables.all().stream()
        .filter(table -> !MySqlCatalog.selects(latest, table.name()))
        .forEach(tables::release);
    return next.joining().stream()
        .filter(table -> tables.wants(table.name()) && tables.find(table.name()).isEmpty())
        .toList()
        .stream()
        .map(table -> tables.join(table, Joining.BY_OPERATOR))
        .toList();
  }

  LoggedStatement statement(LogEvent query, long csn) {
    QueryEvent event = QueryEvent.of(query, server);
    return new LoggedStatement(event.sql(), event.serverCollation(), tables, csn);
  }

  @Override
  public Optional<SourceTable> table(TableName name) {
    // In this order, so that the position covers every statement that the catalog shows.
    return server
        .catalog()
        .table(name)
        .map(table -> table.as(0, server.log().present(LogCursor.eraOf(cursor.csn()))));
  }

  @Override
  public Optional<String> collationOf(String schema) {
    return server.catalog().collationOf(schema);
  }
}
