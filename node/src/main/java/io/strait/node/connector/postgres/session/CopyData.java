package io.strait.node.connector.postgres.session;

import java.io.IOException;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;

/**
 * Reads the data messages of a COPY that the driver has begun, from the driver's own stream. The
 * driver would take a lock and allocate an array for each, before anyone could see its length.
 * Every other message is left to the driver.
 */
public final class CopyData {
  private final PGStream stream;

  public CopyData(Connection connection) throws SQLException {
    try {
      Field field = QueryExecutorBase.class.getDeclaredField("pgStream");
      field.setAccessible(true);
      stream = (PGStream) field.get(connection.unwrap(BaseConnection.class).getQueryExecutor());
      // Otherwise it would wait on the socket itself, once a second.
      stream.setMinStreamAvailableCheckDelay(Integer.MAX_VALUE);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the PostgreSQL driver is not the one that Strait was built with", e);
    }
  }

  /** Whether the start of a message has been read from the socket. */
  public boolean isPending() throws IOException {
    return stream.hasMessagePending();
  }

  /** Blocks. The length of the next message, which must then be read; -1 if it is the driver's. */
  public int nextLength() throws IOException {
    if (stream.peekChar() != 'd') {
      return -1;
    }
    stream.receiveChar();
    return stream.receiveInteger4() - Integer.BYTES;
  }

  public void read(byte[] into, int at, int length) throws IOException {
    stream.receive(into, at, length);
  }
}
