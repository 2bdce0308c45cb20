package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The steps that are wanted, and those on offer in case one of them needs an object. */
final class Plan {
  private final TargetCatalog target;
  private final List<Step> wanted = new ArrayList<>();
  private final Map<ObjectId, Step> makers = new HashMap<>();
  private final Map<String, Step> schemas = new HashMap<>();

  Plan(TargetCatalog target) {
    this.target = target;
  }

  void add(Step step) {
    wanted.add(step);
  }

  /** An object for which no step is offered is taken to be on the target already. */
  void offer(ObjectId id, Step maker) {
    makers.put(id, maker);
  }

  /**
   * The wanted steps, each after what it needs. Only functions that name each other make a cycle,
   * and as bodies are not checked, those can be made in any order.
   */
  List<Step> inOrder() {
    List<Step> order = new ArrayList<>();
    Set<Step> visited = new HashSet<>();
    wanted.forEach(step -> visit(step, visited, order));
    return order;
  }

  List<Step> prerequisites(Step step) {
    return Stream.concat(
            step.schemas().stream().filter(name -> !target.hasSchema(name)).map(this::schema),
            step.needs().stream().map(makers::get).filter(Objects::nonNull))
        .toList();
  }

  private void visit(Step step, Set<Step> visited, List<Step> order) {
    if (!visited.add(step)) {
      return;
    }
    if (step.obstacle() != null) {
      order.add(step);
      return;
    }
    prerequisites(step).forEach(need -> visit(need, visited, order));
    order.add(step);
    step.followers().forEach(follower -> visit(follower, visited, order));
  }

  private Step schema(String name) {
    return schemas.computeIfAbsent(
        name,
        missing ->
            Step.support(
                "schema " + TableName.readable(missing),
                "CREATE SCHEMA IF NOT EXISTS " + Quote.name(missing)));
  }
}
