package io.strait.node.warehouse.changejournal;

import io.strait.config.InputException;
import io.strait.config.names.ChangeJournalName;
import io.strait.config.names.TablePattern;
import io.strait.node.spi.sql.ChangeJournalRegistry;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.threads.Waiting;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The change journals of one database. Commands on one journal take turns: a second session holds
 * the journal's row meanwhile, as DDL would end the first one's transaction.
 */
public final class ChangeJournals {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(400);

  private final String connection;
  private final Supplier<SqlDatabase> sessions;

  public ChangeJournals(String connection, Supplier<SqlDatabase> sessions) {
    this.connection = connection;
    this.sessions = sessions;
  }

  /** As a part of the session's own transaction. It purges nothing. */
  public static void unlockWithin(SqlDatabase database, ChangeJournalName.Subscriber subscriber) {
    ChangeJournal journal = new ChangeJournal(subscriber.journal(), database);
    journal.consume(subscriber.name());
  }

  /** Makes the journal if it is new. Returns a line for each of its tables. */
  public List<String> add(String journal, List<TablePattern> patterns) throws InterruptedException {
    Set<TableName> tables = new TreeSet<>();
    try (SqlDatabase database = sessions.get()) {
      for (TablePattern pattern : patterns) {
        List<TableName> found = database.matching(pattern);
        if (found.isEmpty()) {
          throw new InputException(
              "connection " + connection + " has no table " + pattern + "; check its name");
        }
        tables.addAll(found);
      }
      tables.forEach(database.changeRecorder()::requireFit);
      ChangeJournalRegistry registry = new ChangeJournalRegistry(database);
      if (!registry.journals().contains(journal)) {
        registry.create(journal);
      }
    }
    return with(journal, held -> held.addTables(List.copyOf(tables)));
  }

  public void delete(String journal) throws InterruptedException {
    inTurn(
        journal,
        (held, holder) -> {
          held.removeTables(table -> true);
          holder.delete(journal);
          return true;
        });
  }

  public <T> T with(String journal, Function<ChangeJournal, T> work) throws InterruptedException {
    return inTurn(journal, (held, holder) -> work.apply(held));
  }

  /** Returns false if the time ran out. */
  public boolean await(String journal, String subscriber, Duration longest)
      throws InterruptedException {
    try (SqlDatabase database = sessions.get()) {
      if (!new ChangeJournalRegistry(database).journals().contains(journal)) {
        throw missing(journal);
      }
      ChangeJournal watched = journal(journal, database);
      return Waiting.until(longest, () -> watched.hasChangesFor(subscriber));
    }
  }

  public List<String> describe() {
    try (SqlDatabase database = sessions.get()) {
      return new ChangeJournalRegistry(database)
          .journals().stream()
              .flatMap(name -> journal(name, database).describe().stream())
              .toList();
    }
  }

  /** Gives way to whoever holds a lock, and tries again. */
  private <T> T inTurn(String journal, BiFunction<ChangeJournal, ChangeJournalRegistry, T> work)
      throws InterruptedException {
    long began = System.nanoTime();
    while (true) {
      try (SqlDatabase holding = sessions.get();
          SqlDatabase working = sessions.get()) {
        try {
          Stream.of(holding, working)
              .forEach(each -> each.execute(each.changeRecorder().impatience()));
          ChangeJournalRegistry holder = new ChangeJournalRegistry(holding);
          boolean any = holder.exists();
          return holding.transact(
              open -> {
                if (!any || !holder.hold(journal)) {
                  throw missing(journal);
                }
                return work.apply(journal(journal, working), holder);
              });
        } catch (Fault fault) {
          if (fault.needsOperator()) {
            throw fault;
          } else if (System.nanoTime() - began > PATIENCE.toNanos()) {
            throw fault.at(
                "A long transaction may hold a table of change journal "
                    + journal
                    + "; give the command again when it has ended.");
          }
        }
      }
      Thread.sleep(BETWEEN_TRIES.toMillis());
    }
  }

  private ChangeJournal journal(String name, SqlDatabase database) {
    return new ChangeJournal(new ChangeJournalName(connection, name), database);
  }

  private InputException missing(String journal) {
    return new InputException(
        "there is no change journal "
            + connection
            + "."
            + journal
            + "; add it with ADD CHANGEJOURNAL");
  }
}
