package io.strait.node.spi.sql;

import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a database knows of its change journals. It is all kept there, beside the changes, so a
 * backup of the database holds a journal whole, and a consumer can unlock in its own transaction.
 */
public final class ChangeJournalRegistry {
  /**
   * It has consumed the windows through {@code done}, and sees those after it through {@code
   * locked}.
   */
  public record Position(String subscriber, long done, long locked) {}

  private static final String JOURNAL = "journal_name TEXT(30) not null, ";

  private final SqlDatabase database;
  private final String journals;
  private final String windows;
  private final String tables;
  private final String subscribers;

  public ChangeJournalRegistry(SqlDatabase database) {
    this.database = database;
    journals = database.quote(database.own("change_journal"));
    windows = database.quote(database.own("change_window"));
    tables = database.quote(database.own("change_table"));
    subscribers = database.quote(database.own("change_subscriber"));
  }

  public boolean exists() {
    return database.exists(database.own("change_journal"));
  }

  public void create(String journal) {
    database.createOwn(
        database.own("change_window"),
        JOURNAL + "last_window NUMBER not null, primary key (journal_name)");
    database.createOwn(
        database.own("change_table"),
        JOURNAL
            + "table_id TEXT(16) not null, table_schema TEXT(255) not null, table_name TEXT(255) not null,"
            + " view_name TEXT(64) not null unique, table_shape TEXT(32) not null, primary key (table_id)");
    database.createOwn(
        database.own("change_subscriber"),
        JOURNAL
            + "subscriber TEXT(30) not null, done_window NUMBER not null, locked_window NUMBER not null,"
            + " primary key (journal_name, subscriber)");
    database.createOwn(database.own("change_journal"), JOURNAL + "primary key (journal_name)");
    try {
      database.transact(
          open ->
              Sql.update(open, "insert into " + journals + " values (?)", journal)
                  + Sql.update(open, "insert into " + windows + " values (?, 0)", journal));
    } catch (Fault refused) {
      if (!journals().contains(journal)) {
        throw refused;
      }
    }
  }

  public List<String> journals() {
    return exists()
        ? list("select journal_name from " + journals + " order by 1", row -> row.getString(1))
        : List.of();
  }

  /** Until the transaction ends, no other command works on the journal. False if there is none. */
  public boolean hold(String journal) {
    return update(
            "update " + journals + " set journal_name = journal_name where journal_name = ?",
            journal)
        > 0;
  }

  public void delete(String journal) {
    Stream.of(subscribers, windows, journals)
        .forEach(table -> update("delete from " + table + " where journal_name = ?", journal));
  }

  public long lastWindow(String journal) {
    return database.call(
        open ->
            Sql.number(
                open, "select last_window from " + windows + " where journal_name = ?", journal));
  }

  public long nextWindow(String journal) {
    update(
        "update " + windows + " set last_window = last_window + 1 where journal_name = ?", journal);
    return lastWindow(journal);
  }

  /** Of all journals. */
  public List<JournaledTable> tables() {
    return list(
        "select journal_name, table_schema, table_name, view_name, table_shape from "
            + tables
            + " order by view_name",
        row ->
            new JournaledTable(
                row.getString(1),
                new TableName(row.getString(2), row.getString(3)),
                row.getString(4),
                row.getString(5)));
  }

  public List<JournaledTable> tables(String journal) {
    return tables().stream().filter(table -> table.journal().equals(journal)).toList();
  }

  /** Its view is named after it, unless that name is taken, too long, or would need quotes. */
  public void add(String journal, TableName table) {
    String plain = "jv_" + journal + "_" + table.name().toLowerCase(Locale.ROOT);
    String id = new JournaledTable(journal, table, plain, JournaledTable.IDLE).id();
    boolean fits =
        plain.matches("[a-z0-9_]{1,56}")
            && tables().stream().noneMatch(other -> other.view().equals(plain));
    update(
        "insert into " + tables + " values (?, ?, ?, ?, ?, ?)",
        journal,
        id,
        table.schema(),
        table.name(),
        fits ? plain : "jv_" + journal + "_" + id,
        JournaledTable.IDLE);
  }

  public void save(JournaledTable table) {
    update(
        "update " + tables + " set table_shape = ? where table_id = ?", table.shape(), table.id());
  }

  public void remove(JournaledTable table) {
    update("delete from " + tables + " where table_id = ?", table.id());
  }

  /** The quoted name of the table of positions. */
  String subscribers() {
    return subscribers;
  }

  public List<Position> positions(String journal) {
    return list(
        "select subscriber, done_window, locked_window from "
            + subscribers
            + " where journal_name = ? order by 1",
        row -> new Position(row.getString(1), row.getLong(2), row.getLong(3)),
        journal);
  }

  /** In any letter case. The methods that change a subscriber take its name as it is stored. */
  public Optional<Position> position(String journal, String subscriber) {
    return positions(journal).stream()
        .filter(each -> each.subscriber().equalsIgnoreCase(subscriber))
        .findFirst();
  }

  public void subscribe(String journal, String subscriber, long after) {
    update(
        "insert into " + subscribers + " values (?, ?, ?, ?)", journal, subscriber, after, after);
  }

  public void unsubscribe(String journal, String subscriber) {
    update(
        "delete from " + subscribers + " where journal_name = ? and subscriber = ?",
        journal,
        subscriber);
  }

  /** A subscriber that is locked already stays as it is. */
  public void lock(String journal, String subscriber) {
    update(
        "update "
            + subscribers
            + " set locked_window = ? where journal_name = ? and subscriber = ? and locked_window = done_window",
        lastWindow(journal),
        journal,
        subscriber);
  }

  public void unlock(String journal, String subscriber) {
    update(
        "update "
            + subscribers
            + " set done_window = locked_window where journal_name = ? and subscriber = ?",
        journal,
        subscriber);
  }

  private int update(String statement, Object... values) {
    return database.call(open -> Sql.update(open, statement, values));
  }

  private <T> List<T> list(String query, Sql.RowMapper<T> mapper, Object... values) {
    return database.call(open -> Sql.list(open, query, mapper, values));
  }
}
