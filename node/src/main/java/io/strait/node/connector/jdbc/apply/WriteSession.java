package io.strait.node.connector.jdbc.apply;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.support.fault.Code;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * A session that writes a SQL target. A transaction begins with the first write: a read before it
 * leaves none open, and so holds no lock against an operator's DDL.
 */
public class WriteSession implements AutoCloseable {
  private final JdbcSession session;
  private final boolean switchesAutoCommit;
  private boolean begun;
  private String lastRefusal = "";

  /**
   * @param switchesAutoCommit whether the connection is in auto-commit between transactions, which
   *     suits a driver that switches at no cost. Otherwise the caller turns it off for good
   */
  public WriteSession(JdbcSession session, boolean switchesAutoCommit) {
    this.session = session;
    this.switchesAutoCommit = switchesAutoCommit;
  }

  public final JdbcSession session() {
    return session;
  }

  public final Vendor vendor() {
    return session.vendor();
  }

  /** The server's words when it last refused a statement. */
  final String lastRefusal() {
    return lastRefusal;
  }

  final boolean inTransaction() {
    return begun;
  }

  /** Why the server refused a row; by the standard's SQLSTATEs, unless an engine has its own. */
  protected Code classify(SQLException failure) {
    String state = String.valueOf(failure.getSQLState());
    return state.equals("23505")
        ? Code.TARGET_ROW_EXISTS
        : state.startsWith("22") ? Code.VALUE_DOES_NOT_FIT : Code.TARGET_REJECTED_ROW;
  }

  void endEarlierSessions(long epoch) {
    session.endSessionsThrough(epoch);
  }

  /** What the database refuses is a fault. */
  public final <T> T read(Sql.Work<T> work) {
    return session.call(
        open -> {
          try {
            return work.run(open);
          } finally {
            if (!begun && !switchesAutoCommit && !open.isClosed()) {
              open.rollback();
            }
          }
        });
  }

  /** Within the transaction; what the database refuses is a fault. */
  public final <T> T keep(Sql.Work<T> work) {
    return session.call(open -> work.run(begin()));
  }

  /** Within the transaction; what the database refuses is a {@link Rejection}. */
  public <T> T write(Sql.Work<T> work) {
    try {
      return work.run(begin());
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  public final void execute(String statement) {
    write(
        open -> {
          Sql.execute(open, statement);
          return true;
        });
  }

  /** A deferred constraint can still reject the transaction here. */
  public void commit() {
    try {
      begin().commit();
      end();
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  public void rollback() {
    try {
      if (!session.connection().isClosed()) {
        begin().rollback();
        end();
      }
    } catch (SQLException e) {
      throw session.fault(e);
    }
  }

  private Connection begin() throws SQLException {
    if (!begun && switchesAutoCommit) {
      session.connection().setAutoCommit(false);
    }
    begun = true;
    return session.connection();
  }

  private void end() throws SQLException {
    begun = false;
    if (switchesAutoCommit) {
      session.connection().setAutoCommit(true);
    }
  }

  private RuntimeException refusal(SQLException failure) {
    if (vendor().isTransient(failure)) {
      return session.fault(failure);
    }
    lastRefusal = session.reason(failure);
    return new Rejection(
        classify(failure),
        failure.getErrorCode(),
        requireNonNullElse(failure.getSQLState(), "HY000"),
        lastRefusal);
  }

  @Override
  public final void close() {
    session.close();
  }
}
