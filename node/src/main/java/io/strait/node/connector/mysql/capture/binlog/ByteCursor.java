package io.strait.node.connector.mysql.capture.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A place in a packet. Numbers are little-endian unless a method says otherwise. */
public final class ByteCursor {
  private final byte[] data;
  private final int end;
  private int at;

  public ByteCursor(byte[] data, int start, int end) {
    this.data = data;
    this.at = start;
    this.end = end;
  }

  public byte[] data() {
    return data;
  }

  public int left() {
    return end - at;
  }

  /** Passes so many bytes, and returns where they begin. */
  public int take(int length) {
    if (length < 0 || length > end - at) {
      throw LogFaults.unreadable("an event that ends too early");
    }
    at += length;
    return at - length;
  }

  public int octet() {
    return data[take(1)] & 0xFF;
  }

  public long number(int length) {
    int start = take(length);
    long value = 0;
    for (int i = start + length - 1; i >= start; i--) {
      value = value << 8 | (data[i] & 0xFF);
    }
    return value;
  }

  public long signed(int length) {
    int spareBits = Long.SIZE - 8 * length;
    return number(length) << spareBits >> spareBits;
  }

  public long bigEndian(int length) {
    long value = 0;
    for (int i = take(length); i < at; i++) {
      value = value << 8 | (data[i] & 0xFF);
    }
    return value;
  }

  /** A length or a count of one to nine bytes; -1 for the mark of NULL. */
  public int packed() {
    int first = octet();
    return first < 251
        ? first
        : first == 251 ? -1 : (int) number(first == 252 ? 2 : first == 253 ? 3 : 8);
  }

  public ByteCursor slice(int length) {
    int start = take(length);
    return new ByteCursor(data, start, start + length);
  }

  /** Another cursor, so many bytes further on. This one stays. */
  public ByteCursor from(int offset) {
    ByteCursor other = new ByteCursor(data, at, end);
    other.take(offset);
    return other;
  }

  public byte[] copy(int length) {
    int start = take(length);
    return Arrays.copyOfRange(data, start, start + length);
  }

  public String text(int length) {
    return new String(data, take(length), length, UTF_8);
  }

  public boolean startsWith(String ascii) {
    return isAt(at, ascii);
  }

  public boolean is(String ascii) {
    return left() == ascii.length() && startsWith(ascii);
  }

  public boolean contains(String ascii) {
    for (int i = at; i < end; i++) {
      if (isAt(i, ascii)) {
        return true;
      }
    }
    return false;
  }

  public boolean hasBytesOf(ByteCursor other) {
    return Arrays.equals(data, at, end, other.data, other.at, other.end);
  }

  private boolean isAt(int place, String ascii) {
    for (int i = 0; i < ascii.length(); i++) {
      if (place + i >= end || data[place + i] != ascii.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
