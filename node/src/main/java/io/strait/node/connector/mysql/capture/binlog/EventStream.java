package io.strait.node.connector.mysql.capture.binlog;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.memory.RowLimit;
import io.strait.node.support.memory.RowTurn;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Function;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A session on which the server sends its log. It checks each event's sum, and unpacks what is
 * compressed.
 */
final class EventStream implements AutoCloseable {
  private static final int CANNOT_SEND_LOG = 1236;
  private static final int REPLACED_BY_NAMESAKE = 4052;
  private static final int CHECKSUM_BYTES = 4;

  /** The server says nothing while it seeks through a file, of up to a gigabyte. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

  private static final String SETUP =
      """
      set @master_binlog_checksum = 'CRC32', @source_binlog_checksum = 'CRC32',
        @master_heartbeat_period = 2000000000, @source_heartbeat_period = 2000000000,
        @mariadb_slave_capability = 4""";

  private final JdbcSession session;
  private final Function<String, Fault> refusal;
  private final Packets packets;
  private final RowTurn turn = new RowTurn();
  private final CompressedEvents compressed = new CompressedEvents(turn);
  private final CRC32 checksum = new CRC32();
  private boolean checksummed = true;
  private String file = "";
  private long offset;

  /**
   * Takes the session over.
   *
   * @param refusal the fault for the words with which the server refuses to send its log
   */
  EventStream(JdbcSession session, Sql.Work<byte[]> command, Function<String, Fault> refusal) {
    this.session = session;
    this.refusal = refusal;
    try {
      session.execute(SETUP);
      packets =
          session.call(
              open -> {
                open.setNetworkTimeout(Runnable::run, (int) LONGEST_SILENCE.toMillis());
                // An update has two images.
                return new Packets(open, command.run(open), 2 * RowLimit.BYTES, turn);
              });
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Null where a stream that does not wait reaches the end of the log. */
  @Nullable LogEvent next() {
    LogEvent unpacked = compressed.nextOfTransaction();
    if (unpacked != null) {
      return unpacked;
    }
    byte[] packet = nextPacket();
    if (packet == null) {
      return null;
    }
    LogEvent event = new LogEvent(packet, packet.length - (checksummed ? CHECKSUM_BYTES : 0));
    if (event.type() == LogEvent.FORMAT) {
      checksummed = packet[packet.length - CHECKSUM_BYTES - 1] == 1;
    } else if (checksummed) {
      verify(packet);
    }
    if (event.type() == LogEvent.ROTATE) {
      ByteCursor body = event.body();
      body.take(8);
      file = body.text(body.left());
    }
    offset = event.end();
    return compressed.open(event);
  }

  String file() {
    return file;
  }

  /** Where the last event ended in the file; 0 if it did not say. */
  long offset() {
    return offset;
  }

  Fault brokenOff() {
    return session.fault(new SQLException("it ended the log's stream", "08000"));
  }

  private byte @Nullable [] nextPacket() {
    try {
      return packets.next();
    } catch (SQLException e) {
      String reason = session.reason(e);
      if (e.getErrorCode() == REPLACED_BY_NAMESAKE
          || reason.contains("same server_uuid/server_id")) {
        throw brokenOff();
      }
      throw e.getErrorCode() == CANNOT_SEND_LOG ? refusal.apply(reason) : session.fault(e);
    }
  }

  private void verify(byte[] packet) {
    int end = packet.length - CHECKSUM_BYTES;
    checksum.reset();
    checksum.update(packet, 1, end - 1);
    if (checksum.getValue() != new ByteCursor(packet, end, packet.length).number(CHECKSUM_BYTES)) {
      throw LogFaults.unreadable("an event with a wrong checksum in " + file);
    }
  }

  @Override
  public void close() {
    turn.release();
    session.abort();
    session.close();
  }
}
