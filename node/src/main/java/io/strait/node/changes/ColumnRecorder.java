package io.strait.node.changes;

import io.strait.node.sql.JdbcDatabase;
import io.strait.node.sql.SqlColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Engines whose triggers must name each column. The entries have a column for each of the table's.
 */
abstract class ColumnRecorder extends Recorder {
  private final JdbcDatabase catalog;

  ColumnRecorder(JdbcDatabase database) {
    super(database);
    catalog = database;
  }

  /** The columns that every table of entries has, as {@link SqlDatabase#createOwn} takes them. */
  abstract String ownColumns();

  /** What the names of a table's triggers end with. */
  abstract List<String> triggerEndings();

  abstract void replaceTriggers(Watched table, List<SqlColumn> columns);

  String rename(String entries, SqlColumn column, String to) {
    return "alter table "
        + entries
        + " rename column "
        + database.quote(column.name())
        + " to "
        + database.quote(to);
  }

  /** Each takes the entries' quoted name and the column's definition. */
  abstract String add(String entries, String definition);

  abstract String retype(String entries, String definition);

  /** The type of the entries' column for one of the table's. */
  String declared(SqlColumn column) {
    return column.declared();
  }

  final String triggerName(Watched table, String ending) {
    return table.trigger() + ending;
  }

  @Override
  final boolean records(Watched table) {
    return catalog
        .triggers(table.table())
        .containsAll(triggerEndings().stream().map(ending -> triggerName(table, ending)).toList());
  }

  @Override
  final void record(Watched table, List<SqlColumn> columns) {
    database.createOwn(entriesName(table), ownColumns());
    fitEntries(table, columns);
    replaceTriggers(table, columns);
  }

  /** One column gone and one new, of the same type, is taken for a rename. */
  private void fitEntries(Watched table, List<SqlColumn> columns) {
    String entries = entries(table);
    Map<String, SqlColumn> gone = new LinkedHashMap<>();
    database.columns(entriesName(table)).stream()
        .filter(column -> !column.name().toLowerCase(Locale.ROOT).startsWith(OWN_COLUMNS))
        .forEach(column -> gone.put(column.name(), column));
    List<SqlColumn> added = new ArrayList<>();
    for (SqlColumn column : columns) {
      SqlColumn had = gone.remove(column.name());
      if (had == null) {
        added.add(column);
      } else if (!had.declared().equals(declared(column))) {
        database.execute(retype(entries, definition(column)));
      }
    }
    SqlColumn only = gone.size() == 1 && added.size() == 1 ? gone.values().iterator().next() : null;
    if (only != null && only.declared().equals(declared(added.get(0)))) {
      database.execute(rename(entries, only, added.get(0).name()));
      return;
    }
    gone.keySet()
        .forEach(
            name ->
                database.execute(
                    "alter table " + entries + " drop column " + database.quote(name)));
    added.forEach(column -> database.execute(add(entries, definition(column))));
  }

  private String definition(SqlColumn column) {
    return database.quote(column.name()) + " " + declared(column);
  }

  /** The start of a statement that adds entries. */
  final String insert(Watched table, List<SqlColumn> columns) {
    return "insert into "
        + entries(table)
        + " (jrn_window, jrn_flag, jrn_date, "
        + names(columns, "")
        + ")";
  }

  @Override
  void replaceView(String view, String query) {
    database.execute("create or replace view " + view + " as " + query);
  }

  @Override
  final String value(SqlColumn column) {
    return "j." + database.quote(column.name());
  }
}
