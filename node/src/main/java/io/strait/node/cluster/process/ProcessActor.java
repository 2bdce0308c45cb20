package io.strait.node.cluster.process;

import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.process.ProcessCommand.GetStats;
import io.strait.node.cluster.process.ProcessCommand.HandOver;
import io.strait.node.cluster.process.ProcessCommand.HandOverOverdue;
import io.strait.node.cluster.process.ProcessCommand.Inspect;
import io.strait.node.cluster.process.ProcessCommand.Ping;
import io.strait.node.cluster.process.ProcessCommand.Resume;
import io.strait.node.cluster.process.ProcessCommand.Retire;
import io.strait.node.cluster.process.ProcessCommand.SpawnWriter;
import io.strait.node.cluster.process.ProcessCommand.StoreProgress;
import io.strait.node.cluster.process.ProcessCommand.WorkerEnded;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.trail.LocalTrailSink;
import io.strait.persistence.trail.TrailWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.PreRestart;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.RecoveryCompleted;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.Effect;
import org.apache.pekko.persistence.typed.javadsl.EffectBuilder;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;
import org.apache.pekko.persistence.typed.javadsl.RetentionCriteria;
import org.apache.pekko.persistence.typed.javadsl.SignalHandler;
import org.jspecify.annotations.Nullable;

/**
 * The life that extracts, pumps and replicats share. The actor decides; a {@link Worker} works.
 *
 * <p>Invariant: it has at most one worker, and one exactly while its state says that it should run.
 * The position in its state may lag the true one, which is in the trail or the target, but never
 * leads it. If the journal refuses an event, the actor restarts and its worker is killed.
 */
abstract class ProcessActor
    extends EventSourcedBehavior<ProcessCommand, ProcessEvent, ProcessState> {
  private static final Duration STORE_PROGRESS_EVERY = Duration.ofSeconds(2);

  /** A position that moves with no row behind it is seldom worth an event. */
  private static final int IDLE_TURNS_PER_STORE = 30;

  private static final Duration LONGEST_HAND_OVER = Duration.ofSeconds(1);

  /** What every process's actor is made from. */
  record Setup(
      String entityId,
      String node,
      Services services,
      Processes processes,
      ActorContext<ProcessCommand> context,
      TimerScheduler<ProcessCommand> timers) {}

  final Services services;
  final Processes processes;
  private final Setup setup;
  private final ActorRef<ProcessCommand> self;
  private @Nullable Worker worker;
  private boolean handingOver;
  private long idleTurns;

  ProcessActor(Setup setup) {
    super(
        PersistenceId.ofUniqueId(setup.entityId()),
        SupervisorStrategy.restartWithBackoff(Duration.ofMillis(200), Duration.ofSeconds(1), 0.2)
            .withStashCapacity(16)
            .withLoggingEnabled(false));
    this.setup = setup;
    services = setup.services();
    processes = setup.processes();
    self = setup.context().getSelf();
  }

  /** Runs on the worker's thread, and touches none of the actor's state. */
  abstract void work(Worker.Attempt attempt) throws InterruptedException;

  /** Makes trail writers children of this actor. For the worker's thread. */
  final LocalTrailSink.Parent asParent() {
    return writer -> {
      CompletableFuture<ActorRef<TrailWriter.Command>> spawned = new CompletableFuture<>();
      self.tell(new SpawnWriter(writer, spawned));
      try {
        return spawned.get(30, TimeUnit.SECONDS);
      } catch (ExecutionException | TimeoutException e) {
        throw new JournalException("the process's own events cannot be stored");
      }
    };
  }

  @Override
  public final ProcessState emptyState() {
    return ProcessState.NEW;
  }

  @Override
  public final EventHandler<ProcessState, ProcessEvent> eventHandler() {
    return ProcessState::after;
  }

  @Override
  public final RetentionCriteria retentionCriteria() {
    return RetentionCriteria.snapshotEvery(50, 1).withDeleteEventsOnSnapshot();
  }

  @Override
  public final SignalHandler<ProcessState> signalHandler() {
    return newSignalHandlerBuilder()
        .onSignal(
            RecoveryCompleted.instance(),
            state -> {
              setup.timers().startTimerWithFixedDelay(new StoreProgress(), STORE_PROGRESS_EVERY);
              reconcile(state);
            })
        .onSignal(PreRestart.instance(), state -> killWorker())
        .onSignal(PostStop.instance(), state -> killWorker())
        .build();
  }

  @Override
  public final CommandHandler<ProcessCommand, ProcessEvent, ProcessState> commandHandler() {
    return newCommandHandlerBuilder()
        .forAnyState()
        .onCommand(Ping.class, this::onPing)
        .onCommand(Inspect.class, (state, asked) -> obey(state, asked.order(), asked.replyTo()))
        .onCommand(ProcessCommand.Awaited.class, (state, awaited) -> onAwaited(awaited.csn()))
        .onCommand(GetStats.class, this::onGetStats)
        .onCommand(StoreProgress.class, (state, tick) -> onStoreProgress(state))
        .onCommand(WorkerEnded.class, this::onWorkerEnded)
        .onCommand(SpawnWriter.class, this::onSpawnWriter)
        .onCommand(HandOver.class, this::onHandOver)
        .onCommand(HandOverOverdue.class, (state, overdue) -> leave(Effect().none()))
        .onCommand(Resume.class, () -> Effect().none())
        .onCommand(Retire.class, () -> Effect().stop())
        .build();
  }

  private Effect<ProcessEvent, ProcessState> onPing(ProcessState state, Ping ping) {
    if (worker != null) {
      worker.pause(ping.pausedBecause());
    }
    return obey(state, ping.order(), ping.replyTo());
  }

  private Effect<ProcessEvent, ProcessState> onAwaited(long csn) {
    if (worker != null) {
      worker.gauge().await(csn);
    }
    return Effect().none();
  }

  private Effect<ProcessEvent, ProcessState> obey(
      ProcessState state, Group.Order order, ActorRef<ProcessReport> replyTo) {
    long number = order.number();
    if (worker != null) {
      worker.hear(order);
    }
    if (number <= state.order()) {
      return Effect().reply(replyTo, report(state));
    }
    return Effect()
        .persist(order.run() ? new ProcessEvent.Started(number) : new ProcessEvent.Stopped(number))
        .thenRun(this::reconcile)
        .thenReply(replyTo, this::report);
  }

  private Effect<ProcessEvent, ProcessState> onStoreProgress(ProcessState state) {
    boolean onlyMoves =
        worker != null
            && !worker.gauge().hasCounts()
            && state.progress().csn() > 0
            && worker.gauge().reloadTaken() == state.reloadTaken();
    return onlyMoves && ++idleTurns % IDLE_TURNS_PER_STORE != 0
        ? Effect().none()
        : Effect().persist(Readings.advances(state, worker));
  }

  private Effect<ProcessEvent, ProcessState> onGetStats(ProcessState state, GetStats asked) {
    List<ProcessEvent> events = new ArrayList<>(Readings.advances(state, worker));
    if (asked.resets()) {
      ProcessState advanced = state;
      for (ProcessEvent event : events) {
        advanced = advanced.after(event);
      }
      events.add(Periods.reset(advanced));
    }
    return Effect().persist(events).thenReply(asked.replyTo(), now -> Readings.stats(now, asked));
  }

  private Effect<ProcessEvent, ProcessState> onWorkerEnded(ProcessState state, WorkerEnded ended) {
    if (ended.worker() != worker) {
      return Effect().none(); // from before a restart
    }
    List<ProcessEvent> events = new ArrayList<>(Readings.advances(state, worker));
    Fault fault = ended.fault();
    if (fault != null && ended.worker().order() == state.order()) {
      events.add(new ProcessEvent.Abended(services.journal().texts().seal(fault.describe())));
    } else if (ended.worker().hasFinished() && ended.worker().order() == state.order()) {
      events.add(new ProcessEvent.Stopped(state.order()));
    }
    worker = null;
    return handingOver
        ? leave(Effect().persist(events))
        : Effect().persist(events).thenRun(this::reconcile);
  }

  private Effect<ProcessEvent, ProcessState> onSpawnWriter(SpawnWriter spawn) {
    spawn.spawned().complete(setup.context().spawnAnonymous(spawn.writer()));
    return Effect().none();
  }

  private Effect<ProcessEvent, ProcessState> onHandOver(HandOver unused) {
    if (worker == null) {
      return Effect().stop();
    }
    handingOver = true;
    worker.stop();
    setup.timers().startSingleTimer(new HandOverOverdue(), LONGEST_HAND_OVER);
    return Effect().none();
  }

  /** The message waits in the region, and starts the actor wherever it is placed next. */
  private Effect<ProcessEvent, ProcessState> leave(EffectBuilder<ProcessEvent, ProcessState> last) {
    ClusterSharding sharding = ClusterSharding.get(setup.context().getSystem());
    return last.thenRun(
            () -> sharding.entityRefFor(Processes.TYPE, setup.entityId()).tell(new Resume()))
        .thenStop();
  }

  /** A worker of an earlier order has to end before the next begins. */
  private void reconcile(ProcessState state) {
    if (worker != null && worker.order() != state.order()) {
      worker.stop();
    } else if (worker == null && state.shouldRun() && !handingOver) {
      worker =
          new Worker(
              Processes.nameIn(setup.entityId()),
              setup.entityId(),
              state,
              services,
              this::work,
              (ended, fault) -> self.tell(new WorkerEnded(ended, fault)));
      worker.gauge().countOnFrom(state.counted());
      worker.start();
    }
  }

  private void killWorker() {
    if (worker != null) {
      worker.kill();
      worker = null;
    }
  }

  private ProcessReport report(ProcessState state) {
    return Readings.report(
        setup.entityId(), setup.node(), state, worker, services.journal().texts());
  }
}
