package io.strait.node.connector.mysql.capture;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.mysql.capture.binlog.EventGroup;
import io.strait.node.connector.mysql.capture.binlog.GroupEvents;
import io.strait.node.connector.mysql.capture.binlog.GroupReader;
import io.strait.node.connector.mysql.capture.binlog.LogCursor;
import io.strait.node.connector.mysql.capture.binlog.LogEvent;
import io.strait.node.connector.mysql.capture.ddl.CapturedTables;
import io.strait.node.connector.mysql.capture.ddl.Cascades;
import io.strait.node.connector.mysql.capture.ddl.LoggedStatement;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.connector.mysql.capture.rows.TableMapEvent;
import io.strait.node.spi.capture.JoinReason;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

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
  private long parentsCheckedAt = -1;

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
            history.temporaryTables(from.csn()),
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

  /** Fails if a captured table has a parent that is not, whose cascades would go unnoticed. */
  void requireParents() {
    if (parentsCheckedAt == tables.version()) {
      return;
    }
    for (SourceTable table : tables.withActingKeys()) {
      Cascades.unnoticed(
              table,
              parent -> tables.find(parent).isPresent() || MySqlCatalog.selects(latest, parent))
          .ifPresent(
              finding -> {
                throw new Fault(Code.SOURCE_TABLE_REFUSED, finding.what(), finding.fix());
              });
    }
    parentsCheckedAt = tables.version();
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
        .map(table -> tables.join(table, JoinReason.BY_OPERATOR))
        .toList();
  }

  LoggedStatement statement(LogEvent query, long csn) {
    QueryEvent event = QueryEvent.of(query, server);
    return new LoggedStatement(event.sql(), event.serverCollation(), event.session(), tables, csn);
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

  /** Rows of the table settle it too, so the log is seldom read far. */
  @Override
  public boolean hasStayed(TableName name) {
    long present = table(name).map(SourceTable::guessedUntil).orElse(-1L);
    if (present <= cursor.csn()) {
      return present >= 0;
    }
    LogCursor ahead = server.log().resume(cursor.position());
    try (GroupReader groups = server.log().follow(ahead, UUID.randomUUID().toString())) {
      while (ahead.csn() < present) {
        EventGroup group = requireNonNull(groups.next());
        long csn = ahead.pass(group);
        try (GroupEvents events = server.log().events(group)) {
          for (LogEvent event = events.next(); event != null; event = events.next()) {
            if (event.type() == LogEvent.QUERY && statement(event, csn).mayMake(name)) {
              return false;
            } else if (event.type() == LogEvent.TABLE_MAP
                && TableMapEvent.nameIn(event, server.dialect()).equals(name)) {
              return true;
            }
          }
        }
      }
    }
    return true;
  }

  @Override
  public long startedAt() {
    return server
        .session()
        .call(
            open -> {
              long uptime =
                  Sql.first(open, "show global status like 'Uptime'", row -> row.getLong(2))
                      .orElseThrow();
              return Sql.number(open, "select unix_timestamp()") - uptime;
            });
  }
}
