package io.strait.persistence.time;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The clock of the data path, and its one way to wait. A simulation has its own. */
public interface Time {
  Duration FOR_EVER = Duration.ofDays(36_500);

  Time SYSTEM =
      new Time() {
        @Override
        public long nanos() {
          return System.nanoTime();
        }

        @Override
        public boolean await(Future<?> result, Duration longest) throws InterruptedException {
          try {
            result.get(longest.toNanos(), TimeUnit.NANOSECONDS);
            return true;
          } catch (ExecutionException | CancellationException failed) {
            return true;
          } catch (TimeoutException e) {
            return false;
          }
        }
      };

  /** As {@link System#nanoTime}. */
  long nanos();

  /** Returns false if the time ran out before the result was there, or had failed. */
  boolean await(Future<?> result, Duration longest) throws InterruptedException;
}
