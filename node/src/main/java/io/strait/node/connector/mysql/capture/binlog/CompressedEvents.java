package io.strait.node.connector.mysql.capture.binlog;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.ZstdInputStream;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.memory.RowLimit;
import io.strait.node.support.memory.RowTurn;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** Gives what a server has compressed as the events that it would have written otherwise. */
final class CompressedEvents {
  private static final int HEADER_BYTES = 19;
  private static final int COMPRESSION_TYPE = 2;
  private static final int ZSTD = 0;

  /** For MariaDB's types, from the compressed query on. */
  private static final List<Integer> PLAIN_TYPES = List.of(LogEvent.QUERY, 23, 24, 25, 30, 31, 32);

  private final RowTurn turn;
  private @Nullable InputStream transaction;

  CompressedEvents(RowTurn turn) {
    this.turn = turn;
  }

  /** The event itself, unless it is compressed. Of a transaction, the first. */
  LogEvent open(LogEvent event) {
    int compressedType = event.type() - LogEvent.COMPRESSED_QUERY;
    try {
      if (event.type() == LogEvent.COMPRESSED_TRANSACTION) {
        transaction = payloadOf(event.body());
        return requireNonNull(nextOfTransaction());
      }
      return compressedType >= 0 && compressedType < PLAIN_TYPES.size()
          ? inflated(event, PLAIN_TYPES.get(compressedType))
          : event;
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  /** MySQL compresses a transaction as a whole. Null when all of the last one has been given. */
  @Nullable LogEvent nextOfTransaction() {
    if (transaction == null) {
      return null;
    }
    try {
      byte[] header = transaction.readNBytes(HEADER_BYTES);
      if (header.length == 0) {
        transaction.close();
        transaction = null;
        return null;
      }
      byte[] packet = allocate(1 + new ByteCursor(header, 9, header.length).number(4));
      System.arraycopy(header, 0, packet, 1, HEADER_BYTES);
      return filled(packet, 1 + HEADER_BYTES, transaction);
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  private static InputStream payloadOf(ByteCursor body) throws IOException {
    boolean compressed = true;
    for (int field = body.packed(); field != 0; field = body.packed()) {
      ByteCursor value = body.slice(body.packed());
      compressed = field == COMPRESSION_TYPE ? value.packed() == ZSTD : compressed;
    }
    return compressed ? new ZstdInputStream(rest(body)) : rest(body);
  }

  /** MariaDB compresses a statement's text, or an event's rows. Their length stands before them. */
  private LogEvent inflated(LogEvent event, int plainType) throws IOException {
    ByteCursor in =
        plainType == LogEvent.QUERY ? event.statement() : rowsOf(event.body(), plainType);
    int start = in.take(0);
    byte[] packet = allocate(start + in.bigEndian(in.octet() & 7));
    System.arraycopy(in.data(), 0, packet, 0, start);
    packet[LogEvent.TYPE_AT] = (byte) plainType;
    try (InputStream content = new InflaterInputStream(rest(in))) {
      return filled(packet, start, content);
    }
  }

  private static ByteCursor rowsOf(ByteCursor body, int plainType) {
    body.take(8);
    body.take(plainType >= 30 ? (int) body.number(2) - 2 : 0);
    int images = plainType == 24 || plainType == 31 ? 2 : 1;
    body.take(images * ((body.packed() + 7) / 8));
    return body;
  }

  /** An update has two images, and as text a binary value takes twice its length. */
  private byte[] allocate(long length) {
    if (length > 2 * RowLimit.BYTES) {
      throw new Packets.TooLarge();
    }
    turn.take(2 * length);
    return new byte[(int) length];
  }

  private static LogEvent filled(byte[] packet, int from, InputStream content) throws IOException {
    new DataInputStream(content).readFully(packet, from, packet.length - from);
    return new LogEvent(packet, packet.length);
  }

  private static InputStream rest(ByteCursor in) {
    return new ByteArrayInputStream(in.data(), in.take(0), in.left());
  }

  private static Fault damaged(IOException failure) {
    return LogFaults.unreadable("a compressed event that cannot be unpacked (" + failure + ")");
  }
}
