package io.strait.node.changes;

import io.strait.node.sql.JdbcDatabase;
import io.strait.node.sql.SqlColumn;
import io.strait.persistence.change.TableName;
import java.util.List;

/** SQL Server. The database must allow snapshot isolation. */
final class SqlServerRecorder extends ColumnRecorder {
  SqlServerRecorder(JdbcDatabase database) {
    super(database);
  }

  @Override
  String impatience() {
    return "set lock_timeout 500";
  }

  @Override
  String snapshotLevel() {
    return "snapshot";
  }

  /** The constraint is there for its index. */
  @Override
  String ownColumns() {
    return "jrn_id NUMBER identity primary key, jrn_window NUMBER not null, jrn_flag char(1) not null,"
        + " jrn_date datetime2(6) not null, unique (jrn_window, jrn_id)";
  }

  /** A row version takes no value from outside. */
  @Override
  String declared(SqlColumn column) {
    return column.type().equals("timestamp") ? "binary(8)" : column.declared();
  }

  @Override
  List<String> triggerEndings() {
    return List.of("");
  }

  @Override
  void replaceTriggers(Watched table, List<SqlColumn> columns) {
    database.execute(
        """
        create or alter trigger %1$s on %2$s with execute as self after insert, update, delete as begin
          set nocount on;
          %3$s select 0, 'D', sysutcdatetime(), %4$s from deleted;
          %3$s select 0, 'I', sysutcdatetime(), %4$s from inserted;
        end"""
            .formatted(
                trigger(table),
                database.quote(table.table()),
                insert(table, columns),
                names(columns, "")));
  }

  @Override
  void dropTriggers(Watched table) {
    database.execute("drop trigger if exists " + trigger(table));
  }

  private String trigger(Watched table) {
    return database.quote(new TableName(table.table().schema(), table.trigger()));
  }

  @Override
  void replaceView(String view, String query) {
    database.execute("create or alter view " + view + " as " + query);
  }

  @Override
  String rename(String entries, SqlColumn column, String to) {
    return "exec sp_rename N'%s', N'%s', 'COLUMN'"
        .formatted(
            (entries + "." + database.quote(column.name())).replace("'", "''"),
            to.replace("'", "''"));
  }

  @Override
  String add(String entries, String definition) {
    return "alter table " + entries + " add " + definition + " null";
  }

  @Override
  String retype(String entries, String definition) {
    return "alter table " + entries + " alter column " + definition + " null";
  }
}
