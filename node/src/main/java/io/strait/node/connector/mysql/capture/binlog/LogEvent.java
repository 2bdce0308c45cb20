package io.strait.node.connector.mysql.capture.binlog;

import io.strait.persistence.change.Entry;
import org.jspecify.annotations.Nullable;

/** One event, in the packet that brought it. */
public final class LogEvent {
  public static final int QUERY = 2;
  public static final int ROTATE = 4;
  public static final int FORMAT = 15;
  public static final int XID = 16;
  public static final int LOAD_QUERY = 18;
  public static final int TABLE_MAP = 19;
  public static final int INCIDENT = 26;
  public static final int HEARTBEAT = 27;
  public static final int MYSQL_GTID = 33;
  public static final int ANONYMOUS_GTID = 34;
  public static final int XA_PREPARE = 38;
  public static final int PARTIAL_UPDATE = 39;
  public static final int COMPRESSED_TRANSACTION = 40;
  public static final int HEARTBEAT_2 = 41;
  public static final int TAGGED_GTID = 42;
  public static final int MARIADB_GTID = 162;
  public static final int COMPRESSED_QUERY = 165;

  static final int TYPE_AT = 5;
  private static final int BODY = 20;
  private static final int THREAD_SPECIFIC = 0x04;
  private static final int ARTIFICIAL = 0x20;
  private static final int IGNORABLE = 0x80;

  private final byte[] packet;
  private final int end;

  /** The end is before the checksum. */
  LogEvent(byte[] packet, int end) {
    this.packet = packet;
    this.end = end;
  }

  public int type() {
    return packet[TYPE_AT] & 0xFF;
  }

  public long seconds() {
    return header(1, 4);
  }

  public ByteCursor body() {
    return new ByteCursor(packet, BODY, end);
  }

  /** What its rows are, if it is an event with rows that can be read. */
  public Entry.@Nullable Operation operation() {
    return switch (type()) {
      case 23, 30 -> Entry.Operation.INSERT;
      case 24, 31 -> Entry.Operation.UPDATE;
      case 25, 32 -> Entry.Operation.DELETE;
      default -> null;
    };
  }

  /** MySQL's events with rows have room for more in their header. */
  public boolean hasExtraRowsHeader() {
    return type() >= 30;
  }

  /** Of a table map, or of an event with rows. */
  public long tableId() {
    return header(BODY, 6);
  }

  /** The text of a query, in its client's character set. */
  public ByteCursor statement() {
    ByteCursor body = body();
    body.take(8);
    int schemaLength = body.octet();
    body.take(2);
    body.take((int) body.number(2) + schemaLength + 1);
    return body;
  }

  /** Whether it tells nothing about data: a statement's surroundings, or the log's own affairs. */
  boolean isIncidental() {
    return switch (type()) {
      case 3, 5, 9, 11, 13, 14, 17, 28, 29, 35, 36, 37, 160, 161, 163, 164 -> true;
      default -> (header(18, 2) & IGNORABLE) != 0;
    };
  }

  /** Whether the server made it up for this reader, or repeats it out of its place. */
  boolean isArtificial() {
    return (header(18, 2) & ARTIFICIAL) != 0 || header(14, 4) == 0;
  }

  /** Whether its statement depended on its session, as by a temporary table. */
  public boolean isThreadSpecific() {
    return (header(18, 2) & THREAD_SPECIFIC) != 0;
  }

  public long serverId() {
    return header(6, 4);
  }

  /** Its offset in its file, as far as 32 bits tell. */
  long offset() {
    return (header(14, 4) - header(10, 4)) & 0xFFFFFFFFL;
  }

  /** Where the next event begins; 0 if it does not say. */
  long end() {
    return isArtificial() ? 0 : header(14, 4);
  }

  int size() {
    return packet.length;
  }

  private long header(int at, int length) {
    return new ByteCursor(packet, at, end).number(length);
  }
}
