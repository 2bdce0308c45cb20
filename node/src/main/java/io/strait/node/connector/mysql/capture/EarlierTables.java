package io.strait.node.connector.mysql.capture;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.node.connector.mysql.capture.binlog.EventGroup;
import io.strait.node.connector.mysql.capture.binlog.GroupEvents;
import io.strait.node.connector.mysql.capture.binlog.GroupReader;
import io.strait.node.connector.mysql.capture.binlog.LogCursor;
import io.strait.node.connector.mysql.capture.binlog.LogEvent;
import io.strait.node.connector.mysql.capture.binlog.LogFaults;
import io.strait.node.connector.mysql.capture.binlog.Savepoints;
import io.strait.node.connector.mysql.capture.ddl.CapturedTables;
import io.strait.node.connector.mysql.capture.ddl.LoggedStatement;
import io.strait.node.connector.mysql.capture.ddl.NotUnderstood;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Works out which tables a capture begins with at a place in the past. The server describes only
 * today's tables, so the log is read from there on. A table that it creates is left to the extract.
 * One that it alters, or whose rows do not fit, had a definition that nothing can tell any more,
 * and is refused.
 */
final class EarlierTables {
  private final MySqlServer server;
  private final Selection selection;
  private final List<SourceTable> today;
  private final LogFollower follower;
  private final MappedTables mapped;

  /** The ids of the tables that were there at the start, for all that the log has shown so far. */
  private final Set<Long> earlier = new HashSet<>();

  private final Set<TableName> unknown = new TreeSet<>();
  private final Set<TableName> gone = new TreeSet<>();
  private String lastChange = "";

  EarlierTables(MySqlServer server, Position start, Selection selection, List<SourceTable> today) {
    this.server = server;
    this.selection = selection;
    this.today = today;
    today.forEach(table -> earlier.add(table.id()));
    follower = new LogFollower(server, CaptureHistory.beginning(start, selection, today), start);
    mapped = new MappedTables(server, follower.tables());
  }

  List<SourceTable> find(Consumer<String> notes) {
    long present = server.log().present(LogCursor.eraOf(follower.cursor().csn()));
    try (GroupReader groups =
        server.log().follow(follower.cursor(), UUID.randomUUID().toString())) {
      while (follower.cursor().csn() < present) {
        pass(requireNonNull(groups.next()));
      }
    } catch (NotUnderstood e) {
      throw LogFaults.unreadable("a statement or a table with " + e.getMessage());
    }
    if (!unknown.isEmpty()) {
      throw new InputException(
          "the source has altered, renamed or dropped %s since that position, last with %s, and its log does not tell the earlier definitions; begin from a backup taken after that, or leave those tables out with TABLEEXCLUDE, and later give their target tables the present columns, take them in again and RELOAD them"
              .formatted(Words.some(unknown, "table"), lastChange));
    }
    gone.removeAll(follower.tables().all().stream().map(SourceTable::name).toList());
    if (!gone.isEmpty()) {
      notes.accept(
          "The source has dropped or renamed "
              + Words.some(gone, "table")
              + " since, with no change of rows before that. If the target has them, drop them there.");
    }
    return today.stream().filter(table -> earlier.contains(table.id())).toList();
  }

  private void pass(EventGroup group) {
    long csn = follower.cursor().pass(group);
    if (group.outcome() == EventGroup.Outcome.NOTHING) {
      return;
    }
    mapped.trim();
    try (GroupEvents events = server.log().events(group)) {
      for (LogEvent event = events.next(); event != null; event = events.next()) {
        if (event.type() == LogEvent.QUERY && !Savepoints.isAboutOne(event)) {
          follow(follower.statement(event, csn));
        } else if (event.type() == LogEvent.TABLE_MAP) {
          mapped.note(event);
        } else if (event.operation() != null) {
          mapped.of(event, csn, this::noteUnfitRows);
        }
      }
    }
    follower.tables().takeChanges();
  }

  private void follow(LoggedStatement statement) {
    CapturedTables tables = follower.tables();
    statement
        .newTable()
        .flatMap(tables::find)
        .ifPresent(
            later -> {
              earlier.remove(later.id());
              tables.release(later);
            });
    statement.removedTables().stream()
        .filter(name -> MySqlCatalog.selects(selection, name) && tables.find(name).isEmpty())
        .forEach(gone::add);
    List<Entry.Ddl> changes =
        statement.follow().stream()
            .filter(Entry.Ddl.class::isInstance)
            .map(Entry.Ddl.class::cast)
            .toList();
    for (Entry.Ddl change : changes) {
      TableDefinition table = change.before();
      if (!change.has(Alteration.DropTable.class) || unknown.contains(table.name())) {
        noteChange(table);
      } else if (changes.stream()
          .anyMatch(
              other ->
                  other.has(Alteration.RenameTable.class)
                      && other.table().name().equals(table.name()))) {
        earlier.remove(table.sourceId()); // the rename shows that the name was free
      }
      // Any other drop needs no definition, so today's table of that name can stand for it.
    }
  }

  private void noteUnfitRows(Entry news) {
    if (news instanceof Entry.SchemaChange joined) {
      earlier.add(joined.table().sourceId());
      noteChange(joined.table());
    } else if (news instanceof Entry.Ddl ddl) {
      noteChange(ddl.before());
    }
  }

  private void noteChange(TableDefinition table) {
    if (earlier.contains(table.sourceId())) {
      unknown.add(table.name());
      lastChange = follower.cursor().toString();
    }
  }
}
