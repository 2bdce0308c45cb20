package io.strait.node.warehouse.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import io.strait.config.InputException;
import io.strait.config.params.MappingParams;
import io.strait.config.params.PlanParams;
import io.strait.config.params.PlanParams.Block;
import io.strait.config.params.PlanParams.OnFailure;
import io.strait.config.params.PlanParams.Part;
import io.strait.config.params.PlanParams.Step;
import io.strait.persistence.store.RunStore;
import io.strait.persistence.store.RunStore.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a plan is to do. It is stored with the run, and never changes.
 *
 * @param order the plan's order under which it runs; any later one stops it
 * @param version of the plan's file
 * @param origin the id of the first run, of which this may be a restart
 * @param carried by step, what earlier runs have settled
 * @param retried the steps whose failure the operator has seen, and restarts
 * @param replaces the {@link #firstTry} of the unfinished run that this repeats from its start;
 *     null if none
 */
public record Request(
    long order,
    int version,
    String origin,
    Map<String, String> variables,
    Map<String, Outcome> carried,
    Set<String> retried,
    @Nullable String replaces) {
  private static final Gson JSON = new Gson();

  /** How a step ended, and the value that it gave its variable, if it sets one. */
  public record Outcome(boolean done, String value) {
    boolean isSkipped() {
      return value.equals(StepNotes.SKIPPED);
    }

    /** Empty unless the step has been done, or has failed. */
    static Optional<Outcome> of(RunStore.Run step) {
      return step.status() == Status.DONE || step.status() == Status.FAILED
          ? Optional.of(new Outcome(step.status() == Status.DONE, step.request()))
          : Optional.empty();
    }
  }

  /** Fails if a variable has no value, or one is given that the plan lacks. */
  public static Request fresh(
      long order, int version, String id, PlanParams plan, Map<String, String> given) {
    return new Request(
        order,
        version,
        id,
        MappingParams.values(plan.name(), plan.variables(), given),
        Map.of(),
        Set.of(),
        null);
  }

  /**
   * This fresh request as a second try of another, which a plan that called the other then goes by.
   */
  public Request inPlaceOf(Request unfinished) {
    return new Request(order, version, origin, variables, carried, retried, unfinished.firstTry());
  }

  /** The same in all tries of one piece of work, whether they go on or begin again. */
  public String firstTry() {
    return requireNonNullElse(replaces, origin);
  }

  public static Request of(RunStore.Run run) {
    return JSON.fromJson(run.request(), Request.class);
  }

  public String text() {
    return JSON.toJson(this);
  }

  /** What goes on from this request's run, whose steps these are. The file may have been fixed. */
  public Request restart(
      long laterOrder,
      int laterVersion,
      PlanParams plan,
      List<RunStore.Run> steps,
      Set<String> skipped) {
    Map<String, Outcome> known = new HashMap<>(carried);
    steps.forEach(
        step ->
            Outcome.of(step).ifPresent(outcome -> known.put(requireNonNull(step.step()), outcome)));
    Set<String> failed =
        known.entrySet().stream()
            .filter(each -> !each.getValue().done())
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
    for (String name : skipped) {
      Step step =
          plan.root()
              .steps()
              .filter(each -> each.name().equals(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      new InputException(
                          plan.name() + " has no step " + name + "; VIEW RUNS shows them"));
      if (step.action() instanceof PlanParams.RunSql sql && sql.sets() != null) {
        throw new InputException(
            "step " + name + " sets a variable, so it cannot be skipped; fix its query");
      }
      known.put(name, new Outcome(true, ""));
    }
    Map<String, Outcome> kept = new TreeMap<>();
    carry(plan.root(), known, kept);
    return new Request(
        laterOrder, laterVersion, origin, variablesFor(plan), kept, failed, replaces);
  }

  /** This run's values, for a file that may have gained or lost variables since. */
  public Map<String, String> variablesFor(PlanParams plan) {
    return MappingParams.values(plan.name(), plan.variables(), declared(plan, variables));
  }

  /** Those of the values for which the plan has a VARIABLE. */
  public static Map<String, String> declared(PlanParams plan, Map<String, String> values) {
    Map<String, String> given = new TreeMap<>(values);
    given.keySet().retainAll(plan.variables().stream().map(MappingParams.Variable::name).toList());
    return given;
  }

  /** The steps that have been done, and that a restart would not repeat. */
  public Set<String> doneSteps(PlanParams plan, List<RunStore.Run> steps) {
    return restart(order, version, plan, steps, Set.of()).carried().entrySet().stream()
        .filter(each -> each.getValue().done() && !each.getValue().isSkipped())
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  /** A path on failure is forgotten unless it has settled its block, so it can be taken again. */
  private static void carry(Part part, Map<String, Outcome> known, Map<String, Outcome> kept) {
    if (isSettled(part, known)) {
      part.steps()
          .map(Step::name)
          .forEach(name -> kept.compute(name, (same, none) -> known.get(name)));
    } else if (part instanceof Block block) {
      block.parts().forEach(each -> carry(each, known, kept));
    }
  }

  private static boolean isSettled(Part part, Map<String, Outcome> known) {
    if (part instanceof Step step) {
      Outcome outcome = known.get(step.name());
      return outcome != null && outcome.done();
    }
    Block block = (Block) part;
    OnFailure onFailure = block.onFailure();
    return block.parts().stream().allMatch(each -> isSettled(each, known))
        || (onFailure != null
            && onFailure.continues()
            && hasFailed(block.parts(), known)
            && isSettled(onFailure.path(), known));
  }

  private static boolean hasFailed(List<Part> parts, Map<String, Outcome> known) {
    return parts.stream()
        .filter(part -> !isSettled(part, known))
        .flatMap(Part::steps)
        .map(step -> known.get(step.name()))
        .anyMatch(outcome -> outcome != null && !outcome.done());
  }
}
