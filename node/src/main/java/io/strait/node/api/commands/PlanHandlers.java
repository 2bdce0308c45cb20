package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.PlanCommands;
import io.strait.config.params.MappingParams;
import io.strait.config.params.PlanParams;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Plan;
import io.strait.node.cluster.process.Services;
import io.strait.node.support.fault.Words;
import io.strait.node.support.threads.Waiting;
import io.strait.node.warehouse.plan.Request;
import io.strait.node.warehouse.plan.StepNotes;
import io.strait.persistence.store.RunStore;
import io.strait.persistence.store.RunStore.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Adds, runs and restarts load plans. */
final class PlanHandlers {

  private final Incarnation.Joined node;
  private final Services services;
  private final RunStore history;
  private final PlanRuns runs;

  PlanHandlers(Incarnation.Joined node) {
    this.node = node;
    services = node.services();
    history = new RunStore(services.journal());
    runs = new PlanRuns(node);
  }

  void register(Handlers handlers) {
    node.processes().servePlansWith(new PlanSteps(node));
    handlers.on(PlanCommands.Add.class, (add, context) -> add(add.name()));
    handlers.on(PlanCommands.Restart.class, (restart, context) -> restart(restart, context));
  }

  private Reply add(String name) {
    Plan.checked(services, services.files().forStart(name));
    Group plan = Group.withoutTrail(name, Group.Kind.PLAN);
    services.catalog().propose(new CatalogEvent.GroupAdded(plan));
    services.report(name, "Added.");
    return Results.of(plan + " added. RUN runs it once, and START follows its schedule.");
  }

  Reply run(String name, Map<String, String> variables, Handlers.Context context)
      throws InterruptedException {
    return run(
        name,
        context,
        (order, version, id, plan) -> {
          Request fresh = Request.fresh(order, version, id, plan, variables);
          // With the same variables, RUN is most likely meant as a second try of the run that
          // failed.
          Optional<RunStore.Run> tried =
              unfinished(name)
                  .filter(last -> Request.of(last).variables().equals(fresh.variables()));
          tried.ifPresent(last -> refuseToAddRowsAgain(last, plan));
          return tried.map(last -> fresh.inPlaceOf(Request.of(last))).orElse(fresh);
        });
  }

  private Optional<RunStore.Run> unfinished(String plan) {
    return history.latest(plan, 1).stream().filter(run -> run.status() != Status.DONE).findFirst();
  }

  private void refuseToAddRowsAgain(RunStore.Run last, PlanParams plan) {
    Request earlier = Request.of(last);
    List<RunStore.Run> steps = history.stepsOf(last);
    Set<String> done = earlier.doneSteps(plan, steps);
    // A sub-plan that broke off may have done some of its steps.
    Set<String> brokenOff =
        steps.stream()
            .filter(step -> step.status() != Status.DONE)
            .map(step -> requireNonNull(step.step()))
            .collect(Collectors.toSet());
    List<String> repeated =
        plan.root()
            .steps()
            .filter(
                step ->
                    done.contains(step.name())
                        || (step.action() instanceof PlanParams.RunPlan
                            && brokenOff.contains(step.name())))
            .filter(step -> addsRows(step.action(), new HashSet<>()))
            .map(PlanParams.Step::name)
            .toList();
    if (!repeated.isEmpty()) {
      throw new InputException(
          "the last run of %1$s did not finish, and a new one would insert the rows of %2$s again; give RESTART PLAN %1$s to go on from there, or RESTART PLAN %1$s, FROMSTART to repeat every step"
              .formatted(plan.name(), Words.some(repeated, "step")));
    }
  }

  private boolean addsRows(PlanParams.Action action, Set<String> seenPlans) {
    if (action instanceof PlanParams.RunPlan run) {
      return seenPlans.add(run.plan())
          && services.files().newest(run.plan(), PlanParams.class).stream()
              .flatMap(plan -> plan.root().steps())
              .anyMatch(step -> addsRows(step.action(), seenPlans));
    } else if (action instanceof PlanParams.RunMapping run) {
      return services
          .files()
          .newest(run.mapping(), MappingParams.class)
          .filter(mapping -> mapping.strategy() == MappingParams.Strategy.APPEND)
          .isPresent();
    }
    return action instanceof PlanParams.RunSql sql && sql.sql().matches("(?is)insert\\b.*");
  }

  /** Waits for the run that is open, or else tells of the last. */
  Reply await(Group plan, Duration longest) throws InterruptedException {
    Optional<RunStore.Run> last = history.latest(plan.name(), 1).stream().findFirst();
    if (last.isEmpty()) {
      return new Reply.Failure(plan + " has not run yet; RUN it, or wait for its schedule.");
    }
    String id = last.get().id();
    long order = Request.of(last.get()).order();
    return Waiting.until(longest, () -> runs.isOver(plan.name(), id, order))
        ? describe(plan, history.find(plan.name(), id).orElseThrow())
        : new Reply.Failure(plan + " has not ended its run in time.");
  }

  private Reply restart(PlanCommands.Restart restart, Handlers.Context context)
      throws InterruptedException {
    return run(
        restart.name(),
        context,
        (order, version, id, plan) -> {
          RunStore.Run last =
              unfinished(restart.name())
                  .orElseThrow(
                      () ->
                          new InputException(
                              "the last run of "
                                  + restart.name()
                                  + " has neither failed nor been stopped; use RUN"));
          Request earlier = Request.of(last);
          return restart.fromStart()
              ? Request.fresh(order, version, id, plan, earlier.variablesFor(plan))
                  .inPlaceOf(earlier)
              : earlier.restart(order, version, plan, history.stepsOf(last), restart.skipped());
        });
  }

  private Reply run(String name, Handlers.Context context, PlanRuns.Asking asking)
      throws InterruptedException {
    Group plan = runs.plan(name);
    String id =
        PlanRuns.idFor(Objects.requireNonNullElse(context.request(), UUID.randomUUID().toString()));
    if (!runs.open(name, id, asking)) {
      throw new InputException(plan + " is in a run; wait for its end, or STOP it");
    }
    return describe(plan, runs.finish(name, id));
  }

  private Reply describe(Group plan, RunStore.Run run) {
    List<String> lines = new ArrayList<>();
    for (RunStore.Run step : history.stepsOf(run)) {
      String status = StepNotes.status(step);
      lines.add(
          "  "
              + step.step()
              + " "
              + status
              + (status.equals(Status.DONE.name())
                  ? ": " + step.counts()
                  : step.error() == null ? "" : ": " + step.error()));
    }
    if (run.status() == Status.DONE) {
      lines.add(0, plan + " is done: " + run.counts() + ".");
      return new Reply.Messages(lines);
    }
    boolean told = run.error() == null || run.error().startsWith("Step ");
    lines.add(
        0,
        plan
            + (run.status() == Status.FAILED ? " failed." : " was stopped.")
            + (told ? "" : " " + run.error()));
    lines.add("RESTART PLAN " + plan.name() + " goes on from there.");
    return new Reply.Failure(String.join("\n", lines));
  }
}
