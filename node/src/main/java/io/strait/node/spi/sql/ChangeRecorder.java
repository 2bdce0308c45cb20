package io.strait.node.spi.sql;

import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * The triggers, entries and view of a watched table, as one engine has them.
 *
 * <p>A trigger adds entries in the writer's own transaction: the old row with the flag D, the new
 * one with I, and both for an update. Of two entries for one key, the later has the higher {@code
 * jrn_id}. An entry's {@code jrn_window} is 0 until a window takes it.
 *
 * <p>DDL must not make a trigger fail the writer. One that cannot record a row whole writes an
 * {@link #INCOMPLETE} entry, which no window takes until {@link #fit} has completed it.
 */
public abstract class ChangeRecorder {
  public static final String OWN_COLUMNS = "jrn_";

  /** The {@code jrn_window} of an entry that lacks values. */
  public static final int INCOMPLETE = -2;

  /** Whether the table may have been written between its DDL and the fit. */
  public enum Writes {
    NONE,
    POSSIBLE
  }

  public final SqlDatabase database;

  public ChangeRecorder(SqlDatabase database) {
    this.database = database;
  }

  /** Makes the session give up a lock soon, so that no application queues behind it. */
  public abstract String impatience();

  /** The isolation level in which all statements of a transaction see one moment. */
  public abstract String snapshotLevel();

  /** Whether a transaction at that level failed only because others wrote beside it. */
  public boolean isWorthRepeating(Fault failure) {
    return false;
  }

  /** Whether its triggers are all there, and enabled. */
  public abstract boolean records(JournaledTable table);

  /**
   * Makes entries and triggers, or fits those that there are to the columns. False, with nothing
   * done, if entries lack values that cannot be found again.
   */
  public abstract boolean record(
      JournaledTable table, List<SqlColumn> columns, List<String> key, Writes writes);

  public abstract void dropTriggers(JournaledTable table);

  public abstract void replaceView(String view, String query);

  /** Gives each column's value in the entry {@code j}. */
  public abstract Function<SqlColumn, String> values(TableName table, List<SqlColumn> columns);

  public boolean hasIncompleteEntries(JournaledTable table) {
    return false;
  }

  /** Why triggers would not do on this table. */
  public Optional<String> obstacle(TableName table) {
    return Optional.empty();
  }

  /** What, besides its columns and key, the triggers depend on. */
  public String parts(TableName table) {
    return "";
  }

  /** Puts the entries that the transaction sees, and that have no window yet, into this one. */
  public void stamp(JournaledTable table, long window) {
    database.execute(
        "update " + entries(table) + " set jrn_window = " + window + " where jrn_window = 0");
  }

  public void purge(JournaledTable table, long through) {
    database.execute(
        "delete from " + entries(table) + " where jrn_window between 1 and " + through);
  }

  public final TableName entriesName(JournaledTable table) {
    return database.own("j_" + table.id());
  }

  public final String entries(JournaledTable table) {
    return database.quote(entriesName(table));
  }

  public final void requireFit(TableName table) {
    Optional<String> obstacle =
        database.columns(table).stream()
            .filter(column -> column.name().toLowerCase(Locale.ROOT).startsWith(OWN_COLUMNS))
            .map(column -> "its column " + column.name() + " begins as the views' own do")
            .findFirst()
            .or(() -> obstacle(table));
    if (obstacle.isPresent()) {
      throw new InputException(
          "table "
              + table
              + " cannot be in a change journal: "
              + obstacle.get()
              + "; change that, or leave the table out");
    }
  }

  public final boolean isFitted(JournaledTable table) {
    return shape(table, database.columns(table.table()), database.key(table.table()))
            .equals(table.shape())
        && !hasIncompleteEntries(table);
  }

  private String shape(JournaledTable table, List<SqlColumn> columns, List<String> key) {
    return JournaledTable.digest(columns + " " + key + " " + parts(table.table()));
  }

  /** Brings triggers and view in line with the table as it is now. False if changes were missed. */
  public final boolean fit(JournaledTable table, ChangeJournalRegistry registry, Writes writes) {
    if (isFitted(table)) {
      return true;
    }
    List<SqlColumn> columns = database.columns(table.table());
    List<String> key = database.key(table.table());
    String shape = shape(table, columns, key);
    if (!record(table, columns, key, writes)) {
      return false;
    }
    replaceView(database.quote(database.own(table.view())), query(table, columns, key, registry));
    registry.save(table.with(shape));
    return true;
  }

  public final void drop(JournaledTable table) {
    dropTriggers(table);
    dropView(database.own(table.view()));
    if (database.exists(entriesName(table))) {
      database.execute("drop table " + entries(table));
    }
  }

  public void dropView(TableName view) {
    database.execute("drop view if exists " + database.quote(view));
  }

  /** The last entry of each key in each subscriber's locked windows; without a key, every entry. */
  private String query(
      JournaledTable table,
      List<SqlColumn> columns,
      List<String> key,
      ChangeJournalRegistry registry) {
    Function<SqlColumn, String> value = values(table.table(), columns);
    List<String> values =
        columns.stream().filter(column -> key.contains(column.name())).map(value).toList();
    // An entry from before the key's columns were added has no key, and stands for itself.
    String identity =
        values.isEmpty()
            ? "j.jrn_id"
            : String.join(", ", values)
                + values.stream()
                    .collect(
                        joining(
                            " is null or ", ", case when ", " is null then j.jrn_id else 0 end"));
    return """
        select jrn_subscriber, jrn_flag, jrn_date, jrn_id, %s from (
          select s.subscriber as jrn_subscriber, j.jrn_flag, j.jrn_date, j.jrn_id, %s,
            row_number() over (partition by s.subscriber, %s order by j.jrn_id desc) as jrn_rank
          from %s j join %s s on j.jrn_window > s.done_window and j.jrn_window <= s.locked_window
          where s.journal_name = '%s') ranked
        where jrn_rank = 1"""
        .formatted(
            names(columns, ""),
            columns.stream()
                .map(column -> value.apply(column) + " as " + database.quote(column.name()))
                .collect(joining(", ")),
            identity,
            entries(table),
            registry.subscribers(),
            table.journal());
  }

  public final String names(List<SqlColumn> columns, String prefix) {
    return columns.stream()
        .map(column -> prefix + database.quote(column.name()))
        .collect(joining(", "));
  }
}
