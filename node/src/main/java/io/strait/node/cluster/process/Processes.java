package io.strait.node.cluster.process;

import io.strait.config.api.StatsPeriod;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.threads.Waiting;
import io.strait.node.warehouse.plan.OtherProcesses;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.ShardCoordinator;
import org.apache.pekko.cluster.sharding.typed.ShardingEnvelope;
import org.apache.pekko.cluster.sharding.typed.ShardingMessageExtractor;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityRef;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;
import org.jspecify.annotations.Nullable;

/**
 * The sharded actors of all processes, and the way to them from any node. They are one entity type,
 * with a shard each, so that they can be spread one by one whatever their kind.
 */
public final class Processes {
  static final EntityTypeKey<ProcessCommand> TYPE =
      EntityTypeKey.create(ProcessCommand.class, "process");

  private static final Duration QUICK_ANSWER = Duration.ofMillis(700);
  private static final Duration SLOW_ANSWER = Duration.ofSeconds(2);
  private static final int MOST_TRIES = 10;

  private final ClusterSharding sharding;
  private final CompletableFuture<OtherProcesses> commands = new CompletableFuture<>();

  public Processes(
      ActorSystem<?> system,
      String node,
      Services services,
      ShardCoordinator.ShardAllocationStrategy spread) {
    sharding = ClusterSharding.get(system);
    sharding.init(
        Entity.of(TYPE, entity -> actor(entity.getEntityId(), node, services))
            .withStopMessage(new ProcessCommand.HandOver())
            .withAllocationStrategy(spread)
            .withMessageExtractor(new ShardPerProcess()));
  }

  /** Lets the plans on this node use its commands, which are made after it has joined. */
  public void servePlansWith(OtherProcesses served) {
    commands.complete(served);
  }

  OtherProcesses forPlans() throws InterruptedException {
    Waiting.until(ChronoUnit.FOREVER.getDuration(), commands::isDone);
    return commands.join();
  }

  public static String nameIn(String entityId) {
    return entityId.split("\\.", -1)[1];
  }

  private Behavior<ProcessCommand> actor(String entityId, String node, Services services) {
    Group.Kind kind = Group.Kind.valueOf(entityId.split("\\.", -1)[0].toUpperCase(Locale.ROOT));
    return Behaviors.setup(
        context ->
            Behaviors.withTimers(
                timers -> {
                  ProcessActor.Setup setup =
                      new ProcessActor.Setup(entityId, node, services, this, context, timers);
                  return switch (kind) {
                    case EXTRACT -> new Extract(setup);
                    case PUMP -> new Pump(setup);
                    case REPLICAT -> new Replicat(setup);
                    case MAPPING -> new Mapping(setup);
                    case PLAN -> new Plan(setup);
                  };
                }));
  }

  public void ping(Group group, @Nullable String pausedBecause, ActorRef<ProcessReport> replyTo) {
    ref(group).tell(new ProcessCommand.Ping(group.order(), pausedBecause, replyTo));
  }

  /** Blocks briefly. A process that is on its way to another node is missing from the answer. */
  public Map<String, ProcessReport> inspect(Collection<Group> groups) {
    Map<String, ProcessReport> reports = new ConcurrentHashMap<>();
    CompletableFuture.allOf(
            groups.stream()
                .map(
                    group ->
                        ref(group)
                            .<ProcessReport>ask(
                                replyTo -> new ProcessCommand.Inspect(group.order(), replyTo),
                                QUICK_ANSWER)
                            .thenAccept(report -> reports.put(group.name(), report))
                            .exceptionally(silence -> null)
                            .toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new))
        // An ask's own time-out dies with the actor system, as after an eviction.
        .completeOnTimeout(null, 2 * QUICK_ANSWER.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    return reports;
  }

  /** Blocks, also through a failover. */
  public ProcessReport inspectPatiently(Group group) {
    return askPatiently(group, replyTo -> new ProcessCommand.Inspect(group.order(), replyTo));
  }

  /** Blocks, also through a failover. */
  public ProcessCommand.Stats stats(Group group) {
    return stats(group, StatsPeriod.TOTAL);
  }

  /** Begins the period LATEST anew. Blocks, also through a failover. */
  public void resetStats(Group group) {
    this.<ProcessCommand.Stats>askPatiently(
        group,
        replyTo -> new ProcessCommand.GetStats("", replyTo, StatsPeriod.LATEST.name(), true));
  }

  public ProcessCommand.Stats stats(Group group, StatsPeriod period) {
    List<TableCounts> tables = new ArrayList<>();
    while (true) {
      String after = tables.isEmpty() ? "" : tables.get(tables.size() - 1).table();
      ProcessCommand.Stats page =
          askPatiently(
              group, replyTo -> new ProcessCommand.GetStats(after, replyTo, period.name(), false));
      tables.addAll(page.tables());
      if (!page.more()) {
        return new ProcessCommand.Stats(page.transactions(), tables, false, page.since());
      }
    }
  }

  private <T> T askPatiently(Group group, Function<ActorRef<T>, ProcessCommand> question) {
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      try {
        return ref(group)
            .ask(question::apply, SLOW_ANSWER)
            .toCompletableFuture()
            .orTimeout(SLOW_ANSWER.toMillis(), TimeUnit.MILLISECONDS)
            .join();
      } catch (CompletionException silence) {
        // What is sent to a node that has just died is lost.
      }
    }
    throw new Fault(
        Code.JOURNAL_UNAVAILABLE,
        group + " does not answer: it is moving, or the journal database is unavailable.",
        "Try again.");
  }

  public void await(Group group, long csn) {
    ref(group).tell(new ProcessCommand.Awaited(csn));
  }

  public void retire(Group group) {
    ref(group).tell(new ProcessCommand.Retire());
  }

  private EntityRef<ProcessCommand> ref(Group group) {
    return sharding.entityRefFor(TYPE, group.entityId());
  }

  private static final class ShardPerProcess
      extends ShardingMessageExtractor<ShardingEnvelope<ProcessCommand>, ProcessCommand> {
    @Override
    public String entityId(ShardingEnvelope<ProcessCommand> envelope) {
      return envelope.entityId();
    }

    @Override
    public String shardId(String entityId) {
      return entityId;
    }

    @Override
    public ProcessCommand unwrapMessage(ShardingEnvelope<ProcessCommand> envelope) {
      return envelope.message();
    }
  }
}
