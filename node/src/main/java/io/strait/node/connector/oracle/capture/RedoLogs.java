package io.strait.node.connector.oracle.capture;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.strait.config.InputException;
import io.strait.config.command.Begin;
import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.oracle.capture.RedoThread.Log;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Position;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The redo that the source still has, in all its threads. A position's detail is the SCN after
 * which mining must begin: before any transaction that commits at the position or later.
 */
final class RedoLogs {
  private static final String THREADS =
      """
      select thread#, status, enable_change#, disable_change#,
        decode(status, 'OPEN', last_redo_change#, greatest(coalesce(checkpoint_change#, 0), coalesce(disable_change#, 0)))
      from v$thread order by thread#""";

  /** Archived copies come first, since an online log can be overwritten while it is read. */
  private static final String LOGS =
      """
      select thread#, sequence#, first_change#, next_change#, decode(status, 'A', name), dest_id
      from v$archived_log where next_change# > ? and standby_dest = 'NO'
        and resetlogs_change# = (select resetlogs_change# from v$database)
      union all
      select l.thread#, l.sequence#, l.first_change#,
        decode(l.status, 'CURRENT', 9000000000000000000, l.next_change#), f.member, 1000
      from v$log l join v$logfile f on f.group# = l.group#
      where l.status in ('CURRENT', 'ACTIVE', 'INACTIVE') and coalesce(f.status, 'STALE') = 'STALE'
      order by 6, 5""";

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
                Sql.number(open, "select min(start_scn) from gv$transaction where start_scn > 0"));
    long start = oldestOpen == 0 ? before : Math.min(before, oldestOpen);
    return new Position(currentScn() + 1, Long.toString(start - 1));
  }

  /**
   * All redo through this SCN is on disk, in every thread; one that opens after the first question
   * writes above it. LogMiner reads one SCN beyond the last that it is given.
   */
  long written() {
    long current = currentScn();
    return threads().stream()
        .filter(RedoThread::open)
        .mapToLong(thread -> thread.written() - 1)
        .reduce(current, Math::min);
  }

  /** The last SCN before any thread's first log switch after this one. */
  long beforeSwitch(long scn) {
    return threads(scn).stream()
        .flatMap(thread -> thread.after(scn + 1).stream())
        .mapToLong(log -> log.next() - 1)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** Nothing says which transactions were open then, so all the redo that there is gets mined. */
  Position locate(Begin begin, List<CapturedTable> tables, Consumer<String> notes) {
    List<RedoThread> threads = threads(0);
    long oldest = completeAfter(threads);
    List<RedoThread> writers = writers(threads, oldest);
    if (begin instanceof Begin.AtEvent && writers.size() > 1) {
      throw new InputException(
          "each of the source's redo threads has its own sequences; give an SCN above " + oldest);
    }
    long scn =
        begin instanceof Begin.AtEvent at
            ? writers.get(0).after(oldest).stream()
                .filter(log -> log.sequence() == at.event())
                .mapToLong(log -> Math.max(oldest, log.first()) + 1)
                .findFirst()
                .orElse(0)
            : ((Begin.AtCsn) begin).csn();
    if (scn <= oldest) {
      throw new InputException(
          "the source has redo sequences %s, after SCN %s; give a position among those"
              .formatted(
                  byThread(
                      threads,
                      oldest,
                      logs ->
                          logs.get(logs.size() - 1).sequence() + " to " + logs.get(0).sequence()),
                  oldest));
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
            .formatted(sequences(threads, oldest), scn));
    return new Position(scn, Long.toString(oldest));
  }

  String needed(Position position) {
    long scn = minedAfter(position);
    List<RedoThread> threads = threads(scn);
    return (completeAfter(threads) > scn ? "redo" : "redo sequence " + sequences(threads, scn))
        + " from SCN "
        + scn;
  }

  void require(Position position) {
    long scn = minedAfter(position);
    List<RedoThread> threads = threads(scn);
    long oldest = completeAfter(threads);
    if (oldest > scn) {
      List<RedoThread> writers = writers(threads, oldest);
      throw new Fault(
          Code.SOURCE_LOG_PURGED,
          "The extract needs the redo from SCN %s on, and the source has it only from sequence %s, SCN %s."
              .formatted(scn, sequences(threads, oldest), oldest),
          "Restore the archived logs and START the extract. Or ALTER it with %s, which loses the changes between, and RELOAD its tables."
              .formatted(
                  oldest >= position.csn() && writers.size() == 1
                      ? "EXTSEQNO " + sequences(threads, oldest)
                      : "SCN " + Math.max(position.csn(), oldest + 1)));
    }
  }

  /**
   * Fails as for a missing file, so that the reader's own position decides what the operator is
   * told.
   */
  List<String> files(LogMiner.Range range) throws SQLException {
    List<RedoThread> threads = threads(range.after());
    if (completeAfter(threads) > range.after()) {
      throw new SQLException(
          "the redo after SCN " + range.after() + " has a gap", "72000", Mining.MISSING_LOG);
    }
    return threads.stream()
        .flatMap(thread -> thread.after(range.after()).stream())
        .filter(log -> log.first() <= range.through() + 1)
        .map(log -> requireNonNull(log.file()))
        .toList();
  }

  private static long completeAfter(List<RedoThread> threads) {
    long first =
        threads.stream()
            .flatMap(thread -> thread.logs().values().stream())
            .mapToLong(Log::first)
            .min()
            .orElse(0);
    return threads.stream().mapToLong(RedoThread::completeAfter).reduce(first, Math::max);
  }

  private static List<RedoThread> writers(List<RedoThread> threads, long scn) {
    return threads.stream().filter(thread -> !thread.after(scn).isEmpty()).toList();
  }

  private static String sequences(List<RedoThread> threads, long scn) {
    return byThread(threads, scn, logs -> Long.toString(logs.get(logs.size() - 1).sequence()));
  }

  private static String byThread(
      List<RedoThread> threads, long scn, Function<List<Log>, String> text) {
    List<RedoThread> writers = writers(threads, scn);
    return writers.stream()
        .map(
            thread ->
                text.apply(thread.after(scn))
                    + (writers.size() > 1 ? " of thread " + thread.number() : ""))
        .collect(joining(" and "));
  }

  /**
   * With the logs that mining after this SCN takes. Older ones are looked up only to explain a gap.
   */
  private List<RedoThread> threads(long scn) {
    List<RedoThread> threads = threads();
    Map<Integer, RedoThread> byNumber =
        threads.stream().collect(toMap(RedoThread::number, thread -> thread));
    Sql.RowMapper<Map.Entry<Integer, Log>> mapper =
        row ->
            Map.entry(
                row.getInt(1),
                new Log(row.getLong(2), row.getLong(3), row.getLong(4), row.getString(5)));
    for (Map.Entry<Integer, Log> log : session.call(open -> Sql.list(open, LOGS, mapper, scn))) {
      RedoThread thread = byNumber.get(log.getKey());
      if (thread != null) {
        thread
            .logs()
            .merge(
                log.getValue().sequence(),
                log.getValue(),
                (first, later) -> first.file() != null ? first : later);
      }
    }
    return scn > 0 && completeAfter(threads) > scn ? threads(0) : threads;
  }

  private List<RedoThread> threads() {
    return session.call(
        open ->
            Sql.list(
                open,
                THREADS,
                row ->
                    new RedoThread(
                        row.getInt(1),
                        "OPEN".equals(row.getString(2)),
                        row.getLong(3),
                        row.getLong(4),
                        row.getLong(5),
                        new TreeMap<>())));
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
