package io.strait.node.connector.jdbc.types;

import io.strait.node.spi.value.ByteText;
import io.strait.node.spi.value.Misfit;
import io.strait.node.spi.value.Numbers;
import io.strait.node.spi.value.Span;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Reads a source's text as a value of a target's type, or throws a {@link Misfit}. Values that the
 * target holds alike come out as equal objects: Boolean, Long, BigDecimal, Float, Double, String
 * (dates and timestamps too), ByteBuffer or Span.
 */
final class Conversion {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  static Function<String, Object> of(Column source, DataType target) {
    if (source.type().kind() == Kind.BYTES && target.kind() != Kind.BYTES) {
      Column text = Column.computed(source.name(), DataType.of(Kind.TEXT), false);
      return ByteText.between(source, target.kind()).orElseThrow().andThen(of(text, target));
    }
    // What a mapping computes can be any text, whatever its kind.
    Kind from = source.isComputed() ? Kind.TEXT : source.type().kind();
    Function<String, String> digits = digitsOf(source);
    int scale = target.scale();
    return switch (target.kind()) {
      case BOOLEAN -> Conversion::truth;
      case INT16, INT32, INT64 ->
          from == Kind.INT16 || from == Kind.INT32 || from == Kind.INT64
              ? Conversion::quickWhole
              : digits.andThen(Numbers::whole);
      case DECIMAL -> digits.andThen(text -> Numbers.decimal(text, target));
      case FLOAT32 ->
          from == Kind.FLOAT32 && scale == DataType.UNSIZED
              ? Float::valueOf
              : digits.andThen(text -> (float) binary(text, from, target));
      case FLOAT64 -> digits.andThen(text -> binary(text, from, target));
      case CHAR -> text -> within(target, from == Kind.CHAR ? unpadded(text) : unblanked(text));
      case TEXT, JSON, OTHER ->
          text ->
              within(target, from == Kind.CHAR && exceeds(text, target) ? unpadded(text) : text);
      case BYTES -> text -> bytes(text, source, target);
      case DATE -> Moments::date;
      case TIMESTAMP, INSTANT ->
          from == Kind.TIMESTAMP
              ? text -> Moments.wallClock(text, scale)
              : text -> Moments.timestamp(text, scale);
      case TIME, INTERVAL -> text -> Span.parse(text, scale);
      case UUID -> Conversion::uuid;
    };
  }

  /** A value that this class has made, in the text form of its kind. */
  static String text(Object value, Kind kind) {
    if (value instanceof ByteBuffer bytes) {
      return ByteText.format(Storage.array(bytes));
    } else if (value instanceof Boolean truth) {
      return truth ? "t" : "f";
    } else if (value instanceof BigDecimal number) {
      return number.toPlainString();
    }
    return kind == Kind.INSTANT ? value + "+00" : value.toString();
  }

  private static long quickWhole(String text) {
    return text.length() < 19 && text.indexOf('.') < 0 ? Long.parseLong(text) : Numbers.whole(text);
  }

  private static Function<String, String> digitsOf(Column source) {
    if (source.type().kind() == Kind.BOOLEAN) {
      return text -> truth(text) ? "1" : "0";
    }
    boolean bits = source.type().kind() == Kind.OTHER && source.typeName().matches("\"?bit\\b.*");
    return bits ? text -> new BigInteger("0" + text, 2).toString() : text -> text;
  }

  private static boolean truth(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "t", "true", "1", "y", "yes", "on" -> true;
      case "f", "false", "0", "n", "no", "off" -> false;
      default -> throw new Misfit("it is neither true nor false");
    };
  }

  /** MySQL's floating types can have a scale, to which they round. */
  private static double binary(String text, Kind from, DataType target) {
    if (target.scale() != DataType.UNSIZED && Numbers.parse(text).scale() > target.scale()) {
      throw new Misfit("it would be rounded");
    }
    return from == target.kind() || from == Kind.FLOAT32
        ? Double.parseDouble(text)
        : Numbers.binary(text, target.kind() == Kind.FLOAT32);
  }

  private static boolean exceeds(String text, DataType type) {
    return type.size() != DataType.UNSIZED
        && text.length() > type.size()
        && text.codePointCount(0, text.length()) > type.size();
  }

  private static String within(DataType type, String text) {
    if (exceeds(text, type)) {
      throw new Misfit("it is longer than " + Words.count(type.size(), "character"));
    }
    return text;
  }

  private static String unpadded(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  private static String unblanked(String text) {
    if (text.endsWith(" ")) {
      throw new Misfit("its trailing blanks would be lost among the padding");
    }
    return text;
  }

  private static ByteBuffer bytes(String text, Column source, DataType target) {
    byte[] bytes = ByteText.encode(text, source.type().kind());
    if (target.size() != DataType.UNSIZED && bytes.length > target.size()) {
      throw new Misfit("it is longer than " + Words.count(target.size(), "byte"));
    }
    return ByteBuffer.wrap(bytes);
  }

  private static String uuid(String text) {
    if (!UUID_TEXT.matcher(text).matches()) {
      throw new Misfit("it is not a UUID");
    }
    return text.toLowerCase(Locale.ROOT);
  }

  private Conversion() {}
}
