package io.strait.node.connector.mysql.capture.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The two commands of the client protocol that ask a server for its log. */
final class DumpCommands {
  private static final byte DUMP = 0x12;
  private static final byte DUMP_BY_GTID = 0x1E;
  private static final short NO_FLAGS = 0;

  static byte[] from(String file, long offset, long readerId) {
    byte[] name = file.getBytes(UTF_8);
    return command(DUMP, 10 + name.length)
        .putInt((int) offset)
        .putShort(NO_FLAGS)
        .putInt((int) readerId)
        .put(name)
        .array();
  }

  /** Names no file, so the server finds the first one that has something beyond the GTIDs. */
  static byte[] after(byte[] gtids, long readerId) {
    return command(DUMP_BY_GTID, 22 + gtids.length)
        .putShort(NO_FLAGS)
        .putInt((int) readerId)
        .putInt(0)
        .putLong(LogServer.FIRST_EVENT)
        .putInt(gtids.length)
        .put(gtids)
        .array();
  }

  private static ByteBuffer command(byte code, int length) {
    return ByteBuffer.allocate(1 + length).order(ByteOrder.LITTLE_ENDIAN).put(code);
  }

  private DumpCommands() {}
}
