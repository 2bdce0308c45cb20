package io.strait.node.warehouse.changejournal;

import io.strait.config.InputException;
import io.strait.config.names.ChangeJournalName;
import io.strait.node.spi.sql.ChangeJournalRegistry;
import io.strait.node.spi.sql.ChangeJournalRegistry.Position;
import io.strait.node.spi.sql.ChangeRecorder;
import io.strait.node.spi.sql.JournaledTable;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One change journal, for as long as one command holds it.
 *
 * <p>Invariant: a window is what one snapshot saw of the entries that had no window yet. So it
 * holds whole transactions, each after those that it depends on, and one that commits late falls
 * into a later window. Entries are deleted only through the lowest window that all subscribers have
 * consumed. Any method can be broken off and called again.
 */
public final class ChangeJournal {
  private static final int MOST_ATTEMPTS = 10;

  private static final int MOST_TABLES = 1000;

  private final ChangeJournalName name;
  private final String journal;
  private final SqlDatabase database;
  private final ChangeJournalRegistry registry;
  private final ChangeRecorder recorder;

  ChangeJournal(ChangeJournalName name, SqlDatabase database) {
    this.name = name;
    this.database = database;
    journal = name.name();
    registry = new ChangeJournalRegistry(database);
    recorder = database.changeRecorder();
  }

  /** Returns a line for each of the journal's tables. */
  List<String> addTables(List<TableName> tables) {
    Set<TableName> known =
        registry.tables(journal).stream().map(JournaledTable::table).collect(Collectors.toSet());
    List<TableName> added = tables.stream().filter(table -> !known.contains(table)).toList();
    if (known.size() + added.size() > MOST_TABLES) {
      throw new InputException(
          "a change journal has at most " + MOST_TABLES + " tables; share them among several");
    }
    added.forEach(table -> registry.add(journal, table));
    settle(!registry.positions(journal).isEmpty());
    return registry.tables(journal).stream()
        .map(
            table -> "Table " + table.table() + " has the view " + database.own(table.view()) + ".")
        .toList();
  }

  /** Returns those that matched. Nothing is asked of the tables themselves, which may be gone. */
  public List<TableName> removeTables(Predicate<TableName> which) {
    List<JournaledTable> leaving =
        registry.tables(journal).stream().filter(table -> which.test(table.table())).toList();
    for (JournaledTable table : leaving) {
      recorder.drop(table);
      registry.remove(table);
    }
    return leaving.stream().map(JournaledTable::table).toList();
  }

  /** It gets what commits from now on. Returns false if it was a subscriber already. */
  public boolean subscribe(String subscriber) {
    if (registry.position(journal, subscriber).isPresent()) {
      return false;
    }
    try {
      settle(true);
      registry.subscribe(journal, subscriber, stamp());
      return true;
    } catch (Fault | InputException refused) {
      if (registry.positions(journal).isEmpty()) {
        settle(false);
      }
      throw refused;
    }
  }

  /** As it was typed when it was added. */
  public String nameInViews(String subscriber) {
    return position(subscriber).subscriber();
  }

  public void unsubscribe(String subscriber) {
    boolean brokenOff = registry.positions(journal).isEmpty() && !recording().isEmpty();
    if (!brokenOff) {
      registry.unsubscribe(journal, nameInViews(subscriber));
    }
    if (registry.positions(journal).isEmpty()) {
      settle(false);
    }
    purge();
  }

  /** Returns the number of the last window. */
  public long extend() {
    settle(!registry.positions(journal).isEmpty());
    purge();
    return stamp();
  }

  /**
   * Until it is unlocked, a subscriber keeps the windows that it has, so that it can read them
   * again.
   */
  public void lock(String subscriber) {
    String stored = nameInViews(subscriber);
    settle(true);
    registry.lock(journal, stored);
  }

  /** How many rows each view shows the subscriber, by the view's name. */
  public Map<TableName, Long> shown(String subscriber) {
    String stored = nameInViews(subscriber);
    Map<TableName, Long> rows = new TreeMap<>();
    for (JournaledTable table : registry.tables(journal)) {
      TableName view = database.own(table.view());
      String query = "select count(*) from " + database.quote(view) + " where jrn_subscriber = ?";
      rows.put(view, inSnapshot(open -> Sql.number(open, query, stored)));
    }
    return rows;
  }

  public void unlock(String subscriber) {
    consume(subscriber);
    purge();
  }

  void consume(String subscriber) {
    registry.unlock(journal, nameInViews(subscriber));
  }

  /** Whether an entry, in a window or not yet, lies past what the subscriber has consumed. */
  boolean hasChangesFor(String subscriber) {
    long done = position(subscriber).done();
    for (JournaledTable table : recording()) {
      String from = " from " + recorder.entries(table);
      if (inSnapshot(
          open ->
              Sql.number(open, "select coalesce(min(jrn_window), 1)" + from) <= 0
                  || Sql.number(open, "select max(jrn_window)" + from) > done)) {
        return true;
      }
    }
    return false;
  }

  List<String> describe() {
    List<String> lines = new ArrayList<>();
    lines.add("CHANGEJOURNAL " + name + ", extended to window " + registry.lastWindow(journal));
    for (JournaledTable table : registry.tables(journal)) {
      String state =
          table.isIdle()
              ? "idle until there is a subscriber"
              : recorder.records(table)
                  ? Words.count(count(table, "1 = 1"), "row image") + " held"
                  : "its triggers are gone";
      lines.add("  Table " + table.table() + ", view " + database.own(table.view()) + ": " + state);
    }
    for (Position at : registry.positions(journal)) {
      long waiting =
          recording().stream()
              .mapToLong(table -> count(table, "jrn_window <= 0 or jrn_window > " + at.done()))
              .sum();
      lines.add(
          "  Subscriber %s: consumed through window %d, %s, %s waiting"
              .formatted(
                  at.subscriber(),
                  at.done(),
                  at.locked() > at.done() ? "locked through " + at.locked() : "not locked",
                  Words.count(waiting, "row image")));
    }
    return lines;
  }

  private long count(JournaledTable table, String condition) {
    return inSnapshot(
        open ->
            Sql.number(
                open, "select count(*) from " + recorder.entries(table) + " where " + condition));
  }

  private Position position(String subscriber) {
    return registry
        .position(journal, subscriber)
        .orElseThrow(
            () ->
                new InputException(
                    "there is no subscriber "
                        + name
                        + "."
                        + subscriber
                        + "; add it with ADD SUBSCRIBER"));
  }

  /** A journal with no subscriber has no triggers, and so costs nothing. */
  private void settle(boolean records) {
    for (JournaledTable table : registry.tables(journal)) {
      if (!records) {
        recorder.drop(table);
        registry.save(table.with(JournaledTable.IDLE));
      } else if (table.isIdle() ? database.exists(table.table()) : recorder.records(table)) {
        recorder.requireFit(table.table());
        if (!recorder.fit(table, registry, ChangeRecorder.Writes.POSSIBLE)) {
          throw missed(table, "its columns changed, and no key leads to the rows written since");
        }
      } else {
        throw missed(table, "the table or its triggers were dropped, renamed or disabled");
      }
    }
  }

  private InputException missed(JournaledTable table, String cause) {
    return new InputException(
        "change journal %1$s may have missed changes of %2$s, since %3$s; give DELETE CHANGEJOURNAL %1$s, TABLE %2$s, add the table again, and let the consumers replace their copies with the whole table"
            .formatted(name, table.table(), cause));
  }

  private long stamp() {
    List<JournaledTable> tables = recording();
    return inSnapshot(
        open -> {
          long window = registry.nextWindow(journal);
          tables.forEach(table -> recorder.stamp(table, window));
          // A window must not take entries that were written since DDL overtook the fit.
          if (!tables.stream().allMatch(recorder::isFitted)) {
            throw new Fault(Code.PLAN_OUTDATED, "A table has changed meanwhile.", "");
          }
          return window;
        });
  }

  public void purge() {
    registry.positions(journal).stream()
        .mapToLong(Position::done)
        .min()
        .ifPresent(through -> recording().forEach(table -> recorder.purge(table, through)));
  }

  private List<JournaledTable> recording() {
    return registry.tables(journal).stream().filter(table -> !table.isIdle()).toList();
  }

  private <T> T inSnapshot(Sql.Work<T> work) {
    for (int attempt = 1; ; attempt++) {
      try {
        return database.transact(
            open -> {
              Sql.execute(open, "set transaction isolation level " + recorder.snapshotLevel());
              return work.run(open);
            });
      } catch (Fault fault) {
        if (attempt == MOST_ATTEMPTS || !recorder.isWorthRepeating(fault)) {
          throw fault;
        }
      }
    }
  }
}
