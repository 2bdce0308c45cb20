package io.strait.node.replication.transform.expression;

import io.strait.config.expression.Expression;
import io.strait.config.expression.Operator;
import io.strait.persistence.change.DataType.Kind;
import java.util.List;
import java.util.stream.Stream;

/** Arithmetic, comparisons, AND and OR. */
final class Operators {
  private Operators() {}

  static Evaluator of(Expression.Chain chain, Scope scope) {
    List<Operator> operators = chain.links().stream().map(Expression.Link::operator).toList();
    List<Expression> parts =
        Stream.concat(
                Stream.of(chain.first()), chain.links().stream().map(Expression.Link::operand))
            .toList();
    List<Evaluator> operands = scope.compile(parts);
    Operator first = operators.get(0);
    return switch (first.precedence()) {
      case DISJUNCTION -> decidedBy(true, operands);
      case CONJUNCTION -> decidedBy(false, operands);
      case COMPARISON -> {
        requireComparable(operands.get(0), parts.get(1), scope);
        requireComparable(operands.get(1), parts.get(0), scope);
        yield Evaluator.strict(Kind.INT32, operands, v -> Value.of(holds(v[0], first, v[1])));
      }
      case SUM, PRODUCT -> arithmetic(operators, operands, Numbers.scaleOf(scope.target()));
    };
  }

  /** One operand with this truth decides, whatever the state of those before it. */
  private static Evaluator decidedBy(boolean decisive, List<Evaluator> operands) {
    return Evaluator.of(
        Kind.INT32,
        context -> {
          Value result = Value.of(!decisive);
          for (Evaluator operand : operands) {
            Value value = operand.evaluate(context);
            if (value.isPresent()) {
              if (value.holds() == decisive) {
                return Value.of(decisive);
              }
            } else if (result.isPresent()
                || result.state() == Value.State.NULL
                || value.state() == Value.State.INVALID) {
              // What is missing might have decided, so here it prevails over NULL.
              result = value;
            }
          }
          return result;
        });
  }

  private static boolean holds(Value a, Operator comparison, Value b) {
    return switch (comparison) {
      case EQUAL -> Ordering.equal(a, b);
      case UNEQUAL -> !Ordering.equal(a, b);
      case LESS -> Ordering.compare(a, b) < 0;
      case AT_MOST -> Ordering.compare(a, b) <= 0;
      case GREATER -> Ordering.compare(a, b) > 0;
      case AT_LEAST -> Ordering.compare(a, b) >= 0;
      default -> throw new IllegalArgumentException(comparison + " is no comparison");
    };
  }

  /** A literal that no value of the other side's kind can match would quietly drop every row. */
  private static void requireComparable(Evaluator side, Expression other, Scope scope) {
    Kind kind = side.type().kind();
    if (other instanceof Expression.Literal literal && kind != Kind.BYTES) {
      try {
        Ordering.compare(Value.of(literal.text(), kind), Value.of(literal.text()));
      } catch (InvalidValue unlike) {
        throw scope.fault(
            "compares a value of type " + kind + " with text, but " + unlike.reason(),
            "Correct the literal.");
      }
    }
  }

  private static Evaluator arithmetic(
      List<Operator> operators, List<Evaluator> operands, int targetScale) {
    return Evaluator.strict(
        Kind.DECIMAL,
        operands,
        values -> {
          Value result = values[0];
          for (int i = 1; i < values.length; i++) {
            result = Numbers.compute(result, operators.get(i - 1), values[i], targetScale);
          }
          return result;
        });
  }
}
