package io.strait.persistence.journal;

import java.sql.SQLException;

/** The journal database did not do what was asked. It may when asked again. */
public final class JournalException extends RuntimeException {
  public JournalException(String message) {
    super(message);
  }

  public JournalException(Throwable cause) {
    super(reason(cause), cause);
  }

  // A pool's time-out only wraps the reason why it has no connection.
  private static String reason(Throwable failure) {
    Throwable shown = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException) {
        shown = cause;
      }
    }
    return String.valueOf(shown.getMessage()).lines().findFirst().orElse("");
  }
}
