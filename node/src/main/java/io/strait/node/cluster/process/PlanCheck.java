package io.strait.node.cluster.process;

import io.strait.config.InputException;
import io.strait.config.params.MappingParams;
import io.strait.config.params.Params;
import io.strait.config.params.PlanParams;
import io.strait.node.cluster.catalog.Group;
import io.strait.persistence.store.ParamStore;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Checks a plan's file against the catalog, and against the latest files of what it runs. */
final class PlanCheck {
  private final Services services;
  private final Logins logins;
  private final Set<String> acyclic = new HashSet<>();

  PlanCheck(Services services) {
    this.services = services;
    logins = services.logins(services.catalog().read());
  }

  PlanParams of(ParamStore.Stored file) {
    PlanParams plan = services.files().parse(file, PlanParams.class);
    for (PlanParams.Step step : plan.root().steps().toList()) {
      try {
        check(step, file, plan);
      } catch (InputException missing) {
        throw new InputException("step " + step.name() + ": " + missing.getMessage());
      }
    }
    refuseCycles(plan, List.of(plan.name()));
    return plan;
  }

  private void check(PlanParams.Step step, ParamStore.Stored file, PlanParams plan) {
    if (step.condition() != null) {
      Plan.endpoint(logins, file, plan, step.condition().connection());
    }
    PlanParams.Action action = step.action();
    if (action instanceof PlanParams.RunMapping run) {
      requireValues(
          plan,
          run.mapping(),
          latest(run.mapping(), Group.Kind.MAPPING, MappingParams.class).variables(),
          run.variables());
    } else if (action instanceof PlanParams.RunPlan run && !run.plan().equals(plan.name())) {
      requireValues(
          plan,
          run.plan(),
          latest(run.plan(), Group.Kind.PLAN, PlanParams.class).variables(),
          run.variables());
    } else if (action instanceof PlanParams.AwaitProcess wait
        && !wait.process().equals(plan.name())) {
      logins.catalog().groupOrPipeline(wait.process());
    } else if (action instanceof PlanParams.RunSql sql) {
      Plan.endpoint(logins, file, plan, sql.connection());
    } else if (action instanceof PlanParams.OnSubscriber on) {
      Plan.endpoint(logins, file, plan, on.subscriber().journal().connection());
    }
  }

  private <T extends Params> T latest(String name, Group.Kind kind, Class<T> type) {
    Group group = logins.catalog().group(name);
    if (group.kind() != kind) {
      throw new InputException(group + " is no " + kind + "; name one, or change the step");
    }
    return services.files().parse(services.files().latest(name), type);
  }

  private static void requireValues(
      PlanParams plan,
      String name,
      List<MappingParams.Variable> declared,
      Map<String, String> ofStep) {
    Map<String, String> given = new HashMap<>(ofStep);
    declared.stream()
        .map(MappingParams.Variable::name)
        .filter(plan.variableNames()::contains)
        .forEach(each -> given.put(each, ""));
    MappingParams.values(name, declared, given);
  }

  /** {@code path} leads from the plan that is checked to this one. */
  private void refuseCycles(PlanParams plan, List<String> path) {
    for (String next : plan.root().steps().flatMap(step -> awaited(step.action())).toList()) {
      List<String> longer = Stream.concat(path.stream(), Stream.of(next)).toList();
      Group group = logins.catalog().groups().get(next);
      if (path.contains(next)) {
        throw new InputException(
            "a plan would wait for itself ("
                + String.join(" -> ", longer)
                + "); remove one of those steps");
      } else if (group != null && group.kind() == Group.Kind.PLAN && !acyclic.contains(next)) {
        refuseCycles(latest(next, Group.Kind.PLAN, PlanParams.class), longer);
        acyclic.add(next);
      }
    }
  }

  private static Stream<String> awaited(PlanParams.Action action) {
    if (action instanceof PlanParams.RunPlan run) {
      return Stream.of(run.plan());
    }
    return action instanceof PlanParams.AwaitProcess wait
        ? Stream.of(wait.process())
        : Stream.empty();
  }
}
