package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.postgres.session.CopyText;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.Row;
import io.strait.persistence.sql.Sql;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;

/** Inserts rows with COPY. One session's writers share it, and so its buffer. */
final class CopyIn {
  private static final byte[] BINARY_HEADER =
      "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(java.nio.charset.StandardCharsets.ISO_8859_1);

  private final byte[] buffer = new byte[64 << 10];
  private final Connection connection;
  private int used;

  CopyIn(Connection connection) {
    this.connection = connection;
  }

  /** Each row has just the plan's columns. Returns how many the server took. */
  long insert(TablePlan plan, List<Row> rows) throws SQLException {
    String table = Quote.table(plan.table().name());
    if (plan.columns().isEmpty()) {
      return Sql.update(
          connection, "insert into " + table + " select from generate_series(1, ?)", rows.size());
    }
    String statement =
        "copy "
            + table
            + " ("
            + SetStatements.list(plan.columns(), Binding::column)
            + ") from stdin"
            + (plan.binary() ? " (format binary)" : "");
    org.postgresql.copy.CopyIn copy =
        connection.unwrap(PGConnection.class).getCopyAPI().copyIn(statement);
    used = 0;
    if (plan.binary()) {
      put(copy, BINARY_HEADER, 0, BINARY_HEADER.length);
      byte[] count =
          ByteBuffer.allocate(Short.BYTES).putShort((short) plan.columns().size()).array();
      for (Row row : rows) {
        put(copy, count, 0, Short.BYTES);
        put(copy, row.data(), row.start(), row.size());
      }
    } else {
      for (Row row : rows) {
        putLine(copy, row);
      }
    }
    flush(copy);
    return copy.endCopy();
  }

  private void putLine(org.postgresql.copy.CopyIn copy, Row row) throws SQLException {
    int longest = CopyText.longest(row);
    if (longest > buffer.length - used) {
      flush(copy);
    }
    if (longest > buffer.length) {
      byte[] line = new byte[longest];
      copy.writeToCopy(line, 0, CopyText.write(row, line, 0));
    } else {
      used = CopyText.write(row, buffer, used);
    }
  }

  private void put(org.postgresql.copy.CopyIn copy, byte[] bytes, int from, int length)
      throws SQLException {
    if (length > buffer.length - used) {
      flush(copy);
    }
    if (length > buffer.length) {
      copy.writeToCopy(bytes, from, length);
    } else {
      System.arraycopy(bytes, from, buffer, used, length);
      used += length;
    }
  }

  private void flush(org.postgresql.copy.CopyIn copy) throws SQLException {
    if (used > 0) {
      copy.writeToCopy(buffer, 0, used);
      used = 0;
    }
  }
}
