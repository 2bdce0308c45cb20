package io.strait.node.cluster.membership;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.strait.config.InputException;
import io.strait.config.Version;
import io.strait.config.settings.ClusterSettings;
import io.strait.node.cluster.coordinator.Coordinator;
import io.strait.node.cluster.coordinator.CoordinatorClient;
import io.strait.node.cluster.coordinator.Housekeeper;
import io.strait.node.cluster.coordinator.ProcessBalancer;
import io.strait.node.cluster.process.Processes;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.remote.RequestBoard;
import io.strait.node.cluster.remote.TrailReceiver;
import io.strait.node.cluster.secrets.ClusterKeys;
import io.strait.node.cluster.secrets.NodeSecrets;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.membership.Members;
import io.strait.persistence.trail.TrailSignals;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.PoisonPill;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.typed.ClusterSingleton;
import org.apache.pekko.cluster.typed.SingletonActor;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;
import org.slf4j.LoggerFactory;

/**
 * One stay of a node in the cluster: an actor system, and the journal sessions in its name. A node
 * that is evicted closes it and begins another.
 */
public final class Incarnation implements AutoCloseable {
  private static final Duration LONGEST_DRAIN = Duration.ofSeconds(15);
  private static final Duration STREAMS_END_WITHIN = Duration.ofSeconds(1);
  private static final Duration LONGEST_LEAVE = Duration.ofSeconds(15);

  /** What a node has once it is a member. */
  public record Joined(
      Services services,
      CoordinatorClient coordinator,
      Processes processes,
      MembershipWatch watch,
      TrailReceiver receiver) {}

  private final NodeOptions options;
  private final Journal journal;
  private final Members members;
  private final ClusterKeys keys;
  private final ActorSystem<Void> system;
  private final CoordinatorClient coordinator;
  private final Services services;

  /** Takes over the journal. */
  public Incarnation(
      NodeOptions options, ClusterSettings settings, NodeSecrets secrets, Journal journal) {
    this.options = options;
    this.journal = journal;
    members = new Members(journal);
    try {
      keys = new ClusterKeys(journal, secrets);
      members.register(options.address(), options.api(), Version.current());
      keys.declareSecret();
      SSLEngineProviderSetup tls = ClusterTls.setup(keys.keyPair(), journal.dialect().shared());
      ActorSystemSetup setup =
          ActorSystemSetup.create(
              BootstrapSetup.create(pekkoConfig(settings)),
              journal,
              tls,
              keys.vault().trailCipher());
      system = ActorSystem.create(Behaviors.empty(), "strait-" + keys.clusterId(), setup);
      coordinator = new CoordinatorClient(system);
      services =
          new Services(
              keys.clusterId(),
              settings,
              journal,
              secrets.current(),
              keys.vault(),
              coordinator,
              new TrailSignals(),
              new RequestBoard(journal));
    } catch (RuntimeException e) {
      members.close();
      journal.close();
      throw e;
    }
  }

  public ClusterKeys keys() {
    return keys;
  }

  private Config pekkoConfig(ClusterSettings settings) {
    // The detector needs about a second beyond the pause that it accepts.
    Map<String, Object> own =
        Map.of(
            "pekko.remote.artery.canonical.hostname", options.uriHost(),
            "pekko.remote.artery.canonical.port", options.clusterPort(),
            "pekko.cluster.roles", List.of(Peers.ROLE + journal.incarnation()),
            "pekko.cluster.failure-detector.acceptable-heartbeat-pause",
                settings.failoverSilence().minusSeconds(1));
    return journal
        .dialect()
        .adapt(
            ConfigFactory.load(
                ConfigFactory.parseMap(own)
                    .withFallback(ConfigFactory.parseResources("node.conf"))));
  }

  /**
   * Blocks until the node is a member. Empty if it was cancelled, or has to begin again.
   *
   * @param first whether the node has just been started, and is not coming back from an eviction
   */
  public Optional<Joined> join(
      boolean first, BooleanSupplier cancelled, Consumer<String> waitingBecause)
      throws InterruptedException {
    Peers peers = new Peers(system);
    Admission admission =
        new Admission(
            options,
            journal,
            members,
            peers,
            services.settings().failoverSilence(),
            waitingBecause);
    if (!admission.await(cancelled)) {
      return Optional.empty();
    }
    MembershipWatch watch = new MembershipWatch(services, members, peers);
    Wakeups.start((ExtendedActorSystem) system.classicSystem(), services.signals());
    ProcessBalancer spread = new ProcessBalancer(watch::fitnessOf);
    Processes processes = new Processes(system, options.address(), services, spread);
    AtomicBoolean justStarted = new AtomicBoolean(first && admission.founded());
    coordinator.connect(
        ClusterSingleton.get(system)
            .init(
                SingletonActor.of(
                    Coordinator.create(
                        processes,
                        spread,
                        self -> new Housekeeper(system, self, services, justStarted)),
                    "coordinator")));
    TrailReceiver receiver =
        new TrailReceiver(
            journal,
            coordinator,
            services.signals(),
            writer -> system.systemActorOf(writer, "receiver-" + UUID.randomUUID(), Props.empty()),
            coordinator::fullBecause);
    return Optional.of(new Joined(services, coordinator, processes, watch, receiver));
  }

  /** Returns once the node is out of the cluster, by eviction or by {@link #leave}. */
  public void stay(Joined joined) throws InterruptedException {
    joined.watch().run();
  }

  /**
   * Hands the processes over first, and the coordinator only when they run again: they need it to
   * start, and it should not be moving then.
   */
  public void leave(Joined joined) throws InterruptedException {
    try {
      if (joined.watch().journalAway().isEmpty()) {
        new Drain(joined).run(options.address(), LONGEST_DRAIN);
      }
    } catch (InputException | JournalException | Fault e) {
      LoggerFactory.getLogger(Incarnation.class).debug("Leaving with work still here", e);
    }
    awaitQuietly(
        CoordinatedShutdown.get(system).runAll(CoordinatedShutdown.clusterLeavingReason()));
  }

  @Override
  public void close() {
    system.terminate();
    CompletableFuture.delayedExecutor(STREAMS_END_WITHIN.toMillis(), TimeUnit.MILLISECONDS)
        .execute(this::breakStreams);
    try {
      awaitQuietly(system.getWhenTerminated());
      members.resign();
    } catch (JournalException e) {
      LoggerFactory.getLogger(Incarnation.class).debug("The others will evict this node", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    members.close();
    journal.close();
  }

  /**
   * Artery waits without limit for its streams to end, and holds the cluster port meanwhile. Now
   * and then one to a node that has restarted never does.
   */
  private void breakStreams() {
    if (!system.getWhenTerminated().toCompletableFuture().isDone()) {
      system
          .classicSystem()
          .actorSelection("/system/Materializers/*")
          .tell(PoisonPill.getInstance(), ActorRef.noSender());
    }
  }

  private static void awaitQuietly(CompletionStage<?> stage) throws InterruptedException {
    try {
      stage.toCompletableFuture().get(LONGEST_LEAVE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      LoggerFactory.getLogger(Incarnation.class)
          .warn("The actor system did not shut down cleanly: {}", e.toString());
    }
  }
}
