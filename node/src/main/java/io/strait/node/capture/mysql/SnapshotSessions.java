package io.strait.node.capture.mysql;

import io.strait.node.jdbc.JdbcSession;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.persistence.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Sessions that all see the server as it stood at one place in its log.
 *
 * <p>MariaDB tells a snapshot's place without any lock, but cannot share a snapshot: sessions are
 * begun one after the other, and those are kept that came out at the same place. MySQL tells
 * nothing, so there all commits are held back for the moment that it takes.
 */
final class SnapshotSessions implements AutoCloseable {
  private static final int ATTEMPTS = 5;
  private static final String BEGIN = "start transaction with consistent snapshot, read only";

  /** An XA COMMIT is logged before it shows. One that began this long ago has ended. */
  private static final Duration XA_QUIET = Duration.ofMillis(500);

  private static final int LACKS_RIGHT = 1227;

  private final MySqlServer server;
  private final List<JdbcSession> sessions = new ArrayList<>();
  private final BlockingQueue<JdbcSession> idle = new LinkedBlockingQueue<>();
  private final Optional<String> gtids;

  /** Unless it is required, the place in the log is found only where that takes no lock. */
  SnapshotSessions(MySqlServer server, int wanted, boolean placeRequired) {
    this.server = server;
    try {
      while (sessions.size() < wanted) {
        sessions.add(JdbcSession.open(server.access()));
      }
      if (server.dialect().mariaDb()) {
        sessions.forEach(SnapshotSessions::allowEarlyUnlock);
      }
      Optional<String> unlocked =
          server.dialect().mariaDb()
                  && server.session().call(open -> Sql.holds(open, "select @@log_bin"))
              ? beginWithoutLock()
              : Optional.empty();
      if (unlocked.isEmpty() && !placeRequired) {
        keep(sessions.subList(0, 1));
        sessions.get(0).execute(BEGIN);
      }
      gtids = unlocked.isPresent() || !placeRequired ? unlocked : Optional.of(beginUnderLock());
      sessions.forEach(session -> session.execute("savepoint unlocked"));
      idle.addAll(sessions);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  Optional<String> gtids() {
    return gtids;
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

  private Optional<String> beginWithoutLock() {
    String xaCommits = status(server.session(), "global", "Com_xa_commit");
    if (!xaCommits.equals("0")) {
      LockSupport.parkNanos(XA_QUIET.toNanos());
    }
    List<JdbcSession> agreeing = List.of();
    for (int attempt = 0; attempt < ATTEMPTS && agreeing.size() < sessions.size(); attempt++) {
      sessions.forEach(session -> session.execute(BEGIN));
      agreeing =
          Collections.max(
              sessions.stream().collect(Collectors.groupingBy(SnapshotSessions::place)).values(),
              Comparator.comparingInt(List::size));
    }
    if (!xaCommits.equals(status(server.session(), "global", "Com_xa_commit"))) {
      return Optional.empty();
    }
    List<String> place = place(agreeing.get(0));
    Optional<String> found =
        server
            .session()
            .call(
                open ->
                    Sql.first(
                        open,
                        "select g from (select binlog_gtid_pos(?, ?) g) p where g is not null",
                        row -> row.getString(1),
                        place.get(0),
                        Long.parseLong(place.get(1))));
    if (found.isPresent()) {
      keep(agreeing);
    }
    return found;
  }

  private String beginUnderLock() {
    try (JdbcSession locker = JdbcSession.open(server.access())) {
      // The application's writes queue behind the request, so it is given up soon.
      locker.execute("set session lock_wait_timeout = 1");
      try {
        Sql.execute(locker.connection(), "flush tables with read lock");
      } catch (SQLException e) {
        throw e.getErrorCode() == LACKS_RIGHT
            ? new Fault(
                Code.DATABASE_ERROR,
                "The load has to hold back the source's commits for a moment.",
                "Grant the login RELOAD on *.*, then try again.")
            : locker.fault(e);
      }
      sessions.forEach(session -> session.execute(BEGIN));
      return server.log().presentGtids();
    }
  }

  private void keep(List<JdbcSession> kept) {
    List<JdbcSession> others =
        sessions.stream().filter(session -> !kept.contains(session)).toList();
    others.forEach(JdbcSession::close);
    sessions.removeAll(others);
  }

  private static List<String> place(JdbcSession session) {
    return List.of(
        status(session, "session", "Binlog_snapshot_file"),
        status(session, "session", "Binlog_snapshot_position"));
  }

  private static String status(JdbcSession session, String scope, String name) {
    return session
        .call(
            open ->
                Sql.first(
                    open, "show " + scope + " status like '" + name + "'", row -> row.getString(2)))
        .orElse("0");
  }

  @Override
  public void close() {
    for (JdbcSession session : sessions) {
      session.abort();
      session.close();
    }
  }
}
