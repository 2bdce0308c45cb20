package io.strait.node.connector.debezium;

import static java.util.Objects.requireNonNull;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes whole transactions of a connector's records.
 *
 * <p>Invariant: the open transaction's commit number is the position's. It closes only when a later
 * record shows that the connector is past it, never on a timer. Transactions that share a commit
 * number become one, as no reader of the source saw one without the other.
 */
final class Transactions {
  private final SourceLog reading;
  private final TablesInForce tables;
  private final SourceDialect dialect;
  private final long resumedAt;

  /** The tables that the open transaction has had reloaded, in the place of its changes. */
  private final Set<Long> unreadable = new HashSet<>();

  private Position position;
  private String detail;
  private boolean open;
  private boolean ending;

  Transactions(SourceLog reading, TablesInForce tables, SourceDialect dialect, Position resume) {
    this.reading = reading;
    this.tables = tables;
    this.dialect = dialect;
    position = resume;
    resumedAt = resume.csn();
    detail = resume.detail();
  }

  Position position() {
    return position;
  }

  /** The connector must start again before any further transaction. */
  void endSoon() {
    ending = true;
    if (!open) {
      throw new Fault(Code.PLAN_OUTDATED, "The captured tables have changed.", "");
    }
  }

  void accept(ConnectorRecord record, Consumer<Entry> out) {
    long csn = reading.commitOf(record);
    if (csn > position.csn()) {
      advance(csn, out);
    }
    if (!record.isProgress() && csn >= resumedAt) {
      if (csn < position.csn()) {
        throw new Fault(
            Code.SOURCE_HISTORY_CHANGED,
            "The source's log has a change of %s after one of %s."
                .formatted(dialect.format(csn), dialect.format(position.csn())),
            "START the extract and RELOAD its tables, which may lack that change. If it stops here again, ALTER it to BEGIN NOW first.");
      }
      take(record, out);
    }
    detail = reading.detailAfter(record);
  }

  private void advance(long csn, Consumer<Entry> out) {
    if (!open) {
      position = new Position(csn, detail);
      return;
    }
    ending |= tables.closeTransaction(position.csn(), out);
    // Other tables may be read from here on, and this run knows nothing of their changes.
    position = new Position(ending ? position.csn() + 1 : csn, detail);
    open = false;
    out.accept(new Entry.Commit());
    if (ending) {
      endSoon();
    }
  }

  private void take(ConnectorRecord record, Consumer<Entry> out) {
    if (!open) {
      open = true;
      unreadable.clear();
      out.accept(reading.begin(record, position.csn()));
      tables.openTransaction(position.csn(), out);
    }
    TablesInForce.Version table = tables.find(requireNonNull(record.table()));
    if (table == null) {
      return;
    } else if (tables.isMarker(table)) {
      out.accept(new Entry.Barrier("barrier"));
      return;
    }
    switch (record.kind()) {
      case TRUNCATE -> out.accept(new Entry.Truncate(List.of(table.definition()), List.of()));
      case STATEMENT ->
          reading
              .alter(table.table(), requireNonNull(record.sql()))
              .ifPresent(altered -> tables.alter(table, altered, position.csn(), out));
      default -> {
        TablesInForce.Version current =
            reading
                .shrunk(table.table(), position.csn())
                .map(smaller -> tables.shrink(table, smaller, out))
                .orElse(table);
        if (unreadable.contains(current.table().id())) {
          return;
        } else if (reading.complete(current.table(), record)) {
          out.accept(change(current, record));
        } else {
          unreadable.add(current.table().id());
          out.accept(
              new Entry.Ddl(
                  current.definition(), current.definition(), List.of(new Alteration.Rewritten())));
        }
      }
    }
  }

  private Entry.RowChange change(TablesInForce.Version table, ConnectorRecord record) {
    Entry.Operation operation = Entry.Operation.valueOf(record.kind().name());
    TableDefinition definition = table.definition();
    try {
      return new Entry.RowChange(
          definition,
          operation,
          operation == Entry.Operation.INSERT
              ? null
              : TextRows.of(definition, record.before(), true, reading::text),
          operation == Entry.Operation.DELETE
              ? null
              : TextRows.of(definition, record.after(), false, reading::text));
    } catch (TextRows.Unreadable value) {
      Map<String, @Nullable String> row =
          operation == Entry.Operation.INSERT ? record.after() : record.before();
      throw new Fault(
          Code.VALUE_DOES_NOT_FIT,
          "The value of %s in %s, key %s, at %s cannot be carried: %s"
              .formatted(
                  TableName.readable(value.column()),
                  definition.name(),
                  definition.key().stream().map(row::get).toList(),
                  dialect.format(position.csn()),
                  Fault.sentence(String.valueOf(value.getMessage()))),
          "Fix the row on the source. " + table.table().howToReload());
    }
  }
}
