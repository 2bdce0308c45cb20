package io.strait.node.support.socket;

import io.strait.node.support.threads.Threads;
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
public final class LinkWatch {
  /** A session's connection. */
  public interface Link {
    /** When the wait for the server that is still going on began. */
    OptionalLong waitingSince();

    boolean serverIsWorking();

    void giveUpAsSilent();
  }

  private static final long SUSPICIOUS_NANOS = Duration.ofSeconds(5).toNanos();
  private static final Map<Link, Suspicion> WATCHED = new ConcurrentHashMap<>();
  private static final ExecutorService PROBES =
      Executors.newCachedThreadPool(Threads.daemons("link-watch"));

  static {
    var unused =
        Executors.newSingleThreadScheduledExecutor(Threads.daemons("link-watch"))
            .scheduleWithFixedDelay(
                () -> WATCHED.forEach((link, suspicion) -> suspicion.review(link)),
                1,
                1,
                TimeUnit.SECONDS);
  }

  public static void add(Link link) {
    WATCHED.put(link, new Suspicion());
  }

  public static void remove(Link link) {
    WATCHED.remove(link);
  }

  private static final class Suspicion {
    private final AtomicBoolean probing = new AtomicBoolean();
    private volatile long probedAt = System.nanoTime();
    private volatile OptionalLong struckFor = OptionalLong.empty();

    void review(Link link) {
      OptionalLong wait = link.waitingSince();
      long now = System.nanoTime();
      if (wait.isPresent()
          && now - wait.getAsLong() > SUSPICIOUS_NANOS
          && now - probedAt > SUSPICIOUS_NANOS
          && probing.compareAndSet(false, true)) {
        probedAt = now;
        PROBES.execute(() -> probe(link, wait));
      }
    }

    private void probe(Link link, OptionalLong wait) {
      try {
        if (link.serverIsWorking() || !wait.equals(link.waitingSince())) {
          struckFor = OptionalLong.empty();
        } else if (struckFor.equals(wait)) {
          link.giveUpAsSilent();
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
