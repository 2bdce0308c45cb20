package io.strait.node.replication.transform.expression;

import io.strait.config.expression.Operator;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Exact decimal arithmetic, on numbers whose size is bounded. */
final class Numbers {
  private static final int MOST_DIGITS = 10_000;
  private static final MathContext QUOTIENT = new MathContext(38, RoundingMode.HALF_UP);

  /** Kept past the target's scale, so that what is computed from a quotient still rounds well. */
  private static final int GUARD_DIGITS = 10;

  private Numbers() {}

  static BigDecimal read(Value value) {
    if (value.kind() == Kind.BOOLEAN) {
      return truth(value) ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    String text = value.text().strip();
    if (text.length() > MOST_DIGITS) {
      throw tooLong();
    }
    try {
      return bounded(new BigDecimal(text));
    } catch (NumberFormatException notDigits) {
      throw new InvalidValue(value, "is not a number");
    }
  }

  /** Where it sorts beyond all finite numbers, as in PostgreSQL; 0 for any other value. */
  static int beyondFinite(Value value) {
    return switch (value.text()) {
      case "-Infinity" -> -1;
      case "Infinity" -> 1;
      case "NaN" -> 2;
      default -> 0;
    };
  }

  static boolean truth(Value value) {
    String word =
        value.kind().isNumber()
            ? value.number().stripTrailingZeros().toPlainString()
            : value.text().strip().toLowerCase(Locale.ROOT);
    return switch (word) {
      case "t", "true", "y", "yes", "on", "1" -> true;
      case "f", "false", "n", "no", "off", "0" -> false;
      default -> throw new InvalidValue(value, "is neither true nor false");
    };
  }

  /** The digits that a number's type keeps after the point, or UNSIZED. */
  static int scaleOf(@Nullable DataType type) {
    return type == null
        ? DataType.UNSIZED
        : switch (type.kind()) {
          case INT16, INT32, INT64 -> 0;
          case DECIMAL -> type.scale();
          default -> DataType.UNSIZED;
        };
  }

  static Value compute(Value left, Operator operator, Value right, int targetScale) {
    BigDecimal a = left.number();
    BigDecimal b = right.number();
    if (b.signum() == 0 && (operator == Operator.DIVIDED || operator == Operator.REMAINDER)) {
      throw new InvalidValue(left, "is divided by zero");
    }
    BigDecimal result =
        switch (operator) {
          case PLUS -> a.add(b);
          case MINUS -> a.subtract(b);
          case TIMES -> a.multiply(b);
          case REMAINDER -> a.remainder(b);
          case DIVIDED -> quotient(a, b, targetScale);
          default -> throw new IllegalArgumentException(operator + " is not arithmetic");
        };
    return Value.of(bounded(result)).approximately();
  }

  private static BigDecimal quotient(BigDecimal a, BigDecimal b, int targetScale) {
    // No quotient that ends has more digits than this.
    BigDecimal exact = a.divide(b, new MathContext(a.precision() + 4 * b.precision()));
    if (exact.multiply(b).compareTo(a) == 0) {
      return exact;
    }
    BigDecimal rounded = a.divide(b, QUOTIENT);
    return targetScale != DataType.UNSIZED && rounded.scale() < targetScale + GUARD_DIGITS
        ? a.divide(b, targetScale + GUARD_DIGITS, RoundingMode.HALF_UP)
        : rounded;
  }

  private static BigDecimal bounded(BigDecimal number) {
    if (number.scale() > MOST_DIGITS || (long) number.precision() - number.scale() > MOST_DIGITS) {
      throw tooLong();
    }
    return number;
  }

  private static InvalidValue tooLong() {
    return new InvalidValue("a number passes the limit of " + MOST_DIGITS + " digits");
  }
}
