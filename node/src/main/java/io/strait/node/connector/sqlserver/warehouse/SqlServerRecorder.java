package io.strait.node.connector.sqlserver.warehouse;

import io.strait.node.connector.jdbc.warehouse.ColumnRecorder;
import io.strait.node.connector.jdbc.warehouse.JdbcDatabase;
import io.strait.node.spi.sql.JournaledTable;
import io.strait.node.spi.sql.SqlColumn;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;

/** SQL Server. The database must allow snapshot isolation. */
final class SqlServerRecorder extends ColumnRecorder {
  SqlServerRecorder(JdbcDatabase database) {
    super(database);
  }

  @Override
  public String impatience() {
    return "set lock_timeout 500";
  }

  @Override
  public String snapshotLevel() {
    return "snapshot";
  }

  @Override
  public Optional<String> obstacle(TableName table) {
    return SqlServerTriggerGuard.obstacle(database, table);
  }

  /** The constraint is there for its index. */
  @Override
  protected String ownColumns() {
    return "jrn_id NUMBER identity primary key, jrn_window NUMBER not null, jrn_flag char(1) not null,"
        + " jrn_date datetime2(6) not null, unique (jrn_window, jrn_id)";
  }

  /** A row version takes no value from outside. */
  @Override
  protected String declared(SqlColumn column) {
    return column.type().equals("timestamp") ? "binary(8)" : column.declared();
  }

  @Override
  protected List<String> triggerEndings() {
    return List.of("");
  }

  /**
   * After DDL it records the key alone or, if that has changed too, only that there was a write.
   */
  @Override
  protected void replaceTriggers(JournaledTable table, List<SqlColumn> columns, List<String> key) {
    List<SqlColumn> ofKey = columns.stream().filter(each -> key.contains(each.name())).toList();
    database.execute(
        """
        create or alter trigger %s on %s with execute as self after insert, update, delete as begin
          set nocount on; %s
          %s
          %s
          if exists (select 1 from inserted union all select 1 from deleted)
            insert into %s (jrn_window, jrn_flag, jrn_date) values (%d, 'I', sysutcdatetime());
        end"""
            .formatted(
                trigger(table),
                database.quote(table.table()),
                SqlServerTriggerGuard.PREPARE,
                branch(table, columns, 0),
                key.isEmpty() ? "" : branch(table, ofKey, INCOMPLETE),
                entries(table),
                INCOMPLETE));
  }

  private String branch(JournaledTable table, List<SqlColumn> columns, int window) {
    return """
        if %1$s begin
          %2$s select %3$d, 'D', sysutcdatetime(), %4$s from deleted where %5$s;
          %2$s select %3$d, 'I', sysutcdatetime(), %4$s from inserted where %5$s;
        end else"""
        .formatted(
            SqlServerTriggerGuard.stillHas(
                columns.stream().map(SqlColumn::name).toList(), entries(table)),
            insert(table, columns),
            window,
            names(columns, ""),
            SqlServerTriggerGuard.COMPILED_LATE);
  }

  @Override
  public void dropTriggers(JournaledTable table) {
    database.execute("drop trigger if exists " + trigger(table));
  }

  private String trigger(JournaledTable table) {
    return database.quote(new TableName(table.table().schema(), table.trigger()));
  }

  @Override
  public void replaceView(String view, String query) {
    database.execute("create or alter view " + view + " as " + query);
  }

  @Override
  protected String rename(String entries, SqlColumn column, String to) {
    return "exec sp_rename N'%s', N'%s', 'COLUMN'"
        .formatted(
            (entries + "." + database.quote(column.name())).replace("'", "''"),
            to.replace("'", "''"));
  }

  @Override
  protected String add(String entries, String definition) {
    return "alter table " + entries + " add " + definition + " null";
  }

  @Override
  protected String retype(String entries, String definition) {
    return "alter table " + entries + " alter column " + definition + " null";
  }
}
