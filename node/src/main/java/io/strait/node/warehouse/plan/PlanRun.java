package io.strait.node.warehouse.plan;

import static java.util.Objects.requireNonNull;

import io.strait.config.params.PlanParams;
import io.strait.config.params.PlanParams.Block;
import io.strait.config.params.PlanParams.OnFailure;
import io.strait.config.params.PlanParams.Part;
import io.strait.config.params.PlanParams.RunSql;
import io.strait.config.params.PlanParams.Step;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Run;
import io.strait.node.support.threads.Threads;
import io.strait.node.warehouse.plan.Request.Outcome;
import io.strait.persistence.store.RunStore;
import io.strait.persistence.store.RunStore.Counts;
import io.strait.persistence.store.RunStore.Status;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;

/**
 * Takes one run of a plan to its end, from wherever it stands.
 *
 * <p>Invariant: a step's end is in the history before anything that depends on it begins. A new
 * owner walks the plan from the top, takes each recorded end as given, and so follows the same
 * path. A step with no end is tried again, and its own database knows whether it has been done.
 */
final class PlanRun {
  private static final int MOST_AT_ONCE = 16;
  private static final Duration BETWEEN_TRIES = Duration.ofSeconds(1);

  private final PlanParams plan;
  private final RunStore.Run stored;
  private final Request request;
  private final RunStore history;
  private final Actions actions;
  private final Run process;
  private final Map<String, String> variables;
  private final Semaphore places = new Semaphore(MOST_AT_ONCE, true);

  PlanRun(PlanParams plan, RunStore.Run stored, RunStore history, Actions actions, Run process) {
    this.plan = plan;
    this.stored = stored;
    this.history = history;
    this.actions = actions;
    this.process = process;
    request = Request.of(stored);
    variables = new ConcurrentHashMap<>(request.variables());
  }

  /** Interrupted if the process is stopping, which leaves the run as it stands. */
  void finish() throws InterruptedException {
    boolean done = run(plan.root(), request.origin());
    List<RunStore.Run> steps = history.stepsOf(stored);
    String errors =
        steps.stream()
            .filter(step -> step.status() == Status.FAILED)
            .limit(MOST_AT_ONCE)
            .map(step -> "Step " + step.step() + " failed. " + step.error())
            .collect(Collectors.joining(" "));
    history.advance(
        stored.subject(),
        stored.id(),
        steps.stream().map(RunStore.Run::counts).reduce(Counts.NONE, Counts::plus));
    history.end(
        stored.subject(), stored.id(), done ? Status.DONE : Status.FAILED, done ? null : errors);
    process.note("Run " + stored.id() + (done ? " is done. " : " failed. ") + errors);
  }

  /** A step is done once for each {@code occasion}. Returns whether the part succeeded. */
  private boolean run(Part part, String occasion) throws InterruptedException {
    if (part instanceof Step step) {
      Outcome outcome = outcome(step, occasion);
      if (outcome.done()
          && step.action() instanceof RunSql sql
          && sql.sets() != null
          && !outcome.isSkipped()) {
        variables.put(sql.sets(), outcome.value());
      }
      return outcome.done();
    }
    Block block = (Block) part;
    OnFailure onFailure = block.onFailure();
    boolean done =
        block.parallel() ? together(block.parts(), occasion) : inTurn(block.parts(), occasion);
    // A restart that fails again takes the path again.
    return done
        || (onFailure != null && run(onFailure.path(), stored.id()) && onFailure.continues());
  }

  private boolean inTurn(List<Part> parts, String occasion) throws InterruptedException {
    for (Part part : parts) {
      if (!run(part, occasion)) {
        return false;
      }
    }
    return true;
  }

  /** Every part goes to its own end, whatever becomes of the others. */
  private boolean together(List<Part> parts, String occasion) throws InterruptedException {
    ExecutorService threads =
        Executors.newFixedThreadPool(
            Math.min(parts.size(), MOST_AT_ONCE), Threads.daemons(plan.name() + "-step"));
    try {
      boolean done = true;
      for (Future<Boolean> end :
          threads.invokeAll(
              parts.stream().<Callable<Boolean>>map(part -> () -> run(part, occasion)).toList())) {
        done &= end.get();
      }
      return done;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof InterruptedException stopping) {
        throw stopping;
      }
      throw Fault.of(requireNonNull(e.getCause()));
    } finally {
      threads.shutdownNow();
    }
  }

  /**
   * Waits out a transient fault here, as the process's own retry would break off the other steps.
   */
  private Outcome outcome(Step step, String occasion) throws InterruptedException {
    Outcome carried = request.carried().get(step.name());
    if (carried != null) {
      return carried;
    }
    for (boolean again = false; ; again = true) {
      places.acquire();
      try {
        Outcome outcome = settle(step, occasion);
        if (again) {
          process.gauge().enter(Phase.RUNNING);
        }
        return outcome;
      } catch (RuntimeException e) {
        Fault fault = Fault.of(e);
        requireGoingOn();
        if (fault.needsOperator()) {
          throw fault;
        }
        process.gauge().retrying("Step " + step.name() + ": " + fault.describe());
      } finally {
        places.release();
      }
      Thread.sleep(BETWEEN_TRIES.toMillis());
    }
  }

  /** What the history says counts, even if another owner's word got there first. */
  private Outcome settle(Step step, String occasion) throws InterruptedException {
    String id = idOf(stored.id(), step.name());
    Optional<RunStore.Run> known = history.find(stored.subject(), id);
    if (known.isEmpty() || known.get().status() == Status.RUNNING) {
      requireGoingOn();
      try {
        perform(step, id, occasion);
        history.end(stored.subject(), id, Status.DONE, null);
      } catch (RuntimeException e) {
        Fault fault = Fault.of(e);
        if (!fault.needsOperator() || fault.code() == Code.FENCED || process.stopping()) {
          throw fault;
        }
        begin(step, id, "");
        history.end(stored.subject(), id, Status.FAILED, fault.describe());
      }
      known = history.find(stored.subject(), id);
    }
    return known
        .flatMap(Outcome::of)
        .orElseThrow(() -> new InterruptedException("The run was stopped."));
  }

  /** The first decision or value that is stored stands, as work may have been done on it. */
  private void perform(Step step, String id, String occasion) throws InterruptedException {
    RunSql setting = step.action() instanceof RunSql sql && sql.sets() != null ? sql : null;
    Receipt.Turn turn =
        new Receipt.Turn(
            step.name(),
            occasion + "/" + step.name(),
            stored.id(),
            request.retried().contains(step.name()));
    if (history.find(stored.subject(), id).isEmpty()) {
      // The first steps of a sub-plan can make its condition false.
      if (step.condition() != null
          && !actions.hasBegun(step.action(), turn)
          && !actions.holds(step.condition(), variables)) {
        begin(step, id, StepNotes.SKIPPED);
      } else {
        begin(
            step,
            id,
            setting == null ? StepNotes.of(step.action()) : actions.value(setting, variables));
      }
    }
    RunStore.Run begun = history.find(stored.subject(), id).orElseThrow();
    if (setting == null && !begun.request().equals(StepNotes.SKIPPED)) {

      history.advance(
          stored.subject(),
          id,
          actions.perform(
              step.action(), turn, Map.copyOf(variables), Duration.ofMillis(begun.millis())));
    }
  }

  /** A step's id in the history. */
  static String idOf(String run, String step) {
    return run + "/" + step;
  }

  private void begin(Step step, String id, String value) {
    history.begin(stored.subject(), id, stored.id(), step.name(), value);
  }

  private void requireGoingOn() throws InterruptedException {
    if (process.stopping()) {
      throw new InterruptedException("The process is stopping.");
    }
  }
}
