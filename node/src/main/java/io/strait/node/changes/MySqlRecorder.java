package io.strait.node.changes;

import io.strait.node.sql.JdbcDatabase;
import io.strait.node.sql.SqlColumn;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** MySQL and MariaDB. */
final class MySqlRecorder extends ColumnRecorder {
  /** From 1000 on, MariaDB turns a list into a join. */
  private static final int BATCH = 999;

  private static final List<String> EVENTS = List.of("insert", "update", "delete");

  MySqlRecorder(JdbcDatabase database) {
    super(database);
  }

  @Override
  String impatience() {
    return "set lock_wait_timeout = 1, innodb_lock_wait_timeout = 2";
  }

  @Override
  String snapshotLevel() {
    return "repeatable read";
  }

  @Override
  Optional<String> obstacle(TableName table) {
    String query =
        """
        select concat('its foreign key ', constraint_name, ' cascades, which fires no trigger')
        from information_schema.referential_constraints where constraint_schema = ? and table_name = ?
          and (delete_rule not in ('RESTRICT', 'NO ACTION') or update_rule not in ('RESTRICT', 'NO ACTION'))
        union all
        select concat('its storage engine is ', engine, ', and not InnoDB')
        from information_schema.tables where table_schema = ? and table_name = ? and engine <> 'InnoDB'""";
    return database.call(
        open ->
            Sql.first(
                open,
                query,
                row -> row.getString(1),
                table.schema(),
                table.name(),
                table.schema(),
                table.name()));
  }

  @Override
  String ownColumns() {
    return "jrn_id NUMBER not null auto_increment primary key, jrn_window NUMBER not null, jrn_flag char(1) not null,"
        + " jrn_date datetime(6) not null, key by_window (jrn_window, jrn_id)";
  }

  @Override
  List<String> triggerEndings() {
    return EVENTS.stream().map(event -> "_" + event).toList();
  }

  /** Under a lock, so that no write falls between a trigger and the one that replaces it. */
  @Override
  void replaceTriggers(Watched table, List<SqlColumn> columns) {
    String entry = insert(table, columns) + " values (0, ";
    String old = entry + "'D', utc_timestamp(6), " + names(columns, "old.") + ");";
    String now = entry + "'I', utc_timestamp(6), " + names(columns, "new.") + ");";
    database.execute("lock tables " + database.quote(table.table()) + " write");
    try {
      dropTriggers(table);
      for (String event : EVENTS) {
        database.execute(
            "create trigger %s after %s on %s for each row begin %s %s end"
                .formatted(
                    trigger(table, "_" + event),
                    event,
                    database.quote(table.table()),
                    event.equals("insert") ? "" : old,
                    event.equals("delete") ? "" : now));
      }
    } finally {
      database.execute("unlock tables");
    }
  }

  @Override
  void dropTriggers(Watched table) {
    triggerEndings()
        .forEach(ending -> database.execute("drop trigger if exists " + trigger(table, ending)));
  }

  private String trigger(Watched table, String ending) {
    return database.quote(new TableName(table.table().schema(), triggerName(table, ending)));
  }

  @Override
  String add(String entries, String definition) {
    return "alter table " + entries + " add column " + definition + " null";
  }

  @Override
  String retype(String entries, String definition) {
    return "alter table " + entries + " modify column " + definition + " null";
  }

  @Override
  void stamp(Watched table, long window) {
    byId(
        table,
        "= 0",
        "update " + entries(table) + " force index (primary) set jrn_window = " + window);
  }

  @Override
  void purge(Watched table, long through) {
    String windows = "between 1 and " + through;
    String next =
        "select coalesce(min(jrn_window), 0) from "
            + entries(table)
            + " where jrn_window "
            + windows;
    String delete =
        "delete " + entries(table) + " from " + entries(table) + " force index (primary)";
    for (long window; (window = database.call(open -> Sql.number(open, next))) > 0; ) {
      byId(table, "= " + window, delete);
    }
  }

  /**
   * InnoDB's updates and deletes read past the snapshot, and wait for uncommitted rows in their
   * way. So a plain read chooses the entries, and the statement meets just those.
   */
  private void byId(Watched table, String window, String statement) {
    String query =
        "select jrn_id from "
            + entries(table)
            + " force index (by_window) where jrn_window "
            + window
            + " and jrn_id > ? order by jrn_id limit "
            + BATCH;
    database.call(
        open -> {
          for (List<Long> ids = Sql.list(open, query, row -> row.getLong(1), 0);
              !ids.isEmpty();
              ids = Sql.list(open, query, row -> row.getLong(1), ids.get(ids.size() - 1))) {
            Sql.execute(
                open,
                statement
                    + ids.stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(",", " where jrn_id in (", ")")));
          }
          return true;
        });
  }
}
