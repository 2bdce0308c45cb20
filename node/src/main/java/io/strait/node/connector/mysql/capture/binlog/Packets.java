package io.strait.node.connector.mysql.capture.binlog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.node.support.memory.RowTurn;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.Completion;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.ClosableLock;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.message.ClientMessage;

/**
 * The answer to one command, packet by packet. It goes through the driver's own connection, so the
 * log is read with the login methods and the TLS settings of every other session.
 */
public final class Packets {
  private static final int ERROR = 0xFF;
  private static final int END = 0xFE;

  /** A packet is above the limit, and the session can be used no more. */
  public static final class TooLarge extends RuntimeException {
    TooLarge() {
      super(null, null, false, false);
    }
  }

  private final PacketInput input;
  private final boolean marksEndOfColumns;

  public Packets(Connection connection, byte[] command, long largestPacket, RowTurn turn)
      throws SQLException {
    org.mariadb.jdbc.Connection driver = connection.unwrap(org.mariadb.jdbc.Connection.class);
    Unanswered message = new Unanswered(command);
    driver.getClient().execute(message, false);
    input = new PacketInput(requireNonNull(message.answer), largestPacket, turn);
    marksEndOfColumns = !driver.getContext().isEofDeprecated();
  }

  /** Passes what precedes the rows of a query. */
  public void skipColumns() throws SQLException {
    byte[] count = read();
    for (int left = new ByteCursor(count, 0, count.length).packed() + (marksEndOfColumns ? 1 : 0);
        left > 0;
        left--) {
      read();
    }
  }

  /** Null after the last. */
  public byte @Nullable [] next() throws SQLException {
    byte[] packet = read();
    return (packet[0] & 0xFF) == END && packet.length < PacketInput.FULL_PIECE ? null : packet;
  }

  private byte[] read() throws SQLException {
    byte[] packet;
    try {
      packet = input.read();
    } catch (IOException e) {
      throw new SQLException(
          requireNonNullElse(e.getMessage(), "it closed the connection"), "08000", e);
    }
    if ((packet[0] & 0xFF) == ERROR) {
      ByteCursor error = new ByteCursor(packet, 1, packet.length);
      int code = (int) error.number(2);
      String state = error.startsWith("#") ? error.text(6).substring(1) : "HY000";
      throw new SQLException(error.text(error.left()), state, code);
    }
    return packet;
  }

  /** Sends the command and leaves the answer unread. */
  private static final class Unanswered implements ClientMessage {
    private final byte[] command;
    private @Nullable Reader answer;

    Unanswered(byte[] command) {
      this.command = command;
    }

    @Override
    public int encode(Writer writer, Context context) throws IOException {
      writer.initPacket();
      writer.writeBytes(command);
      writer.flush();
      return 1;
    }

    @Override
    public Completion readPacket(
        org.mariadb.jdbc.Statement statement,
        int fetchSize,
        long maxRows,
        int concurrency,
        int resultType,
        boolean closeOnCompletion,
        Reader reader,
        Writer writer,
        Context context,
        ExceptionFactory exceptions,
        ClosableLock lock,
        boolean trace,
        ClientMessage message,
        Consumer<String> redirect) {
      answer = reader;
      return new Completion() {};
    }
  }
}
