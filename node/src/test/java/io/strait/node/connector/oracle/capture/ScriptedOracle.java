package io.strait.node.connector.oracle.capture;

import static io.strait.node.connector.oracle.capture.ScriptedDictionary.LOGIN;

import io.strait.node.connector.debezium.Script;
import io.strait.node.connector.debezium.Script.Result;
import io.strait.node.connector.debezium.SourceDialect;
import io.strait.node.connector.jdbc.session.JdbcUrl;
import io.strait.node.connector.oracle.capture.ScriptedDictionary.Table;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A pluggable database and its LogMiner, as far as Strait and the connector ask about them. */
final class ScriptedOracle {
  static final Instant COMMITTED = Instant.parse("2031-03-14T02:30:00Z");

  private static final Map<String, Integer> OPERATIONS =
      Map.of("insert", 1, "delete", 2, "update", 3, "DECLAR", 9, " buf_c", 10, "Unsupp", 255);
  private static final int DDL = 5;
  private static final int START = 6;
  private static final int COMMIT = 7;
  private static final int ROLLBACK = 36;
  private static final int PIECE = 4000;

  /** Writes redo. The rows of one {@code synchronized (script)} are mined in one round. */
  final class Transaction {
    private final Map<String, Object> common;
    private Map<String, Object> next = Map.of();

    private Transaction(String user, String client) {
      byte[] xid = ByteBuffer.allocate(Long.BYTES).putLong(0x0a00_0100_0000_0000L + scn).array();
      common = Map.of("XID", xid, "USERNAME", user, "CLIENT_ID", client);
      log(START, Map.of());
    }

    /** Sets columns of V$LOGMNR_CONTENTS for the next statement. */
    Transaction with(Map<String, Object> columns) {
      next = columns;
      return this;
    }

    /** In the statement, {@code @} stands for the table and a backtick for a double quote. */
    Transaction on(Table table, String statement) {
      return verbatim(
          table,
          statement
              .replace("@", "`" + table.schema() + "`.`" + table.name() + "`")
              .replace('`', '"'));
    }

    Transaction verbatim(Table table, String sql) {
      for (int at = 0; at < sql.length(); at += PIECE) {
        Map<String, Object> row = new HashMap<>();
        row.put("SEG_OWNER", table.schema());
        row.put("TABLE_NAME", table.name());
        row.put("DATA_OBJ#", table.id());
        row.put("ROW_ID", "AAAR3sAAEAAAACXAAA");
        row.put("SQL_REDO", sql.substring(at, Math.min(sql.length(), at + PIECE)));
        row.put("CSF", at + PIECE < sql.length() ? 1 : 0);
        row.putAll(next);
        log(OPERATIONS.getOrDefault(sql.substring(0, 6), DDL), row);
      }
      next = Map.of();
      return this;
    }

    long commit() {
      return log(COMMIT, next);
    }

    void rollBack() {
      log(ROLLBACK, Map.of());
    }

    private long log(int operation, Map<String, Object> columns) {
      synchronized (script) {
        Map<String, Object> row = new HashMap<>(common);
        row.putAll(
            Map.of(
                "SCN", ++scn, "OPERATION_CODE", operation, "TIMESTAMP", COMMITTED, "THREAD#", 1));
        row.putAll(columns);
        redo.add(row);
        return (Long) row.get("SCN");
      }
    }
  }

  final Script script = new Script(19);

  final ScriptedDictionary dictionary = new ScriptedDictionary(script);

  private final List<Map<String, Object>> redo = new ArrayList<>();
  private final TreeMap<Long, Long> firstScns = new TreeMap<>(Map.of(40L, 900L));
  private long scn = 1000;

  /** Whether others commit too, so that no test waits for the connector's own next commit. */
  volatile boolean busy = true;

  ScriptedOracle() {
    answerStrait();
    answerConnector();
  }

  SourceDialect dialect(Access access) {
    return new OracleSource(
        access,
        new OracleVendor() {
          @Override
          public JdbcUrl parse(Endpoint endpoint) {
            return new JdbcUrl("", 0, "", Map.of());
          }

          @Override
          public Connection connect(JdbcUrl url, Owner owner) {
            return script.connect();
          }
        });
  }

  Table create(String schema, String name, String... columns) {
    return dictionary.create(schema, name, columns);
  }

  Transaction begin() {
    return beginAs("SHOP", "");
  }

  Transaction beginAs(String user, String client) {
    synchronized (script) {
      return new Transaction(user, client);
    }
  }

  /** Begins a new redo log, and deletes all before it. Returns its sequence. */
  long switchLogAndPurge() {
    synchronized (script) {
      long sequence = firstScns.lastKey() + 1;
      firstScns.clear();
      firstScns.put(sequence, ++scn);
      redo.clear();
      return sequence;
    }
  }

  private void answerStrait() {
    script.always("v\\$transaction", 0);
    script.on("(?i)select current_scn", (sql, given) -> Result.row(scn));
    script.on("^select sequence#", (sql, given) -> Result.row(firstScns.lastKey(), firstScn()));
    script.on(
        "set marks",
        (sql, given) -> {
          beginAs(LOGIN, "strait test")
              .on(
                  dictionary.marker(),
                  "update @ set `MARKS` = '2' where `ID` = '1' and `MARKS` = '1';")
              .commit();
          if (busy) {
            begin().commit();
          }
          return Result.none();
        });
  }

  private void answerConnector() {
    script.always(
        "^ALTER SESSION|^BEGIN|V\\$LOGMNR_LOGS|F.MEMBER, R.STATUS|GROUP#, BYTES|V\\$PARAMETER");
    script.always("COUNT\\(1\\) FROM|v\\$statname", 1, 1);
    script.always("NLS_CHARSET_ID", 873);
    script.always("NLS_NCHAR_CHARACTERSET", "AL16UTF16");
    script.always("SELECT LOG_MODE", "ARCHIVELOG");
    script.always("SUPPLEMENTAL_LOG_DATA_ALL", "KEY", "YES");
    script.always("MAX\\(BYTES\\)", 1L << 30);
    script.always("SYSTIMESTAMP", COMMITTED.atOffset(ZoneOffset.UTC));
    script.on(
        "SELECT STATUS, TYPE",
        (sql, given) ->
            named("STATUS, TYPE", Stream.of(Map.of("STATUS", "VALID", "TYPE", "LOCAL"))));
    script.on("MIN\\(FIRST_CHANGE#\\)", (sql, given) -> Result.row(firstScn()));
    script.on("^SELECT SEQUENCE#", (sql, given) -> Result.row(firstScns.lastKey()));
    script.on(
        "MIN\\(F.MEMBER\\)",
        (sql, given) ->
            Result.row(
                "redo.log",
                firstScn(),
                Long.MAX_VALUE,
                "NO",
                "CURRENT",
                "ONLINE",
                firstScns.lastKey(),
                "NO",
                "NO",
                1,
                1L << 30,
                null));
    script.on(
        "FROM V\\$THREAD",
        (sql, given) ->
            named(
                "THREAD#, STATUS, ENABLED, GROUPS, INSTANCE, OPEN_TIME, CURRENT_GROUP#, SEQUENCE#,"
                    + " CHECKPOINT_CHANGE#, CHECKPOINT_TIME, ENABLE_CHANGE#, ENABLE_TIME, DISABLE_CHANGE#,"
                    + " DISABLE_TIME, LAST_REDO_SEQUENCE#, LAST_REDO_BLOCK, LAST_REDO_CHANGE#, LAST_REDO_TIME, CON_ID",
                Stream.of(
                    Map.of(
                        "THREAD#",
                        1,
                        "STATUS",
                        "OPEN",
                        "ENABLED",
                        "PUBLIC",
                        "ENABLE_CHANGE#",
                        1,
                        "CHECKPOINT_CHANGE#",
                        firstScn(),
                        "LAST_REDO_CHANGE#",
                        scn))));
    script.on(
        "^UPDATE \"STRAIT_FLUSH\"",
        (sql, given) -> {
          beginAs(LOGIN, "strait test").commit();
          return Result.none();
        });
    script.on(
        "^SELECT (.*) FROM V\\$LOGMNR_CONTENTS .*SRC_CON_NAME = 'SHOPPDB'",
        (sql, given) -> {
          long after = Long.parseLong((String) given.get(0));
          long through = Long.parseLong((String) given.get(1));
          return named(
              sql.group(1),
              redo.stream()
                  .filter(
                      row -> (Long) row.get("SCN") > after && (Long) row.get("SCN") <= through));
        });
  }

  private long firstScn() {
    return firstScns.lastEntry().getValue();
  }

  private static Result named(String columns, Stream<Map<String, Object>> rows) {
    List<String> names = List.of(columns.strip().split(", ", -1));
    return new Result(
        names, List.of(), rows.map(row -> names.stream().map(row::get).toArray()).toList());
  }
}
