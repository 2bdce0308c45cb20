package io.strait.node.connector.sqlserver.capture;

import io.strait.node.connector.debezium.Tap;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;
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

  private final Set<String> instances;

  ChangeTap(Set<String> instances) {
    this.instances = instances;
  }

  @Override
  protected String rewrite(String sql) {
    if (sql.startsWith(CHANGES)) {
      return sql.replace("ltm.tran_begin_time", "ltm.tran_end_time"); // the time of the commit
    }
    return sql.startsWith(INSTANCES)
        ? sql.replace("ct.start_lsn <= ?", "? IS NOT NULL").replace(" WHERE ct_sequence = 1", "")
        : sql.replace(
            ".cdc.change_tables WHERE start_lsn BETWEEN",
            ".cdc.change_tables WHERE 1 = 0 AND start_lsn BETWEEN");
  }

  /** The connector reads all tables at once, and the driver would keep all but one in memory. */
  @Override
  protected @Nullable PreparedStatement prepare(Connection connection, String sql)
      throws SQLException {
    return sql.startsWith(CHANGES)
        ? connection.prepareStatement(sql, SERVER_CURSOR, ResultSet.CONCUR_READ_ONLY)
        : null;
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
      if (instances.contains(rows.getString(INSTANCE_NAME))) {
        return true;
      }
    }
    return false;
  }
}
