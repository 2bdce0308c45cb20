package io.strait.node.connector.postgres.capture;

import io.strait.node.connector.postgres.session.CopyData;
import io.strait.node.connector.postgres.session.CopyText;
import io.strait.node.support.memory.RowLimit;
import io.strait.node.support.memory.RowTurn;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** The rows of a COPY TO, in chunks that share one buffer. */
final class CopyRows {
  private static final int CHUNK_BYTES = 2 << 20;
  private static final int MOST_ROWS = 32_768;
  private static final int BINARY_HEADER_BYTES = 19;

  private final Connection connection;
  private final List<Row> chunk = new ArrayList<>();
  private byte[] buffer = new byte[0];

  CopyRows(Connection connection) {
    this.connection = connection;
  }

  /** The subject is what follows COPY: a table with its columns, or a query. */
  void read(TableDefinition table, String subject, Consumer<List<Row>> chunks)
      throws SQLException, IOException {
    try (RowTurn turn = new RowTurn()) {
      read(table, subject, chunks, turn);
    } finally {
      dropLargeBuffer();
    }
  }

  private void read(TableDefinition table, String subject, Consumer<List<Row>> chunks, RowTurn turn)
      throws SQLException, IOException {
    boolean binary = table.encoding() == TableDefinition.Encoding.BINARY;
    CopyOut copy =
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyOut("copy " + subject + " to stdout" + (binary ? " (format binary)" : ""));
    CopyData data = new CopyData(connection);
    int used = 0;
    for (int header = binary ? BINARY_HEADER_BYTES : 0; ; header = 0) {
      int length = data.nextLength();
      // After a notice the driver reads on, and returns the next row itself.
      byte[] fromDriver = length < 0 ? copy.readFromCopy() : null;
      if (fromDriver != null) {
        length = fromDriver.length;
      } else if (length < 0) {
        break;
      }
      if (buffer.length > CHUNK_BYTES
          || length > buffer.length - used
          || chunk.size() == MOST_ROWS) {
        pass(chunks);
        makeRoom(length, table, turn);
        used = 0;
      }
      if (fromDriver == null) {
        data.read(buffer, used, length);
      } else {
        System.arraycopy(fromDriver, 0, buffer, used, length);
      }
      if (!binary) {
        chunk.add(
            CopyText.parse(
                Arrays.copyOfRange(buffer, used, used + length), table.columns().size()));
      } else if (buffer[used + header] >= 0) {
        // A binary row begins with its number of fields, and the last message has -1 there.
        chunk.add(new Row(buffer, used + header + Short.BYTES, used + length));
      }
      used += length;
    }
    pass(chunks);
  }

  private void pass(Consumer<List<Row>> chunks) {
    try {
      if (!chunk.isEmpty()) {
        chunks.accept(chunk);
      }
    } finally {
      chunk.clear();
    }
  }

  private void makeRoom(int length, TableDefinition table, RowTurn turn) {
    if (length > RowLimit.BYTES) {
      throw RowLimit.exceededBy(table.name().toString());
    }
    dropLargeBuffer();
    turn.release();
    turn.take(length);
    if (buffer.length != Math.max(length, CHUNK_BYTES)) {
      buffer = new byte[Math.max(length, CHUNK_BYTES)];
    }
  }

  private void dropLargeBuffer() {
    if (buffer.length > CHUNK_BYTES) {
      buffer = new byte[0];
    }
  }
}
