package io.strait.node.connector.mysql.warehouse;

import io.strait.node.connector.jdbc.warehouse.ColumnRecorder;
import io.strait.node.connector.jdbc.warehouse.JdbcDatabase;
import io.strait.node.spi.sql.JournaledTable;
import io.strait.node.spi.sql.SqlColumn;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** MySQL and MariaDB. */
final class MySqlRecorder extends ColumnRecorder {
  /** From 1000 on, MariaDB turns a list into a join. */
  private static final int BATCH = 999;

  private static final List<String> EVENTS = List.of("insert", "update", "delete");

  /**
   * Records one image of a row. If DDL has broken the insert, the handler records each value that
   * it still can. Error 1265, a value that is cut, is no SQLEXCEPTION.
   */
  private static final String IMAGE =
      """
      begin
        declare exit handler for sqlexception, 1265 begin
          declare jrn_entry bigint;
          insert into %1$s (jrn_window, jrn_flag, jrn_date) values (%2$d, '%3$s', utc_timestamp(6));
          set jrn_entry = last_insert_id();
          begin
            declare continue handler for sqlexception, 1265 begin end;
            %4$s
          end;
        end;
        %5$s values (0, '%3$s', utc_timestamp(6), %6$s);
      end;""";

  MySqlRecorder(JdbcDatabase database) {
    super(database);
  }

  @Override
  public String impatience() {
    return "set lock_wait_timeout = 1, innodb_lock_wait_timeout = 2";
  }

  @Override
  public String snapshotLevel() {
    return "repeatable read";
  }

  @Override
  public Optional<String> obstacle(TableName table) {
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
  protected String ownColumns() {
    return "jrn_id NUMBER not null auto_increment primary key, jrn_window NUMBER not null, jrn_flag char(1) not null,"
        + " jrn_date datetime(6) not null, key by_window (jrn_window, jrn_id)";
  }

  @Override
  protected List<String> triggerEndings() {
    return EVENTS.stream().map(event -> "_" + event).toList();
  }

  @Override
  protected boolean recordsColumnByColumn() {
    return true;
  }

  /** So no write falls between a trigger and the one that replaces it. */
  @Override
  protected boolean withoutWriters(JournaledTable table, BooleanSupplier work) {
    database.execute(
        "lock tables %s write, %s write".formatted(database.quote(table.table()), entries(table)));
    try {
      return work.getAsBoolean();
    } finally {
      database.execute("unlock tables");
    }
  }

  @Override
  protected void replaceTriggers(JournaledTable table, List<SqlColumn> columns, List<String> key) {
    dropTriggers(table);
    for (String event : EVENTS) {
      database.execute(
          "create trigger %s after %s on %s for each row begin %s %s end"
              .formatted(
                  trigger(table, "_" + event),
                  event,
                  database.quote(table.table()),
                  event.equals("insert") ? "" : image(table, columns, "D", "old."),
                  event.equals("delete") ? "" : image(table, columns, "I", "new.")));
    }
  }

  private String image(JournaledTable table, List<SqlColumn> columns, String flag, String row) {
    String oneByOne =
        columns.stream()
            .map(
                column ->
                    "update %s set %s = %s%2$s where jrn_id = jrn_entry;"
                        .formatted(entries(table), database.quote(column.name()), row))
            .collect(Collectors.joining("\n"));
    return IMAGE.formatted(
        entries(table), INCOMPLETE, flag, oneByOne, insert(table, columns), names(columns, row));
  }

  /** Under LOCK TABLES a statement can name each table once, and by no alias. */
  @Override
  protected String copyFromTable(
      JournaledTable table, List<SqlColumn> columns, List<String> key, String condition) {
    String from = database.quote(table.table());
    return "update %s straight_join %s on %s set %s where %s"
        .formatted(
            entries(table),
            from,
            same(key, from, entries(table)),
            columns.stream()
                .map(column -> same(List.of(column.name()), entries(table), from))
                .collect(Collectors.joining(", ")),
            condition);
  }

  @Override
  public void dropTriggers(JournaledTable table) {
    triggerEndings()
        .forEach(ending -> database.execute("drop trigger if exists " + trigger(table, ending)));
  }

  private String trigger(JournaledTable table, String ending) {
    return database.quote(new TableName(table.table().schema(), triggerName(table, ending)));
  }

  @Override
  protected String add(String entries, String definition) {
    return "alter table " + entries + " add column " + definition + " null";
  }

  @Override
  protected String retype(String entries, String definition) {
    return "alter table " + entries + " modify column " + definition + " null";
  }

  @Override
  public void stamp(JournaledTable table, long window) {
    byId(
        table,
        "= 0",
        "update " + entries(table) + " force index (primary) set jrn_window = " + window);
  }

  @Override
  public void purge(JournaledTable table, long through) {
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
  private void byId(JournaledTable table, String window, String statement) {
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
