package io.strait.node.replication.transform.expression;

import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Makes a result a literal of its target's type. A database would round what has too many digits
 * without a word, so here that is INVALID, unless the value is {@link Value#approximate}.
 */
final class Conversion {
  private static final Pattern BYTES = Pattern.compile("\\\\x\\p{XDigit}*+");

  private Conversion() {}

  static Value to(DataType target, Value value) {
    if (!value.isPresent()) {
      return value;
    }
    Kind kind = target.kind();
    return switch (kind) {
      case BOOLEAN -> Value.of(Numbers.truth(value) ? "t" : "f", kind);
      case INT16, INT32, INT64 -> value.kind() == kind ? value : number(target, value);
      case DECIMAL, FLOAT32, FLOAT64 ->
          Numbers.beyondFinite(value) != 0 ? Value.of(value.text(), kind) : number(target, value);
      case DATE, TIMESTAMP, INSTANT -> moment(target, value);
      case TIME ->
          value.approximate() && Moments.hasDate(value.kind()) ? moment(target, value) : value;
      case BYTES -> isBytes(value) ? Value.of(value.text(), kind) : Value.of(value.bytes());
      case CHAR, TEXT, JSON ->
          value.kind() == Kind.BYTES ? Value.of(value.characters(), kind) : value;
      case INTERVAL, UUID, OTHER -> value;
    };
  }

  /** A token has lost its kind, and may be the text form of bytes. */
  private static boolean isBytes(Value value) {
    return value.kind() == Kind.BYTES
        || (value.kind() == Kind.OTHER
            && value.text().length() % 2 == 0
            && BYTES.matcher(value.text()).matches());
  }

  private static Value number(DataType target, Value value) {
    boolean floating = target.kind() == Kind.FLOAT32 || target.kind() == Kind.FLOAT64;
    if (floating && value.kind().isNumber()) {
      return Value.of(value.text(), target.kind());
    }
    BigDecimal number = value.number();
    int scale = Numbers.scaleOf(target);
    if (scale != DataType.UNSIZED && number.scale() > scale) {
      BigDecimal rounded = number.setScale(scale, RoundingMode.HALF_UP);
      if (!value.approximate() && rounded.compareTo(number) != 0) {
        throw new InvalidValue(
            value, "has more decimals than the " + scale + " that its column keeps");
      }
      number = rounded;
    }
    return Value.of(number.toPlainString(), target.kind());
  }

  private static Value moment(DataType target, Value value) {
    boolean keepsAll = value.kind() == target.kind() && target.scale() == DataType.UNSIZED;
    if (keepsAll || Moments.beyondFinite(value) != 0 || Moments.isZeroDate(value)) {
      return Value.of(value.text(), target.kind());
    }
    LocalDateTime moment = Moments.read(value);
    LocalDateTime kept = kept(moment, target);
    if (!value.approximate() && target.kind() == Kind.DATE && !kept.equals(moment)) {
      throw new InvalidValue(
          value, "is more precise than its column; choose what to keep with @DATE");
    }
    return Moments.write(kept, target.kind());
  }

  private static LocalDateTime kept(LocalDateTime moment, DataType target) {
    if (target.kind() == Kind.DATE) {
      return moment.truncatedTo(ChronoUnit.DAYS);
    }
    if (target.scale() == DataType.UNSIZED) {
      return moment;
    }
    int unit = (int) Math.pow(10, Math.max(0, Moments.NANO_DIGITS - target.scale()));
    return moment.minusNanos(moment.get(ChronoField.NANO_OF_SECOND) % unit);
  }
}
