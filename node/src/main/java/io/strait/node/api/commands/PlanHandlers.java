package io.strait.node.api.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.command.PlanCommands;
import io.strait.config.params.MappingParams;
import io.strait.config.params.PlanParams;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Plan;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import io.strait.node.support.fault.Words;
import io.strait.node.support.threads.Waiting;
import io.strait.node.warehouse.plan.Agenda;
import io.strait.node.warehouse.plan.Request;
import io.strait.persistence.store.ParamStore;
import io.strait.persistence.store.RunStore;
import io.strait.persistence.store.RunStore.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Adds, runs and restarts load plans. A run is opened in the history, where the plan's actor finds
 * it; this node only waits, so the run outlives it.
 */
final class PlanHandlers {
  private static final Duration FOR_EVER = Duration.ofDays(365);

  /** After this, a run that was opened but never ordered is taken to have lost its node. */
  private static final Duration ORDERED_WITHIN = Duration.ofSeconds(30);

  private interface Asking {
    Request request(long order, int version, String id, PlanParams plan);
  }

  private final Incarnation.Joined node;
  private final Services services;
  private final RunStore history;

  PlanHandlers(Incarnation.Joined node) {
    this.node = node;
    services = node.services();
    history = new RunStore(services.journal());
  }

  void register(Handlers handlers) {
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
          unfinished(name).ifPresent(last -> refuseToAddRowsAgain(last, fresh, plan));
          return fresh;
        });
  }

  private Optional<RunStore.Run> unfinished(String plan) {
    return history.latest(plan, 1).stream().filter(run -> run.status() != Status.DONE).findFirst();
  }

  /** With the same variables, RUN is most likely meant as a second try of the run that failed. */
  private void refuseToAddRowsAgain(RunStore.Run last, Request fresh, PlanParams plan) {
    Request earlier = Request.of(last);
    if (!earlier.variables().equals(fresh.variables())) {
      return;
    }
    Set<String> done = earlier.doneSteps(plan, history.stepsOf(last));
    List<String> repeated =
        plan.root()
            .steps()
            .filter(step -> done.contains(step.name()) && addsRows(step.action()))
            .map(PlanParams.Step::name)
            .toList();
    if (!repeated.isEmpty()) {
      throw new InputException(
          "the last run of %1$s did not finish, and a new one would insert the rows of %2$s again; give RESTART PLAN %1$s to go on from there, or RESTART PLAN %1$s, FROMSTART to repeat every step"
              .formatted(plan.name(), Words.some(repeated, "step")));
    }
  }

  private boolean addsRows(PlanParams.Action action) {
    if (action instanceof PlanParams.RunMapping run) {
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
    return Waiting.until(longest, () -> isOver(plan.name(), id, order))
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
              : earlier.restart(order, version, plan, history.stepsOf(last), restart.skipped());
        });
  }

  private Reply run(String name, Handlers.Context context, Asking asking)
      throws InterruptedException {
    Group plan = services.catalog().read().group(name);
    if (plan.kind() != Group.Kind.PLAN) {
      throw new InputException(plan + " is no load plan; INFO PLAN * lists them");
    }
    String id =
        UUID.nameUUIDFromBytes(
                Objects.requireNonNullElse(context.request(), UUID.randomUUID().toString())
                    .getBytes(UTF_8))
            .toString();
    if (history.find(name, id).isEmpty()) {
      long order = orderFor(plan);
      ParamStore.Stored file = services.files().forStart(name);
      history.begin(
          name, id, asking.request(order, file.version(), id, Plan.checked(services, file)).text());
    }
    RunStore.Run opened = history.find(name, id).orElseThrow();
    Request request = Request.of(opened);
    if (opened.status() == Status.RUNNING && request.order() > plan.order().number()) {
      services
          .catalog()
          .propose(
              new CatalogEvent.Ordered(name, Plan.once(plan, request.order(), request.version())));
    }
    Waiting.until(FOR_EVER, () -> isOver(name, id, request.order()));
    return describe(plan, history.find(name, id).orElseThrow());
  }

  /** That of the START, if the plan follows its schedule; otherwise a new one. */
  private long orderFor(Group plan) {
    boolean idle = node.processes().inspectPatiently(plan).isIdle();
    long current = plan.order().number();
    for (RunStore.Run run : Agenda.open(history, plan.name())) {
      long order = Request.of(run).order();
      if (order > current ? run.millis() < ORDERED_WITHIN.toMillis() : !idle) {
        throw new InputException(plan + " is in a run; wait for its end, or STOP it");
      }
    }
    if (!idle && plan.order().run() && !Plan.isOnce(plan.order())) {
      return current;
    }
    long next = plan.order().stop().number();
    Agenda.stopBefore(next, history, plan.name());
    return next;
  }

  /** A plan that was run once is idle again when this holds. */
  private boolean isOver(String name, String id, long order) {
    Group plan = services.catalog().read().group(name);
    boolean ended = history.find(name, id).orElseThrow().status() != Status.RUNNING;
    boolean superseded = plan.order().number() > order;
    if (ended && (superseded || plan.order().number() < order || !Plan.isOnce(plan.order()))) {
      return true;
    }
    ProcessReport report = node.processes().inspect(List.of(plan)).get(name);
    if (report == null
        || report.order() < Math.max(order, plan.order().number())
        || !report.isIdle()) {
      return false;
    }
    if (report.error() != null) {
      history.end(name, id, Status.FAILED, report.error());
    }
    Agenda.stopBefore(order + 1, history, name);
    return true;
  }

  private Reply describe(Group plan, RunStore.Run run) {
    List<String> lines = new ArrayList<>();
    for (RunStore.Run step : history.stepsOf(run)) {
      lines.add(
          "  "
              + step.step()
              + " "
              + step.status()
              + (step.status() == Status.DONE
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
