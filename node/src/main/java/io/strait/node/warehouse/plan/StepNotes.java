package io.strait.node.warehouse.plan;

import io.strait.config.params.PlanParams;
import io.strait.persistence.store.RunStore;

/** What a step's row of the history says in its request, unless that is the value of a SET. */
public final class StepNotes {
  /** Such a step counts as done, which is all that release 0.1.0 needs to know of it. */
  static final String SKIPPED = "(skipped by its condition)";

  public static String ofMapping(String mapping) {
    return "(runs mapping " + mapping + ")";
  }

  static String of(PlanParams.Action action) {
    return action instanceof PlanParams.RunMapping run ? ofMapping(run.mapping()) : "";
  }

  /** As the operator sees it. */
  public static String status(RunStore.Run step) {
    return step.request().equals(SKIPPED) ? "SKIPPED" : step.status().name();
  }

  private StepNotes() {}
}
