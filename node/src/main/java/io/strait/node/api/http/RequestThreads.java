package io.strait.node.api.http;

import io.strait.node.support.threads.Threads;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The API's threads. The JDK's server gives a request a thread from its first byte, so clients that
 * stall there could hold them all. Until it has shown a credential, a request is cut off when it
 * takes too long, or when it is the oldest of too many: a quick client always gets through.
 */
final class RequestThreads implements Executor, AutoCloseable {
  private static final int MOST_REQUESTS = 300;
  private static final int MOST_UNKNOWN = 100;
  private static final Duration LONGEST_UNKNOWN = Duration.ofSeconds(10);

  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          2, MOST_REQUESTS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), Threads.daemons("api"));
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.daemons("api-lobby"));
  private final int mostUnknown;
  private final Duration longestUnknown;

  /** With the time at which each began, the oldest first. */
  private final Map<Thread, Long> unknown = new LinkedHashMap<>();

  RequestThreads() {
    this(MOST_UNKNOWN, LONGEST_UNKNOWN);
  }

  RequestThreads(int mostUnknown, Duration longestUnknown) {
    this.mostUnknown = mostUnknown;
    this.longestUnknown = longestUnknown;
    long period = longestUnknown.toMillis() / 10;
    var unused = timer.scheduleWithFixedDelay(this::cutOff, period, period, TimeUnit.MILLISECONDS);
  }

  @Override
  public void execute(Runnable request) {
    threads.execute(
        () -> {
          enter();
          try {
            request.run();
          } finally {
            leave();
          }
        });
  }

  private synchronized void enter() {
    unknown.put(Thread.currentThread(), System.nanoTime());
    cutOff();
  }

  /** From now on this thread's request is not cut off. */
  synchronized void leave() {
    unknown.remove(Thread.currentThread());
    boolean unused = Thread.interrupted();
  }

  // The server reads from a channel, which an interrupt closes.
  private synchronized void cutOff() {
    Iterator<Map.Entry<Thread, Long>> oldestFirst = unknown.entrySet().iterator();
    while (oldestFirst.hasNext()) {
      Map.Entry<Thread, Long> request = oldestFirst.next();
      if (unknown.size() <= mostUnknown
          && System.nanoTime() - request.getValue() < longestUnknown.toNanos()) {
        return;
      }
      request.getKey().interrupt();
      oldestFirst.remove();
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
    threads.shutdownNow();
  }
}
