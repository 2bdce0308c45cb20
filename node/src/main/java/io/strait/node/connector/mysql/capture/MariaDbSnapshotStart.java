package io.strait.node.connector.mysql.capture;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.capture.binlog.EventGroup;
import io.strait.node.connector.mysql.capture.binlog.GroupReader;
import io.strait.node.connector.mysql.capture.binlog.LogCursor;
import io.strait.node.connector.mysql.capture.binlog.LogPlace;
import io.strait.persistence.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * MariaDB tells each snapshot's place in the log. Only an XA COMMIT can make that wrong: it is
 * logged before it shows, so a snapshot that begins in between lacks it.
 *
 * <p>The place can also be right and too early. Readers of the log get a commit before it shows,
 * and for long if it waits for a semi-synchronous replica.
 */
final class MariaDbSnapshotStart implements SnapshotStart {
  /** An XA COMMIT that was logged this long ago is taken to have ended. */
  private static final Duration LONGEST_XA_COMMIT = Duration.ofMillis(500);

  /** One statement, so that few commits come between its parts. */
  private static final String LIST_AND_BEGIN =
      "begin not atomic set @logged = @@global.gtid_binlog_pos; xa recover; " + BEGIN + "; end";

  private final MySqlServer server;
  private final long loggedAtFirst;
  private final String xaCommitsAtFirst;

  /** How far the log has been read, and the XA commits up to there that may not have ended. */
  private LogPlace read;

  private final Set<String> committing = new HashSet<>();

  MariaDbSnapshotStart(MySqlServer server) {
    this.server = server;
    loggedAtFirst = server.log().present(0);
    read = place(server.session());
    xaCommitsAtFirst = xaCommits();
    if (!xaCommitsAtFirst.equals("0")) {
      LockSupport.parkNanos(LONGEST_XA_COMMIT.toNanos());
    }
  }

  @Override
  public Optional<Placed> quickly(List<JdbcSession> sessions) {
    Optional<Placed> placed = Optional.empty();
    for (int attempt = 1; attempt <= ATTEMPTS && placed.isEmpty(); attempt++) {
      Map.Entry<LogPlace, List<JdbcSession>> agreeing = begin(sessions);
      if (!xaCommitsAtFirst.equals(xaCommits())) {
        break;
      }
      if (agreeing.getValue().size() == sessions.size() || attempt == ATTEMPTS) {
        placed = placed(agreeing);
      }
    }
    return placed;
  }

  /**
   * XA RECOVER lists a transaction until its commit has ended. So the snapshots have every XA
   * commit that was logged before the listing and is not in it.
   */
  @Override
  public Optional<Placed> byReadingLog(List<JdbcSession> sessions, Duration failingFor) {
    JdbcSession first = sessions.get(0);
    List<String> listed =
        first.call(open -> Sql.list(open, LIST_AND_BEGIN, MariaDbSnapshotStart::xid));
    sessions.stream().skip(1).forEach(session -> session.execute(BEGIN));
    LogPlace place = place(first);
    LogCursor beforeListing =
        server.log().cursorAfter(first.call(open -> Sql.text(open, "select @logged")));
    committing.retainAll(listed);
    try (GroupReader groups = server.log().readToEnd(() -> read)) {
      for (EventGroup group = groups.next();
          group != null && group.place().isBefore(place);
          group = groups.next()) {
        boolean isEarlier = beforeListing.hasPassed(group);
        if (group.outcome() == EventGroup.Outcome.XA_COMMITTED
            && (!isEarlier || listed.contains(group.xid()))) {
          committing.add(group.xid());
        } else if (group.outcome() == EventGroup.Outcome.XA_PREPARED && isEarlier) {
          committing.remove(group.xid()); // its name is in use again, so the commit has ended
        }
      }
    }
    read = place;
    return committing.isEmpty()
        ? placed(
            Map.entry(place, sessions.stream().filter(each -> place(each).equals(place)).toList()))
        : Optional.empty();
  }

  @Override
  public String obstacle() {
    return "at every attempt XA transactions were committing, or a commit was waiting for a"
        + " semi-synchronous replica";
  }

  private static Map.Entry<LogPlace, List<JdbcSession>> begin(List<JdbcSession> sessions) {
    sessions.forEach(session -> session.execute(BEGIN));
    return SnapshotStart.commonest(sessions, session -> Optional.of(place(session))).orElseThrow();
  }

  private Optional<Placed> placed(Map.Entry<LogPlace, List<JdbcSession>> agreeing) {
    LogPlace place = agreeing.getKey();
    return server
        .session()
        .call(
            open ->
                Sql.first(
                    open,
                    "select g from (select binlog_gtid_pos(?, ?) g) p where g is not null",
                    row -> row.getString(1),
                    place.file(),
                    place.offset()))
        .map(gtids -> new Placed(agreeing.getValue(), server.log().csnAfter(gtids, 0)))
        .filter(placed -> placed.csn() >= loggedAtFirst);
  }

  /** Of the session's snapshot, or without one the end of the log. */
  private static LogPlace place(JdbcSession session) {
    List<String> values = status(session, "session", "Binlog_snapshot_%");
    return new LogPlace(values.get(0), Long.parseLong(values.get(1)));
  }

  private String xaCommits() {
    return status(server.session(), "global", "Com_xa_commit").get(0);
  }

  /** In the order of their names. */
  private static List<String> status(JdbcSession session, String scope, String names) {
    return session.call(
        open ->
            Sql.list(
                open, "show " + scope + " status like '" + names + "'", row -> row.getString(2)));
  }

  /** From a row of XA RECOVER, as the log spells it. */
  private static String xid(ResultSet row) throws SQLException {
    byte[] data = row.getBytes(4);
    int branch = row.getInt(2);
    HexFormat hex = HexFormat.of();
    return "X'%s',X'%s',%s"
        .formatted(
            hex.formatHex(data, 0, branch),
            hex.formatHex(data, branch, data.length),
            row.getString(1));
  }
}
