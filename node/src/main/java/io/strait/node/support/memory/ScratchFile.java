package io.strait.node.support.memory;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that are appended and read back, in a file that is made at the first write. It has no name,
 * so a crash leaves nothing behind. It is encrypted with a key that is only ever in memory, so rows
 * cannot be had from the disk's free blocks either.
 */
public final class ScratchFile implements Closeable {
  private static final int BLOCK = 16;

  /** The JVM uses the processor's AES instructions only in code that is called often. */
  private static final int SEGMENT = 4096;

  private static final int PIECE = 256 << 10;

  private @Nullable RandomAccessFile file;
  private SecretKeySpec key = newKey();
  private long size;

  public long size() {
    return size;
  }

  public void append(byte[] data) throws IOException {
    append(data, 0, data.length);
  }

  public void append(byte[] data, int from, int to) throws IOException {
    byte[] piece = new byte[Math.min(PIECE, to - from)];
    for (int at = from; at < to; at += PIECE) {
      int length = Math.min(PIECE, to - at);
      crypt(size, data, at, length, piece, 0);
      file().seek(size);
      file().write(piece, 0, length);
      size += length;
    }
  }

  public byte[] read(long place, int length) throws IOException {
    byte[] data = new byte[length];
    byte[] piece = new byte[Math.min(PIECE, length)];
    file().seek(place);
    for (int at = 0; at < length; at += PIECE) {
      int count = Math.min(PIECE, length - at);
      file().readFully(piece, 0, count);
      crypt(place + at, piece, 0, count, data, at);
    }
    return data;
  }

  /** Counter mode must never use a key twice for one place, so what follows gets a new one. */
  public void clear() throws IOException {
    if (file != null && size > 0) {
      size = 0;
      key = newKey();
      file.setLength(0);
    }
  }

  private void crypt(long place, byte[] in, int from, int length, byte[] out, int to) {
    try {
      Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
      byte[] counter = ByteBuffer.allocate(BLOCK).putLong(Long.BYTES, place / BLOCK).array();
      cipher.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(counter));
      cipher.update(new byte[(int) (place % BLOCK)]);
      for (int done = 0; done < length; done += SEGMENT) {
        cipher.update(in, from + done, Math.min(SEGMENT, length - done), out, to + done);
      }
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static SecretKeySpec newKey() {
    byte[] bytes = new byte[32];
    new SecureRandom().nextBytes(bytes);
    return new SecretKeySpec(bytes, "AES");
  }

  private RandomAccessFile file() throws IOException {
    if (file == null) {
      Path path = Files.createTempFile("strait-scratch", "");
      try {
        file = new RandomAccessFile(path.toFile(), "rw");
      } finally {
        Files.delete(path);
      }
    }
    return file;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
