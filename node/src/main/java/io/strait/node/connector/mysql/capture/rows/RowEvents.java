package io.strait.node.connector.mysql.capture.rows;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.mysql.capture.binlog.ByteCursor;
import io.strait.node.connector.mysql.capture.binlog.LogEvent;
import io.strait.node.connector.mysql.capture.binlog.LogFaults;
import io.strait.node.connector.mysql.capture.ddl.Cascades;
import io.strait.node.connector.mysql.capture.ddl.SourceColumn;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.spi.value.Images;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the events with one table's rows into changes. */
public final class RowEvents {
  private static final int FOREIGN_KEYS_UNCHECKED = 2;

  /** MySQL 9.6 and later run foreign keys above the storage engine, and log what they change. */
  private static final int CASCADES_LOGGED = 0x10;

  /** The highest TIMESTAMP before MariaDB 11.5, and since. */
  private static final List<String> END_OF_TIME =
      List.of("2038-01-19 03:14:07.999999", "2106-02-07 06:28:15.999999");

  private final SourceTable table;
  private final TableDefinition definition;
  private final Cascades cascades;
  private final LoggedValues.Decoder[] decoders;
  private final boolean[] hidden;
  private final TextRow row;
  private final TextRow discarded;

  /**
   * Of a system-versioned table, the place of the column that tells current rows from earlier ones;
   * else -1.
   */
  private final int rowEnd;

  /** The same among the columns that are not hidden. */
  private final int declaredRowEnd;

  private @Nullable String hiddenRowEnd;

  /** The map fits the table. */
  public RowEvents(
      TableMapEvent map,
      SourceTable table,
      TableDefinition definition,
      Cascades cascades,
      Encodings encodings) {
    this.table = table;
    this.definition = definition;
    this.cascades = cascades;
    row = new TextRow(table);
    discarded = new TextRow(table);
    decoders = new LoggedValues.Decoder[map.columns().size()];
    hidden = new boolean[decoders.length];
    rowEnd =
        map.columns().stream()
            .map(stored -> stored.column().name())
            .toList()
            .indexOf(requireNonNullElse(table.rowEnd(), ""));
    declaredRowEnd = table.indexOf(requireNonNullElse(table.rowEnd(), ""));
    Iterator<SourceColumn> declared = table.columns().iterator();
    for (int i = 0; i < decoders.length; i++) {
      TableMapEvent.Stored stored = map.columns().get(i);
      hidden[i] = stored.hidden() || table.hidesPeriodColumn(stored.column().name());
      decoders[i] =
          LoggedValues.of(
              stored,
              (hidden[i] ? stored.column() : declared.next()).type(),
              encodings,
              map.isOfMariaDb());
    }
  }

  public SourceTable table() {
    return table;
  }

  /** Whether foreign keys may have changed further rows with the event's, which are not logged. */
  public static boolean mayLackCascades(LogEvent event) {
    // MariaDB, whose events have no extra header, leaves the second flag to MySQL.
    int logged = event.hasExtraRowsHeader() ? CASCADES_LOGGED : 0;
    return event.operation() != Entry.Operation.INSERT
        && (event.body().from(6).number(2) & (FOREIGN_KEYS_UNCHECKED | logged)) == 0;
  }

  public void decode(
      LogEvent event, Entry.Operation operation, Consumer<? super Entry.RowChange> changes) {
    ByteCursor in = event.body();
    in.take(8);
    boolean cascading = mayLackCascades(event);
    if (event.hasExtraRowsHeader()) {
      in.take((int) in.number(2) - 2);
    }
    if (in.packed() != decoders.length) {
      throw LogFaults.unreadable("rows of " + table.name() + " that do not fit their description");
    }
    int[] first = columnsInImage(in);
    int[] second = operation == Entry.Operation.UPDATE ? columnsInImage(in) : first;
    while (in.left() > 0) {
      Row before = operation == Entry.Operation.INSERT ? null : ifCurrent(image(in, first));
      Row after = operation == Entry.Operation.DELETE ? null : ifCurrent(image(in, second));
      if (before == null && after == null) {
        continue;
      }
      Map<String, String> tokens =
          before == null || !cascading
              ? Map.of()
              : after == null ? cascades.ofDelete() : cascades.ofUpdate(before, after);
      changes.accept(
          new Entry.RowChange(
              definition,
              before == null
                  ? Entry.Operation.INSERT
                  : after == null ? Entry.Operation.DELETE : operation,
              before,
              after,
              tokens));
    }
  }

  /**
   * A system-versioned table keeps its history in the same log: a delete is an update that ends the
   * row.
   */
  private @Nullable Row ifCurrent(Row image) {
    if (rowEnd < 0) {
      return image;
    }
    String end = hidden[rowEnd] ? hiddenRowEnd : Images.text(image, image.field(declaredRowEnd));
    return end != null && END_OF_TIME.stream().anyMatch(end::startsWith) ? image : null;
  }

  private int[] columnsInImage(ByteCursor in) {
    int bits = in.take((decoders.length + 7) / 8);
    int[] columns = new int[decoders.length];
    int count = 0;
    for (int column = 0; column < decoders.length; column++) {
      if (isSet(in.data(), bits, column)) {
        columns[count++] = column;
      } else if (!hidden[column]) {
        throw LogFaults.unreadable(
            "a change to " + table.name() + " that lacks some columns",
            "Keep binlog_row_image at FULL, also in sessions.");
      }
    }
    return count == columns.length ? columns : Arrays.copyOf(columns, count);
  }

  private Row image(ByteCursor in, int[] columns) {
    int nulls = in.take((columns.length + 7) / 8);
    int written = 0;
    try {
      for (int i = 0; i < columns.length; i++) {
        int column = columns[i];
        TextRow to = hidden[column] ? discarded : row;
        if (isSet(in.data(), nulls, i)) {
          to.nothing();
        } else {
          to.begin();
          decoders[column].decode(in, to);
          to.end();
        }
        if (hidden[column]) {
          Row value = discarded.take();
          hiddenRowEnd = column == rowEnd ? Images.text(value, value.start()) : hiddenRowEnd;
        } else {
          written++;
        }
      }
    } catch (Inexact value) {
      throw value.in(table, written, row.keySoFar(written));
    }
    return row.take();
  }

  private static boolean isSet(byte[] data, int bitmap, int bit) {
    return ((data[bitmap + (bit >> 3)] >> (bit & 7)) & 1) != 0;
  }
}
