package io.strait.config.rules;

import io.strait.config.names.TablePattern;
import java.util.Set;

/**
 * The EVENTACTIONS of a replicat's MAP or TABLE statement.
 *
 * @param shaping which changes are events: its filters test only the row that a change leaves
 */
public record EventRule(TablePattern source, Shaping shaping, Set<Action> actions) {
  public enum Action {
    STOP,
    SUSPEND,
    ABORT,
    LOG,
    /** The statement does not apply the change. */
    IGNORE,
    /** The same, and it is kept as a discard. */
    DISCARD,
    /** No statement applies anything of its transaction. */
    IGNORE_TRANSACTION
  }

  public boolean has(Action action) {
    return actions.contains(action);
  }

  /** Whether its statement writes no table. */
  public boolean onlyWatches() {
    return has(Action.IGNORE) || has(Action.DISCARD) || has(Action.IGNORE_TRANSACTION);
  }

  /** A statement that takes just the events. */
  public MapRule asMap() {
    return MapRule.plain(source, source, Truncates.IGNORE, shaping);
  }
}
