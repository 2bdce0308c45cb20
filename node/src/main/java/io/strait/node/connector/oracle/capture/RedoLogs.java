package io.strait.node.connector.oracle.capture;

import io.strait.config.InputException;
import io.strait.config.command.Begin;
import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Position;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The redo that the source still has. A position's detail is the SCN after which mining must begin:
 * before any transaction that commits at the position or later.
 */
final class RedoLogs {
  private record Log(long sequence, long firstScn) {}

  private static final String AVAILABLE =
      """
      select sequence#, first_change# from v$log where status <> 'UNUSED'
      union
      select sequence#, first_change# from v$archived_log
      where status = 'A' and name is not null and standby_dest = 'NO'
        and resetlogs_change# = (select resetlogs_change# from v$database)
      order by 1 desc""";

  private static final String ALTERED_SINCE =
      "select object_id from all_objects where object_type = 'TABLE' and last_ddl_time > ";

  /** SCN_TO_TIMESTAMP remembers some five days, and rounds down by up to three seconds. */
  private static final String EXACT_TIME = "cast(scn_to_timestamp(?) as date) + 3 / 86400";

  private static final String LOG_TIME =
      "(select max(first_time) from v$archived_log where first_change# <= ?)";

  private static final int SCN_FORGOTTEN = 8181;

  private final JdbcSession session;

  RedoLogs(JdbcSession session) {
    this.session = session;
  }

  static long minedAfter(Position position) {
    return Long.parseLong(position.detail());
  }

  long currentScn() {
    return session.call(open -> Sql.number(open, "select current_scn from v$database"));
  }

  /** In this order, whatever commits after the last answer began after one of the first two. */
  Position now() {
    long before = currentScn();
    long oldestOpen =
        session.call(
            open ->
                Sql.number(open, "select min(start_scn) from v$transaction where start_scn > 0"));
    long start = oldestOpen == 0 ? before : Math.min(before, oldestOpen);
    return new Position(currentScn() + 1, Long.toString(start - 1));
  }

  /** Nothing says which transactions were open then, so all the redo that there is gets mined. */
  Position locate(Begin begin, List<CapturedTable> tables, Consumer<String> notes) {
    List<Log> logs = unbroken();
    Log oldest = logs.get(logs.size() - 1);
    long scn =
        begin instanceof Begin.AtEvent at
            ? logs.stream()
                .filter(log -> log.sequence() == at.event())
                .mapToLong(log -> log.firstScn() + 1)
                .findFirst()
                .orElse(0)
            : ((Begin.AtCsn) begin).csn();
    if (scn <= oldest.firstScn()) {
      throw new InputException(
          "the source has redo sequences %s to %s, after SCN %s; give a position among those"
              .formatted(oldest.sequence(), logs.get(0).sequence(), oldest.firstScn()));
    }
    Set<Long> altered =
        scn > currentScn() ? Set.of() : session.call(open -> alteredSince(open, scn));
    for (CapturedTable table : tables) {
      if (table.via().isEmpty() || altered.contains(table.id())) {
        throw new InputException(
            "%s has not been as it is now, with all its columns logged, since SCN %s; give a later position"
                .formatted(table.name(), scn));
      }
    }
    notes.accept(
        "Mining begins with redo sequence %s. It must reach back to the start of every transaction that was open at SCN %s."
            .formatted(oldest.sequence(), scn));
    return new Position(scn, Long.toString(oldest.firstScn()));
  }

  String needed(Position position) {
    long scn = minedAfter(position);
    return unbroken().stream()
            .filter(log -> log.firstScn() <= scn)
            .map(log -> "redo sequence " + log.sequence())
            .findFirst()
            .orElse("redo")
        + " from SCN "
        + scn;
  }

  void require(Position position) {
    List<Log> logs = unbroken();
    Log oldest = logs.get(logs.size() - 1);
    if (oldest.firstScn() > minedAfter(position)) {
      throw new Fault(
          Code.SOURCE_LOG_PURGED,
          "The extract needs the redo from SCN %s on, and the source has it only from sequence %s, SCN %s."
              .formatted(minedAfter(position), oldest.sequence(), oldest.firstScn()),
          "Restore the archived logs and START the extract. Or ALTER it with %s, which loses the changes between, and RELOAD its tables."
              .formatted(
                  oldest.firstScn() >= position.csn()
                      ? "EXTSEQNO " + oldest.sequence()
                      : "SCN " + position.csn()));
    }
  }

  /** From the current log back to the first gap. */
  private List<Log> unbroken() {
    List<Log> logs =
        session.call(
            open -> Sql.list(open, AVAILABLE, row -> new Log(row.getLong(1), row.getLong(2))));
    int count = 1;
    while (count < logs.size() && logs.get(count).sequence() == logs.get(0).sequence() - count) {
      count++;
    }
    return logs.subList(0, count);
  }

  private static Set<Long> alteredSince(Connection open, long scn) throws SQLException {
    try {
      return Set.copyOf(Sql.list(open, ALTERED_SINCE + EXACT_TIME, row -> row.getLong(1), scn));
    } catch (SQLException e) {
      if (e.getErrorCode() != SCN_FORGOTTEN) {
        throw e;
      }
      return Set.copyOf(Sql.list(open, ALTERED_SINCE + LOG_TIME, row -> row.getLong(1), scn));
    }
  }
}
