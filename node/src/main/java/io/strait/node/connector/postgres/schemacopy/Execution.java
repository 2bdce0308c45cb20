package io.strait.node.connector.postgres.schemacopy;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.postgres.schemacopy.Step.Role;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;

/**
 * Runs a plan on the target. Steps go in batches; a batch that fails is undone and run again step
 * by step, to learn which one the server refuses.
 */
final class Execution {
  /** {@code origin} is the step that was refused: the failed one itself, or one that it needs. */
  private record Failure(Step origin, Obstacle obstacle, boolean noRoom) {}

  private static final int STEPS_PER_BATCH = 500;
  private static final String LOCK_TABLE_FULL = "53200";
  private static final String NOT_PERMITTED = "42501";

  /** Bounds that overlap a partition, or rows that the default partition already holds. */
  private static final Set<String> NO_ROOM = Set.of("42P17", "23514");

  /**
   * Faults of the moment, which say nothing about the statement: the connection, a read-only
   * server, a race for a name, a deadlock, resources, a lock, a shutdown, the disk.
   */
  private static final Pattern PASSING = Pattern.compile("(08|25|40|53|57)...|23505|55P03|58030");

  private final Connection target;
  private final Plan plan;
  private final Map<Step, Failure> failures = new HashMap<>();
  private final List<String> notes = new ArrayList<>();

  private Execution(Connection target, Plan plan) {
    this.target = target;
    this.plan = plan;
  }

  static Execution run(Connection target, Plan plan) throws SQLException {
    Execution execution = new Execution(target, plan);
    // A body may name what is created after it.
    Sql.execute(target, "SET LOCAL check_function_bodies = off");
    List<Step> steps = plan.inOrder();
    for (int from = 0; from < steps.size(); from += STEPS_PER_BATCH) {
      execution.runBatch(steps.subList(from, Math.min(steps.size(), from + STEPS_PER_BATCH)));
    }
    steps.forEach(execution::report);
    return execution;
  }

  boolean succeeded(Step step) {
    return !failures.containsKey(step);
  }

  /** Those that have run, and were no trial. */
  List<String> statements() {
    return plan.inOrder().stream()
        .filter(step -> succeeded(step) && step.toRun().equals(step.statements()))
        .flatMap(step -> step.statements().stream())
        .toList();
  }

  List<String> notes() {
    return notes;
  }

  private void runBatch(List<Step> steps) throws SQLException {
    List<Step> ready = new ArrayList<>();
    for (Step step : steps) {
      if (canTry(step)) {
        ready.add(step);
      }
    }
    if (attempt(ready) == null) {
      return;
    }
    for (Step step : ready) {
      SQLException refusal = canTry(step) ? attempt(List.of(step)) : null;
      if (refusal != null) {
        boolean noRoom = step.role() == Role.PARTITION && NO_ROOM.contains(refusal.getSQLState());
        fail(step, new Failure(step, obstacle(step, refusal), noRoom));
      }
    }
  }

  private boolean canTry(Step step) {
    Obstacle known = step.obstacle();
    Optional<Failure> failure =
        known != null
            ? Optional.of(new Failure(step, known, false))
            : plan.prerequisites(step).stream()
                .map(failures::get)
                .filter(Objects::nonNull)
                .findFirst();
    failure.ifPresent(found -> fail(step, found));
    return failure.isEmpty();
  }

  /** Returns the server's refusal, after which nothing of these steps remains. */
  private @Nullable SQLException attempt(List<Step> steps) throws SQLException {
    Savepoint before = target.setSavepoint();
    SQLException refusal = null;
    try (Statement batch = target.createStatement()) {
      batch.setEscapeProcessing(false);
      for (Step step : steps) {
        for (String statement : step.toRun()) {
          batch.addBatch(statement);
        }
      }
      batch.executeBatch();
    } catch (SQLException e) {
      refusal = requireNonNullElse(e.getNextException(), e);
      String state = refusal.getSQLState();
      if (LOCK_TABLE_FULL.equals(state)) {
        throw new SchemaException(
            "Cannot create so many tables in one transaction on the target: %s. Raise its"
                    .formatted(message(refusal))
                + " max_locks_per_transaction and restart it, or name fewer tables at a time. "
                + Obstacle.RUN_AGAIN);
      }
      if (state == null || PASSING.matcher(state).matches()) {
        throw refusal;
      }
      target.rollback(before);
    }
    target.releaseSavepoint(before);
    return refusal;
  }

  private void fail(Step step, Failure failure) {
    failures.put(step, failure);
    if (step.role() == Role.ESSENTIAL || (step.role() == Role.PARTITION && !failure.noRoom())) {
      throw new SchemaException(
          "Cannot create %s on the target%s. %s"
              .formatted(step.subject(), why(step, failure), failure.obstacle().remedy()));
    }
  }

  private void report(Step step) {
    Failure failure = failures.get(step);
    if (failure == null) {
      notes.addAll(step.remarks());
    } else if (failure.noRoom()) {
      if (failure.origin().equals(step)) {
        notes.add(
            "Left out %s%s. Its rows are written through its parent."
                .formatted(step.subject(), why(step, failure)));
      }
    } else if (step.role() == Role.OPTIONAL) {
      notes.add(
          "Left out %s%s. To add it later: %s;"
              .formatted(step.subject(), why(step, failure), String.join("; ", step.statements())));
    }
  }

  private static String why(Step step, Failure failure) {
    String need =
        failure.origin().equals(step) ? "" : ", which needs " + failure.origin().subject();
    return need + ": " + failure.obstacle().cause();
  }

  private static Obstacle obstacle(Step step, SQLException refusal) {
    return new Obstacle(
        message(refusal),
        NOT_PERMITTED.equals(refusal.getSQLState())
            ? "Grant the target's user that right, or have someone who has it run: %s; %s"
                .formatted(String.join("; ", step.statements()), Obstacle.RUN_AGAIN)
            : Obstacle.MAKE_IT_YOURSELF);
  }

  private static String message(SQLException refusal) {
    return String.valueOf(
        refusal instanceof PSQLException known && known.getServerErrorMessage() != null
            ? known.getServerErrorMessage().getMessage()
            : refusal.getMessage());
  }
}
