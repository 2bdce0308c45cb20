package io.strait.node.connector.jdbc.types;

import io.strait.persistence.change.DataType;
import java.util.Optional;

/** What the type tables ask of a shared type. */
public final class Sizes {
  /** The digits and the scale, with the scale neither negative nor above the digits. */
  public record Decimal(int digits, int scale) {
    public String in(String type) {
      return type + "(" + digits + "," + scale + ")";
    }
  }

  /** The exact type that holds these numbers, if one within these limits does. */
  public static Optional<Decimal> decimal(DataType type, int mostDigits, int mostScale) {
    if (type.size() == DataType.UNSIZED || type.scale() == DataType.UNSIZED) {
      return Optional.empty();
    }
    int scale = Math.max(type.scale(), 0);
    return Optional.of(new Decimal(Math.max(type.size() - type.scale(), 0) + scale, scale))
        .filter(decimal -> decimal.digits() <= mostDigits && decimal.scale() <= mostScale);
  }

  /** The digits of the seconds. */
  public static int fraction(DataType type) {
    return type.scale() == DataType.UNSIZED ? 6 : type.scale();
  }

  public static boolean isAtMost(DataType type, int size) {
    return type.size() > 0 && type.size() <= size;
  }

  private Sizes() {}
}
