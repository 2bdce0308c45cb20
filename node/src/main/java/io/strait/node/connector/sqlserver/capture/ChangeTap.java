package io.strait.node.connector.sqlserver.capture;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.Tap;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.persistence.change.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Shows the connector one capture instance for each table, the one that the table's definition
 * belongs to. It would switch to any newer one by itself, and describe that by today's catalog.
 */
final class ChangeTap extends Tap {
  private static final String INSTANCES = "WITH ordered_change_tables";
  private static final String CHANGES = "SELECT cdc_data.";
  private static final int INSTANCE_NAME = 3;

  /** The driver's {@code TYPE_SS_SERVER_CURSOR_FORWARD_ONLY}. */
  private static final int SERVER_CURSOR = 2004;

  /** The driver keeps one fetch of each table in memory. */
  private static final int FETCH_ROWS = 500;

  private static final int FETCH_ROWS_WITH_LOBS = 20;

  /** What comes before and after the table's own columns in the query for its changes. */
  private static final Pattern AROUND_COLUMNS =
      Pattern.compile(
          "(?s)(?<head>.*?update_mask], ).*(?<tail>, TODATETIMEOFFSET\\(ltm\\..*\\.cdc\\.\\[(?<instance>.*)_CT] AS cdc_data .*)");

  private final Vendor vendor;
  private final Map<String, CapturedTable> byInstance = new HashMap<>();

  ChangeTap(Vendor vendor, List<CapturedTable> tables) {
    this.vendor = vendor;
    tables.forEach(table -> byInstance.put(table.via(), table));
  }

  @Override
  protected String rewrite(String sql) {
    if (sql.startsWith(CHANGES)) {
      Matcher query = partsOf(sql);
      return query.group("head")
          + tableOf(query).columns().stream().map(this::selected).collect(joining(", "))
          + query.group("tail").replace("ltm.tran_begin_time", "ltm.tran_end_time"); // the commit's
    }
    return sql.startsWith(INSTANCES)
        ? sql.replace("ct.start_lsn <= ?", "? IS NOT NULL").replace(" WHERE ct_sequence = 1", "")
        : sql.replace(
            ".cdc.change_tables WHERE start_lsn BETWEEN",
            ".cdc.change_tables WHERE 1 = 0 AND start_lsn BETWEEN");
  }

  /** The connector names it bare, though it joins a table that has a tran_id and the like. */
  private String selected(Column column) {
    String name = vendor.quote(column.name());
    return SqlServerValues.selected(column, "cdc_data." + name) + " as " + name;
  }

  private static Matcher partsOf(String sql) {
    Matcher query = AROUND_COLUMNS.matcher(sql);
    if (!query.matches()) {
      throw new IllegalStateException("The connector's query is not known: " + sql);
    }
    return query;
  }

  private CapturedTable tableOf(Matcher query) {
    return requireNonNull(byInstance.get(query.group("instance").replace("]]", "]")));
  }

  /** The connector reads all tables at once, and the driver would keep all but one in memory. */
  @Override
  protected @Nullable PreparedStatement prepare(Connection connection, String sql)
      throws SQLException {
    if (!sql.startsWith(CHANGES)) {
      return null;
    }
    PreparedStatement statement =
        connection.prepareStatement(sql, SERVER_CURSOR, ResultSet.CONCUR_READ_ONLY);
    statement.setFetchSize(
        tableOf(partsOf(sql)).hasLargeColumns() ? FETCH_ROWS_WITH_LOBS : FETCH_ROWS);
    return statement;
  }

  @Override
  protected @Nullable Answers rowsOf(String sql, ResultSet rows) {
    if (sql.startsWith(INSTANCES)) {
      return (method, arguments, call) -> method.equals("next") ? nextOwn(rows) : call.proceed();
    } else if (sql.startsWith(CHANGES)) {
      return (method, arguments, call) ->
          method.equals("getObject")
              ? SqlServerValues.read(rows, (Integer) arguments[0])
              : call.proceed();
    }
    return null;
  }

  private boolean nextOwn(ResultSet rows) throws SQLException {
    while (rows.next()) {
      if (byInstance.containsKey(rows.getString(INSTANCE_NAME))) {
        return true;
      }
    }
    return false;
  }
}
