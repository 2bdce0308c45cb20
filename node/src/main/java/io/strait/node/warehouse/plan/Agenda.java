package io.strait.node.warehouse.plan;

import io.strait.config.params.PlanParams;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.run.Run;
import io.strait.persistence.store.RunStore;
import io.strait.persistence.store.RunStore.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * A plan's work under one order: the runs that the history holds open, one after another, and a new
 * one whenever the schedule says so.
 *
 * <p>Invariant: a scheduled run's id is its time, so no time gives two runs. Of the times that pass
 * while no node runs the plan, or during a run, only the last is made up for.
 */
public final class Agenda {
  private static final Duration LOOK_EVERY = Duration.ofMillis(250);

  /** More than can be open at once: a plan takes no RUN while it has one. */
  private static final int LATEST_RUNS = 5;

  /** One version of the plan's file, and what its steps reach. */
  public record Version(int number, PlanParams plan, Surroundings surroundings) {}

  private final RunStore history;
  private final Owner owner;
  private final long order;
  private final IntFunction<Version> versions;
  private final Run process;

  /** The number of an order is also the time at which it was given. */
  public Agenda(
      RunStore history, Owner owner, long order, IntFunction<Version> versions, Run process) {
    this.history = history;
    this.owner = owner;
    this.order = order;
    this.versions = versions;
    this.process = process;
  }

  /** The oldest first. */
  public static List<RunStore.Run> open(RunStore history, String plan) {
    List<RunStore.Run> open = new ArrayList<>(history.latest(plan, LATEST_RUNS));
    open.removeIf(run -> run.status() != Status.RUNNING);
    Collections.reverse(open);
    return open;
  }

  /** Records the end of the runs that a later order has stopped. */
  public static void stopBefore(long order, RunStore history, String plan) {
    open(history, plan).stream()
        .filter(run -> Request.of(run).order() < order)
        .forEach(run -> stop(run, history));
  }

  /** Records the end of a run that nothing carries on. */
  public static void stop(RunStore.Run run, RunStore history) {
    history.stepsOf(run).stream()
        .filter(step -> step.status() == Status.RUNNING)
        .forEach(step -> history.end(run.subject(), step.id(), Status.STOPPED, null));
    history.end(run.subject(), run.id(), Status.STOPPED, null);
  }

  public void finishOpenRuns() throws InterruptedException {
    for (RunStore.Run run : open(history, owner.process())) {
      Request request = Request.of(run);
      if (request.order() == order) {
        Version version = versions.apply(request.version());
        new PlanRun(
                version.plan(),
                run,
                history,
                new Actions(version.plan(), version.surroundings(), history, owner, process),
                process)
            .finish();
      }
    }
  }

  /** Returns when the process is stopping. */
  public void follow(Version started) throws InterruptedException {
    Instant passed = Instant.ofEpochMilli(order);
    while (!process.stopping()) {
      finishOpenRuns();
      Instant now = Instant.now();
      Instant due =
          started.plan().schedules().stream()
              .map(each -> each.latest(now))
              .max(Instant::compareTo)
              .orElse(passed);
      if (due.isAfter(passed) && !process.stopping()) {
        String id = due.toString();
        history.begin(
            owner.process(),
            id,
            Request.fresh(order, started.number(), id, started.plan(), Map.of()).text());
        passed = due;
      } else {
        Thread.sleep(LOOK_EVERY.toMillis());
      }
    }
  }
}
