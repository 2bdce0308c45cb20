package io.strait.node.cluster.coordinator;

import io.strait.config.params.ManagerParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.threads.Threads;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.store.RunStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.AskPattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The coordinator's rounds: purge, alarms and restart policy. They block, so they have threads of
 * their own, and sources, which can be slow to answer, have one apart.
 */
public final class Housekeeper implements AutoCloseable {
  private static final Duration ROUND_EVERY = Duration.ofSeconds(2);
  private static final Duration ANSWER_WITHIN = Duration.ofSeconds(10);
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);

  private final ActorSystem<?> system;
  private final ActorRef<CoordinatorCommand> coordinator;
  private final Services services;
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(2, Threads.daemons("keeper"));
  private final TrailKeeper trails;
  private final RestartPolicy restarts;
  private final LagWatch lag;
  private volatile Map<String, Long> retainedLog = Map.of();
  private Map<String, List<String>> raised = Map.of();

  /** The flag is set, once, if the cluster has just been started and not merely failed over. */
  public Housekeeper(
      ActorSystem<?> system,
      ActorRef<CoordinatorCommand> coordinator,
      Services services,
      AtomicBoolean justStarted) {
    this.system = system;
    this.coordinator = coordinator;
    this.services = services;
    trails =
        new TrailKeeper(
            services,
            (trail, through) ->
                ask(replyTo -> new CoordinatorCommand.ClaimPurge(trail, through, replyTo)));
    restarts = new RestartPolicy(services, justStarted);
    lag = new LagWatch(services);
    every(ROUND_EVERY, this::round);
    every(
        services.settings().sourceCheckEvery(), () -> retainedLog = RetainedLog.measure(services));
  }

  private void every(Duration period, Runnable round) {
    Runnable guarded =
        () -> {
          try {
            round.run();
          } catch (JournalException | CompletionException | Fault e) {
            LOG.debug("A round of the coordinator's was broken off", e);
          } catch (RuntimeException e) {
            LOG.error("A round of the coordinator's failed", e);
          }
        };
    var unused =
        threads.scheduleWithFixedDelay(guarded, 1000, period.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void round() {
    Catalog catalog = services.catalog().read();
    Map<String, ProcessReport> reports = ask(CoordinatorCommand.GetReports::new);
    ManagerParams policy =
        services
            .files()
            .newest(ManagerParams.FILE_NAME, ManagerParams.class)
            .orElse(ManagerParams.NONE);
    restarts.apply(policy, catalog, reports);
    Map<String, List<String>> alarms = new TreeMap<>();
    BiConsumer<String, String> raise =
        (process, text) -> alarms.computeIfAbsent(process, any -> new ArrayList<>()).add(text);
    Map<String, Long> retained = retainedLog;
    RetainedLog.alarms(catalog, retained, services.settings().retainedLogAlarm()).forEach(raise);
    lag.check(policy, catalog, reports).forEach(raise);
    FailedPlans.alarms(catalog, new RunStore(services.journal())).forEach(raise);
    Map<String, String> full = trails.checkSizes(catalog, reports, raise);
    coordinator.tell(new CoordinatorCommand.Concerned(new Alarms(alarms, full, retained)));
    reportChanges(alarms);
    trails.purge(policy, catalog, reports);
  }

  /** The wording of an alarm has no figure that changes, so each is reported once. */
  private void reportChanges(Map<String, List<String>> alarms) {
    newIn(alarms, raised)
        .forEach(alarm -> services.report(ManagerParams.FILE_NAME, "ALARM " + alarm));
    newIn(raised, alarms)
        .forEach(alarm -> services.report(ManagerParams.FILE_NAME, "Cleared " + alarm));
    raised = alarms;
  }

  private static List<String> newIn(
      Map<String, List<String>> these, Map<String, List<String>> those) {
    return these.entrySet().stream()
        .flatMap(
            process ->
                process.getValue().stream()
                    .filter(text -> !those.getOrDefault(process.getKey(), List.of()).contains(text))
                    .map(text -> process.getKey() + ": " + text))
        .toList();
  }

  private <T> T ask(Function<ActorRef<T>, CoordinatorCommand> question) {
    return AskPattern.ask(coordinator, question::apply, ANSWER_WITHIN, system.scheduler())
        .toCompletableFuture()
        .orTimeout(ANSWER_WITHIN.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
