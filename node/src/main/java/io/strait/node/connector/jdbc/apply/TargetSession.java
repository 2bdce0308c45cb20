package io.strait.node.connector.jdbc.apply;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.connector.jdbc.types.Binder;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.connection.Access;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A session that writes rows. A transaction begins with the first write: a read before it leaves
 * none open, and so holds no lock against an operator's DDL.
 */
public final class TargetSession implements AutoCloseable {
  /** Takes the rows of a result, one by one. */
  interface RowHandler {
    void take(ResultSet row) throws SQLException;
  }

  private static final int FETCHED_ROWS = 200;

  private final JdbcSession session;
  private final Dialect dialect;
  private boolean begun;

  /** How many are under way, one within the other. */
  private int attempts;

  private String lastRefusal = "";

  public TargetSession(Access access, Dialect.Kind kind) {
    session = new JdbcSession(access, kind.vendor());
    try {
      dialect = kind.dialect().apply(session);
      session.call(
          open -> {
            dialect.prepare(open);
            open.setAutoCommit(false);
            return true;
          });
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  public JdbcSession session() {
    return session;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** The server's words when it last refused a statement. */
  String lastRefusal() {
    return lastRefusal;
  }

  public Vendor vendor() {
    return session.vendor();
  }

  /** SQL Server takes no KILL within a transaction. */
  void endEarlierSessions(long epoch) {
    session.call(
        open -> {
          open.setAutoCommit(true);
          return true;
        });
    session.endSessionsThrough(epoch);
    session.call(
        open -> {
          open.setAutoCommit(false);
          return true;
        });
  }

  /** What the database refuses is a fault. */
  public <T> T read(Sql.Work<T> work) {
    return session.call(
        open -> {
          try {
            return work.run(open);
          } finally {
            if (!begun && !open.isClosed()) {
              open.rollback();
            }
          }
        });
  }

  /** Within the transaction; what the database refuses is a fault. */
  <T> T keep(Sql.Work<T> work) {
    begun = true;
    return session.call(work);
  }

  /** Within the transaction; what the database refuses is a {@link Rejection}. */
  public <T> T write(Sql.Work<T> work) {
    begun = true;
    try {
      return work.run(session.connection());
    } catch (SQLException e) {
      if (vendor().isTransient(e)) {
        throw session.fault(e);
      }
      lastRefusal = session.reason(e);
      throw new Rejection(
          dialect.classify(e),
          e.getErrorCode(),
          requireNonNullElse(e.getSQLState(), "HY000"),
          lastRefusal);
    }
  }

  public void execute(String statement) {
    write(
        open -> {
          Sql.execute(open, statement);
          return true;
        });
  }

  /** Returns how many rows it met. */
  public int execute(BoundSql command) {
    return write(
        open -> {
          try (Binder binder = command.prepare(open)) {
            return command.bind(binder).executeUpdate();
          }
        });
  }

  /** The commands all have the same text. Returns how many rows they met. */
  int executeAll(List<BoundSql> commands) {
    if (commands.size() == 1) {
      return execute(commands.get(0));
    }
    int[] counts =
        write(
            open -> {
              try (Binder binder = commands.get(0).prepare(open)) {
                for (BoundSql command : commands) {
                  command.bind(binder).addBatch();
                }
                return binder.statement().executeBatch();
              }
            });
    // One row met twice must not make up for another that is missing.
    if (IntStream.of(counts).anyMatch(count -> count < 0 || count > 1)) {
      throw new Rejection(Code.TARGET_REJECTED_ROW, "the server did not count the rows one by one");
    }
    return IntStream.of(counts).sum();
  }

  /** Sends the rows as one batch of an insert that has a parameter for each column. */
  public void insertAll(String insert, List<BoundColumn> columns, List<@Nullable Object[]> rows) {
    write(
        open -> {
          try (Binder binder = new Binder(open, insert)) {
            for (@Nullable Object[] row : rows) {
              for (int i = 0; i < row.length; i++) {
                binder.bind(i + 1, columns.get(i).storage(), row[i]);
              }
              binder.statement().addBatch();
            }
            return binder.statement().executeBatch();
          }
        });
  }

  void query(BoundSql query, RowHandler handler) {
    write(
        open -> {
          try (Binder binder = query.prepare(open)) {
            binder.statement().setFetchSize(FETCHED_ROWS);
            try (ResultSet rows = query.bind(binder).executeQuery()) {
              while (rows.next()) {
                handler.take(rows);
              }
            }
            return true;
          }
        });
  }

  /** Takes the place of an earlier savepoint of the name. */
  void mark(String name) {
    keep(open -> open.setSavepoint(name));
  }

  /** Fails if the server has undone more than that already, as SQL Server does for some errors. */
  void undo(String mark) {
    try {
      session.execute(dialect.undoTo(vendor().quote(mark)));
    } catch (Fault lost) {
      throw lost.needsOperator()
          ? lost.at("The whole transaction was undone, after this: " + Fault.sentence(lastRefusal))
          : lost;
    }
  }

  /** Runs work whose rejection leaves the transaction as it was. */
  <T> T attempt(Supplier<T> work) {
    String before = begun ? "ATTEMPT" + attempts : null;
    if (before != null) {
      mark(before);
    }
    attempts++;
    try {
      return work.get();
    } catch (Rejection rejection) {
      if (before == null) {
        rollback();
      } else {
        undo(before);
      }
      throw rejection;

    } finally {
      attempts--;
    }
  }

  void commit() {
    write(
        open -> {
          open.commit();
          return true;
        });
    begun = false;
  }

  void rollback() {
    begun = false;
    read(open -> true);
  }

  @Override
  public void close() {
    session.close();
  }
}
