package io.strait.node.connector.jdbc.warehouse;

import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Triggers;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** What the triggers of MySQL, MariaDB, Oracle and SQL Server share. */
public abstract class JdbcTriggers implements Triggers {

  protected final JdbcWarehouse db;
  protected final SqlDialect sql;
  private final String prefix;

  protected JdbcTriggers(JdbcWarehouse db, String prefix) {
    this.db = db;
    this.prefix = prefix;
    sql = db.sqlDialect();
  }

  /** The schema and the name of each trigger whose name is like the parameter. */
  protected abstract String triggersQuery();

  /** The name of each table of a schema whose name is like the second parameter. */
  protected abstract String notesQuery();

  /** The name begins with {@code name}. */
  protected abstract void addTriggers(Watch watch, String name);

  @Override
  public void add(Watch watch) {
    db.create(
        watch.notes(),
        WHOLE
            + " "
            + sql.number()
            + (watch.fields().isEmpty() ? "" : ", " + sql.define(watch.fields())));
    String notes = watch.notes().name().toLowerCase(Locale.ROOT);
    addTriggers(watch, sql.fold("strait_" + notes.substring(notes.indexOf(prefix))));
    db.commit();
  }

  @Override
  public void removeAll() {
    db.commit();
    Sql.RowMapper<TableName> named = row -> new TableName(row.getString(1), row.getString(2));
    for (TableName trigger :
        db.writing.session().lookUp(triggersQuery(), named, sql.fold("strait_" + prefix + "%"))) {
      db.update("drop trigger " + sql.quote(trigger));
      db.commit();
    }
    TableName like = db.own(prefix + "%");
    db.about(like, notesQuery(), row -> new TableName(like.schema(), row.getString(1)))
        .forEach(db::drop);
  }

  /** The table for what all of the mapping's triggers share. */
  protected final TableName shared(String name) {
    return db.own(prefix + name);
  }

  /** Notes the old or the new row, whose columns have this prefix. */
  protected final String note(Watch watch, String row) {
    List<String> columns = Field.names(watch.fields());
    return columns.isEmpty()
        ? noteWhole(watch)
        : sql.insert(sql.quote(watch.notes()), columns, "values (" + sql.list(row, columns) + ")");
  }

  protected final String noteWhole(Watch watch) {
    return "insert into %s (%s) values (1)".formatted(sql.quote(watch.notes()), WHOLE);
  }

  @Override
  public final String fingerprint(Collection<TableName> tables) {
    Dialect.Queries queries = db.writing.dialect().queries();
    String ours = sql.fold("strait_" + prefix);
    List<Object> parts = new ArrayList<>();
    for (TableName table : tables) {
      parts.add(
          db.about(
              table,
              queries.columns(),
              row -> row.getString(1) + " " + row.getString(3) + row.getString(9)));
      parts.add(
          db.about(table, queries.triggers(), row -> row.getString(1)).stream()
              .filter(name -> name.startsWith(ours))
              .sorted()
              .toList());
      parts.add(db.viewText(table));
    }
    return parts.toString();
  }
}
