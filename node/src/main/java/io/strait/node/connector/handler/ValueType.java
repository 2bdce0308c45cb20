package io.strait.node.connector.handler;

import static java.util.Objects.requireNonNullElse;

import io.strait.persistence.change.DataType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The types that Avro, Parquet, Hive and Iceberg share. What none holds exactly stays text. */
public enum ValueType {
  BOOLEAN,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  /** With the size and scale of its {@link DataType}. */
  DECIMAL,
  STRING,
  BINARY,
  DATE,
  TIMESTAMP,
  INSTANT;

  private static final int MOST_DIGITS = 38;
  private static final int MICROSECOND_DIGITS = 6;
  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4,7})-(\\d\\d)-(\\d\\d)(?: (\\d\\d):(\\d\\d):(\\d\\d)(?:\\.(\\d{1,6})0*)?)?(?:\\+00)?( BC)?");

  public static ValueType of(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> BOOLEAN;
      case INT16, INT32 -> INT;
      case INT64 -> LONG;
      case FLOAT32 -> FLOAT;
      case FLOAT64 -> DOUBLE;
      case DECIMAL ->
          type.size() > 0
                  && type.size() <= MOST_DIGITS
                  && type.scale() >= 0
                  && type.scale() <= type.size()
              ? DECIMAL
              : STRING;
      case BYTES -> BINARY;
      case DATE -> DATE;
      case TIMESTAMP -> type.scale() > MICROSECOND_DIGITS ? STRING : TIMESTAMP;
      case INSTANT -> type.scale() > MICROSECOND_DIGITS ? STRING : INSTANT;
      case CHAR, TEXT, TIME, INTERVAL, UUID, JSON, OTHER -> STRING;
    };
  }

  /**
   * Reads a value from its text form: a date as an Integer of days, and a moment as a Long of
   * microseconds, since 1970.
   *
   * @throws IllegalArgumentException if the type has no such value, as NaN or infinity
   */
  public Object parse(String text, DataType type) {
    try {
      return switch (this) {
        case BOOLEAN -> text.equals("t");
        case INT -> Integer.valueOf(text);
        case LONG -> Long.valueOf(text);
        case FLOAT -> Float.valueOf(text);
        case DOUBLE -> Double.valueOf(text);
        case DECIMAL -> decimal(text, type);
        case STRING -> text;
        case BINARY -> HexFormat.of().parseHex(text, 2, text.length());
        case DATE -> Math.toIntExact(moment(text).toLocalDate().toEpochDay());
        case TIMESTAMP, INSTANT -> micros(moment(text));
      };
    } catch (ArithmeticException | DateTimeException outOfRange) {
      throw new IllegalArgumentException(outOfRange);
    }
  }

  private static BigDecimal decimal(String text, DataType type) {
    BigDecimal value =
        new BigDecimal(text).setScale(type.scale(), java.math.RoundingMode.UNNECESSARY);
    if (value.precision() > type.size()) {
      throw new ArithmeticException("too many digits");
    }
    return value;
  }

  private static LocalDateTime moment(String text) {
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()) {
      throw new DateTimeException("not a date");
    }
    IntFunction<Integer> part = i -> Integer.valueOf(requireNonNullElse(parts.group(i), "0"));
    String fraction = requireNonNullElse(parts.group(7), "") + "000000000";
    return LocalDateTime.of(
        parts.group(8) == null ? part.apply(1) : 1 - part.apply(1),
        part.apply(2),
        part.apply(3),
        part.apply(4),
        part.apply(5),
        part.apply(6),
        Integer.parseInt(fraction, 0, 9, 10));
  }

  private static long micros(LocalDateTime moment) {
    return Math.addExact(
        Math.multiplyExact(moment.toEpochSecond(ZoneOffset.UTC), 1_000_000),
        moment.getLong(java.time.temporal.ChronoField.MICRO_OF_SECOND));
  }
}
