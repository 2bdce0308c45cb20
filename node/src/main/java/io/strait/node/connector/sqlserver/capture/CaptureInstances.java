package io.strait.node.connector.sqlserver.capture;

import io.strait.config.names.Lsn;
import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The change tables of a database. Each has the columns that its table had when it was made, and a
 * table can have two.
 */
final class CaptureInstances {
  /**
   * A capture instance.
   *
   * @param table as it is called now; null if it has been dropped
   * @param start the commit number from which it has all changes
   */
  record Instance(String name, long tableId, @Nullable TableName table, long start) {}

  private static final String OWN = "strait_";
  private static final int LOCK_TIMEOUT = 1222;
  private static final int DEADLOCK = 1205;

  private static final String ALL =
      """
      select capture_instance, source_object_id, object_schema_name(source_object_id),
        object_name(source_object_id), start_lsn
      from cdc.change_tables order by create_date""";

  private static final String COMPLETE =
      """
      select t.source_object_id, t.capture_instance from cdc.change_tables t
      where not exists (
        select 1 from sys.columns c
        where c.object_id = t.source_object_id and c.is_computed = 0 and not exists (
          select 1 from cdc.captured_columns k
          where k.object_id = t.object_id and k.column_id = c.column_id
            and k.column_name = c.name))
      order by t.create_date desc""";

  private final JdbcSession session;

  CaptureInstances(JdbcSession session) {
    this.session = session;
  }

  List<Instance> all() {
    return ifEnabled(ALL, CaptureInstances::instance);
  }

  /** For each table, the oldest instance that has all its columns. */
  Map<Long, String> complete() {
    Map<Long, String> byTable = new HashMap<>();
    ifEnabled(COMPLETE, row -> Map.entry(row.getLong(1), row.getString(2)))
        .forEach(pair -> byTable.put(pair.getKey(), pair.getValue()));
    return byTable;
  }

  AlteredColumns alteredColumns() {
    return session.call(AlteredColumns::read);
  }

  boolean exists(long tableId) {
    return session.call(
        open -> Sql.holds(open, "select count(*) from sys.tables where object_id = ?", tableId));
  }

  /** If the table has two, one of Strait's own that is not in use makes room. */
  void add(CapturedTable table, String inUse) {
    List<String> existing =
        all().stream().filter(each -> each.tableId() == table.id()).map(Instance::name).toList();
    if (existing.size() > 1) {
      String spare =
          existing.stream()
              .filter(name -> name.startsWith(OWN) && !name.equals(inUse))
              .findFirst()
              .orElseThrow(
                  () ->
                      table.refused(
                          List.of(
                              "its two capture instances, %s, lack some of its columns, and a third cannot be made"
                                  .formatted(String.join(" and ", existing)))));
      call("sys.sp_cdc_disable_table", table, spare, "");
    }
    call(
        "sys.sp_cdc_enable_table",
        table,
        OWN + table.id() + "_" + Long.toHexString(System.currentTimeMillis()),
        // A switched partition's rows would come and go with no change in the log.
        ", @role_name = null, @supports_net_changes = 0, @allow_partition_switch = "
            + (isPartitioned(table) ? 0 : 1));
  }

  private boolean isPartitioned(CapturedTable table) {
    return session.call(
        open ->
            Sql.holds(
                open,
                "select count(*) from sys.partitions where object_id = ? and partition_number > 1",
                table.id()));
  }

  private void call(String procedure, CapturedTable table, String instance, String options) {
    String statement =
        "exec %s @source_schema = ?, @source_name = ?, @capture_instance = ?%s"
            .formatted(procedure, options);
    politely(
        "Table " + table.name() + " is",
        open -> Sql.update(open, statement, table.name().schema(), table.name().name(), instance));
  }

  /** Gives way to the application: it waits a second for a lock, and loses any deadlock. */
  <T> T politely(String subject, Sql.Work<T> work) {
    session.execute("set lock_timeout 1000; set deadlock_priority low");
    try {
      return work.run(session.connection());
    } catch (SQLException e) {
      // The procedures of CDC quote the error inside one of their own.
      boolean busy =
          e.getErrorCode() == LOCK_TIMEOUT
              || e.getErrorCode() == DEADLOCK
              || String.valueOf(e.getMessage()).matches("(?s).*returned was (1222|1205)\\b.*");
      throw busy
          ? new Fault(Code.SOURCE_TABLE_BUSY, subject + " in use by a long transaction.", "")
          : session.fault(e);
    } finally {
      session.execute("set lock_timeout -1");
    }
  }

  static long csnOf(byte[] lsn) {
    return csnOf(HexFormat.of().formatHex(lsn));
  }

  static long csnOf(String lsn) {
    return Lsn.parse(lsn)
        .orElseThrow(
            () ->
                new Fault(
                    Code.DATABASE_ERROR,
                    "LSN " + lsn + " is beyond 16 million virtual log files, or 64 GiB in one.",
                    "Strait cannot capture this database."));
  }

  private <T> List<T> ifEnabled(String query, Sql.RowMapper<T> mapper) {
    return session.call(
        open ->
            Sql.holds(open, "select count(object_id('cdc.change_tables'))")
                ? Sql.list(open, query, mapper)
                : List.of());
  }

  private static Instance instance(ResultSet row) throws SQLException {
    String name = row.getString(1);
    long id = row.getLong(2);
    String schema = row.getString(3);
    String table = row.getString(4);
    byte[] start = row.getBytes(5);
    return new Instance(
        name,
        id,
        table == null ? null : new TableName(schema, table),
        start == null ? 0 : csnOf(start));
  }
}
