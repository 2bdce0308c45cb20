package io.strait.node.connector.memory;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The way from a session to its database. A simulation delays and breaks it. */
public interface Link {
  Link DIRECT = message -> {};

  /** Passes a request, or the answer to a commit. A {@link Fault} ends the session. */
  void pass(String message);

  /** Returns false if the time ran out. With a single thread, waiting would change nothing. */
  default boolean await(BooleanSupplier ready, Duration longest) {
    return ready.getAsBoolean();
  }
}
