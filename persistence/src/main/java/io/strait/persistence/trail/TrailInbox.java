package io.strait.persistence.trail;

import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.time.Time;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** What one reader has been told of its trail: how far it reaches, and the latest few events. */
final class TrailInbox {
  private static final int MOST_BYTES = 4 << 20;

  private final Time time;
  private final Deque<TrailEvent> events = new ArrayDeque<>();
  private long bytes;
  private long last;
  private boolean woken;
  private CompletableFuture<Void> news = new CompletableFuture<>();

  TrailInbox(Time time) {
    this.time = time;
  }

  synchronized void offer(TrailEvent event) {
    if (bytes + event.size() <= MOST_BYTES) {
      events.add(event);
      bytes += event.size();
    }
    announce(event.number());
  }

  synchronized void announce(long number) {
    last = Math.max(last, number);
    news.complete(null);
  }

  synchronized void wake() {
    woken = true;
    news.complete(null);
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
  boolean awaitEvent(long number, Duration longest) throws InterruptedException {
    long deadline = time.nanos() + longest.toNanos();
    for (long left = longest.toNanos(); left > 0; left = deadline - time.nanos()) {
      Future<?> awaited = newsOf(number);
      if (awaited == null) {
        break;
      }
      time.await(awaited, Duration.ofNanos(left));
    }
    synchronized (this) {
      woken = false;
      return last >= number;
    }
  }

  /** Null if there is nothing to wait for. */
  private synchronized @Nullable Future<?> newsOf(long number) {
    if (last >= number || woken) {
      return null;
    }
    news = new CompletableFuture<>();
    return news;
  }
}
