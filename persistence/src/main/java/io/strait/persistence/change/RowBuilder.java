package io.strait.persistence.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;

/** Lays out the fields of one {@link Row}. Not to be used after {@link #build}. */
public final class RowBuilder {
  private static final HexFormat HEX = HexFormat.of();

  private byte[] data;
  private int size;

  public RowBuilder(int expectedSize) {
    data = new byte[expectedSize];
  }

  /** Adds {@link Row#NULL} or {@link Row#ABSENT}. */
  public void mark(int mark) {
    makeRoom(Integer.BYTES);
    Row.putInt(data, size, mark);
    size += Integer.BYTES;
  }

  public void value(byte[] bytes, int from, int length) {
    makeRoom(Integer.BYTES + length);
    Row.putInt(data, size, length);
    System.arraycopy(bytes, from, data, size + Integer.BYTES, length);
    size += Integer.BYTES + length;
  }

  public void text(String value) {
    byte[] bytes = value.getBytes(UTF_8);
    value(bytes, 0, bytes.length);
  }

  /** Adds a binary value in its text form, with no copy in between: it can be very large. */
  public void hex(byte[] bytes, int from, int length) {
    makeRoom(Integer.BYTES + 2 + 2 * length);
    Row.putInt(data, size, 2 + 2 * length);
    size += Integer.BYTES;
    data[size++] = '\\';
    data[size++] = 'x';
    for (int i = from; i < from + length; i++) {
      data[size++] = (byte) HEX.toHighHexDigit(bytes[i]);
      data[size++] = (byte) HEX.toLowHexDigit(bytes[i]);
    }
  }

  public void copy(Row row, int field) {
    int length = row.next(field) - field;
    makeRoom(length);
    System.arraycopy(row.data(), field, data, size, length);
    size += length;
  }

  public Row build() {
    return new Row(data, 0, size);
  }

  private void makeRoom(int more) {
    if (size + more > data.length) {
      data = Arrays.copyOf(data, size + more + Math.min(size, 1 << 20));
    }
  }
}
