package io.strait.node.warehouse.plan;

import io.strait.config.names.ChangeJournalName.Subscriber;
import io.strait.config.params.PlanParams;
import io.strait.config.params.PlanParams.Action;
import io.strait.config.params.PlanParams.RunSql;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.fault.Fault;
import io.strait.node.warehouse.changejournal.ChangeJournal;
import io.strait.node.warehouse.changejournal.ChangeJournals;
import io.strait.persistence.store.RunStore.Counts;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Does what steps say. Given the same turn again, an action has no second effect. */
final class Actions {
  private final Surroundings surroundings;
  private final Owner owner;
  private final Set<String> names;

  /** Parallel steps that run one mapping take turns, as the second would fence the first. */
  private final Map<String, Semaphore> mappings = new ConcurrentHashMap<>();

  Actions(PlanParams plan, Surroundings surroundings, Owner owner) {
    this.surroundings = surroundings;
    this.owner = owner;
    names = plan.variableNames();
  }

  Counts perform(Action action, Receipt.Turn turn, Map<String, String> variables)
      throws InterruptedException {
    if (action instanceof PlanParams.RunMapping run) {
      Map<String, String> given = new TreeMap<>(variables);
      given.putAll(run.variables());
      Semaphore running = mappings.computeIfAbsent(run.mapping(), any -> new Semaphore(1));
      running.acquire();
      try {
        return surroundings.runMapping(run.mapping(), given, turn.work());
      } finally {
        running.release();
      }
    } else if (action instanceof RunSql sql) {
      try (SqlDatabase database = open(sql)) {
        return new Receipt(database, owner, turn)
            .once(new BoundStatement(sql.sql(), database, names, variables)::run);
      }
    } else if (action instanceof PlanParams.Lock lock) {
      onJournal(
          lock.subscriber(),
          journal -> {
            journal.extend();
            journal.lock(lock.subscriber().name());
          });
    } else {
      unlock(((PlanParams.Unlock) action).subscriber(), turn);
    }
    return Counts.NONE;
  }

  /** The query may run again after a crash, so whatever it writes is undone. */
  String value(RunSql query, Map<String, String> variables) {
    try (SqlDatabase database = open(query)) {
      BoundStatement statement = new BoundStatement(query.sql(), database, names, variables);
      return database.call(
          open -> {
            open.setAutoCommit(false);
            return statement.value(open);
          });
    }
  }

  /**
   * Under a receipt: an owner that woke from a freeze would unlock a window that no one has read.
   */
  private void unlock(Subscriber subscriber, Receipt.Turn turn) throws InterruptedException {
    try (SqlDatabase database = surroundings.open(subscriber.journal().connection())) {
      new Receipt(database, owner, turn)
          .once(
              open -> {
                ChangeJournals.unlockWithin(database, subscriber);
                return Counts.NONE;
              });
    }
    onJournal(subscriber, ChangeJournal::purge);
  }

  private void onJournal(Subscriber subscriber, Consumer<ChangeJournal> work)
      throws InterruptedException {
    String connection = subscriber.journal().connection();
    try (SqlDatabase database = surroundings.open(connection)) {
      database.endSessionsThrough(owner.epoch() - 1);
    }
    new ChangeJournals(connection, () -> surroundings.open(connection))
        .with(
            subscriber.journal().name(),
            journal -> {
              work.accept(journal);
              return true;
            });
  }

  /** The user's SQL finds tables and rows as it does in the login's own sessions. */
  private SqlDatabase open(RunSql sql) {
    SqlDatabase database = surroundings.open(sql.connection());
    try {
      database.prepareForUserSql();
      return database;
    } catch (Fault fault) {
      database.close();
      throw fault;
    }
  }
}
