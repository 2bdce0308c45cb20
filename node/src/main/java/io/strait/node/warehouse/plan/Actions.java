package io.strait.node.warehouse.plan;

import io.strait.config.names.ChangeJournalName.Subscriber;
import io.strait.config.params.PlanParams;
import io.strait.config.params.PlanParams.Action;
import io.strait.config.params.PlanParams.RunSql;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.node.warehouse.changejournal.ChangeJournal;
import io.strait.node.warehouse.changejournal.ChangeJournals;
import io.strait.persistence.store.RunStore;
import io.strait.persistence.store.RunStore.Counts;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Does what steps say. Given the same turn again, an action has no second effect. */
final class Actions {
  private static final Duration NO_TIMEOUT = Duration.ofDays(36_500);

  private final Surroundings surroundings;
  private final RunStore history;
  private final Owner owner;
  private final Set<String> names;

  private final Run process;

  /**
   * Parallel steps that run one mapping or plan take turns, as the second would fence the first.
   */
  private final Map<String, Semaphore> turns = new ConcurrentHashMap<>();

  Actions(PlanParams plan, Surroundings surroundings, RunStore history, Owner owner, Run process) {
    this.history = history;
    this.process = process;
    this.surroundings = surroundings;
    this.owner = owner;
    names = plan.variableNames();
  }

  /** {@code spent} is the time since the step began, on whichever node. */
  Counts perform(Action action, Receipt.Turn turn, Map<String, String> variables, Duration spent)
      throws InterruptedException {
    if (action instanceof PlanParams.RunMapping run) {
      return inTurn(
          run.mapping(),
          () ->
              surroundings.runMapping(
                  run.mapping(), with(variables, run.variables()), turn.work()));
    } else if (action instanceof PlanParams.RunPlan run) {
      OtherProcesses.Call call = call(run, turn, variables);
      return Stoppable.call(
          process, () -> inTurn(run.plan(), () -> surroundings.others().runPlan(call)));
    } else if (action instanceof PlanParams.AwaitChanges wait) {
      return Stoppable.call(process, () -> await(wait.subscriber(), left(wait.timeout(), spent)));
    } else if (action instanceof PlanParams.AwaitProcess wait) {
      return Stoppable.call(
          process,
          () -> {
            surroundings.others().await(wait.process(), left(wait.timeout(), spent));
            return Counts.NONE;
          });
    } else if (action instanceof RunSql sql) {
      try (SqlDatabase database = open(sql.connection())) {
        return receipt(database, turn)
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

  /** Whether an earlier try may have done a part of the work, which only a sub-plan can. */
  boolean hasBegun(Action action, Receipt.Turn turn) throws InterruptedException {
    return action instanceof PlanParams.RunPlan run
        && surroundings.others().hasBegun(call(run, turn, Map.of()));
  }

  private OtherProcesses.Call call(
      PlanParams.RunPlan run, Receipt.Turn turn, Map<String, String> variables) {
    return new OtherProcesses.Call(
        owner.process(),
        turn.step(),
        turn.work(),
        turn.run(),
        run.plan(),
        with(variables, run.variables()));
  }

  private static Map<String, String> with(Map<String, String> plans, Map<String, String> steps) {
    Map<String, String> given = new TreeMap<>(plans);
    given.putAll(steps);
    return given;
  }

  /** A run that was broken off just after a step's commit can be restarted after other runs. */
  private Receipt receipt(SqlDatabase database, Receipt.Turn turn) {
    return new Receipt(
        database,
        owner,
        turn,
        (run, counts) -> {
          String step = PlanRun.idOf(run, turn.step());
          history.advance(owner.process(), step, counts);
          history.end(owner.process(), step, RunStore.Status.DONE, null);
        });
  }

  private interface Work {
    Counts run() throws InterruptedException;
  }

  private Counts inTurn(String name, Work work) throws InterruptedException {
    Semaphore running = turns.computeIfAbsent(name, any -> new Semaphore(1));
    running.acquire();
    try {
      return work.run();
    } finally {
      running.release();
    }
  }

  private static Duration left(@Nullable Duration timeout, Duration spent) {
    return timeout == null ? NO_TIMEOUT : timeout.minus(spent);
  }

  private Counts await(Subscriber subscriber, Duration longest) throws InterruptedException {
    if (!journalsOf(subscriber).await(subscriber.journal().name(), subscriber.name(), longest)) {
      throw new Fault(
          Code.STEP_FAILED, "No change came for " + subscriber + " within the step's TIMEOUT.", "");
    }
    return Counts.NONE;
  }

  private ChangeJournals journalsOf(Subscriber subscriber) {
    String connection = subscriber.journal().connection();
    return new ChangeJournals(connection, () -> surroundings.open(connection));
  }

  /** NULL counts as false. */
  boolean holds(PlanParams.Condition condition, Map<String, String> variables) {
    String test = "case when (\n" + condition.sql() + "\n) then 1 else 0 end";
    try {
      return value(condition.connection(), database -> database.selectOf(test), variables)
          .equals("1");
    } catch (Fault fault) {
      throw fault.needsOperator() ? fault.at("That is of the step's IF.") : fault;
    }
  }

  String value(RunSql query, Map<String, String> variables) {
    return value(query.connection(), database -> query.sql(), variables);
  }

  /** The query may run again after a crash, so whatever it writes is undone. */
  private String value(
      @Nullable String connection,
      Function<SqlDatabase, String> query,
      Map<String, String> variables) {
    try (SqlDatabase database = open(connection)) {
      BoundStatement statement =
          new BoundStatement(query.apply(database), database, names, variables);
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
      receipt(database, turn)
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
    journalsOf(subscriber)
        .with(
            subscriber.journal().name(),
            journal -> {
              work.accept(journal);
              return true;
            });
  }

  /** The user's SQL finds tables and rows as it does in the login's own sessions. */
  private SqlDatabase open(@Nullable String connection) {
    SqlDatabase database = surroundings.open(connection);
    try {
      database.prepareForUserSql();
      return database;
    } catch (Fault fault) {
      database.close();
      throw fault;
    }
  }
}
