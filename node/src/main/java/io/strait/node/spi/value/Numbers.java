package io.strait.node.spi.value;

import io.strait.persistence.change.DataType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Set;

/** Numbers from text, exactly or not at all. */
public final class Numbers {
  /** Far above any target's digits, and low enough to keep the arithmetic quick. */
  private static final int MOST_DIGITS = 20_000;

  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  /** Without trailing zeros, so that equal numbers are equal objects. */
  public static BigDecimal parse(String text) {
    if (NOT_FINITE.contains(text)) {
      throw new Misfit("the column has no " + text);
    }
    try {
      BigDecimal value = text.length() > MOST_DIGITS ? null : new BigDecimal(text.strip());
      if (value == null || Math.abs((long) value.scale()) > MOST_DIGITS) {
        throw new Misfit("it has too many digits");
      }
      return value.stripTrailingZeros();
    } catch (NumberFormatException e) {
      throw new Misfit("it is not a number");
    }
  }

  public static long whole(String text) {
    BigDecimal value = parse(text);
    if (value.scale() > 0) {
      throw new Misfit("it would be rounded");
    }
    try {
      return value.longValueExact();
    } catch (ArithmeticException e) {
      throw outOfRange();
    }
  }

  /** A size without a scale counts significant digits. */
  public static BigDecimal decimal(String text, DataType type) {
    BigDecimal value = parse(text);
    boolean floating = type.scale() == DataType.UNSIZED;
    if (value.signum() == 0) {
      return value;
    } else if (floating ? value.precision() > type.size() : value.scale() > type.scale()) {
      throw new Misfit("it would be rounded");
    } else if (!floating && value.precision() - value.scale() > type.size() - type.scale()) {
      throw outOfRange();
    }
    return value;
  }

  /** The nearest binary number, if it gives back all the digits of the text. */
  public static double binary(String text, boolean single) {
    if (NOT_FINITE.contains(text)) {
      return Double.parseDouble(text);
    }
    BigDecimal value = parse(text);
    double nearest = single ? Float.parseFloat(text) : Double.parseDouble(text);
    if (Double.isInfinite(nearest)) {
      throw outOfRange();
    }
    if (new BigDecimal(nearest).round(new MathContext(value.precision())).compareTo(value) != 0) {
      throw new Misfit("it would be rounded");
    }
    return nearest;
  }

  public static Misfit outOfRange() {
    return new Misfit("it is out of range");
  }

  private Numbers() {}
}
