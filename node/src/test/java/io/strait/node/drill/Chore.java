package io.strait.node.drill;

import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Work that a thread repeats on a database, through crashes of its server. */
final class Chore implements AutoCloseable {
  /** However long the work grows, it leaves most of a processor to the nodes. */
  private static final int REST_PER_WORK = 4;

  private final CountDownLatch closed = new CountDownLatch(1);
  private final Duration rest;
  private final Thread thread;
  private volatile Exception failure;

  Chore(String url, Duration rest, Sql.Work<?> work) {
    this.rest = rest;
    thread = new Thread(() -> repeat(url, work), "drill-chore");
    thread.setDaemon(true);
    thread.start();
  }

  /** Throws if the work has failed for any reason but a server that was down. */
  void check() {
    if (failure != null) {
      throw new IllegalStateException("the drill's own work failed", failure);
    }
  }

  @Override
  public void close() {
    closed.countDown();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void repeat(String url, Sql.Work<?> work) {
    try {
      while (rested(0)) {
        try (Connection connection = DriverManager.getConnection(url)) {
          long began;
          do {
            began = System.nanoTime();
            work.run(connection);
          } while (rested(System.nanoTime() - began));
        } catch (SQLException e) {
          if (!String.valueOf(e.getSQLState()).matches("(08|57P).*")) {
            throw e;
          }
        }
      }
    } catch (SQLException | InterruptedException | RuntimeException e) {
      failure = e;
    }
  }

  private boolean rested(long workNanos) throws InterruptedException {
    // Work that was held up for long is no reason to rest for longer.
    long earned = Math.min(workNanos * REST_PER_WORK, Duration.ofSeconds(1).toNanos());
    return !closed.await(Math.max(rest.toNanos(), earned), TimeUnit.NANOSECONDS);
  }
}
