package io.strait.node.replication.transform.expression;

import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The functions that choose or test. They evaluate no more arguments than they need. */
final class Choices {
  private Choices() {}

  /** Pairs of a condition and its result, then perhaps a default. */
  static Evaluator firstThatHolds(List<Evaluator> pairs) {
    return new Evaluator(
        typeOfResults(pairs),
        context -> {
          for (int i = 0; i + 1 < pairs.size(); i += 2) {
            Value condition = pairs.get(i).evaluate(context);
            if (!condition.isPresent()) {
              return condition;
            }
            if (condition.holds()) {
              return pairs.get(i + 1).evaluate(context);
            }
          }
          return fallback(pairs, context);
        });
  }

  /** A value, pairs of a test and its result, then perhaps a default. */
  static Evaluator firstEqual(List<Evaluator> arguments) {
    List<Evaluator> pairs = arguments.subList(1, arguments.size());
    return new Evaluator(
        typeOfResults(pairs),
        context -> {
          Value value = arguments.get(0).evaluate(context);
          if (!value.isPresent()) {
            return value;
          }
          for (int i = 0; i + 1 < pairs.size(); i += 2) {
            Value test = pairs.get(i).evaluate(context);
            if (test.isPresent() && Ordering.equal(value, test)) {
              return pairs.get(i + 1).evaluate(context);
            }
            if (!test.isPresent() && test.state() != Value.State.NULL) {
              return test;
            }
          }
          return fallback(pairs, context);
        });
  }

  static Evaluator oneOf(List<Evaluator> arguments) {
    var asCase = new ArrayList<>(List.of(arguments.get(0)));
    for (Evaluator candidate : arguments.subList(1, arguments.size())) {
      asCase.add(candidate);
      asCase.add(Evaluator.constant(Value.of(true)));
    }
    asCase.add(Evaluator.constant(Value.of(false)));
    return firstEqual(asCase);
  }

  static Evaluator inState(Evaluator column, List<Value.State> states) {
    return Evaluator.of(
        Kind.INT32,
        context -> {
          Value value = column.evaluate(context);
          return Value.of(
              states.contains(Moments.isZeroDate(value) ? Value.State.INVALID : value.state()));
        });
  }

  static Evaluator withState(Value.State state) {
    return Evaluator.constant(
        switch (state) {
          case NULL -> Value.NULL;
          case MISSING -> Value.MISSING;
          default -> Value.invalid("@COLSTAT made it so");
        });
  }

  static Evaluator unlessMissing(Evaluator preferred, Evaluator other) {
    return new Evaluator(
        preferred.type(),
        context -> {
          Value value = preferred.evaluate(context);
          return value.state() == Value.State.MISSING ? other.evaluate(context) : value;
        });
  }

  private static Value fallback(List<Evaluator> pairs, Context context) {
    return pairs.size() % 2 == 1 ? pairs.get(pairs.size() - 1).evaluate(context) : Value.MISSING;
  }

  private static DataType typeOfResults(List<Evaluator> pairs) {
    return IntStream.range(0, pairs.size())
        .filter(i -> i % 2 == 1 || i == pairs.size() - 1)
        .mapToObj(i -> pairs.get(i).type())
        .filter(type -> !type.equals(Evaluator.UNTYPED))
        .reduce(Choices::common)
        .orElse(Evaluator.UNTYPED);
  }

  private static DataType common(DataType a, DataType b) {
    if (a.kind() == b.kind()) {
      return a.equals(b) ? a : DataType.of(a.kind());
    }
    if (a.kind().isNumber() && b.kind().isNumber()) {
      return DataType.of(isInteger(a) && isInteger(b) ? Kind.INT64 : Kind.DECIMAL);
    }
    return DataType.of(Kind.TEXT);
  }

  private static boolean isInteger(DataType type) {
    return type.kind() != Kind.DECIMAL && Numbers.scaleOf(type) == 0;
  }
}
