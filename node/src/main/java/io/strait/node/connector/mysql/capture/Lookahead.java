package io.strait.node.connector.mysql.capture;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.mysql.capture.binlog.EventGroup;
import io.strait.node.connector.mysql.capture.binlog.GroupEvents;
import io.strait.node.connector.mysql.capture.binlog.GroupReader;
import io.strait.node.connector.mysql.capture.binlog.LogCursor;
import io.strait.node.connector.mysql.capture.binlog.LogEvent;
import io.strait.node.connector.mysql.capture.binlog.LogFaults;
import io.strait.node.connector.mysql.capture.binlog.Savepoints;
import io.strait.node.connector.mysql.capture.ddl.NotUnderstood;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.connector.mysql.capture.rows.TableMapEvent;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads on from where the extract has come, for the statements alone. A load learns from it which
 * table is which today, and that none has changed since its snapshot.
 */
final class Lookahead implements AutoCloseable {
  private final MySqlServer server;
  private final LogFollower follower;
  private final Map<Long, Long> unsettledAt = new HashMap<>();
  private @Nullable GroupReader groups;

  Lookahead(MySqlServer server, CaptureHistory history) {
    this.server = server;
    CaptureHistory.Stored stored = history.load();
    follower = new LogFollower(server, stored, stored.reached());
  }

  /** The captured tables once all that lies before this commit number has happened. */
  synchronized Collection<SourceTable> tablesAt(long csn) {
    try {
      while (follower.cursor().csn() < csn || follower.isAtAlignment()) {
        if (follower.isAtAlignment()) {
          follower.align();
        } else {
          pass(requireNonNull(groups().next()));
        }
      }
    } catch (NotUnderstood e) {
      throw LogFaults.unreadable("a statement with " + e.getMessage());
    }
    return follower.tables().all();
  }

  /** Whether a snapshot at the snapshot position may no longer show the table as it was then. */
  synchronized boolean hasChangedSince(long id, long snapshotPosition) {
    tablesAt(server.log().present(LogCursor.eraOf(snapshotPosition)));
    return unsettledAt.getOrDefault(id, -1L) >= snapshotPosition;
  }

  private GroupReader groups() {
    if (groups == null) {
      groups = server.log().follow(follower.cursor(), UUID.randomUUID().toString());
    }
    return groups;
  }

  private void pass(EventGroup group) {
    long csn = follower.cursor().pass(group);
    if (group.outcome() == EventGroup.Outcome.NOTHING) {
      return;
    }
    try (GroupEvents events = server.log().events(group)) {
      for (LogEvent event = events.next(); event != null; event = events.next()) {
        if (event.type() == LogEvent.QUERY && !Savepoints.isAboutOne(event)) {
          follower.statement(event, csn).follow().stream()
              .flatMap(Lookahead::tablesOf)
              .forEach(table -> unsettledAt.put(table.sourceId(), csn));
        } else if (event.type() == LogEvent.TABLE_MAP) {
          // A snapshot does not hold back the rows of such a table.
          follower
              .tables()
              .find(TableMapEvent.nameIn(event, server.dialect()))
              .filter(table -> !table.isTransactional())
              .ifPresent(table -> unsettledAt.put(table.id(), csn));
        }
      }
    }
  }

  private static Stream<TableDefinition> tablesOf(Entry entry) {
    return entry instanceof Entry.Ddl ddl
        ? Stream.of(ddl.table())
        : entry instanceof Entry.Truncate truncate ? truncate.tables().stream() : Stream.empty();
  }

  @Override
  public synchronized void close() {
    if (groups != null) {
      groups.close();
    }
  }
}
