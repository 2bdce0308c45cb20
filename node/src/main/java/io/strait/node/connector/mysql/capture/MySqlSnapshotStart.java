package io.strait.node.connector.mysql.capture;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.capture.binlog.EventGroup;
import io.strait.node.connector.mysql.capture.binlog.GroupReader;
import io.strait.node.connector.mysql.capture.binlog.LogPlace;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.sql.Sql;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * MySQL does not tell a snapshot's place in the log, so it is worked out.
 *
 * <p>A transaction gets its GTID and is logged, then shows to new snapshots, and then joins
 * gtid_executed. So a snapshot has all that was executed before it began, and nothing that was not
 * logged by the time it had begun. On a quiet server those two are the same. On a busy one a few
 * commits lie between, and {@link CommitsInDoubt} finds how many of them the snapshot has.
 */
final class MySqlSnapshotStart implements SnapshotStart {
  private static final int MOST_BYTES_IN_DOUBT = 8 << 20;

  /** From then on, a table without a key may be searched for a row. */
  private static final Duration SCANS_AFTER = Duration.ofSeconds(2);

  /** Ends just after a group of commits, when the next one is farthest off. */
  private static final String AWAIT_COMMITS =
      "set @awaited = wait_for_executed_gtid_set("
          + "regexp_replace(@@global.gtid_owned, '#[0-9]+', ''), 0.5) = 0";

  /** A GTID is owned until it is executed, so the order of the last two lets none slip between. */
  private static final List<String> BEGIN_BETWEEN_READINGS =
      List.of(
          "set @before = @@global.gtid_executed",
          BEGIN,
          "set @owned = @@global.gtid_owned",
          "set @after = @@global.gtid_executed");

  private final MySqlServer server;
  private final Selection selection;
  private final boolean commitsInLogOrder;

  /** The place will be exact for the selected tables. */
  MySqlSnapshotStart(MySqlServer server, Selection selection) {
    this.server = server;
    this.selection = selection;
    commitsInLogOrder =
        server.session().call(open -> Sql.holds(open, "select @@global.binlog_order_commits"));
  }

  @Override
  public Optional<Placed> quickly(List<JdbcSession> sessions) {
    Optional<Placed> placed = Optional.empty();
    for (int attempt = 0; attempt < ATTEMPTS && placed.isEmpty(); attempt++) {
      begin(sessions);
      placed = commonest(sessions, this::placeIfQuiet);
    }
    return placed;
  }

  @Override
  public Optional<Placed> byReadingLog(List<JdbcSession> sessions, Duration failingFor) {
    Optional<List<EventGroup>> recent =
        commitsInLogOrder ? beginAndReadLog(sessions) : Optional.empty();
    boolean mayScan = failingFor.compareTo(SCANS_AFTER) > 0;
    return recent
        .flatMap(groups -> commonest(sessions, session -> place(session, groups, mayScan)))
        .or(() -> quickly(sessions));
  }

  @Override
  public String obstacle() {
    return commitsInLogOrder
        ? "at every attempt it could not be told whether the snapshot had a transaction that was"
            + " committing, as with XA, DDL, a long transaction on a replica, or one that only repeats"
            + " rows of a table without a key"
        : "transactions were committing at every attempt, and binlog_order_commits is OFF";
  }

  /** Empty unless the groups are all that a snapshot can have beyond its executed GTIDs. */
  private Optional<List<EventGroup>> beginAndReadLog(List<JdbcSession> sessions) {
    List<EventGroup> recent = new ArrayList<>();
    try (GroupReader groups =
        server
            .log()
            .readToEnd(
                () -> {
                  LogPlace logged = server.log().status().end();
                  begin(sessions);
                  return logged;
                })) {
      long bytes = 0;
      for (EventGroup group = groups.next(); group != null; group = groups.next()) {
        recent.add(group);
        bytes += group.heldBytes();
        if (bytes > MOST_BYTES_IN_DOUBT) {
          return Optional.empty();
        }
      }
    }
    // Otherwise something from before the place where the reading began may be in doubt too.
    return sessions.get(0).call(open -> Sql.holds(open, "select @awaited"))
        ? Optional.of(recent)
        : Optional.empty();
  }

  /** A batch goes out at once, so the network's delay does not come between its statements. */
  private static void begin(List<JdbcSession> sessions) {
    for (JdbcSession session : sessions) {
      boolean isFirst = session.equals(sessions.get(0));
      session.call(
          open -> {
            try (Statement batch = open.createStatement()) {
              if (isFirst) {
                batch.addBatch(AWAIT_COMMITS);
              }
              for (String statement : BEGIN_BETWEEN_READINGS) {
                batch.addBatch(statement);
              }
              return batch.executeBatch();
            }
          });
    }
  }

  private Optional<Long> placeIfQuiet(JdbcSession session) {
    return session
        .call(
            open ->
                Sql.first(
                    open,
                    "select @before from dual where @owned = '' and @after = @before",
                    row -> row.getString(1)))
        .map(gtids -> server.log().csnAfter(gtids, 0));
  }

  private Optional<Long> place(JdbcSession session, List<EventGroup> recent, boolean mayScan) {
    String executed = session.call(open -> Sql.text(open, "select @before"));
    return CommitsInDoubt.among(recent, server.log().cursorAfter(executed), server, selection)
        .flatMap(commits -> commits.placeOf(session, mayScan));
  }

  private static Optional<Placed> commonest(
      List<JdbcSession> sessions, Function<JdbcSession, Optional<Long>> place) {
    return SnapshotStart.commonest(sessions, place)
        .map(agreeing -> new Placed(agreeing.getValue(), agreeing.getKey()));
  }
}
