package io.strait.node.connector.postgres.schemacopy;

import java.util.Optional;

/** Why something cannot be made, and what the operator can do about it. */
record Obstacle(String cause, String remedy) {
  static final String RUN_AGAIN = "Then run `strait replicate` again.";
  static final String MAKE_IT_YOURSELF = "Create it on the target yourself. " + RUN_AGAIN;

  /** Whoever may create a table on the source could otherwise run code as the target's user. */
  static Obstacle unwatched(String what) {
    return new Obstacle(
        what + " written on the source, which runs on the target only at an operator's command",
        "Run `strait replicate` again.");
  }

  /** What keeps a check out of the target, if anything that can be known beforehand does. */
  static Optional<Obstacle> to(Check check, Blueprint blueprint) {
    if (!blueprint.options().withExpressions()) {
      return Optional.of(unwatched("it is an expression"));
    }
    if (check.unsteady()) {
      return Optional.of(
          new Obstacle(
              "it depends on the clock or the session, so it could reject rows that the source took",
              MAKE_IT_YOURSELF));
    }
    return unsteadyFunction(check.id(), blueprint);
  }

  /** What keeps out an expression that must give the same result as it did on the source. */
  static Optional<Obstacle> unsteadyFunction(ObjectId expression, Blueprint blueprint) {
    return blueprint
        .objects()
        .unsteadyFunctionOf(expression)
        .map(
            function ->
                new Obstacle(
                    function.subject()
                        + " reads a table, the clock or the session, so it could give other"
                        + " results on the target",
                    MAKE_IT_YOURSELF));
  }
}
