package io.strait.node.connector.mysql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.capture.binlog.Packets;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.connector.mysql.capture.rows.QueriedRows;
import io.strait.node.support.memory.RowLimit;
import io.strait.node.support.memory.RowTurn;
import io.strait.persistence.change.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Reads rows of a table straight from the server's packets, a few megabytes at a time. */
final class RowQuery {
  private static final int CHUNK_BYTES = 2 << 20;
  private static final byte QUERY = 3;

  /** No such table, no such database, and a table that was rebuilt after the snapshot began. */
  private static final Set<Integer> TABLE_CHANGED = Set.of(1146, 1049, 1412);

  /** An empty condition reads all rows. */
  static void read(
      JdbcSession session,
      SourceTable table,
      QueriedRows rows,
      String condition,
      Consumer<List<Row>> chunks)
      throws SQLException {
    byte[] query =
        (" select "
                + rows.selectList(session.vendor())
                + " from "
                + session.vendor().quote(table.name())
                + (condition.isEmpty() ? "" : " where " + condition))
            .getBytes(UTF_8);
    query[0] = QUERY;
    try (RowTurn turn = new RowTurn()) {
      stream(session, new Packets(session.connection(), query, RowLimit.BYTES, turn), rows, chunks);
    } catch (Packets.TooLarge e) {
      throw RowLimit.exceededBy(table.name().toString());
    }
  }

  static boolean meansTableChanged(SQLException failure) {
    return TABLE_CHANGED.contains(failure.getErrorCode());
  }

  private static void stream(
      JdbcSession session, Packets answer, QueriedRows rows, Consumer<List<Row>> chunks)
      throws SQLException {
    List<Row> chunk = new ArrayList<>();
    try {
      answer.skipColumns();
      long bytes = 0;
      for (byte[] packet = answer.next(); packet != null; packet = answer.next()) {
        chunk.add(rows.decode(packet));
        packet = null; // it can be large, and the next may have to wait for memory
        bytes += chunk.get(chunk.size() - 1).size();
        if (bytes >= CHUNK_BYTES) {
          chunks.accept(chunk);
          chunk = new ArrayList<>();
          bytes = 0;
        }
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      // The rest of the answer is still on its way.
      session.abort();
      throw e;
    }
    if (!chunk.isEmpty()) {
      chunks.accept(chunk);
    }
  }

  private RowQuery() {}
}
