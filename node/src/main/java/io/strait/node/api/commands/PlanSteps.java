package io.strait.node.api.commands;

import io.strait.config.api.Reply;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Plan;
import io.strait.node.cluster.process.Services;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.warehouse.plan.OtherProcesses;
import io.strait.node.warehouse.plan.Request;
import io.strait.persistence.store.RunStore;
import io.strait.persistence.store.RunStore.Counts;
import io.strait.persistence.store.RunStore.Status;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Carries out the steps of plans that wait for a process, or run another plan.
 *
 * <p>Invariant: the id of a sub-plan's run follows from the caller's run and step, so a caller that
 * fails over finds that run again. A restart of the caller restarts it.
 */
final class PlanSteps implements OtherProcesses {
  private static final Duration WHILE_BUSY = Duration.ofMillis(250);

  private final Incarnation.Joined node;
  private final Services services;
  private final RunStore history;
  private final PlanRuns runs;

  PlanSteps(Incarnation.Joined node) {
    this.node = node;
    services = node.services();
    history = new RunStore(services.journal());
    runs = new PlanRuns(node);
  }

  @Override
  public void await(String process, Duration longest) throws InterruptedException {
    Group group = services.catalog().read().groupOrPipeline(process);
    if (new CatchUp(node, group.name()).await(longest) instanceof Reply.Failure failure) {
      throw new Fault(Code.STEP_FAILED, failure.error(), "");
    }
  }

  @Override
  public Counts runPlan(Call call) throws InterruptedException {
    String origin = originOf(call);
    String id = PlanRuns.idFor(origin + "/" + call.run());
    try {
      while (true) {
        Optional<RunStore.Run> earlier =
            history.find(call.plan(), id).or(() -> latestOf(call, origin));
        if (earlier.isPresent()) {
          RunStore.Run ended = runs.finish(call.plan(), earlier.get().id());
          if (ended.status() == Status.DONE) {
            return ended.counts();
          } else if (ended.id().equals(id)) {
            throw failure(ended);
          }
        }
        if (!runs.open(call.plan(), id, asking(call, origin, earlier))) {
          Thread.sleep(WHILE_BUSY.toMillis());
        }
      }
    } finally {
      passStopOn(call, id);
    }
  }

  @Override
  public boolean hasBegun(Call call) {
    return latestOf(call, originOf(call)).isPresent();
  }

  private static String originOf(Call call) {
    return PlanRuns.idFor(call.caller() + "/" + call.work());
  }

  /** Only a restart of the caller can find an earlier run. */
  private Optional<RunStore.Run> latestOf(Call call, String origin) {
    if (call.work().startsWith(call.run() + "/")) {
      return Optional.empty();
    }
    List<RunStore.Run> kept = history.latest(call.plan(), RunStore.RUNS_KEPT);
    Optional<RunStore.Run> found =
        kept.stream().filter(run -> Request.of(run).firstTry().equals(origin)).findFirst();
    if (found.isEmpty() && kept.size() == RunStore.RUNS_KEPT && wasTriedBefore(call)) {
      throw new Fault(
          Code.STEP_IN_DOUBT,
          "Plan %s has run %,d times since this step called it, so the history no longer says how far it got."
              .formatted(call.plan(), RunStore.RUNS_KEPT),
          "Look in the database. Finish its work yourself and give RESTART PLAN %s, SKIP %s, or begin again with FROMSTART."
              .formatted(call.caller(), call.step()));
    }
    return found;
  }

  private boolean wasTriedBefore(Call call) {
    return history.latest(call.caller(), RunStore.RUNS_KEPT).stream()
        .filter(
            run ->
                !run.id().equals(call.run())
                    && call.work().startsWith(Request.of(run).origin() + "/"))
        .flatMap(run -> history.stepsOf(run).stream())
        .anyMatch(step -> call.step().equals(step.step()));
  }

  private PlanRuns.Asking asking(Call call, String origin, Optional<RunStore.Run> earlier) {
    return (order, version, id, plan) ->
        earlier
            .map(
                run ->
                    Request.of(run).restart(order, version, plan, history.stepsOf(run), Set.of()))
            .orElseGet(
                () ->
                    Request.fresh(
                        order, version, origin, plan, Request.declared(plan, call.variables())));
  }

  private static Fault failure(RunStore.Run run) {
    return new Fault(
        Code.STEP_FAILED,
        "Plan "
            + run.subject()
            + (run.status() == Status.FAILED ? " failed. " + run.error() : " was stopped."),
        "");
  }

  /**
   * An operator's stop of the caller stops the sub-plan, unless that follows its own schedule. A
   * hand-over does not.
   */
  private void passStopOn(Call call, String id) {
    Thread.interrupted();
    Optional<RunStore.Run> open =
        history.find(call.plan(), id).filter(run -> run.status() == Status.RUNNING);
    if (open.isEmpty()) {
      return;
    }
    Catalog catalog = services.catalog().read();
    Group.Order callers = catalog.group(call.caller()).order();
    Group.Order order = catalog.group(call.plan()).order();
    if (!callers.run() && Plan.isOnce(order) && order.number() == Request.of(open.get()).order()) {
      services
          .catalog()
          .propose(new CatalogEvent.Ordered(call.plan(), order.stop(callers.abrupt())));
    }
  }
}
