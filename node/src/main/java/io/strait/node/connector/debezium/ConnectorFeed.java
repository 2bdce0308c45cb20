package io.strait.node.connector.debezium;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.threads.Threads;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a connector on a thread of its own, at most one batch ahead, and owns its sessions. */
final class ConnectorFeed implements AutoCloseable {
  /** What the connector died of is its cause. */
  static final class Failure extends Exception {
    Failure(Throwable cause) {
      super(cause);
    }
  }

  private final BlockingQueue<List<ConnectorRecord>> batches = new ArrayBlockingQueue<>(1);
  private final List<JdbcSession> sessions = new CopyOnWriteArrayList<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  ConnectorFeed(LogReading reading, List<CapturedTable> tables, Supplier<JdbcSession> opener) {
    DebeziumTask.Work work = new DebeziumTask.Work(reading, tables, () -> open(opener));
    Threads.start(Thread.currentThread().getName() + "-connector", () -> run(work));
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
    fail(stopped());
  }

  private void fail(Throwable cause) {
    failure.compareAndSet(null, cause);
    boolean unused = batches.offer(List.of()); // wakes a reader that waits
  }

  private static Fault stopped() {
    return new Fault(Code.DATABASE_UNAVAILABLE, "Reading the source's log was stopped.", "");
  }

  private Connection open(Supplier<JdbcSession> opener) {
    if (failure.get() != null) {
      throw stopped();
    }
    JdbcSession session = opener.get();
    sessions.add(session);
    return session.connection();
  }

  private void run(DebeziumTask.Work work) {
    try (DebeziumTask connector = DebeziumTask.load()) {
      try {
        connector.start(work);
        while (failure.get() == null) {
          List<ConnectorRecord> batch = connector.poll();
          boolean handed = batch.isEmpty();
          while (!handed && failure.get() == null) {
            handed = batches.offer(batch, 200, TimeUnit.MILLISECONDS);
          }
        }
      } catch (InterruptedException | RuntimeException | Error e) {
        fail(e);
      } finally {
        // First, since stopping a task waits for its queries.
        sessions.forEach(JdbcSession::abort);
      }
    } catch (RuntimeException | Error e) {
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
    stop();
    sessions.forEach(JdbcSession::abort);
  }
}
