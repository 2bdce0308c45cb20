package io.strait.node.connector.oracle.capture;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.oracle.capture.RedoRow.Operation;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.memory.RowLimit;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * LogMiner, on a session of its own. It starts and ends for each reading, which frees its memory on
 * the server.
 */
final class LogMiner {
  interface Reader {
    void accept(RedoRow row) throws InterruptedException;
  }

  /** The redo after one SCN, through another. */
  record Range(long after, long through) {}

  private static final int FETCH_ROWS = 2000;
  private static final int LONGEST_LIST = 1000;
  private static final int STATUS_UNDECODED = 2;
  private static final String NO_ROW = "AAAAAAAAAAAA";

  private static final String FORMATS =
      """
      alter session set NLS_DATE_FORMAT = '%s' NLS_TIMESTAMP_FORMAT = '%<s.FF9' \
      NLS_TIMESTAMP_TZ_FORMAT = '%<s.FF9 TZH:TZM' NLS_NUMERIC_CHARACTERS = '.,'"""
          .formatted(OracleValues.SECONDS);

  private static final String ADD =
      "begin sys.dbms_logmnr.add_logfile(logfilename => ?, options => sys.dbms_logmnr.addfile); end;";
  private static final String START =
      """
      begin sys.dbms_logmnr.start_logmnr(startscn => ?, endscn => ?,
        options => sys.dbms_logmnr.dict_from_online_catalog + sys.dbms_logmnr.no_rowid_in_stmt); end;""";
  private static final String END = "begin sys.dbms_logmnr.end_logmnr(); end;";

  private static final String CONTENTS =
      """
      select scn, operation_code, xidusn, xidslt, xidsqn, xid, rollback, data_obj#, seg_owner, table_name,
        row_id, status, info, username, client_id, timestamp, csf, %s
      from v$logmnr_contents where scn > ? and scn <= ?%s
        and (operation_code in (%s) or operation_code in (%s) and (seg_owner is null or seg_owner in (%s))%s)""";

  private static final String STATEMENT =
      "case when operation_code in ("
          + Operation.codes(Operation.PIECE, Operation.INTERNAL)
          + ") then null else sql_redo end";
  private static final String ROW_IDS =
      " or operation_code = 0 and rollback = 0 and row_id not like '%" + NO_ROW + "'";

  private final JdbcSession session;
  private final RedoLogs logs;
  private final String container;
  private final List<String> schemas;

  /**
   * @param container empty in a database that has none
   */
  LogMiner(JdbcSession session, String container, List<CapturedTable> tables) {
    this.session = session;
    this.container = container;
    logs = new RedoLogs(session);
    // The redo of a table that has been dropped is nobody's.
    schemas =
        Stream.concat(Stream.of("UNKNOWN"), tables.stream().map(table -> table.name().schema()))
            .distinct()
            .toList();
    if (!container.isEmpty()) {
      session.execute("alter session set container = cdb$root");
    }
    // After the change of container, which need not keep the session's settings.
    session.execute(FORMATS);
    session.execute("alter session set time_zone = '+00:00'");
  }

  RedoLogs logs() {
    return logs;
  }

  /** Without statements. */
  void survey(Range range, long through, Reader reader) throws SQLException, InterruptedException {
    read(range, through, query("null", ""), List.of(), reader);
  }

  /**
   * With statements. Of the redo through {@code mined}, only that of the {@code earlier}
   * transactions is wanted.
   */
  void fetch(Range range, long through, long mined, Set<String> earlier, Reader reader)
      throws SQLException, InterruptedException {
    String query = query(STATEMENT, ROW_IDS);
    if (earlier.isEmpty() || earlier.size() > LONGEST_LIST) {
      read(range, through, query, List.of(), reader);
      return;
    }
    List<Object> more = new ArrayList<>(List.of(mined));
    earlier.forEach(xid -> more.add(xid.substring(0, xid.lastIndexOf('.'))));
    read(
        range,
        through,
        query + " and (scn > ? or xidusn || '.' || xidslt in (" + places(earlier.size()) + "))",
        more,
        reader);
  }

  private String query(String statement, String also) {
    return CONTENTS.formatted(
        statement,
        container.isEmpty() ? "" : " and src_con_name = ?",
        Operation.codes(
            Operation.START,
            Operation.COMMIT,
            Operation.ROLLBACK,
            Operation.DDL,
            Operation.MISSING_SCN,
            Operation.REPLICATION_MARKER),
        Operation.codes(
            Operation.INSERT,
            Operation.UPDATE,
            Operation.DELETE,
            Operation.LOCATOR,
            Operation.PIECE,
            Operation.UNSUPPORTED),
        places(schemas.size()),
        also);
  }

  private static String places(int count) {
    return String.join(",", Collections.nCopies(count, "?"));
  }

  private void read(Range range, long through, String query, List<Object> more, Reader reader)
      throws SQLException, InterruptedException {
    Connection open = session.connection();
    ZoneOffset clock =
        ZoneOffset.of(Sql.text(open, "select to_char(systimestamp, 'TZH:TZM') from dual"));
    for (String file : logs.files(range)) {
      Sql.update(open, ADD, file);
    }
    Sql.update(open, START, range.after(), range.through());
    List<Object> parameters = new ArrayList<>(List.of(range.after(), through));
    if (!container.isEmpty()) {
      parameters.add(container);
    }
    parameters.addAll(schemas);
    parameters.addAll(more);
    try (PreparedStatement statement = open.prepareStatement(query)) {
      statement.setFetchSize(FETCH_ROWS);
      try (ResultSet rows = Sql.bind(statement, parameters.toArray()).executeQuery()) {
        while (rows.next()) {
          boolean internalDdl = Sql.orEmpty(rows, 13).startsWith("INTERNAL DDL");
          RedoRow row = row(rows, clock);
          if (row.operation() == Operation.MISSING_SCN) {
            throw new Fault(
                Code.SOURCE_LOG_PURGED,
                "LogMiner lacks a part of the redo at SCN " + row.scn() + ".",
                "Restore the archived logs, then START the extract.");
          } else if (!internalDdl || row.operation() != Operation.DDL) {
            reader.accept(row);
          }
        }
      }
    }
    Sql.execute(open, END);
  }

  private static RedoRow row(ResultSet row, ZoneOffset clock) throws SQLException {
    byte[] xid = Arrays.copyOf(requireNonNullElse(row.getBytes(6), new byte[0]), Long.BYTES);
    String name = row.getString(10);
    String rowId = Sql.orEmpty(row, 11);
    LocalDateTime time = row.getObject(16, LocalDateTime.class);
    return new RedoRow(
        row.getLong(1),
        Operation.of(row.getInt(2)),
        row.getLong(3) + "." + row.getLong(4) + "." + row.getLong(5),
        ByteBuffer.wrap(xid).getLong(),
        row.getInt(7) == 1,
        row.getLong(8),
        name == null ? null : new TableName(Sql.orEmpty(row, 9), name),
        rowId.endsWith(NO_ROW) ? "" : rowId,
        row.getInt(12) == STATUS_UNDECODED && row.getString(13) != null,
        Sql.orEmpty(row, 15).startsWith("strait ") ? RedoRow.REPLICAT : Sql.orEmpty(row, 14),
        time == null ? Instant.now() : time.toInstant(clock),
        statement(row));
  }

  /**
   * One of more than 4000 bytes goes on in the next rows. One that is too long for any row is cut,
   * and will not parse.
   */
  private static String statement(ResultSet row) throws SQLException {
    StringBuilder sql = new StringBuilder(Sql.orEmpty(row, 18));
    while (row.getInt(17) == 1) {
      if (!row.next()) {
        throw new Fault(Code.DATABASE_UNAVAILABLE, "LogMiner's rows ended inside a statement.", "");
      } else if (sql.length() < RowLimit.BYTES) {
        sql.append(Sql.orEmpty(row, 18));
      }
    }
    return sql.toString();
  }
}
