package io.strait.config.api;

import org.jspecify.annotations.Nullable;

/**
 * How the replicat of an RMTTASK is getting on, as its extract is told.
 *
 * @param ticket names the sending that the replicat expects
 * @param backlog the bytes that the journal holds for it
 */
public record DirectLoad(State state, long ticket, long backlog, @Nullable String error)
    implements Reply.Worded {
  public enum State {
    /** It does not know yet whether the target has the load. */
    STARTING,
    APPLYING,
    /** It has lost its place, and needs the load from the beginning. */
    BROKEN_OFF,
    DONE,
    FAILED
  }

  /** What the extract asks for. */
  public enum Step {
    /** Starts the replicat, or starts it again, at the end of the trail. */
    BEGIN,
    WATCH,
    /** Stops the replicat unless it is done. */
    END
  }

  public record Request(Step step, long ticket) {}

  @Override
  public String asText() {
    return state.name();
  }
}
