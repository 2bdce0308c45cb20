package io.strait.persistence.change;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * One image of a row, as a view of bytes that nobody changes. Each field is a big-endian 32-bit
 * length and that many bytes, or one of the marks {@link #NULL} and {@link #ABSENT}. That is also
 * how PostgreSQL's binary COPY and arrays lay out values, so fields pass through by plain copying.
 *
 * <p>Fields are walked by their place in {@link #data}: from {@link #start}, through {@link #next},
 * up to {@link #end}.
 */
public final class Row {
  public static final int NULL = -1;

  /** The log did not carry the value, which has not changed. */
  public static final int ABSENT = -2;

  private final byte[] data;
  private final int start;
  private final int end;

  public Row(byte[] data, int start, int end) {
    this.data = data;
    this.start = start;
    this.end = end;
  }

  public byte[] data() {
    return data;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  public int size() {
    return end - start;
  }

  /** The length of the value at this place, or NULL or ABSENT. */
  public int lengthAt(int field) {
    return intAt(data, field);
  }

  public int next(int field) {
    return field + Integer.BYTES + Math.max(0, lengthAt(field));
  }

  /** The place of a column's field. */
  public int field(int column) {
    int field = start;
    for (int skipped = 0; skipped < column; skipped++) {
      field = next(field);
    }
    return field;
  }

  public boolean has(int mark) {
    for (int field = start; field < end; field = next(field)) {
      if (lengthAt(field) == mark) {
        return true;
      }
    }
    return false;
  }

  /** The columns whose fields hold this mark. */
  public BitSet columnsThatAre(int mark) {
    BitSet columns = new BitSet(0);
    for (int field = start, column = 0; field < end; field = next(field), column++) {
      if (lengthAt(field) == mark) {
        columns.set(column);
      }
    }
    return columns;
  }

  /** This row, with what it lacks taken from an earlier image of the same row. */
  public Row filledFrom(Row earlier) {
    if (!has(ABSENT)) {
      return this;
    }
    RowBuilder filled = new RowBuilder(size());
    for (int mine = start, theirs = earlier.start;
        mine < end;
        mine = next(mine), theirs = earlier.next(theirs)) {
      if (lengthAt(mine) == ABSENT) {
        filled.copy(earlier, theirs);
      } else {
        filled.copy(this, mine);
      }
    }
    return filled.build();
  }

  /** Only these columns, which are in ascending order. Neighbours are not copied. */
  public Row select(int[] columns) {
    if (columns.length == 0) {
      return new Row(data, start, start);
    }
    int first = field(columns[0]);
    if (columns[columns.length - 1] - columns[0] == columns.length - 1) {
      int past = first;
      for (int i = 0; i < columns.length; i++) {
        past = next(past);
      }
      return new Row(data, first, past);
    }
    RowBuilder selected = new RowBuilder(32);
    for (int field = first, column = columns[0], i = 0; i < columns.length; column++) {
      if (column == columns[i]) {
        selected.copy(this, field);
        i++;
      }
      field = next(field);
    }
    return selected.build();
  }

  // By hand, since a VarHandle is many times slower until the JVM has fully compiled its caller.
  public static int intAt(byte[] bytes, int at) {
    return bytes[at] << 24
        | (bytes[at + 1] & 0xFF) << 16
        | (bytes[at + 2] & 0xFF) << 8
        | (bytes[at + 3] & 0xFF);
  }

  public static void putInt(byte[] bytes, int at, int value) {
    bytes[at] = (byte) (value >>> 24);
    bytes[at + 1] = (byte) (value >>> 16);
    bytes[at + 2] = (byte) (value >>> 8);
    bytes[at + 3] = (byte) value;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row
        && Arrays.equals(data, start, end, row.data, row.start, row.end);
  }

  // Arrays.hashCode multiplies by 31, under which neighbouring integer keys collide.
  @Override
  public int hashCode() {
    int hash = 0;
    for (int i = start; i < end; i++) {
      hash = (hash + data[i]) * 0x9E3779B1;
    }
    return hash;
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(data, start, end);
  }
}
