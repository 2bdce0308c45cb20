package io.strait.node.connector.mysql.capture;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.capture.binlog.EventGroup;
import io.strait.node.connector.mysql.capture.binlog.LogCursor;
import io.strait.node.connector.mysql.capture.binlog.LogEvent;
import io.strait.node.connector.mysql.capture.binlog.Savepoints;
import io.strait.node.connector.mysql.capture.ddl.Cascades;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.connector.mysql.capture.rows.RowEvents;
import io.strait.node.connector.mysql.capture.rows.TableMapEvent;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The commits to selected tables that were under way while a snapshot began. They show in the order
 * of the log, so the snapshot has the first few of them. Looking up rows that they changed rules
 * out one count after another, until only the true one is left.
 */
final class CommitsInDoubt {
  private static final int MOST_LOOKUPS = 40;

  private final MySqlServer server;
  private final Selection selection;
  private final Map<TableName, Optional<SourceTable>> tables = new HashMap<>();
  private final Map<RowHistory.Identity, RowHistory> histories = new LinkedHashMap<>();

  /** The place of a snapshot that has none of the commits, one, two and so on. */
  private final List<Long> places = new ArrayList<>();

  private boolean mayLackCascades;

  private CommitsInDoubt(MySqlServer server, Selection selection) {
    this.server = server;
    this.selection = selection;
  }

  /**
   * Empty if one of them does not tell all that it changed.
   *
   * @param certain after all that the snapshot is known to have; it is moved on
   */
  static Optional<CommitsInDoubt> among(
      List<EventGroup> recent, LogCursor certain, MySqlServer server, Selection selection) {
    CommitsInDoubt commits = new CommitsInDoubt(server, selection);
    commits.places.add(certain.csn());
    for (EventGroup group : recent.stream().dropWhile(certain::hasPassed).toList()) {
      if (certain.hasPassed(group)) {
        return Optional.empty();
      }
      certain.pass(group);
      boolean isUnderstood =
          switch (group.outcome()) {
            case COMMITTED -> commits.add(group, certain.csn());
            case XA_PREPARED, XA_ROLLED_BACK, NOTHING -> true;
            case XA_COMMITTED, ROLLED_BACK -> false;
          };
      if (!isUnderstood) {
        return Optional.empty();
      }
    }
    return Optional.of(commits);
  }

  /** The commit number that covers what the session's snapshot has, if its rows tell. */
  Optional<Long> placeOf(JdbcSession session, boolean mayScan) {
    BitSet possible = new BitSet();
    possible.set(0, places.size());
    session.execute("savepoint unlocked");
    lookUp(session, possible, true, MOST_LOOKUPS);
    lookUp(session, possible, false, mayScan ? 1 : 0);
    session.execute("rollback to unlocked");
    return possible.cardinality() == 1
        ? Optional.of(places.get(possible.nextSetBit(0)))
        : Optional.empty();
  }

  private void lookUp(JdbcSession session, BitSet possible, boolean byKey, int most) {
    int left = most;
    for (RowHistory history : histories.values()) {
      if (left > 0
          && history.hasKey() == byKey
          && isLoggedInFull(history.table())
          && history.tellsApart(possible)) {
        history.ruleOut(possible, session, server.encodings());
        left--;
      }
    }
  }

  private boolean isLoggedInFull(SourceTable table) {
    return !mayLackCascades || table.foreignKeys().stream().noneMatch(Table.ForeignKey::acts);
  }

  /** Returns whether all of the commit is understood. */
  private boolean add(EventGroup group, long placeAfter) {
    List<LogEvent> events = group.heldEvents();
    if (events == null || group.rollsBackToSavepoint()) {
      return false;
    }
    Map<Long, LogEvent> maps = new HashMap<>();
    boolean matters = false;
    for (LogEvent event : events) {
      Entry.Operation operation = event.operation();
      if (event.type() == LogEvent.TABLE_MAP) {
        maps.put(event.tableId(), event);
      } else if (operation != null && maps.containsKey(event.tableId())) {
        mayLackCascades |= RowEvents.mayLackCascades(event);
        LogEvent map = maps.get(event.tableId());
        TableName name = TableMapEvent.nameIn(map, server.dialect());
        if (MySqlCatalog.selects(selection, name)) {
          matters |= addRows(name, map, event, operation);
        }
      } else if (event.type() != LogEvent.QUERY || !Savepoints.isAboutOne(event)) {
        return false;
      }
    }
    if (matters) {
      places.add(placeAfter);
    }
    return true;
  }

  /**
   * Returns whether the rows belong to a snapshot. A table that is altered by now tells nothing.
   */
  private boolean addRows(
      TableName name, LogEvent mapEvent, LogEvent event, Entry.Operation operation) {
    TableMapEvent map = new TableMapEvent(mapEvent, server.dialect(), server.encodings());
    SourceTable table =
        tables
            .computeIfAbsent(name, any -> server.catalog().table(name, refusal -> {}))
            .filter(map::fits)
            .orElse(null);
    if (table == null) {
      return true;
    }
    if (!table.isTransactional()) {
      return false;
    }
    new RowEvents(
            map, table, table.definition(""), new Cascades(table, List.of()), server.encodings())
        .decode(
            event,
            operation,
            change -> {
              if (change.before() != null) {
                historyOf(table, change.before()).add(places.size(), change.before(), false);
              }
              if (change.after() != null) {
                historyOf(table, change.after()).add(places.size(), change.after(), true);
              }
            });
    return true;
  }

  private RowHistory historyOf(SourceTable table, Row row) {
    return histories.computeIfAbsent(
        RowHistory.Identity.of(table, row), identity -> new RowHistory(table, identity));
  }
}
