package io.strait.persistence.trail;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What one reader has been told of its trail: how far it reaches, and the latest few events. */
final class TrailInbox {
  private static final int MOST_BYTES = 4 << 20;

  private final Deque<TrailEvent> events = new ArrayDeque<>();
  private long bytes;
  private long last;
  private boolean woken;

  synchronized void offer(TrailEvent event) {
    if (bytes + event.size() <= MOST_BYTES) {
      events.add(event);
      bytes += event.size();
    }
    announce(event.number());
  }

  synchronized void announce(long number) {
    last = Math.max(last, number);
    notifyAll();
  }

  synchronized void wake() {
    woken = true;
    notifyAll();
  }

  /** The event of this number if it is here. Earlier ones are dropped. */
  synchronized @Nullable TrailEvent take(long number) {
    while (!events.isEmpty() && events.peek().number() <= number) {
      TrailEvent event = events.remove();
      bytes -= event.size();
      if (event.number() == number) {
        return event;
      }
    }
    return null;
  }

  /** Whether the trail is known to reach this number, now or before the time is up. */
  synchronized boolean awaitEvent(long number, Duration longest) throws InterruptedException {
    long deadline = System.nanoTime() + longest.toNanos();
    for (long left = longest.toNanos();
        last < number && left > 0 && !woken;
        left = deadline - System.nanoTime()) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    woken = false;
    return last >= number;
  }
}
