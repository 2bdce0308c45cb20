package io.strait.node.cluster.coordinator;

import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.persistence.store.RunStore;
import java.util.HashMap;
import java.util.Map;

/** A scheduled plan stays RUNNING when a run fails, so only an alarm tells of it. */
final class FailedPlans {
  private FailedPlans() {}

  static Map<String, String> alarms(Catalog catalog, RunStore history) {
    Map<String, String> alarms = new HashMap<>();
    for (Group group : catalog.groups().values()) {
      if (group.kind() == Group.Kind.PLAN && group.order().run()) {
        history.latest(group.name(), 2).stream()
            .filter(run -> run.status() != RunStore.Status.RUNNING)
            .findFirst()
            .filter(run -> run.status() == RunStore.Status.FAILED)
            .ifPresent(
                run ->
                    alarms.put(group.name(), "Its latest run failed; VIEW RUNS shows the step."));
      }
    }
    return alarms;
  }
}
