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
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A pluggable database and its LogMiner, as far as Strait asks about them. */
final class ScriptedOracle {
  static final Instant COMMITTED = Instant.parse("2031-03-14T02:30:00Z");
  static final String NO_ROW_ID = "AAAAAAAAAAAAAAAAAA";

  /** The statement as LogMiner shows it once its table has been altered again. */
  static final String NUMBERED = "numbered";

  private static final Map<String, Integer> OPERATIONS =
      Map.of(
          "insert", 1, "delete", 2, "update", 3, "DECLAR", 9, " buf_c", 10, "XML DO", 68, "Unsupp",
          255);
  private static final int INTERNAL = 0;
  private static final int DDL = 5;
  private static final int START = 6;
  private static final int COMMIT = 7;
  private static final int ROLLBACK = 36;

  /** Writes redo. The rows of one {@code synchronized (script)} reach the disk together. */
  final class Transaction {
    final long start;
    private final int thread;
    private final int slot =
        IntStream.iterate(0, each -> each + 1).filter(slots::add).findFirst().orElseThrow();
    private final Map<String, Object> common;
    private Map<String, Object> next = Map.of();

    private Transaction(int thread, String user, String client) {
      this.thread = thread;
      common =
          Map.of(
              "XID",
              ByteBuffer.allocate(Long.BYTES).putLong(redo.scn).array(),
              "XIDUSN",
              10 + slot % 3,
              "XIDSLT",
              slot / 3,
              "XIDSQN",
              redo.scn,
              "USERNAME",
              user,
              "CLIENT_ID",
              client,
              "TIMESTAMP",
              LocalDateTime.ofInstant(clock, ZoneOffset.ofHours(2)));
      start = log(START, Map.of());
    }

    String xid() {
      return common.get("XIDUSN") + "." + common.get("XIDSLT") + "." + common.get("XIDSQN");
    }

    /** Sets columns of V$LOGMNR_CONTENTS for the next statement. */
    Transaction with(Map<String, Object> columns) {
      next = new HashMap<>(next);
      next.putAll(columns);
      return this;
    }

    /** The next statement is of this row. */
    Transaction at(long row) {
      return with(Map.of("ROW_ID", row == 0 ? NO_ROW_ID : rowId(row)));
    }

    /** The next statement undoes a change of this row. */
    Transaction undoing(long row) {
      return at(row).with(Map.of("ROLLBACK", 1));
    }

    /** In the statement, {@code @} stands for the table and a backtick for a double quote. */
    Transaction on(Table table, String statement) {
      return verbatim(
          table,
          statement
              .replace("@", "`" + table.schema() + "`.`" + table.name() + "`")
              .replace('`', '"'));
    }

    /** An empty statement is the row that ends a change with LOBs. */
    Transaction verbatim(Table table, String sql) {
      synchronized (script) {
        int operation =
            sql.isEmpty() ? INTERNAL : OPERATIONS.getOrDefault(sql.substring(0, 6), DDL);
        Map<String, Object> row =
            new HashMap<>(
                Map.of(
                    "SEG_OWNER",
                    table.schema(),
                    "TABLE_NAME",
                    table.name(),
                    "DATA_OBJ#",
                    table.id(),
                    "ROW_ID",
                    rowId(redo.scn),
                    "SQL_REDO",
                    sql));
        row.putAll(next);
        next = Map.of();
        long scn = log(operation, row);
        if (operation == DDL && sql.startsWith("alter")) {
          alteredAt.put(table.id(), scn);
        }
        return this;
      }
    }

    long commit() {
      return end(COMMIT);
    }

    void rollBack() {
      end(ROLLBACK);
    }

    private long end(int operation) {
      synchronized (script) {
        slots.remove(slot);
        return log(
            operation,
            with(Map.of("TIMESTAMP", LocalDateTime.ofInstant(clock, ZoneOffset.ofHours(2)))).next);
      }
    }

    private long log(int operation, Map<String, Object> columns) {
      Map<String, Object> row = new HashMap<>(common);
      row.put("OPERATION_CODE", operation);
      row.putAll(columns);
      return redo.write(thread, row);
    }
  }

  final Script script = new Script(19);
  final ScriptedRedo redo = new ScriptedRedo(script, this::asOfToday);

  /** Today's table of each object, a partition too. */
  final Map<Long, Table> objects = new ConcurrentHashMap<>();

  final ScriptedDictionary dictionary;
  volatile Instant clock = COMMITTED;

  /** When the pluggable database was last flashed back. */
  volatile long resetAt;

  private final Set<Integer> slots = new HashSet<>();
  private final Map<Long, Long> alteredAt = new HashMap<>();
  private int marks;

  ScriptedOracle() {
    answerMining();
    dictionary = new ScriptedDictionary(script);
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
    Table table = dictionary.create(schema, name, columns);
    objects.put(table.id(), table);
    return table;
  }

  Transaction begin() {
    return beginOn(1);
  }

  Transaction beginOn(int thread) {
    synchronized (script) {
      return new Transaction(thread, "SHOP", "");
    }
  }

  Transaction beginAs(String user, String client) {
    synchronized (script) {
      return new Transaction(1, user, client);
    }
  }

  /** Begins a new redo log, and deletes all before it. Returns its sequence. */
  long switchLogAndPurge() {
    synchronized (script) {
      long sequence = redo.switchLog(1);
      redo.purge(1, redo.scn);
      return sequence;
    }
  }

  static String rowId(long row) {
    return "AAAR3sAAE"
        + Base64.getEncoder()
            .encodeToString(ByteBuffer.allocate(9).put((byte) 0).putLong(row).array())
            .substring(3);
  }

  /**
   * Gives the answer to {@link RedoObjects#columnsToday}: a name, Y if nullable, and a default's
   * length, for each.
   */
  void columnsToday(Function<Object, Stream<Object[]>> byTableId) {
    script.on(
        "^select c.column_name, c.nullable",
        (sql, given) -> Result.of(byTableId.apply(given.get(0))));
  }

  private Map<String, Object> asOfToday(Map<String, Object> row) {
    Object id = row.getOrDefault("DATA_OBJ#", 0L);
    if (!row.get("OPERATION_CODE").equals(DDL)
        && objects.containsKey(id)
        && !row.containsKey("STATUS")) {
      row.put("TABLE_NAME", objects.get(id).name());
    }
    if (row.containsKey(NUMBERED) && alteredAt.getOrDefault(id, 0L) > (Long) row.get("SCN")) {
      row.putAll(
          Map.of(
              "STATUS", 2, "INFO", "Dictionary Version Mismatch", "SQL_REDO", row.get(NUMBERED)));
    }
    return row;
  }

  private void answerMining() {
    script.always("gv\\$transaction|^select count\\(t.iot_type", 0);
    script.on("v\\$pdb_incarnation", (sql, given) -> Result.row(resetAt));
    script.always("^select to_char\\(systimestamp", "+02:00");
    script.always("^select decode\\(sys_context\\('USERENV', 'CON_ID'", "SHOPPDB");
    columnsToday(table -> Stream.empty());
    script.always("ref_ptn");
    script.on(
        "^select whole.object_id",
        (sql, given) ->
            Result.of(
                Stream.ofNullable(objects.get(given.get(0)))
                    .map(table -> new Object[] {table.id(), table.schema(), table.name()})));
    script.on(
        "set marks = marks( \\+ 1)?",
        (sql, given) -> {
          int before = marks;
          marks += sql.group(1) == null ? 0 : 1;
          beginAs(LOGIN, "strait test")
              .on(
                  dictionary.marker(),
                  "update @ set `MARKS` = '%s' where `ID` = '1' and `MARKS` = '%s';"
                      .formatted(marks, before))
              .commit();
          return Result.none();
        });
  }
}
