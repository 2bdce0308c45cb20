package io.strait.node.connector.mysql.warehouse;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds up the writers of a mapping's tables on MySQL, and never for so long that a statement of
 * theirs would time out. It has a session of its own, which writes nothing: so it can let go before
 * the pass writes, it is the one that a deadlock undoes, and the server can end it for holding on.
 */
final class WriterPause implements AutoCloseable {
  private static final int LONGEST_WAIT_SECONDS = 2;
  private static final int LONGEST_HOLD_SECONDS = 10;

  /** A lock's time-out, and a deadlock. */
  private static final Set<Integer> GAVE_WAY = Set.of(1205, 1213);

  private final Supplier<JdbcSession> sessions;
  private @Nullable JdbcSession session;
  private boolean shut;

  WriterPause(Supplier<JdbcSession> sessions) {
    this.sessions = sessions;
  }

  /** False if a writer's transaction did not end in time. Other writers queue behind the wait. */
  boolean shut(String table) {
    if (session == null) {
      session = sessions.get();
      session.execute("set innodb_lock_wait_timeout = " + LONGEST_WAIT_SECONDS);
    }
    session.execute("set @strait_timeout = @@wait_timeout, wait_timeout = " + LONGEST_HOLD_SECONDS);
    session.execute("start transaction");
    shut = true;
    try {
      Sql.execute(session.connection(), "select id from " + table + " for update");
    } catch (SQLException e) {
      if (!GAVE_WAY.contains(e.getErrorCode())) {
        throw session.fault(e);
      }
      open();
    }
    return shut;
  }

  /** Fails if the server has opened it already. */
  void open() {
    if (shut && session != null) {
      shut = false;
      try {
        session.execute("rollback");
        session.execute("set wait_timeout = @strait_timeout");
      } catch (Fault ended) {
        throw new Fault(
            Code.DATABASE_ERROR,
            "Writers could not be held up until the affected keys had been read.",
            "Index the columns that the query joins by.");
      }
    }
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
  }
}
