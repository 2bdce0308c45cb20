package io.strait.node.connector.iceberg;

import io.strait.node.connector.handler.ValueType;
import io.strait.node.spi.value.Images;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads rows of one list of columns into a table's records, in Iceberg's internal values. */
final class Fields {
  private final Schema schema;
  private final GenericRecord blank;
  private final List<Column> columns;
  private final int[] places;
  private final int[] identity;
  private final boolean keyed;

  Fields(Schema schema, PendingChange.Columns logged) {
    this.schema = schema;
    blank = GenericRecord.create(schema);
    columns = logged.definition().columns();
    places = columns.stream().mapToInt(column -> placeOf(schema, column.name())).toArray();
    identity = logged.identity();
    keyed = logged.isKeyed();
  }

  /** Negative if the table has no such column. */
  static int placeOf(Schema schema, String name) {
    return schema.columns().indexOf(schema.asStruct().field(name));
  }

  /** The table's type can be wider than the source's. */
  static Object value(String text, DataType source, Type held) {
    if (held.typeId() == Type.TypeID.STRING) {
      return text;
    }
    Object value = ValueType.of(source).parse(text, source);
    return switch (held.typeId()) {
      case LONG -> ((Number) value).longValue();
      case DOUBLE -> ((Number) value).doubleValue();
      case BINARY -> ByteBuffer.wrap((byte[]) value);
      default -> value;
    };
  }

  /** The table's columns by which a row is found. */
  List<Types.NestedField> identity() {
    return IntStream.of(identity).mapToObj(column -> schema.columns().get(places[column])).toList();
  }

  int width() {
    return schema.columns().size();
  }

  /** Whether a record is this row, as far as can be told: the source must have logged all of it. */
  boolean agrees(Row row, StructLike record) {
    for (int column = 0, field = row.start();
        column < places.length;
        column++, field = row.next(field)) {
      if (row.lengthAt(field) == Row.ABSENT
          || !Objects.equals(value(row, field, column), record.get(places[column], Object.class))) {
        return false;
      }
    }
    return true;
  }

  boolean isKeyed() {
    return keyed;
  }

  /** An absent value is null in it. */
  StructLike record(Row row) {
    GenericRecord record = blank.copy();
    for (int column = 0, field = row.start();
        column < places.length;
        column++, field = row.next(field)) {
      record.set(places[column], value(row, field, column));
    }
    return record;
  }

  List<@Nullable Object> key(Row row) {
    List<@Nullable Object> key = new ArrayList<>(identity.length);
    int field = row.start();
    int at = 0;
    for (int column : identity) {
      if (column < at) {
        field = row.start();
        at = 0;
      }
      for (; at < column; at++) {
        field = row.next(field);
      }
      key.add(value(row, field, column));
    }
    return key;
  }

  /** The places in the record; null if there are none. */
  @Nullable BitSet absent(Row row) {
    if (!row.has(Row.ABSENT)) {
      return null;
    }
    var absent = new BitSet();
    row.columnsThatAre(Row.ABSENT).stream().forEach(column -> absent.set(places[column]));
    return absent;
  }

  private @Nullable Object value(Row row, int field, int column) {
    String text = Images.text(row, field);
    return text == null
        ? null
        : value(text, columns.get(column).type(), schema.columns().get(places[column]).type());
  }
}
