package io.strait.node.support.run;

import io.strait.node.support.threads.Threads;
import io.strait.persistence.time.Time;
import io.strait.persistence.trail.BatchCutter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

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

  /** The work reads the clock and waits only through this, so that a simulation can replay it. */
  default Time time() {
    return Time.SYSTEM;
  }

  /** Runs a part of the work on a thread of its own. The result says when that has ended. */
  default Future<?> fork(String job, Runnable work) {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    Threads.start(
        Thread.currentThread().getName() + "-" + job,
        () -> {
          try {
            work.run();
          } finally {
            ended.complete(null);
          }
        });
    return ended;
  }

  /** The size of a full batch. */
  default int batchBytes() {
    return BatchCutter.FULL;
  }
}
