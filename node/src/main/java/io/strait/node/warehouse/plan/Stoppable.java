package io.strait.node.warehouse.plan;

import static java.util.Objects.requireNonNull;

import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.node.support.threads.Threads;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Runs a step that only waits on a thread of its own, so that a stop of the plan ends it at once.
 */
final class Stoppable {
  private static final Duration LOOK_EVERY = Duration.ofMillis(50);

  /** For the step to pass the stop on. */
  private static final Duration LAST_WORD = Duration.ofMillis(500);

  static <T> T call(Run process, Callable<T> step) throws InterruptedException {
    FutureTask<T> task = new FutureTask<>(step);
    Thread thread = Threads.start(Thread.currentThread().getName() + "-wait", task);
    try {
      while (!task.isDone() && !process.stopping()) {
        thread.join(LOOK_EVERY.toMillis());
      }
      if (!task.isDone()) {
        throw new InterruptedException("The process is stopping.");
      }
      return task.get();
    } catch (ExecutionException e) {
      throw Fault.of(requireNonNull(e.getCause()));
    } finally {
      thread.interrupt();
      thread.join(LAST_WORD.toMillis());
    }
  }

  private Stoppable() {}
}
