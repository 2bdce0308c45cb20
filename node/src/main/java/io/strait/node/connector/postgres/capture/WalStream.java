package io.strait.node.connector.postgres.capture;

import io.strait.node.connector.postgres.session.CopyData;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.support.memory.RowLimit;
import io.strait.node.support.memory.RowTurn;
import io.strait.persistence.change.Row;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;

/**
 * The framing of a replication stream: messages one way, status the other. The driver's own class
 * for this cannot wait for a limited time without either spinning or risking half a message.
 */
final class WalStream {
  /** Where the output plugin's message begins in a frame. */
  static final int PAYLOAD = 25;

  /** The server sends each message by itself. Waking for each would cost both ends dearly. */
  private static final Duration PAUSE_WHEN_LIVE = Duration.ofMillis(2);

  private static final Duration PAUSE_WHEN_BEHIND = Duration.ofMillis(10);
  private static final long RELEASE_EVERY_NANOS = Duration.ofMillis(200).toNanos();
  private static final long STATUS_EVERY_NANOS = Duration.ofSeconds(3).toNanos();

  private final Session session;
  private final CopyDual copy;
  private final CopyData data;
  private final byte[] buffer = new byte[16 << 10];
  private final RowTurn turn = new RowTurn();

  /** The length of a frame that waits its turn for memory, and is still unread; otherwise -1. */
  private int unread = -1;

  private boolean cutShort;
  private long sentUpTo;
  private long sentAtMicros;
  private long released;
  private long statusSentAt = System.nanoTime();
  private boolean starved;

  WalStream(Session session, String command) {
    this.session = session;
    copy = session.call(open -> open.unwrap(PGConnection.class).getCopyAPI().copyDual(command));
    data = session.call(CopyData::new);
    pace(false);
  }

  void pace(boolean behind) {
    session.socket().pace(behind ? PAUSE_WHEN_BEHIND : PAUSE_WHEN_LIVE);
  }

  /**
   * The next frame with a message in it, or null if none comes in time. The array can be longer
   * than the frame, and is used again.
   */
  byte @Nullable [] next(Duration longest) throws SQLException, IOException {
    if (unread < 0) {
      turn.release();
    }
    boolean arrived = unread >= 0 || data.isPending() || session.socket().awaitBytes(longest);
    byte[] frame = arrived ? read(longest) : null;
    starved = frame == null && unread < 0;
    if (frame == null) {
      return null;
    }
    if (frame[0] == 'w') {
      sentAtMicros =
          ((long) Row.intAt(frame, 17) << 32 | Integer.toUnsignedLong(Row.intAt(frame, 21)))
              + PgOutput.EPOCH_MICROS;
      return frame;
    }
    ByteBuffer keepalive = ByteBuffer.wrap(frame);
    sentUpTo = Math.max(sentUpTo, keepalive.getLong(1));
    if (keepalive.get(17) != 0) {
      sendStatus(false);
    }
    return null;
  }

  private byte @Nullable [] read(Duration longest) throws SQLException, IOException {
    int length = unread >= 0 ? unread : data.nextLength();
    if (length < 0) {
      byte[] frame = copy.readFromCopy(false);
      if (!copy.isActive()) {
        throw new EOFException("the server ended the stream");
      }
      return frame;
    }
    cutShort = length > RowLimit.BYTES;
    // The wait is cut into polls, between which the server is told that its reader lives.
    unread = cutShort || turn.take(length, longest) ? -1 : length;
    if (unread >= 0) {
      return null;
    }
    byte[] frame = cutShort || length <= buffer.length ? buffer : new byte[length];
    data.read(frame, 0, Math.min(length, frame.length));
    return frame;
  }

  /**
   * Whether the last frame was above the row limit. Only its start was read, and no more can be.
   */
  boolean isCutShort() {
    return cutShort;
  }

  /** Every transaction that committed before this has been sent. */
  long sentUpTo() {
    return sentUpTo;
  }

  /** When the last message was sent, by the server's own clock. */
  long sentAtMicros() {
    return sentAtMicros;
  }

  void release(long durable) throws SQLException {
    long quiet = System.nanoTime() - statusSentAt;
    if (quiet > STATUS_EVERY_NANOS || (durable > released && quiet > RELEASE_EVERY_NANOS)) {
      released = Math.max(released, durable);
      sendStatus(starved && quiet > STATUS_EVERY_NANOS);
    }
  }

  /** Tells the server what has not been told yet, before the stream is dropped. */
  void releaseNow(long durable) throws SQLException {
    released = Math.max(released, durable);
    sendStatus(false);
  }

  private void sendStatus(boolean wantAnswer) throws SQLException {
    ByteBuffer status = ByteBuffer.allocate(34).put((byte) 'r');
    status.putLong(Math.max(sentUpTo, released)).putLong(released).putLong(released);
    status.putLong(System.currentTimeMillis() * 1000 - PgOutput.EPOCH_MICROS);
    status.put((byte) (wantAnswer ? 1 : 0));
    copy.writeToCopy(status.array(), 0, status.capacity());
    copy.flushCopy();
    statusSentAt = System.nanoTime();
    if (wantAnswer) {
      session.socket().expectBytes();
      starved = false;
    }
  }
}
