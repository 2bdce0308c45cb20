package io.strait.node.connector.jdbc.warehouse;

import static java.util.stream.Collectors.joining;

import io.strait.node.spi.sql.ChangeRecorder;
import io.strait.node.spi.sql.JournaledTable;
import io.strait.node.spi.sql.SqlColumn;
import io.strait.persistence.change.TableName;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Engines whose triggers must name each column. The entries have a column for each of the table's.
 *
 * <p>Between DDL and the next fit, entries can lack values or hold rounded ones. The fit reads
 * those rows again by their key. A row that has changed since has a later entry, which the same
 * window takes, so no view shows a value before its time.
 */
public abstract class ColumnRecorder extends ChangeRecorder {
  private final JdbcDatabase catalog;

  protected ColumnRecorder(JdbcDatabase database) {
    super(database);
    catalog = database;
  }

  /** The columns that every table of entries has, as {@link SqlDatabase#createOwn} takes them. */
  protected abstract String ownColumns();

  /** What the names of a table's triggers end with. */
  protected abstract List<String> triggerEndings();

  protected abstract void replaceTriggers(
      JournaledTable table, List<SqlColumn> columns, List<String> key);

  /** Whether an incomplete entry has all values but those of the columns that DDL has changed. */
  protected boolean recordsColumnByColumn() {
    return false;
  }

  /** Does the work while no transaction writes the table, where the engine offers that. */
  protected boolean withoutWriters(JournaledTable table, BooleanSupplier work) {
    return work.getAsBoolean();
  }

  /** Sets these columns of the entries that meet the condition to what their rows have now. */
  protected String copyFromTable(
      JournaledTable table, List<SqlColumn> columns, List<String> key, String condition) {
    String row =
        " from " + database.quote(table.table()) + " t where " + same(key, "t", entries(table));
    return "update %s set %s where %s and exists (select 1%s)"
        .formatted(
            entries(table),
            columns.stream()
                .map(
                    column ->
                        "%s = (select t.%1$s%s)".formatted(database.quote(column.name()), row))
                .collect(joining(", ")),
            condition,
            row);
  }

  protected final String same(List<String> key, String one, String other) {
    return key.stream()
        .map(column -> "%s.%s = %s.%2$s".formatted(one, database.quote(column), other))
        .collect(joining(" and "));
  }

  protected String rename(String entries, SqlColumn column, String to) {
    return "alter table "
        + entries
        + " rename column "
        + database.quote(column.name())
        + " to "
        + database.quote(to);
  }

  /** Each takes the entries' quoted name and the column's definition. */
  protected abstract String add(String entries, String definition);

  protected abstract String retype(String entries, String definition);

  /** The type of the entries' column for one of the table's. */
  protected String declared(SqlColumn column) {
    return column.declared();
  }

  protected final String triggerName(JournaledTable table, String ending) {
    return table.trigger() + ending;
  }

  @Override
  public final boolean records(JournaledTable table) {
    return catalog
        .triggers(table.table())
        .containsAll(triggerEndings().stream().map(ending -> triggerName(table, ending)).toList());
  }

  /** Raised when the triggers' text changes, so that the next fit replaces an earlier release's. */
  @Override
  public final String parts(TableName table) {
    return "triggers 2";
  }

  @Override
  public final boolean hasIncompleteEntries(JournaledTable table) {
    return any(entries(table), "jrn_window = " + INCOMPLETE);
  }

  @Override
  public final boolean record(
      JournaledTable table, List<SqlColumn> columns, List<String> key, Writes writes) {
    database.createOwn(entriesName(table), ownColumns());
    return withoutWriters(
        table,
        () -> {
          List<SqlColumn> ofEntries =
              database.columns(entriesName(table)).stream()
                  .filter(column -> !column.name().toLowerCase(Locale.ROOT).startsWith(OWN_COLUMNS))
                  .toList();
          ColumnChanges changes = ColumnChanges.between(ofEntries, columns, this::declared);
          if (!table.isIdle() && hasMissed(table, changes, key, writes)) {
            return false;
          }
          fitEntries(entries(table), changes);
          replaceTriggers(table, columns, key);
          complete(table, columns, changes, key);
          return true;
        });
  }

  private boolean hasMissed(
      JournaledTable table, ColumnChanges changes, List<String> key, Writes writes) {
    if (changes.spares(key)) {
      return any(entries(table), "jrn_window = %d and not (%s)".formatted(INCOMPLETE, hasKey(key)));
    } else if (hasIncompleteEntries(table) && !(changes.onlyDrops() && recordsColumnByColumn())) {
      return true;
    }
    // A trigger notices neither a new column nor a rounded value.
    return writes == Writes.POSSIBLE
        && any(entries(table), "jrn_window <= 0")
        && (!changes.rounded().isEmpty()
            || (!changes.isRename()
                && changes.added().stream().anyMatch(column -> hasValues(table, column))));
  }

  private boolean hasValues(JournaledTable table, SqlColumn column) {
    return any(database.quote(table.table()), database.quote(column.name()) + " is not null");
  }

  private String hasKey(List<String> key) {
    return key.stream()
        .map(column -> database.quote(column) + " is not null")
        .collect(joining(" and "));
  }

  private boolean any(String table, String condition) {
    return database.call(
        open -> {
          try (Statement statement = open.createStatement()) {
            statement.setMaxRows(1);
            return statement.executeQuery("select 1 from " + table + " where " + condition).next();
          }
        });
  }

  private void fitEntries(String entries, ColumnChanges changes) {
    changes.retyped().forEach(column -> database.execute(retype(entries, definition(column))));
    if (changes.isRename()) {
      database.execute(rename(entries, changes.gone().get(0), changes.added().get(0).name()));
      return;
    }
    for (SqlColumn column : changes.gone()) {
      database.execute("alter table " + entries + " drop column " + database.quote(column.name()));
    }
    changes.added().forEach(column -> database.execute(add(entries, definition(column))));
  }

  private void complete(
      JournaledTable table, List<SqlColumn> columns, ColumnChanges changes, List<String> key) {
    String completed = "jrn_window = " + INCOMPLETE;
    if (changes.spares(key)) {
      readAgain(table, columns, key, "jrn_window <= 0");
      if (!changes.isRename()) {
        // A consumer that is behind would otherwise overwrite these values with NULL.
        readAgain(table, changes.added(), key, "jrn_window > 0");
      }
      completed += " and " + hasKey(key);
    } else if (!recordsColumnByColumn()) {
      return;
    }
    database.execute("update " + entries(table) + " set jrn_window = 0 where " + completed);
  }

  private void readAgain(
      JournaledTable table, List<SqlColumn> columns, List<String> key, String which) {
    List<SqlColumn> others = columns.stream().filter(each -> !key.contains(each.name())).toList();
    if (!others.isEmpty()) {
      database.execute(copyFromTable(table, others, key, which + " and jrn_flag = 'I'"));
    }
  }

  private String definition(SqlColumn column) {
    return database.quote(column.name()) + " " + declared(column);
  }

  /** The start of a statement that adds entries. */
  protected final String insert(JournaledTable table, List<SqlColumn> columns) {
    return "insert into "
        + entries(table)
        + " (jrn_window, jrn_flag, jrn_date, "
        + names(columns, "")
        + ")";
  }

  @Override
  public void replaceView(String view, String query) {
    database.execute("create or replace view " + view + " as " + query);
  }

  @Override
  public final Function<SqlColumn, String> values(TableName table, List<SqlColumn> columns) {
    return column -> "j." + database.quote(column.name());
  }
}
