package io.strait.node.support.run;

import java.util.List;
import java.util.Optional;

/** What a process's work can see of the actor that owns it. Any thread may use it. */
public interface Run {
  /** Whether the work should finish the batch in hand and return. */
  boolean stopping();

  /** Run at once when {@link #stopping} becomes true, in place of what was given before. */
  void onStop(Runnable wake);

  /** Closes the work's database connections, for work that has nothing to finish. */
  void abort();

  /** Why the work must not write more for now, as when its trail is full. */
  Optional<String> pausedBecause();

  Gauge gauge();

  /** Adds a line to the process's report, unless this run has already said it. */
  void note(String line);

  /** It can change while the work goes on. */
  Steering steering();

  /**
   * Keeps the records for VIEW DISCARD, or throws. To be called before the commit that passes them.
   */
  void discard(List<Discard> records);
}
