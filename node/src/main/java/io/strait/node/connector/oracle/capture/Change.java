package io.strait.node.connector.oracle.capture;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.node.connector.debezium.ConnectorRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one statement did to one row, or a truncate. Values are a {@link RedoStatement}'s.
 *
 * @param rowId empty if it is not known
 * @param before all columns but the large ones; empty for an insert
 * @param assigned the columns that were given a value, which may be {@link #UNLOGGED}
 */
record Change(
    ConnectorRecord.Kind kind,
    long table,
    String rowId,
    Map<String, @Nullable String> before,
    Map<String, @Nullable String> assigned) {
  /** For a value that has to be read from the table. */
  static final String UNLOGGED = "?";

  private static final int BYTES_PER_CHANGE = 300;
  private static final int BYTES_PER_VALUE = 130;

  Map<String, @Nullable String> after() {
    Map<String, @Nullable String> after = new HashMap<>(before);
    after.putAll(assigned);
    return after;
  }

  Change at(String knownRowId) {
    return new Change(kind, table, knownRowId, before, assigned);
  }

  /** With a later part of the same statement. */
  Change and(Change part) {
    Map<String, @Nullable String> both = new HashMap<>(assigned);
    both.putAll(part.assigned);
    return new Change(kind, table, part.rowId, before, both);
  }

  /** Whether it gives the column another value. */
  boolean alters(String column) {
    return before.containsKey(column)
        && assigned.containsKey(column)
        && !UNLOGGED.equals(assigned.get(column))
        && !Objects.equals(before.get(column), assigned.get(column));
  }

  /** In the heap, roughly. */
  long bytes() {
    return BYTES_PER_CHANGE + bytes(before) + bytes(assigned);
  }

  private static long bytes(Map<String, @Nullable String> values) {
    long bytes = 0;
    for (String value : values.values()) {
      bytes += BYTES_PER_VALUE + (value == null ? 0 : 2L * value.length());
    }
    return bytes;
  }

  void write(Output out) {
    out.writeString(kind.name());
    out.writeVarLong(table, true);
    out.writeString(rowId);
    for (Map<String, @Nullable String> values : List.of(before, assigned)) {
      out.writeVarInt(values.size(), true);
      values.forEach(
          (column, value) -> {
            out.writeString(column);
            out.writeString(value);
          });
    }
  }

  static Change read(Input in) {
    return new Change(
        ConnectorRecord.Kind.valueOf(in.readString()),
        in.readVarLong(true),
        in.readString(),
        values(in),
        values(in));
  }

  private static Map<String, @Nullable String> values(Input in) {
    Map<String, @Nullable String> values = new HashMap<>();
    for (int left = in.readVarInt(true); left > 0; left--) {
      values.put(in.readString(), in.readString());
    }
    return values;
  }
}
