package io.strait.node.connector.oracle.capture;

import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.debezium.Script.Result;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The redo threads of a {@link ScriptedOracle}, their logs, and LogMiner. A session shows only what
 * the logs that were added to it hold, and of a transaction whose start it has not seen it knows
 * neither the user nor, for an undo, the sequence.
 */
final class ScriptedRedo {
  /**
   * A row is shown only by a session that reaches this SCN, as the first row of a statement with
   * LOBs is.
   */
  static final String COMPLETE_AT = "complete at";

  /** A row is listed among those of this SCN, and not in the place of its own. */
  static final String LISTED_AT = "listed at";

  /** The first survey that comes to a row ends before it. */
  static final String UNWRITTEN = "unwritten";

  private static final long FOR_EVER = 9_000_000_000_000_000_000L;
  private static final int PIECE = 4000;
  private static final List<String> COLUMNS =
      List.of(
          "SCN",
          "OPERATION_CODE",
          "XIDUSN",
          "XIDSLT",
          "XIDSQN",
          "XID",
          "ROLLBACK",
          "DATA_OBJ#",
          "SEG_OWNER",
          "TABLE_NAME",
          "ROW_ID",
          "STATUS",
          "INFO",
          "USERNAME",
          "CLIENT_ID",
          "TIMESTAMP",
          "CSF",
          "SQL_REDO");

  private static final class Log {
    final int thread;
    final long sequence;
    final long first;
    long next = FOR_EVER;
    boolean deleted;

    Log(int thread, long sequence, long first) {
      this.thread = thread;
      this.sequence = sequence;
      this.first = first;
    }

    String file() {
      return (next == FOR_EVER ? "online_" : "archived_") + thread + "_" + sequence;
    }
  }

  private final Script script;
  private final UnaryOperator<Map<String, Object>> asOfToday;
  private final List<Log> logs = new ArrayList<>(List.of(new Log(1, 40, 900)));
  private final NavigableMap<Long, List<Map<String, Object>>> rows = new TreeMap<>();
  private final Map<Integer, Long> written = new TreeMap<>(Map.of(1, 1000L));
  private final Set<Integer> closed = new HashSet<>();

  /** A connection's state. Each reader has its own thread. */
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<Set<Object>> added = ThreadLocal.withInitial(HashSet::new);

  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<long[]> range = new ThreadLocal<>();

  /** What the next readings fail with, half way through. */
  final Queue<SQLException> failures = new ConcurrentLinkedQueue<>();

  /** How many rows have been sent with their statements. */
  final AtomicLong fetched = new AtomicLong();

  long scn = 1000;
  private int looks;

  ScriptedRedo(Script script, UnaryOperator<Map<String, Object>> asOfToday) {
    this.script = script;
    this.asOfToday = asOfToday;
    script.on("^select current_scn", (sql, given) -> Result.row(scn));
    script.on("^select thread#, status", (sql, given) -> threads());
    script.on(
        "^select thread#, sequence#",
        (sql, given) ->
            Result.of(
                logs.stream()
                    .filter(log -> log.next > (Long) given.get(0))
                    .map(
                        log ->
                            new Object[] {
                              log.thread,
                              log.sequence,
                              log.first,
                              log.next,
                              log.deleted ? null : log.file()
                            })));
    script.on(
        "add_logfile",
        (sql, given) -> {
          if (logs.stream().noneMatch(log -> !log.deleted && log.file().equals(given.get(0)))
              || !added.get().add(given.get(0))) {
            throw new SQLException("ORA-01284: file cannot be opened", "72000", 1284);
          }
          return Result.none();
        });
    script.on(
        "start_logmnr",
        (sql, given) -> {
          range.set(new long[] {(Long) given.get(0), (Long) given.get(1)});
          return Result.none();
        });
    script.on(
        "end_logmnr",
        (sql, given) -> {
          added.remove();
          range.remove();
          return Result.none();
        });
    script.on("v\\$logmnr_contents", (sql, given) -> contents(sql.replaceFirst("$0"), given));
  }

  long write(int thread, Map<String, Object> row) {
    synchronized (script) {
      row.putIfAbsent("SCN", ++scn);
      row.put("log", current(thread));
      rows.computeIfAbsent(
              (Long) row.getOrDefault(LISTED_AT, row.get("SCN")), any -> new ArrayList<>())
          .add(row);
      return (Long) row.get("SCN");
    }
  }

  /** Starts an instance, for the first time or again. */
  void open(int thread) {
    synchronized (script) {
      closed.remove(thread);
      logs.add(
          new Log(thread, written.containsKey(thread) ? current(thread).sequence + 1 : 1, ++scn));
      written.put(thread, scn);
    }
  }

  void close(int thread) {
    synchronized (script) {
      closed.add(thread);
      written.put(thread, ++scn);
      current(thread).next = scn;
    }
  }

  boolean isOpen(int thread) {
    return written.containsKey(thread) && !closed.contains(thread);
  }

  /** Returns the new sequence. */
  long switchLog(int thread) {
    synchronized (script) {
      Log full = current(thread);
      full.next = ++scn;
      logs.add(new Log(thread, full.sequence + 1, scn));
      return full.sequence + 1;
    }
  }

  /** Deletes the thread's archived logs that have nothing after an SCN. */
  void purge(int thread, long through) {
    synchronized (script) {
      logs.stream()
          .filter(log -> log.thread == thread && log.next <= through)
          .forEach(log -> log.deleted = true);
      rows.headMap(through, true)
          .values()
          .removeIf(same -> same.stream().allMatch(row -> ((Log) row.get("log")).deleted));
    }
  }

  private Log current(int thread) {
    return logs.stream()
        .filter(log -> log.thread == thread)
        .reduce((older, newer) -> newer)
        .orElseThrow();
  }

  /** The other instances write their redo later than the one that is asked. */
  private Result threads() {
    looks++;
    written.replaceAll(
        (thread, last) -> isOpen(thread) && (thread == 1 || looks % 3 == 0) ? scn : last);
    return Result.of(
        written.keySet().stream()
            .map(
                thread ->
                    new Object[] {
                      thread,
                      isOpen(thread) ? "OPEN" : "CLOSED",
                      logs.stream()
                          .filter(log -> log.thread == thread)
                          .findFirst()
                          .orElseThrow()
                          .first,
                      0,
                      written.get(thread)
                    }));
  }

  private Result contents(String query, List<Object> given) throws SQLException {
    long from = range.get()[0];
    long to = range.get()[1];
    boolean statements = query.contains("sql_redo");
    Set<Integer> codes = new HashSet<>();
    Pattern.compile("operation_code (?:in \\(|= )([\\d, ]+)")
        .matcher(query.substring(query.indexOf(" where ")))
        .results()
        .forEach(
            list ->
                Stream.of(list.group(1).split(","))
                    .forEach(code -> codes.add(Integer.valueOf(code.strip()))));
    long onlySlotsThrough =
        given.stream()
            .skip(2)
            .filter(Long.class::isInstance)
            .mapToLong(Long.class::cast)
            .findFirst()
            .orElse(0);
    Set<Object> begun = new HashSet<>();
    List<Object[]> shown = new ArrayList<>();
    for (List<Map<String, Object>> same : rows.subMap(from, true, to, true).values()) {
      for (Map<String, Object> stored : same) {
        Log log = (Log) stored.get("log");
        if (!added.get().contains(log.file())
            && added.get().contains(log.file().replace("archived", "online"))) {
          throw new SQLException("ORA-00310: archived log contains another sequence", "72000", 310);
        }
        if (!statements && stored.remove(UNWRITTEN) != null) {
          return new Result(List.of(), List.of(), shown);
        }
        long at = (Long) stored.get("SCN");
        int code = (Integer) stored.get("OPERATION_CODE");
        if (code == 6) {
          begun.add(stored.get("XID"));
        }
        if (added.get().contains(log.file())
            && at <= written.get(log.thread)
            && (Long) stored.getOrDefault(COMPLETE_AT, at) <= to
            && at > (Long) given.get(0)
            && at <= (Long) given.get(1)
            && codes.contains(code)
            && (at > onlySlotsThrough
                || given.contains(stored.get("XIDUSN") + "." + stored.get("XIDSLT")))) {
          Map<String, Object> row = asOfToday.apply(new HashMap<>(stored));
          if (!begun.contains(row.get("XID"))) {
            row.putAll(Map.of("USERNAME", "UNKNOWN", "CLIENT_ID", ""));
            if (code == 36 || row.containsKey("ROLLBACK")) {
              row.put("XIDSQN", 0xffffffffL);
            }
          }
          if (code == 5 || row.get("SEG_OWNER") == null || given.contains(row.get("SEG_OWNER"))) {
            show(row, statements, shown);
          }
        }
      }
    }
    if (!failures.isEmpty()) {
      shown.add(shown.size() / 2, new Object[] {failures.remove()});
    }
    return new Result(List.of(), List.of(), shown);
  }

  private void show(Map<String, Object> row, boolean statements, List<Object[]> into) {
    String sql = (String) row.getOrDefault("SQL_REDO", "");
    if (statements && "SHOP".equals(row.get("SEG_OWNER"))) {
      fetched.incrementAndGet();
    }
    for (int at = 0; at == 0 || at < sql.length(); at += PIECE) {
      row.put(
          "SQL_REDO",
          statements ? sql.substring(at, Math.min(sql.length(), at + PIECE)).intern() : null);
      row.put("CSF", at + PIECE < sql.length() ? 1 : 0);
      into.add(COLUMNS.stream().map(row::get).toArray());
    }
  }
}
