package io.strait.node.connector.jdbc.apply;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.types.Binder;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.connection.Access;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A session that writes rows through plain JDBC, in a {@link Dialect}. */
public final class TargetSession extends WriteSession {
  /** Takes the rows of a result, one by one. */
  interface RowHandler {
    void take(ResultSet row) throws SQLException;
  }

  private static final int FETCHED_ROWS = 200;

  private final Dialect dialect;

  /** How many are under way, one within the other. */
  private int attempts;

  public TargetSession(Access access, Dialect.Kind kind) {
    super(new JdbcSession(access, kind.vendor()), false);
    try {
      dialect = kind.dialect().apply(session());
      session()
          .call(
              open -> {
                dialect.prepare(open);
                open.setAutoCommit(false);
                return true;
              });
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public Dialect dialect() {
    return dialect;
  }

  @Override
  protected Code classify(SQLException failure) {
    return dialect.classify(failure);
  }

  /** SQL Server takes no KILL within a transaction. */
  @Override
  void endEarlierSessions(long epoch) {
    session()
        .call(
            open -> {
              open.setAutoCommit(true);
              return true;
            });
    super.endEarlierSessions(epoch);
    session()
        .call(
            open -> {
              open.setAutoCommit(false);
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
      session().execute(dialect.undoTo(vendor().quote(mark)));
    } catch (Fault lost) {
      throw lost.needsOperator()
          ? lost.at(
              "The whole transaction was undone, after this: " + Fault.sentence(lastRefusal()))
          : lost;
    }
  }

  /** Runs work whose rejection leaves the transaction as it was. */
  <T> T attempt(Supplier<T> work) {
    String before = inTransaction() ? "ATTEMPT" + attempts : null;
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
}
