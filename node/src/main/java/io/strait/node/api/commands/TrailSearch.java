package io.strait.node.api.commands;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.command.TrailCommands;
import io.strait.config.names.TablePattern;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.value.TextForm;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.trail.TrailStore;
import org.jspecify.annotations.Nullable;

/** Which records a VIEW TRAIL asks for. */
final class TrailSearch {
  private final TrailCommands.Search asked;
  private final long fromMicros;
  private final long throughMicros;

  /** One character for each byte of its UTF-8, so that no value has to be decoded. */
  private final String bytes;

  private @Nullable TableDefinition lastTable;
  private @Nullable TextForm lastForm;

  TrailSearch(TrailCommands.Search asked) {
    this.asked = asked;
    fromMicros = asked.begin() == null ? 0 : Repositioning.micros(asked.begin());
    throughMicros = asked.end() == null ? Long.MAX_VALUE : Repositioning.micros(asked.end());
    bytes =
        asked.value() == null ? "" : new String(asked.value().text().getBytes(UTF_8), ISO_8859_1);
  }

  /** No earlier event can have a record for it. */
  long firstEvent(TrailPlaces places, TrailStore.Extent extent) {
    return Math.max(
        asked.csn() == 0 ? extent.first() : places.firstReaching(asked.csn(), extent),
        asked.begin() == null ? 0 : places.firstCommitted(fromMicros, extent));
  }

  long lastEvent(TrailPlaces places, TrailStore.Extent extent) {
    return asked.end() == null
        ? extent.last()
        : Math.min(extent.last(), places.firstCommitted(throughMicros + 1, extent));
  }

  /** Whether it takes single records out of their transactions. */
  boolean picksRecords() {
    return asked.tables() != null || asked.value() != null;
  }

  boolean takes(Entry.Begin transaction) {
    return transaction.csn() >= asked.csn()
        && transaction.commitMicros() >= fromMicros
        && transaction.commitMicros() <= throughMicros;
  }

  boolean takesRecord(Entry entry) {
    TablePattern tables = asked.tables();
    TrailCommands.Value value = asked.value();
    if (tables != null
        && TrailRecords.tablesOf(entry).stream()
            .noneMatch(table -> Selection.matches(tables, table.lineage()))) {
      return false;
    }
    return value == null
        || (entry instanceof Entry.RowChange change
            && (has(change.table(), change.before(), value)
                || has(change.table(), change.after(), value)));
  }

  private boolean has(TableDefinition table, @Nullable Row image, TrailCommands.Value value) {
    if (image == null) {
      return false;
    } else if (lastForm == null || !table.equals(lastTable)) {
      lastTable = table;
      lastForm = new TextForm(table);
    }
    Row row = lastForm.convert(image);
    int field = row.start();
    for (Column column : table.columns()) {
      int length = row.lengthAt(field);
      if ((value.partial() ? length >= bytes.length() : length == bytes.length())
          && new String(row.data(), field + Integer.BYTES, length, ISO_8859_1).contains(bytes)
          && value.column().matches(column.name())) {
        return true;
      }
      field = row.next(field);
    }
    return false;
  }
}
