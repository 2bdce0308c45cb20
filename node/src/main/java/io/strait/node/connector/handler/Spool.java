package io.strait.node.connector.handler;

import io.strait.node.support.memory.RowTurn;
import io.strait.node.support.memory.ScratchFile;
import io.strait.persistence.change.Row;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Records that wait to be published, in any number of lanes, within a few megabytes of memory. The
 * rest lies in one scratch file. There each chunk points to the one before it in its lane.
 */
public final class Spool implements AutoCloseable {
  private static final int MOST_BUFFERED = 4 << 20;
  private static final int CHUNK = 256 << 10;
  private static final int HEADER = Long.BYTES + Integer.BYTES;
  private static final long NO_CHUNK = -1;
  private static final byte[] NOTHING = {};

  /** Takes records that are valid only during the call. */
  public interface Reader {
    void accept(byte[] data, int from, int length) throws IOException;
  }

  /** Records that are read back together, in their order. */
  public static final class Lane {
    private final Bytes buffer = new Bytes();
    private int committedInBuffer;
    private long lastChunk = NO_CHUNK;
    private long lastCommittedChunk = NO_CHUNK;
    private long bytes;
    private long committedBytes;

    /** With those that are uncommitted, and four for each record. */
    public long bytes() {
      return bytes;
    }

    public long committedBytes() {
      return committedBytes;
    }
  }

  private final Set<Lane> buffering = new LinkedHashSet<>();
  private final List<Lane> uncommitted = new ArrayList<>();
  private final byte[] length = new byte[Integer.BYTES];
  private final ScratchFile file = new ScratchFile();
  private long buffered;

  public long size() {
    return file.size() + buffered;
  }

  public void append(Lane lane, Bytes record) throws IOException {
    if (lane.bytes == lane.committedBytes) {
      uncommitted.add(lane);
    }
    Row.putInt(length, 0, record.size());
    lane.bytes += length.length + record.size();
    if (record.size() > CHUNK) {
      flush(lane);
      writeChunk(lane, length, record.array(), 0, record.size());
      return;
    }
    if (lane.buffer.size() == 0) {
      buffering.add(lane);
    }
    lane.buffer.write(length);
    lane.buffer.write(record.array(), 0, record.size());
    buffered += length.length + record.size();

    if (buffered > MOST_BUFFERED) {
      for (Lane each : buffering) {
        flush(each);
      }
      buffering.clear();
    } else if (lane.buffer.size() > CHUNK) {
      flush(lane);
    }
  }

  public void commit() {
    for (Lane lane : uncommitted) {
      lane.committedInBuffer = lane.buffer.size();
      lane.lastCommittedChunk = lane.lastChunk;
      lane.committedBytes = lane.bytes;
    }
    uncommitted.clear();
  }

  public void rollback() {
    for (Lane lane : uncommitted) {
      buffered -= lane.buffer.size() - lane.committedInBuffer;
      lane.buffer.cut(lane.committedInBuffer);
      if (lane.committedInBuffer == 0) {
        lane.buffer.clear(0);
        buffering.remove(lane);
      }
      lane.lastChunk = lane.lastCommittedChunk;
      lane.bytes = lane.committedBytes;
    }
    uncommitted.clear();
  }

  public void readCommitted(Lane lane, Reader reader) throws IOException {
    readChunks(NO_CHUNK, lane.lastCommittedChunk, reader);
    split(lane.buffer.array(), 0, lane.committedInBuffer, reader);
  }

  public void readUncommitted(Lane lane, Reader reader) throws IOException {
    readChunks(lane.lastCommittedChunk, lane.lastChunk, reader);
    split(lane.buffer.array(), lane.committedInBuffer, lane.buffer.size(), reader);
  }

  /** The lanes cannot be used again. */
  public void clear() throws IOException {
    buffering.clear();
    uncommitted.clear();
    buffered = 0;
    file.clear();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** A chunk is wholly committed or wholly not. */
  private void flush(Lane lane) throws IOException {
    if (lane.committedInBuffer > 0) {
      writeChunk(lane, NOTHING, lane.buffer.array(), 0, lane.committedInBuffer);
      lane.lastCommittedChunk = lane.lastChunk;
    }
    if (lane.buffer.size() > lane.committedInBuffer) {
      writeChunk(lane, NOTHING, lane.buffer.array(), lane.committedInBuffer, lane.buffer.size());
    }
    buffered -= lane.buffer.size();
    lane.committedInBuffer = 0;
    lane.buffer.clear(0);
  }

  private void writeChunk(Lane lane, byte[] first, byte[] data, int from, int to)
      throws IOException {
    int size = first.length + to - from;
    long at = file.size();
    try {
      file.append(
          ByteBuffer.allocate(HEADER + first.length)
              .putLong(lane.lastChunk)
              .putInt(size)
              .put(first)
              .array());
      file.append(data, from, to);
    } catch (IOException failure) {
      throw new IOException(
          "the scratch file in " + System.getProperty("java.io.tmpdir") + " failed: " + failure,
          failure);
    }
    lane.lastChunk = at;
  }

  private void readChunks(long after, long last, Reader reader) throws IOException {
    record Chunk(long at, int size) {}
    Deque<Chunk> chunks = new ArrayDeque<>();
    for (long at = last; at != after; ) {
      ByteBuffer header = ByteBuffer.wrap(file.read(at, HEADER));
      chunks.push(new Chunk(at + HEADER, header.getInt(Long.BYTES)));
      at = header.getLong(0);
    }
    for (Chunk chunk : chunks) {
      try (RowTurn turn = new RowTurn()) {
        // A writer of Parquet makes about twice as many copies of a row as any other.
        turn.take(2L * chunk.size());
        split(file.read(chunk.at(), chunk.size()), 0, chunk.size(), reader);
      }
    }
  }

  private static void split(byte[] data, int from, int to, Reader reader) throws IOException {
    for (int at = from; at < to; ) {
      int size = Row.intAt(data, at);
      reader.accept(data, at + Integer.BYTES, size);
      at += Integer.BYTES + size;
    }
  }
}
