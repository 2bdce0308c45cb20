package io.strait.node.connector.mysql.capture.rows;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.support.memory.RowLimit;
import io.strait.persistence.change.Row;
import java.util.Arrays;

/** Lays out rows of text, one after the other, in a buffer that is used again. */
final class TextRow {
  private static final int USUAL_SIZE = 1 << 10;
  private static final int LARGEST_KEPT = 64 << 10;
  private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);

  private final SourceTable table;
  private byte[] data = new byte[USUAL_SIZE];
  private int size;
  private int field;

  TextRow(SourceTable table) {
    this.table = table;
  }

  void nothing() {
    begin();
    Row.putInt(data, field, Row.NULL);
  }

  void begin() {
    room(Integer.BYTES);
    field = size;
    size += Integer.BYTES;
  }

  void end() {
    Row.putInt(data, field, size - field - Integer.BYTES);
  }

  Row take() {
    boolean large = data.length > LARGEST_KEPT;
    Row row = new Row(large ? data : Arrays.copyOf(data, size), 0, size);
    data = large ? new byte[USUAL_SIZE] : data;
    size = 0;
    return row;
  }

  /** The values of the key, as far as they precede the column that is being written. */
  String keySoFar(int column) {
    Row row = new Row(data, 0, field);
    return table.key().stream()
        .mapToInt(table::indexOf)
        .filter(key -> key < column)
        .map(row::field)
        .mapToObj(at -> new String(data, at + Integer.BYTES, Math.max(0, row.lengthAt(at)), UTF_8))
        .collect(joining(", "));
  }

  void put(char ascii) {
    room(1);
    data[size++] = (byte) ascii;
  }

  void put(byte[] bytes, int from, int length) {
    room(length);
    System.arraycopy(bytes, from, data, size, length);
    size += length;
  }

  void put(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    put(bytes, 0, bytes.length);
  }

  void hex(byte[] bytes, int from, int length) {
    room(2L * length);
    for (int i = from; i < from + length; i++) {
      data[size++] = HEX[(bytes[i] >> 4) & 0xF];
      data[size++] = HEX[bytes[i] & 0xF];
    }
  }

  void signed(long value) {
    if (value < 0) {
      put('-');
    }
    unsigned(Math.abs(value));
  }

  void unsigned(long value) {
    if (value < 0) {
      put(Long.toUnsignedString(value));
      return;
    }
    int digits = 1;
    for (long limit = 10; digits < 19 && value >= limit; limit *= 10) {
      digits++;
    }
    digits(value, digits);
  }

  /** With leading zeros. */
  void digits(long value, int digits) {
    room(digits);
    long rest = value;
    for (int i = size + digits - 1; i >= size; i--, rest /= 10) {
      data[i] = (byte) ('0' + rest % 10);
    }
    size += digits;
  }

  /** Of a value that ends in a fraction: drops its last zeros, and the point if nothing is left. */
  void trimFraction() {
    while (data[size - 1] == '0') {
      size--;
    }
    size -= data[size - 1] == '.' ? 1 : 0;
  }

  /** Fails if the row would pass the limit. */
  void room(long more) {
    if (size + more > data.length) {
      if (size + more > RowLimit.BYTES) {
        throw RowLimit.exceededBy(table.name().toString());
      }
      data = Arrays.copyOf(data, (int) (size + more + Math.min(size, 1 << 20) + 64));
    }
  }
}
