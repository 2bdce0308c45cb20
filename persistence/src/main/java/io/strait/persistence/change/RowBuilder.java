package io.strait.persistence.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Lays out the fields of one {@link Row}. Not to be used after {@link #build}. */
public final class RowBuilder {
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
