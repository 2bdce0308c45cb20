package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.connector.postgres.schemacopy.TableParts.Index;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes what waits until a table's rows are in: keys, indexes, replica identity, and the checks
 * that old rows may break.
 *
 * <p>What they need is created now, and any that the target might refuse is tried now on the empty
 * table, so that a load does not end in a statement that can never succeed. A partitioned table's
 * index adopts the matching ones that its partitions have by then, and builds nothing.
 */
final class AfterLoadSteps {
  private final Blueprint blueprint;
  private final SourceObjects objects;
  private final Plan plan;
  private final Map<TableName, List<Step>> steps = new HashMap<>();
  private final Set<ObjectId> parents = new HashSet<>();

  AfterLoadSteps(Blueprint blueprint, Plan plan) {
    this.blueprint = blueprint;
    this.objects = blueprint.objects();
    this.plan = plan;
    blueprint.tables().forEach(table -> parents.addAll(table.parents().keySet()));
  }

  void add() {
    List<NewTable> childrenFirst = new ArrayList<>(blueprint.tables());
    Collections.reverse(childrenFirst);
    for (NewTable table : childrenFirst) {
      for (Index index : blueprint.parts().indexes(table)) {
        // The server never matches exclusion constraints, so the parent's builds its own.
        if (!(index.exclusion() && index.attached())) {
          addIndex(table, index);
        }
      }
      if (table.source().identityIsWholeRow()) {
        defer(table, replicaIdentity(table, "FULL"), false);
      }
      blueprint.parts().checks(table).stream()
          .filter(check -> !check.valid())
          .forEach(check -> addUnvalidatedCheck(table, check));
    }
  }

  Map<TableName, List<String>> statements(List<TableName> created, Execution execution) {
    Map<TableName, List<String>> statements = new LinkedHashMap<>();
    for (TableName table : created) {
      statements.put(
          table,
          steps.getOrDefault(table, List.of()).stream()
              .filter(execution::succeeded)
              .flatMap(step -> step.statements().stream())
              .toList());
    }
    return Collections.unmodifiableMap(statements);
  }

  private void addIndex(NewTable table, Index index) {
    TableName name = blueprint.names().take(table, index.name());
    String quoted = Quote.name(name.name());
    ObjectId constraint = index.constraint();
    Step step;
    if (constraint == null) {
      String create = index.unique() ? "CREATE UNIQUE INDEX " : "CREATE INDEX ";
      step =
          Step.optional(
              "index " + name,
              create + quoted + " ON " + table.quoted() + " " + index.definition());
    } else {
      String alter = table.partitioned() ? "ALTER TABLE " + table.quoted() : table.alterOnly();
      step =
          Step.optional(
                  "constraint %s of %s".formatted(TableName.readable(name.name()), table.name()),
                  alter + " ADD CONSTRAINT " + quoted + " " + index.definition())
              .needing(objects.needs(constraint));
    }
    step.needing(objects.needs(index.id()));
    if (index.hasExpression() && !blueprint.options().withExpressions()) {
      step.blockedBy(Obstacle.unwatched("it has an expression"));
    }
    Obstacle.unsteadyFunction(index.id(), blueprint).ifPresent(step::blockedBy);
    boolean certain =
        !index.hasExpression()
            && !index.collated()
            && !table.adopted()
            && usesNoExistingType(table)
            && step.needs().isEmpty()
            && blueprint.options().targetVersion() >= blueprint.options().sourceVersion();
    plan.offer(index.id(), step);
    defer(table, step, !certain);
    if (index.replicaIdentity()) {
      defer(table, replicaIdentity(table, "USING INDEX " + quoted).needing(index.id()), false);
    }
  }

  /** A type that the target already had may not be one that an index can take. */
  private boolean usesNoExistingType(NewTable table) {
    return objects.needs(table.id().columns()).stream()
        .map(objects::get)
        .allMatch(type -> type == null || blueprint.target().counterpart(type) == null);
  }

  private void addUnvalidatedCheck(NewTable table, Check check) {
    Step step =
        Step.optional(
                check.subject(table.name().toString()),
                "ALTER TABLE " + table.quoted() + check.addition())
            .needing(objects.needs(check.id()));
    Obstacle.to(check, blueprint).ifPresent(step::blockedBy);
    if (check.reachesChildren() && !table.partitioned() && parents.contains(table.id())) {
      step.blockedBy(
          new Obstacle(
              "it is NOT VALID and would reject old rows of a child table that is still loading",
              Obstacle.MAKE_IT_YOURSELF));
    }
    defer(table, step, true);
  }

  private static Step replicaIdentity(NewTable table, String identity) {
    return Step.optional(
        "the replica identity of " + table.name(),
        table.alterOnly() + " REPLICA IDENTITY " + identity);
  }

  /** Under one name, the levels of a partitioned table are sure to run from the bottom up. */
  private void defer(NewTable table, Step step, boolean trial) {
    step.needing(table.id()).defer(trial);
    plan.add(step);
    TableName holder = table.partitioned() ? table.top() : table.name();
    steps.computeIfAbsent(holder, name -> new ArrayList<>()).add(step);
  }
}
