package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.params.MappingParams;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Scope;
import io.strait.node.warehouse.mapping.Follower;
import io.strait.node.warehouse.mapping.Mapper;
import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Tally;
import io.strait.persistence.store.RunStore;
import io.strait.persistence.store.RunStore.Counts;
import io.strait.persistence.store.RunStore.Status;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Fills one table from a query. If the history has a run with the id of its order's request, it
 * does that run and stops; otherwise it follows.
 */
final class Mapping extends ProcessActor {
  private static final Duration RECORD_EVERY = Duration.ofSeconds(1);

  Mapping(ProcessActor.Setup setup) {
    super(setup);
  }

  @Override
  void work(Worker.Attempt attempt) throws InterruptedException {
    Group group = attempt.group();
    MappingParams params = services.paramsInForce(group, MappingParams.class);
    Optional<RunStore.Run> asked =
        Optional.ofNullable(group.order().request())
            .flatMap(id -> history().find(group.name(), id));
    if (asked.isPresent()) {
      once(attempt, params, asked.get());
    } else if (params.follows() != null) {
      follow(attempt, params.follows());
    }
  }

  private RunStore history() {
    return new RunStore(services.journal());
  }

  private Mapper takeOver(Worker.Attempt attempt, Scope scope) {
    Mapper mapper =
        new MappingRuns(services)
            .inForce(attempt.catalog(), attempt.group(), attempt.owner(), scope);
    mapper.endSessionsThrough(attempt.owner().epoch());
    return mapper;
  }

  private void once(Worker.Attempt attempt, MappingParams params, RunStore.Run asked) {
    if (asked.status() == Status.DONE) {
      return;
    }
    if (params.follows() == null) {
      new MappingLag(attempt.run().gauge(), attempt.known()).forget();
    }
    attempt.run().onStop(attempt.run()::abort);
    try {
      Mapper mapper = takeOver(attempt, attempt.scope());
      attempt.run().gauge().enter(Phase.RUNNING);
      Counts counts = mapper.once(asked.id(), MappingRuns.variables(asked.request()));
      done(asked, counts);
      count(
          attempt,
          new TableName(params.target().schema().text(), params.target().table().text()),
          counts);
    } catch (RuntimeException e) {
      Fault fault = Fault.of(e);
      if (isStoppedByOperator(attempt)) {
        takeOver(attempt, new Scope())
            .settle(asked.id())
            .ifPresentOrElse(
                counts -> done(asked, counts),
                () -> history().end(asked.subject(), asked.id(), Status.STOPPED, null));
      } else if (isAbend(attempt, fault)) {
        history().end(asked.subject(), asked.id(), Status.FAILED, fault.describe());
      }
      throw fault;
    }
  }

  private void done(RunStore.Run run, Counts counts) {
    history().advance(run.subject(), run.id(), counts);
    history().end(run.subject(), run.id(), Status.DONE, null);
    services.report(run.subject(), "Ran: " + counts + ".");
  }

  private void follow(Worker.Attempt attempt, String leader) throws InterruptedException {
    Group group = attempt.group();
    String id = MappingRuns.followingId(group);
    history().begin(group.name(), id, "");
    Recorder recorder = new Recorder(attempt, id);
    Fault abend = null;
    try {
      recorder.lag.fallBehind();
      awaitLoad(attempt, leader);
      takeOver(attempt, attempt.scope()).follow(id, attempt.run(), recorder);
    } catch (RuntimeException e) {
      Fault fault = Fault.of(e);
      abend = isAbend(attempt, fault) ? fault : null;
      throw fault;
    } finally {
      recorder.lag.fallBehind();
      recorder.record();
      if (abend != null || isStoppedByOperator(attempt)) {
        history()
            .end(
                group.name(),
                id,
                abend == null ? Status.STOPPED : Status.FAILED,
                abend == null ? null : abend.describe());
        unfollow(attempt);
      }
    }
  }

  /** Until a replicat has loaded, its tables are in no state that the source ever had. */
  private void awaitLoad(Worker.Attempt attempt, String leader) throws InterruptedException {
    Group group = attempt.catalog().groups().get(leader);
    while (group != null
        && !attempt.run().stopping()
        && processes.inspectPatiently(group).phase() == Phase.LOADING) {
      attempt.run().gauge().enter(Phase.LOADING);
      Thread.sleep(RECORD_EVERY.toMillis() / 4);
    }
  }

  private void unfollow(Worker.Attempt attempt) {
    try {
      takeOver(attempt, new Scope()).unfollow();
    } catch (Fault | InputException e) {
      attempt.run().note("Its triggers stay until START or DELETE: " + e.getMessage());
    }
  }

  /** One that has been fenced leaves everything to its successor. */
  private static boolean isAbend(Worker.Attempt attempt, Fault fault) {
    return fault.needsOperator() && fault.code() != Code.FENCED && !attempt.run().stopping();
  }

  /** And not only on its way to another node. A killed worker has been interrupted too. */
  private boolean isStoppedByOperator(Worker.Attempt attempt) {
    if (!attempt.run().stopping()) {
      return false;
    }
    Thread.interrupted();
    Group now = services.catalog().read().groups().get(attempt.group().name());
    return now != null && !now.order().run();
  }

  private static void count(Worker.Attempt attempt, TableName target, Counts counts) {
    Tally tally = new Tally();
    tally.add(target, Tally.Kind.INSERTS, counts.inserted());
    tally.add(target, Tally.Kind.UPDATES, counts.updated());
    tally.add(target, Tally.Kind.DELETES, counts.deleted());
    tally.add(target, Tally.Kind.DISCARDED, counts.rejected());
    tally.addTransactions(1);
    attempt.run().gauge().count(tally);
  }

  /** Adds the passes up in one row of the history. */
  private final class Recorder implements Follower.Listener {
    private final Worker.Attempt attempt;
    private final String name;
    private final String id;
    private final MappingLag lag;
    private @Nullable TableName target;
    private Counts recorded;
    private Counts total;
    private long recordedAt = System.nanoTime();

    Recorder(Worker.Attempt attempt, String id) {
      this.attempt = attempt;
      this.id = id;
      name = attempt.group().name();
      lag = new MappingLag(attempt.run().gauge(), attempt.known());
      recorded = history().find(name, id).map(RunStore.Run::counts).orElse(Counts.NONE);
      total = recorded;
    }

    @Override
    public void planned(TableName table, String description) {
      target = table;
      history().describe(name, id, description);
      attempt.run().note(description);
      attempt.run().gauge().enter(Phase.LOADING);
    }

    @Override
    public void began() {
      lag.fallBehind();
    }

    @Override
    public void passed(Counts counts) {
      lag.catchUp();
      attempt.run().gauge().enter(Phase.RUNNING);
      if (!counts.equals(Counts.NONE)) {
        count(attempt, requireNonNull(target), counts);
        total = total.plus(counts);
      }
      if (System.nanoTime() - recordedAt > RECORD_EVERY.toNanos() / 2) {
        record();
      }
    }

    void record() {
      if (!total.equals(recorded)) {
        history().advance(name, id, total);
        recorded = total;
        recordedAt = System.nanoTime();
      }
    }
  }
}
