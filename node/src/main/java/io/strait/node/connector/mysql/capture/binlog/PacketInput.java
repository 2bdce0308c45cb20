package io.strait.node.connector.mysql.capture.binlog;

import io.strait.node.support.memory.RowTurn;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.mariadb.jdbc.client.socket.Reader;

/**
 * Reads packets from the driver's own stream. The driver would allocate a packet before anyone
 * could see its length, and a large one has to wait its turn for memory first. That turn lasts
 * until the next packet is asked for.
 */
final class PacketInput {
  /** A piece of this length is followed by another of the same packet. */
  static final int FULL_PIECE = 0xFFFFFF;

  private final DataInputStream in;
  private final long largest;
  private final RowTurn turn;
  private final byte[] header = new byte[4];

  PacketInput(Reader reader, long largest, RowTurn turn) {
    this.largest = largest;
    this.turn = turn;
    try {
      Field field = Reader.class.getDeclaredField("inputStream");
      field.setAccessible(true);
      in = new DataInputStream((InputStream) field.get(reader));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the MariaDB driver is not the one that Strait was built with", e);
    }
  }

  byte[] read() throws IOException {
    turn.release();
    int length = nextLength(0);
    // As text, a binary value takes twice its length.
    turn.take(length < FULL_PIECE ? 2L * length : largest);
    byte[] first = piece(length);
    if (length < FULL_PIECE) {
      return first;
    }
    List<byte[]> pieces = new ArrayList<>(List.of(first));
    int total = length;
    while (length == FULL_PIECE) {
      length = nextLength(total);
      pieces.add(piece(length));
      total += length;
    }
    ByteBuffer packet = ByteBuffer.allocate(total);
    pieces.forEach(packet::put);
    return packet.array();
  }

  private int nextLength(long soFar) throws IOException {
    in.readFully(header);
    int length = (header[0] & 0xFF) | (header[1] & 0xFF) << 8 | (header[2] & 0xFF) << 16;
    if (soFar + length > largest) {
      throw new Packets.TooLarge();
    }
    return length;
  }

  private byte[] piece(int length) throws IOException {
    byte[] piece = new byte[length];
    in.readFully(piece);
    return piece;
  }
}
