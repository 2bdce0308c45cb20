package io.strait.node.spi.selftest;

import java.util.List;

/**
 * What an application and an operator do in one check.
 *
 * @param name begins the names of its tables
 * @param prepare statements that run before the pipeline exists
 */
public record Workload(String name, String title, List<String> prepare, List<Step> steps) {
  public enum Action {
    RUN,
    /** Runs the statement in a second session, and commits it. */
    ASIDE,
    /** Runs a statement that must fail, and goes on with the transaction. */
    FAIL,
    /** Runs the statement with {@code {step}} as 1, 2, 4 and so on, up to the number of rows. */
    DOUBLE,
    BEGIN,
    COMMIT,
    ROLLBACK,
    SAVEPOINT,
    /** Rolls back to the latest savepoint that is left. */
    UNDO,
    /** Waits until the target has caught up. */
    WAIT,
    /** Waits likewise, and compares the tables. Each workload ends with that. */
    COMPARE,
    STOP,
    START,
    /** Kills the node. */
    KILL,
    /** Starts the node again. */
    REVIVE
  }

  /** The SQL is empty for an action that has none. */
  public record Step(Action action, String sql) {
    /** A line is SQL in lower case, an action in capitals, or both. */
    static Step parse(String line) {
      String first = line.split(" ", 2)[0];
      return first.matches("[A-Z]+")
          ? new Step(Action.valueOf(first), line.substring(first.length()).strip())
          : new Step(Action.RUN, line);
    }
  }
}
