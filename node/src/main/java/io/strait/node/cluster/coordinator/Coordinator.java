package io.strait.node.cluster.coordinator;

import io.strait.config.InputException;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.coordinator.CoordinatorCommand.ClaimPurge;
import io.strait.node.cluster.coordinator.CoordinatorCommand.Concerned;
import io.strait.node.cluster.coordinator.CoordinatorCommand.GetOverview;
import io.strait.node.cluster.coordinator.CoordinatorCommand.GetReports;
import io.strait.node.cluster.coordinator.CoordinatorCommand.Outcome;
import io.strait.node.cluster.coordinator.CoordinatorCommand.Overview;
import io.strait.node.cluster.coordinator.CoordinatorCommand.PingAll;
import io.strait.node.cluster.coordinator.CoordinatorCommand.Propose;
import io.strait.node.cluster.coordinator.CoordinatorCommand.Reported;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Processes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.PreRestart;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.RecoveryCompleted;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.Effect;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;
import org.apache.pekko.persistence.typed.javadsl.RetentionCriteria;
import org.apache.pekko.persistence.typed.javadsl.SignalHandler;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's persistent singleton, GoldenGate's Manager. It holds the catalog, and keeps telling
 * each process its order, which also revives one whose node has died. No row passes through it.
 *
 * <p>Invariant: readers are placed and purges are granted here, in turn, so purge never takes an
 * event that a reader needs. Whatever blocks is the {@link Housekeeper}'s.
 */
public final class Coordinator
    extends EventSourcedBehavior<CoordinatorCommand, CatalogEvent, Catalog> {
  private static final Duration PING_EVERY = Duration.ofMillis(250);

  /** One that has answered lately is pinged only at every so many turns. */
  private static final int QUIET_TURNS = 4;

  /** With no other node, there is no failover to revive it from. */
  private static final int QUIET_TURNS_ALONE = 12;

  private final ActorContext<CoordinatorCommand> context;
  private final TimerScheduler<CoordinatorCommand> timers;
  private final ActorRef<ProcessReport> reportsTo;
  private final Processes processes;
  private final ProcessBalancer spread;
  private final Function<ActorRef<CoordinatorCommand>, Housekeeper> keepers;
  private final Map<String, ProcessReport> reports = new HashMap<>();
  private final Map<String, Long> answeredInTurn = new HashMap<>();
  private Alarms concerns = Alarms.NONE;
  private @Nullable Housekeeper keeper;
  private long turn;

  public static Behavior<CoordinatorCommand> create(
      Processes processes,
      ProcessBalancer spread,
      Function<ActorRef<CoordinatorCommand>, Housekeeper> keepers) {
    return Behaviors.setup(
        context ->
            Behaviors.withTimers(
                timers -> new Coordinator(context, timers, processes, spread, keepers)));
  }

  private Coordinator(
      ActorContext<CoordinatorCommand> context,
      TimerScheduler<CoordinatorCommand> timers,
      Processes processes,
      ProcessBalancer spread,
      Function<ActorRef<CoordinatorCommand>, Housekeeper> keepers) {
    super(
        PersistenceId.ofUniqueId("coordinator"),
        SupervisorStrategy.restartWithBackoff(Duration.ofMillis(200), Duration.ofSeconds(1), 0.2)
            // Whoever asked meanwhile has given up, or will ask again.
            .withStashCapacity(0)
            .withLoggingEnabled(false));
    this.context = context;
    this.timers = timers;
    this.processes = processes;
    this.spread = spread;
    this.keepers = keepers;
    reportsTo = context.messageAdapter(ProcessReport.class, Reported::new);
  }

  @Override
  public Catalog emptyState() {
    return Catalog.EMPTY;
  }

  @Override
  public EventHandler<Catalog, CatalogEvent> eventHandler() {
    return (catalog, event) -> event.applyTo(catalog);
  }

  @Override
  public RetentionCriteria retentionCriteria() {
    return RetentionCriteria.snapshotEvery(100, 1).withDeleteEventsOnSnapshot();
  }

  @Override
  public SignalHandler<Catalog> signalHandler() {
    return newSignalHandlerBuilder()
        .onSignal(
            RecoveryCompleted.instance(),
            catalog -> {
              reports.clear();
              timers.startTimerWithFixedDelay(new PingAll(), Duration.ZERO, PING_EVERY);
              keeper = keepers.apply(context.getSelf());
            })
        .onSignal(PreRestart.instance(), catalog -> dismissKeeper())
        .onSignal(PostStop.instance(), catalog -> dismissKeeper())
        .build();
  }

  @Override
  public CommandHandler<CoordinatorCommand, CatalogEvent, Catalog> commandHandler() {
    return newCommandHandlerBuilder()
        .forAnyState()
        .onCommand(
            GetOverview.class,
            (catalog, ask) -> Effect().reply(ask.replyTo(), new Overview(catalog, concerns)))
        .onCommand(GetReports.class, ask -> Effect().reply(ask.replyTo(), Map.copyOf(reports)))
        .onCommand(Propose.class, this::onPropose)
        .onCommand(ClaimPurge.class, this::onClaimPurge)
        .onCommand(
            Concerned.class, found -> Effect().none().thenRun(() -> concerns = found.concerns()))
        .onCommand(
            Reported.class,
            (catalog, reported) -> Effect().none().thenRun(() -> note(catalog, reported.report())))
        .onCommand(PingAll.class, () -> Effect().none().thenRun(this::pingAll))
        .build();
  }

  private Effect<CatalogEvent, Catalog> onPropose(Catalog catalog, Propose proposal) {
    Catalog next = catalog;
    try {
      for (CatalogEvent event : proposal.events()) {
        next = event.applyTo(next);
      }
    } catch (InputException refused) {
      return Effect().reply(proposal.replyTo(), new Outcome(catalog, refused.getMessage()));
    }
    return Effect()
        .persist(next.equals(catalog) ? List.of() : proposal.events())
        .thenRun(this::forgetDeleted)
        .thenReply(proposal.replyTo(), stored -> new Outcome(stored, null));
  }

  private Effect<CatalogEvent, Catalog> onClaimPurge(Catalog catalog, ClaimPurge claim) {
    long through =
        Math.min(claim.through(), TrailHold.of(catalog, claim.trail(), reports).from() - 1);
    boolean further = through > catalog.trailOrNew(claim.trail()).purgedThrough();
    return Effect()
        .persist(
            further ? List.of(new CatalogEvent.TrailPurged(claim.trail(), through)) : List.of())
        .thenReply(claim.replyTo(), stored -> stored.trailOrNew(claim.trail()).purgedThrough());
  }

  private void note(Catalog catalog, ProcessReport report) {
    Group group = catalog.groups().get(Processes.nameIn(report.entityId()));
    if (group != null && group.entityId().equals(report.entityId())) {
      reports.put(group.name(), report);
      answeredInTurn.put(group.name(), turn);
    }
  }

  private void forgetDeleted(Catalog catalog) {
    reports.keySet().retainAll(catalog.groups().keySet());
    answeredInTurn.keySet().retainAll(catalog.groups().keySet());
  }

  private void pingAll(Catalog catalog) {
    turn++;
    int quietTurns =
        Cluster.get(context.getSystem()).state().members().size() > 1
                || !concerns.fullTrails().isEmpty()
            ? QUIET_TURNS
            : QUIET_TURNS_ALONE;
    Map<String, String> pausedBecause = new HashMap<>();
    concerns
        .fullTrails()
        .forEach(
            (trail, reason) ->
                catalog
                    .writerOf(trail)
                    .ifPresent(writer -> pausedBecause.put(writer.name(), reason)));
    for (Group group : catalog.groups().values()) {
      Long answered = answeredInTurn.get(group.name());
      if (answered == null || turn - answered >= quietTurns) {
        processes.ping(group, pausedBecause.get(group.name()), reportsTo);
      }
    }
    spread.learn(catalog, reports);
  }

  private void dismissKeeper() {
    if (keeper != null) {
      keeper.close();
      keeper = null;
    }
  }
}
