package io.strait.node.connector.iceberg;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.handler.Change;
import io.strait.node.connector.handler.MetaValues;
import io.strait.node.connector.handler.Shape;
import io.strait.node.connector.handler.ValueType;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.value.Conversions;
import io.strait.node.spi.value.Images;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.TableDefinition;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Makes the entries of one shape's changes, and rejects now what a table could not take later. */
final class ChangeEncoder {
  private static final java.time.format.DateTimeFormatter MOMENT =
      java.time.format.DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final boolean history;
  private final PendingChange.Columns columns;
  private final List<DataType> types;
  private final BitSet identity = new BitSet();

  ChangeEncoder(Shape shape, boolean history) {
    this.history = history;
    types = shape.columns().stream().map(Column::type).toList();
    columns =
        new PendingChange.Columns(
            history ? withLeadingFields(shape) : shape.definition(), List.of());
    IntStream.of(columns.identity()).forEach(identity::set);
  }

  PendingChange.Columns columns() {
    return columns;
  }

  PendingChange take(Change change) {
    Row row = change.row();
    if (row != null) {
      checkValues(change, row);
    }
    if (history) {
      return new PendingChange.Appended(record(change));
    } else if (row == null) {
      return new PendingChange.Emptied();
    } else if (change.kind() == Change.Kind.INSERT) {
      return new PendingChange.Changed(
          null, Images.withNullForAbsent(row), change.place().csn(), change.isLoaded());
    }
    Row before = requireNonNull(change.knownBefore());
    checkValues(change, before);
    BitSet unknown = before.columnsThatAre(Row.ABSENT);
    unknown.and(identity);
    // With no key, the new image says nothing of which row it was.
    if (!unknown.isEmpty() || (change.before() == null && !columns.isKeyed())) {
      throw new Rejection(
          Code.BEFORE_IMAGE_MISSING,
          "A change to "
              + change.shape().table()
              + " does not say which row it is for. Give ADD TRANDATA "
              + change.shape().definition().name()
              + " on the source, then RELOAD the table.");
    }
    return new PendingChange.Changed(
        before,
        change.after() == null ? null : withIdentity(row, before),
        change.place().csn(),
        false);
  }

  /** Fails if the rows that a new column finds could not be given its default. */
  static void checkDefault(Shape shape, Alteration alteration) {
    if (alteration instanceof Alteration.AddColumn add && add.oldRows() != null) {
      DataType type = add.column().type();
      try {
        var unused = ValueType.of(type).parse(add.oldRows(), type);
      } catch (IllegalArgumentException unfit) {
        throw new Fault(
            Code.VALUE_DOES_NOT_FIT,
            "Iceberg's %s cannot hold %s, the default of the new column %s of %s."
                .formatted(TableColumns.typeOf(type), add.oldRows(), add.name(), shape.table()),
            "Give the column another value with COLMAP, RELOAD the table, then START the replicat.");
      }
    }
  }

  private Row withIdentity(Row after, Row before) {
    return after.columnsThatAre(Row.ABSENT).intersects(identity) ? after.filledFrom(before) : after;
  }

  private void checkValues(Change change, Row row) {
    int field = row.start();
    for (int column = 0; column < types.size(); column++, field = row.next(field)) {
      DataType type = types.get(column);
      ValueType held = ValueType.of(type);
      String text =
          held == ValueType.STRING || held == ValueType.BINARY ? null : Images.text(row, field);
      try {
        if (text != null) {
          var unused = held.parse(text, type);
        }
      } catch (IllegalArgumentException unfit) {
        throw change.unfit(
            column,
            "Iceberg's " + TableColumns.typeOf(type) + " cannot hold " + text,
            Conversions.remedyFor(change.shape().definition(), row, "")
                .orElse("Give it another value with COLMAP, or leave the column out."));
      }
    }
  }

  private Row record(Change change) {
    Row row = change.row();
    if (change.kind() == Change.Kind.UPDATE && requireNonNull(row).has(Row.ABSENT)) {
      throw change.lacking(row.columnsThatAre(Row.ABSENT).nextSetBit(0));
    }
    var record = new RowBuilder(80 + (row == null ? 0 : row.size()));
    record.text(change.kind().name().substring(0, 1));
    record.text(
        MOMENT.format(
            Instant.EPOCH.plus(change.place().transaction().commitMicros(), ChronoUnit.MICROS)));
    record.text(MetaValues.position(change));
    if (row == null) {
      types.forEach(any -> record.mark(Row.NULL));
    } else {
      for (int field = row.start(); field < row.end(); field = row.next(field)) {
        record.copy(row, field);
      }
    }
    return record.build();
  }

  private static TableDefinition withLeadingFields(Shape shape) {
    List<String> names = shape.besideColumns(List.of("op_type", "op_ts", "pos"));
    List<Column> all = new ArrayList<>();
    for (DataType.Kind kind :
        List.of(DataType.Kind.TEXT, DataType.Kind.INSTANT, DataType.Kind.TEXT)) {
      all.add(Column.computed(names.get(all.size()), DataType.of(kind), false));
    }
    all.addAll(shape.columns());
    return shape.definition().with(all, List.of());
  }
}
