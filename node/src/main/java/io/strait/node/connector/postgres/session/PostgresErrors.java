package io.strait.node.connector.postgres.session;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Set;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Sorts PostgreSQL's errors into those that pass by themselves and those that need an operator. */
public final class PostgresErrors {
  /** Connection, rollback (deadlock), resources (a full disk), shutdown or cancel, I/O. */
  private static final Set<String> TRANSIENT_CLASSES = Set.of("08", "40", "53", "57", "58");

  /** A lock or slot in use, a server that has become a standby, a session that was timed out. */
  private static final Set<String> TRANSIENT_STATES = Set.of("55P03", "55006", "25006", "25P03");

  /** No password was given, and malformed binary data: both are filed under connection errors. */
  private static final Set<String> LASTING_STATES = Set.of("08004", "08P01");

  public static boolean isTransient(SQLException failure) {
    String state = state(failure);
    return !LASTING_STATES.contains(state)
        && (TRANSIENT_CLASSES.contains(state.substring(0, 2)) || TRANSIENT_STATES.contains(state));
  }

  public static String state(SQLException failure) {
    return requireNonNullElse(failure.getSQLState(), "XX000");
  }

  /** The server's words on one line, without the detail, which can quote a whole row. */
  public static String reason(SQLException failure) {
    ServerErrorMessage server =
        failure instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
    Throwable cause = failure.getCause();
    String reason;
    if (server != null) {
      reason = server.getMessage();
    } else if (cause instanceof java.net.UnknownHostException) {
      reason = "the host is not known";
    } else if (cause instanceof EOFException) {
      reason = "the server closed the connection";
    } else {
      reason = cause instanceof IOException ? cause.getMessage() : failure.getMessage();
    }
    String line = String.valueOf(reason).replaceAll("\\s+", " ");
    return line.length() > 400 ? line.substring(0, 400) + "..." : line;
  }

  private PostgresErrors() {}
}
