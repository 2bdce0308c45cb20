package io.strait.node.connector.handler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.util.Arrays;

/** A buffer that grows, and whose array can be read in place. */
public final class Bytes extends OutputStream {
  private static final byte[] NONE = {};

  private byte[] data = NONE;
  private int size;

  /** Valid until the next write. */
  public byte[] array() {
    return data;
  }

  public int size() {
    return size;
  }

  /** Keeps only the first bytes. */
  public void cut(int length) {
    size = length;
  }

  /** Empties it, and gives its memory back if that is more than {@code kept}. */
  public void clear(int kept) {
    size = 0;
    data = data.length > kept ? NONE : data;
  }

  @Override
  public void write(int b) {
    makeRoom(1);
    data[size++] = (byte) b;
  }

  @Override
  public void write(byte[] bytes) {
    write(bytes, 0, bytes.length);
  }

  @Override
  public void write(byte[] bytes, int from, int length) {
    makeRoom(length);
    System.arraycopy(bytes, from, data, size, length);
    size += length;
  }

  public void text(String text) {
    write(text.getBytes(UTF_8));
  }

  /** A number that is not negative, in exactly so many digits. */
  public void digits(long number, int width) {
    makeRoom(width);
    long rest = number;
    for (int at = size + width - 1; at >= size; at--, rest /= 10) {
      data[at] = (byte) ('0' + rest % 10);
    }
    size += width;
  }

  public byte[] toArray() {
    return Arrays.copyOf(data, size);
  }

  @Override
  public String toString() {
    return new String(data, 0, size, UTF_8);
  }

  private void makeRoom(int more) {
    if (size + more > data.length) {
      data = Arrays.copyOf(data, size + more + Math.min(Math.max(size, 32), 1 << 20));
    }
  }
}
