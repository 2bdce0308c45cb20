package io.strait.cli.http;

import io.strait.config.command.Command;

/** When a request may be sent again. One that no node has taken always may. */
public enum Retry {
  /** Not once a node may have acted on it. */
  UNLESS_TAKEN,
  /** Also after a connection broke, since doing it twice is the same as doing it once. */
  REPEATABLE,
  /** As REPEATABLE, and also while no node is listening. */
  THROUGH_OUTAGE;

  public static Retry of(Command command) {
    if (command instanceof Command.Waits) {
      return THROUGH_OUTAGE;
    }
    return command instanceof Command.Repeatable ? REPEATABLE : UNLESS_TAKEN;
  }
}
