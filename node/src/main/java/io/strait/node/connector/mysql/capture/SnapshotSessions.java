package io.strait.node.connector.mysql.capture;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Sessions that all see the server as it stood at one commit. Beginning them takes no lock. */
final class SnapshotSessions implements AutoCloseable {
  /** How much the snapshot's place in the log matters, and so how long it is sought. */
  enum Placing {
    REQUIRED(30),
    WANTED(5),
    NONE(0);

    private final int seconds;

    Placing(int seconds) {
      this.seconds = seconds;
    }
  }

  private static final int LACKS_RIGHT = 1227;
  private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(5);

  private final MySqlServer server;
  private final List<JdbcSession> sessions = new ArrayList<>();
  private final BlockingQueue<JdbcSession> idle = new LinkedBlockingQueue<>();
  private final Optional<Long> csn;

  SnapshotSessions(MySqlServer server, Selection selection, int wanted, Placing placing) {
    this.server = server;
    try {
      while (sessions.size() < (placing == Placing.NONE ? 1 : wanted)) {
        sessions.add(MySqlVendor.open(server.access()));
      }
      if (server.dialect().mariaDb()) {
        sessions.forEach(SnapshotSessions::allowEarlyUnlock);
      }
      Optional<SnapshotStart.Placed> placed =
          switch (placing) {
            case REQUIRED -> Optional.of(beginPlaced(selection, placing));
            case WANTED -> beginPlacedIfPossible(selection);
            case NONE -> Optional.empty();
          };
      keep(placed.map(SnapshotStart.Placed::sessions).orElse(List.of(sessions.get(0))));
      if (placed.isEmpty()) {
        sessions.get(0).execute(SnapshotStart.BEGIN);
      }
      csn = placed.map(SnapshotStart.Placed::csn);
      sessions.forEach(session -> session.execute("savepoint unlocked"));
      idle.addAll(sessions);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** The commit number, in the first era, that covers what the sessions see. */
  Optional<Long> csn() {
    return csn;
  }

  /** Waits for a session. Afterwards it gives back its locks, which DDL would wait for. */
  void use(Consumer<JdbcSession> work) {
    JdbcSession session;
    try {
      session = idle.take();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Fault(Code.PLAN_OUTDATED, "The load was broken off.", "");
    }
    try {
      work.accept(session);
    } finally {
      try {
        Sql.execute(session.connection(), "rollback to unlocked");
      } catch (SQLException e) {
        // Whoever takes it next must fail, and never read outside the snapshot.
        session.abort();
      }
      idle.add(session);
    }
  }

  /** While a session may write to the log, MariaDB keeps its locks to the transaction's end. */
  private static void allowEarlyUnlock(JdbcSession session) {
    try {
      Sql.execute(session.connection(), "set sql_log_bin = 0");
    } catch (SQLException e) {
      if (e.getErrorCode() != LACKS_RIGHT) {
        throw session.fault(e);
      }
    }
  }

  /** A load that no capture follows needs neither a log nor the right to read it. */
  private Optional<SnapshotStart.Placed> beginPlacedIfPossible(Selection selection) {
    String hasGtids =
        "select @@log_bin" + (server.dialect().mariaDb() ? "" : " and @@gtid_mode = 'ON'");
    try {
      return server.session().call(open -> Sql.holds(open, hasGtids))
          ? Optional.of(beginPlaced(selection, Placing.WANTED))
          : Optional.empty();
    } catch (Fault fault) {
      if (fault.code() == Code.DATABASE_UNAVAILABLE) {
        throw fault;
      }
      return Optional.empty();
    }
  }

  private SnapshotStart.Placed beginPlaced(Selection selection, Placing placing) {
    SnapshotStart start =
        server.dialect().mariaDb()
            ? new MariaDbSnapshotStart(server)
            : new MySqlSnapshotStart(server, selection);
    return start
        .quickly(sessions)
        .or(() -> keepTrying(start, Duration.ofSeconds(placing.seconds)))
        .orElseThrow(
            () ->
                new Fault(
                    Code.SOURCE_TABLE_BUSY,
                    "No snapshot of the source could be placed in its log in %s seconds: %s."
                        .formatted(placing.seconds, start.obstacle()),
                    "Try again when those writes pause."));
  }

  private Optional<SnapshotStart.Placed> keepTrying(SnapshotStart start, Duration patience) {
    long began = System.nanoTime();
    for (int attempt = 1; System.nanoTime() - began < patience.toNanos(); attempt++) {
      Optional<SnapshotStart.Placed> placed =
          start.byReadingLog(sessions, Duration.ofNanos(System.nanoTime() - began));
      if (placed.isPresent()) {
        return placed;
      }
      if (attempt == SnapshotStart.ATTEMPTS) {
        keep(List.of(sessions.get(0))); // one session begins sooner, so fewer commits are in doubt
      }
      LockSupport.parkNanos(BETWEEN_ATTEMPTS.toNanos());
    }
    return Optional.empty();
  }

  private void keep(List<JdbcSession> kept) {
    List<JdbcSession> others =
        sessions.stream().filter(session -> !kept.contains(session)).toList();
    others.forEach(JdbcSession::close);
    sessions.removeAll(others);
  }

  @Override
  public void close() {
    for (JdbcSession session : sessions) {
      session.abort();
      session.close();
    }
  }
}
