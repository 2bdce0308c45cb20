package io.strait.node.replication.transform.expression;

import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.util.List;
import java.util.function.Function;

/** An expression compiled for one table. It keeps no state, and bad data gives INVALID. */
public final class Evaluator {
  /** The type of a bare NULL, which fits any other. */
  static final DataType UNTYPED = new DataType(Kind.TEXT, 0, 0);

  private final DataType type;
  private final Function<Context, Value> rule;

  Evaluator(DataType type, Function<Context, Value> rule) {
    this.type = type;
    this.rule = rule;
  }

  static Evaluator of(Kind kind, Function<Context, Value> rule) {
    return new Evaluator(DataType.of(kind), rule);
  }

  static Evaluator constant(Value value) {
    return new Evaluator(value.isPresent() ? DataType.of(value.kind()) : UNTYPED, context -> value);
  }

  /** A function of present values; the state of any other argument is the result's. */
  static Evaluator strict(Kind kind, List<Evaluator> arguments, Function<Value[], Value> function) {
    return of(
        kind,
        context -> {
          Value[] values = new Value[arguments.size()];
          Value worst = null;
          long held = 0;
          for (int i = 0; i < values.length; i++) {
            Value.requireRoomFor(held);
            values[i] = arguments.get(i).evaluate(context);
            held += i == 0 ? 0 : values[i].text().length();
            worst = worst == null ? values[i] : prevailing(worst, values[i]);
          }
          return worst == null || worst.isPresent() ? function.apply(values) : worst;
        });
  }

  /** INVALID, then NULL, then MISSING: with a NULL the result is NULL whatever is missing. */
  static Value prevailing(Value a, Value b) {
    return switch (a.state()) {
      case INVALID -> a;
      case NULL -> b.state() == Value.State.INVALID ? b : a;
      case MISSING, PRESENT -> b.isPresent() ? a : b;
    };
  }

  public Value evaluate(Context context) {
    try {
      return rule.apply(context);
    } catch (InvalidValue invalid) {
      return Value.invalid(invalid.reason());
    }
  }

  /** The natural type of its result, for a target that has no tables. */
  public DataType type() {
    return type;
  }
}
