package io.strait.cli.io;

import io.strait.config.InputException;

/** Ends a command with a message and an exit status. */
public final class CliException extends RuntimeException {
  private static final int FAILED = 1;
  private static final int USAGE = 2;
  private static final int NO_NODE = 3;

  private final int status;

  private CliException(int status, String message) {
    super(message);
    this.status = status;
  }

  public static CliException failed(String message) {
    return new CliException(FAILED, message);
  }

  public static CliException failed(InputException cause) {
    return failed(String.valueOf(cause.getMessage()));
  }

  public static CliException usage(String message) {
    return new CliException(USAGE, message);
  }

  public static CliException usage(InputException cause) {
    return usage(String.valueOf(cause.getMessage()));
  }

  public static CliException noNode(String message) {
    return new CliException(NO_NODE, message);
  }

  /** Leaves the thread marked, so that a script stops too. */
  public static CliException interrupted() {
    Thread.currentThread().interrupt();
    return failed("interrupted; a command that was already sent may still take effect");
  }

  /** The same failure, placed in a script. */
  public CliException at(String place) {
    return new CliException(status, place + ": " + getMessage());
  }

  public CliException followedBy(String line) {
    return new CliException(status, getMessage() + "\n" + line);
  }

  public int status() {
    return status;
  }

  /** Whether the commands after this one would fail the same way. */
  public boolean endsScript() {
    return status != FAILED || Thread.currentThread().isInterrupted();
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
