package io.strait.node.connector.debezium;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.threads.Threads;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a log on a thread of its own, at most one batch ahead, and owns its sessions. */
public final class ConnectorFeed implements AutoCloseable {
  /** What the connector died of is its cause. */
  static final class Failure extends Exception {
    Failure(Throwable cause) {
      super(cause);
    }
  }

  private final BlockingQueue<List<ConnectorRecord>> batches = new ArrayBlockingQueue<>(1);
  private final List<JdbcSession> sessions = new CopyOnWriteArrayList<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  private final CountDownLatch ended = new CountDownLatch(1);
  private final Supplier<JdbcSession> opener;

  ConnectorFeed(SourceLog reading, List<CapturedTable> tables, Supplier<JdbcSession> opener) {
    this.opener = opener;
    Threads.start(Thread.currentThread().getName() + "-connector", () -> run(reading, tables));
  }

  /** Empty if nothing has come in time. What came before a failure is still given out. */
  List<ConnectorRecord> take(Duration longest) throws Failure {
    Throwable failed = failure.get();
    try {
      List<ConnectorRecord> batch =
          batches.poll(failed == null ? longest.toNanos() : 0, TimeUnit.NANOSECONDS);
      if (batch == null && failed != null) {
        throw new Failure(failed);
      }
      return batch == null ? List.of() : batch;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw stopped();
    }
  }

  void stop() {
    end(stopped());
  }

  /** Keeps the first cause. */
  void fail(Throwable cause) {
    end(cause);
    sessions.forEach(JdbcSession::abort);
  }

  private void end(Throwable cause) {
    failure.compareAndSet(null, cause);
    ended.countDown();
    boolean unused = batches.offer(List.of()); // wakes a reader that waits
  }

  private static Fault stopped() {
    return new Fault(Code.DATABASE_UNAVAILABLE, "Reading the source's log was stopped.", "");
  }

  /** It is closed when the feed ends. */
  public JdbcSession openSession() {
    requireRunning();
    JdbcSession session = opener.get();
    sessions.add(session);
    return session;
  }

  /** Waits until there is room for it. Throws once the feed has been stopped. */
  public void hand(List<ConnectorRecord> batch) throws InterruptedException {
    do {
      requireRunning();
    } while (!batch.isEmpty() && !batches.offer(batch, 200, TimeUnit.MILLISECONDS));
  }

  /** Throws as soon as the feed is stopped. */
  public void pause(Duration time) throws InterruptedException {
    if (ended.await(time.toNanos(), TimeUnit.NANOSECONDS)) {
      throw stopped();
    }
  }

  private void requireRunning() {
    if (failure.get() != null) {
      throw stopped();
    }
  }

  private void run(SourceLog reading, List<CapturedTable> tables) {
    try {
      reading.read(tables, this);
    } catch (SQLException | InterruptedException | RuntimeException | Error e) {
      fail(e);
    } finally {
      sessions.forEach(JdbcSession::close);
    }
  }

  /**
   * The connector ends in the background; nothing that it still reads goes anywhere. It is not
   * interrupted, as a task that is interrupted while it stops leaves threads behind.
   */
  @Override
  public void close() {
    fail(stopped());
  }
}
