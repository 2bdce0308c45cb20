package io.strait.node.api.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.InputException;
import io.strait.config.params.PlanParams;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Plan;
import io.strait.node.cluster.process.ProcessReport;
import io.strait.node.cluster.process.Services;
import io.strait.node.support.threads.Waiting;
import io.strait.node.warehouse.plan.Agenda;
import io.strait.node.warehouse.plan.Request;
import io.strait.persistence.store.ParamStore;
import io.strait.persistence.store.RunStore;
import io.strait.persistence.store.RunStore.Status;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;

/**
 * Opens a plan's run in the history, where the plan's actor finds it. This node only waits, so the
 * run outlives it.
 */
final class PlanRuns {
  private static final Duration FOR_EVER = Duration.ofDays(365);

  /** After this, a run that was opened but never ordered is taken to have lost its node. */
  private static final Duration ORDERED_WITHIN = Duration.ofSeconds(30);

  interface Asking {
    Request request(long order, int version, String id, PlanParams plan);
  }

  private final Incarnation.Joined node;
  private final Services services;
  private final RunStore history;

  PlanRuns(Incarnation.Joined node) {
    this.node = node;
    services = node.services();
    history = new RunStore(services.journal());
  }

  static String idFor(String request) {
    return UUID.nameUUIDFromBytes(request.getBytes(UTF_8)).toString();
  }

  Group plan(String name) {
    Group plan = services.catalog().read().group(name);
    if (plan.kind() != Group.Kind.PLAN) {
      throw new InputException(plan + " is no load plan; INFO PLAN * lists them");
    }
    return plan;
  }

  /** Does nothing if the plan has had a run of this id. False if it is in another run. */
  boolean open(String name, String id, Asking asking) {
    // Read first: of several callers that find the plan idle at once, only one may go on.
    String latest = history.latest(name, 1).stream().map(RunStore.Run::id).findFirst().orElse(null);
    Group plan = plan(name);
    if (history.find(name, id).isPresent()) {
      return true;
    }
    OptionalLong order = orderFor(plan);
    if (order.isEmpty()) {
      return false;
    }
    ParamStore.Stored file = services.files().forStart(name);
    Request request =
        asking.request(order.getAsLong(), file.version(), id, Plan.checked(services, file));
    return history.beginAfter(latest, name, id, request.text())
        || history.find(name, id).isPresent();
  }

  /** Has the run that was opened carried out, and returns it once it has ended. */
  RunStore.Run finish(String name, String id) throws InterruptedException {
    Group plan = plan(name);
    RunStore.Run opened = history.find(name, id).orElseThrow();
    Request request = Request.of(opened);
    if (opened.status() == Status.RUNNING && request.order() > plan.order().number()) {
      services
          .catalog()
          .propose(
              new CatalogEvent.Ordered(name, Plan.once(plan, request.order(), request.version())));
    }
    Waiting.until(FOR_EVER, () -> isOver(name, id, request.order()));
    return history.find(name, id).orElseThrow();
  }

  /**
   * That of the START, if the plan follows its schedule; otherwise a new one. Empty during a run.
   */
  private OptionalLong orderFor(Group plan) {
    boolean idle = node.processes().inspectPatiently(plan).isIdle();
    long current = plan.order().number();
    List<RunStore.Run> open = Agenda.open(history, plan.name());
    for (RunStore.Run run : open) {
      long order = Request.of(run).order();
      if (order > current ? run.millis() < ORDERED_WITHIN.toMillis() : !idle) {
        return OptionalLong.empty();
      }
    }
    if (!idle && plan.order().run() && !Plan.isOnce(plan.order())) {
      return OptionalLong.of(current);
    }
    open.forEach(run -> Agenda.stop(run, history));
    return OptionalLong.of(plan.order().stop().number());
  }

  /** A plan that was run once is idle again when this holds. */
  boolean isOver(String name, String id, long order) {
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
}
