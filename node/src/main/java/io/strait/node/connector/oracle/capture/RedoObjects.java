package io.strait.node.connector.oracle.capture;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The captured tables that rows of the redo belong to, and what today's dictionary says of them.
 */
final class RedoObjects {
  /** A column as it is today. */
  record Stored(String name, boolean nullable, boolean hasDefault) {}

  private static final String TABLE_OF =
      """
      select whole.object_id, whole.owner, whole.object_name from dba_objects part
      join dba_objects whole on whole.owner = part.owner and whole.object_name = part.object_name and whole.object_type = 'TABLE'
      where part.object_id = ? and part.object_type like 'TABLE%'""";

  private static final String COLUMNS =
      """
      select c.column_name, c.nullable, c.default_length from dba_objects part
      join dba_tab_cols c on c.owner = part.owner and c.table_name = part.object_name
      where part.object_id = ? and c.virtual_column = 'NO' and (c.user_generated = 'YES' or c.data_type = 'RAW')
      order by c.internal_column_id""";

  private static final String INDEX_ORGANIZED =
      """
      select count(t.iot_type) from dba_objects part
      join dba_tables t on t.owner = part.owner and t.table_name = part.object_name where part.object_id = ?""";

  private static final String BYTES =
      """
      select coalesce(max(c.data_length), 0) from dba_objects part
      join dba_tab_cols c on c.owner = part.owner and c.table_name = part.object_name
      where part.object_id = ? and c.column_name = ?""";
  private static final int MOST_REMEMBERED = 100_000;

  private record Found(long id, TableName name) {}

  private final JdbcSession session;
  private final Map<Long, CapturedTable> byId = new HashMap<>();
  private final Map<TableName, CapturedTable> byName = new HashMap<>();

  /** Of partitions and of other tables; 0 for an object that is gone. */
  private final Map<Long, Long> tableIds = new HashMap<>();

  private final Map<Long, Boolean> indexOrganized = new HashMap<>();
  private boolean metNamesake;
  private boolean metOrphan;

  RedoObjects(JdbcSession session, List<CapturedTable> tables) {
    this.session = session;
    tables.forEach(table -> byId.put(table.id(), table));
    tables.forEach(table -> byName.put(table.name(), table));
  }

  Collection<CapturedTable> all() {
    return byId.values();
  }

  CapturedTable get(long id) {
    return requireNonNull(byId.get(id));
  }

  @Nullable CapturedTable named(@Nullable TableName name) {
    return byName.get(name);
  }

  /** DDL names a table as it was called then. */
  @Nullable CapturedTable alteredBy(RedoRow row) {
    return byId.getOrDefault(row.objectId(), named(row.table()));
  }

  /** A change has today's name, which may have been another table's, so its object decides. */
  @Nullable CapturedTable changedBy(RedoRow row) {
    CapturedTable table = byId.get(row.objectId());
    if (table != null || row.table() == null) {
      return table;
    } else if (tableIds.size() > MOST_REMEMBERED) {
      tableIds.clear();
    }
    long id =
        tableIds.computeIfAbsent(row.objectId(), part -> tableOf(part).map(Found::id).orElse(0L));
    CapturedTable named = named(row.table());
    metNamesake |= id != 0 && named != null && named.id() != id;
    metOrphan |= id == 0 && named == null;
    return id == 0 ? named : byId.get(id);
  }

  /** Whether, since the last call, another table has been seen under a captured one's name. */
  boolean metNamesake() {
    boolean met = metNamesake;
    metNamesake = false;
    return met;
  }

  /** Whether any change has been of an object that is gone, which may have been a partition. */
  boolean metOrphan() {
    return metOrphan;
  }

  /** Empty if it has been dropped. */
  Optional<TableName> nameToday(CapturedTable table) {
    return tableOf(table.id()).map(Found::name);
  }

  /**
   * Those that users see, and the hidden one that says which rows have their own value of a column
   * with a default.
   */
  List<Stored> columnsToday(CapturedTable table) {
    return session.call(
        open ->
            Sql.list(
                open,
                COLUMNS,
                row ->
                    new Stored(row.getString(1), "Y".equals(row.getString(2)), row.getLong(3) > 0),
                table.id()));
  }

  /** How many bytes a length in characters allows depends on the server's settings. */
  boolean isLongToday(CapturedTable table, String column) {
    return session.call(open -> Sql.number(open, BYTES, table.id(), column))
        > OracleCatalog.LONGEST_STRING;
  }

  boolean isIndexOrganized(CapturedTable table) {
    return indexOrganized.computeIfAbsent(
        table.id(), id -> session.call(open -> Sql.holds(open, INDEX_ORGANIZED, id)));
  }

  private Optional<Found> tableOf(long object) {
    return session.call(
        open ->
            Sql.first(
                open,
                TABLE_OF,
                row -> new Found(row.getLong(1), new TableName(row.getString(2), row.getString(3))),
                object));
  }
}
