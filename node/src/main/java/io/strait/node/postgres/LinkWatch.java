package io.strait.node.postgres;

import io.strait.node.run.Threads;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Notices connections that have gone silent. No time limit would do, since building an index or
 * waiting for a lock may rightly take hours. So the server is asked, over a new connection, whether
 * it is working for the session; if twice it is not, or does not answer, the socket is closed.
 */
final class LinkWatch {
  private static final long SUSPICIOUS_NANOS = Duration.ofSeconds(5).toNanos();
  private static final Map<Session, Suspicion> WATCHED = new ConcurrentHashMap<>();
  private static final ExecutorService PROBES =
      Executors.newCachedThreadPool(Threads.daemons("link-watch"));

  static {
    var unused =
        Executors.newSingleThreadScheduledExecutor(Threads.daemons("link-watch"))
            .scheduleWithFixedDelay(
                () -> WATCHED.forEach((session, suspicion) -> suspicion.review(session)),
                1,
                1,
                TimeUnit.SECONDS);
  }

  static void add(Session session) {
    WATCHED.put(session, new Suspicion());
  }

  static void remove(Session session) {
    WATCHED.remove(session);
  }

  private static final class Suspicion {
    private final AtomicBoolean probing = new AtomicBoolean();
    private volatile long probedAt = System.nanoTime();
    private volatile OptionalLong struckFor = OptionalLong.empty();

    void review(Session session) {
      OptionalLong wait = session.socket().waitingSince();
      long now = System.nanoTime();
      if (wait.isPresent()
          && now - wait.getAsLong() > SUSPICIOUS_NANOS
          && now - probedAt > SUSPICIOUS_NANOS
          && probing.compareAndSet(false, true)) {
        probedAt = now;
        PROBES.execute(() -> probe(session, wait));
      }
    }

    private void probe(Session session, OptionalLong wait) {
      try {
        if (session.serverIsWorking() || !wait.equals(session.socket().waitingSince())) {
          struckFor = OptionalLong.empty();
        } else if (struckFor.equals(wait)) {
          session.giveUpAsSilent();
        } else {
          struckFor = wait;
        }
      } finally {
        probing.set(false);
      }
    }
  }

  private LinkWatch() {}
}
