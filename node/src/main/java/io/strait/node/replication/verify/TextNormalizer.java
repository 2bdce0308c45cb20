package io.strait.node.replication.verify;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import io.strait.node.spi.value.BinaryType;
import io.strait.node.spi.value.ByteText;
import io.strait.node.spi.value.Offsets;
import io.strait.node.spi.value.Span;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Gives equal values the same text, where the two ends have different types for a column. */
record TextNormalizer(Set<DataType.Kind> kinds) {
  private static final Pattern IDLE_DIGITS =
      Pattern.compile("(?:(\\.\\d*[1-9])0*|\\.0+)?(?:\\+00)?$");
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  private static final String NO_TEXT = "(not text) ";

  static TextNormalizer between(Column source, Column target, boolean sameEngine) {
    return new TextNormalizer(
        sameEngine
                && (isSameType(source, target)
                    || (Offsets.areKeptBy(source) && Offsets.areKeptBy(target)))
            ? Set.of()
            : EnumSet.of(source.type().kind(), target.type().kind()));
  }

  /** For the values of one end's column. */
  UnaryOperator<String> of(Column own) {
    DataType.Kind kind = own.type().kind();
    if (kinds.contains(DataType.Kind.BYTES) && kinds.size() > 1) {
      DataType.Kind other =
          kinds.stream().filter(any -> any != DataType.Kind.BYTES).findFirst().orElseThrow();
      UnaryOperator<String> alike = new TextNormalizer(Set.of(other)).of(own);
      return kind == DataType.Kind.BYTES ? text -> decoded(text, other, alike) : alike;
    } else if (kind == DataType.Kind.OTHER
        && own.typeName().matches("\"?bit\\b.*")
        && kinds.stream().anyMatch(DataType.Kind::isNumber)) {
      return text -> new BigDecimal(new BigInteger("0" + text, 2)).stripTrailingZeros().toString();
    } else if (kinds.contains(DataType.Kind.FLOAT32)) {
      return text -> number(text, exact -> Float.toString(exact.floatValue()));
    } else if (kinds.contains(DataType.Kind.FLOAT64)) {
      return text -> number(text, exact -> Double.toString(exact.doubleValue()));
    } else if (kinds.stream().anyMatch(any -> any.isNumber() || any == DataType.Kind.BOOLEAN)) {
      return text -> number(text, exact -> exact.stripTrailingZeros().toString());
    } else if (kinds.contains(DataType.Kind.INTERVAL)) {
      return Span::canonical;
    } else if (!Collections.disjoint(
        kinds,
        Set.of(
            DataType.Kind.DATE,
            DataType.Kind.TIME,
            DataType.Kind.TIMESTAMP,
            DataType.Kind.INSTANT))) {
      return text ->
          IDLE_DIGITS.matcher(Offsets.inUtc(text)).replaceFirst("$1").replace(" 00:00:00", "");
    } else if (kinds.contains(DataType.Kind.JSON)) {
      return TextNormalizer::json;
    } else if (kinds.contains(DataType.Kind.UUID)) {
      return text ->
          text.toLowerCase(Locale.ROOT)
              .replaceFirst("^(\\w{8})(\\w{4})(\\w{4})(\\w{4})(\\w{12})$", "$1-$2-$3-$4-$5");
    }
    return kinds.contains(DataType.Kind.CHAR)
        ? text -> text.replaceFirst("(?<! ) +$", "")
        : UnaryOperator.identity();
  }

  /**
   * Whether equal values have equal texts. MariaDB's JSON is text, and MySQL's of that name a
   * parsed document.
   */
  static boolean isSameType(Column source, Column target) {
    return source.typeName().equals(target.typeName())
        && source.typeModifier() == target.typeModifier()
        && (source.type().kind() != DataType.Kind.JSON
            || BinaryType.of(source.typeId()).isPresent());
  }

  /** Bytes that are no text get a mark, so that they differ from their own hexadecimal digits. */
  private static String decoded(String bytes, DataType.Kind other, UnaryOperator<String> alike) {
    String text = ByteText.carriedIfPossible(bytes, DataType.Kind.BYTES, other);
    return text.equals(bytes) ? NO_TEXT + bytes : alike.apply(text);
  }

  private static String number(String text, Function<BigDecimal, String> normalizer) {
    try {
      return NOT_FINITE.contains(text)
          ? text
          : normalizer.apply(
              switch (text.strip().toLowerCase(Locale.ROOT)) {
                case "t", "true", "y", "yes", "on" -> BigDecimal.ONE;
                case "f", "false", "n", "no", "off" -> BigDecimal.ZERO;
                default -> new BigDecimal(text.strip());
              });
    } catch (NumberFormatException noNumber) {
      return text;
    }
  }

  private static String json(String text) {
    try {
      return ordered(JsonParser.parseString(text)).toString();
    } catch (JsonParseException | StackOverflowError unreadable) {
      return text;
    }
  }

  private static JsonElement ordered(JsonElement element) {
    if (element instanceof JsonObject object) {
      JsonObject sorted = new JsonObject();
      new TreeMap<>(object.asMap()).forEach((name, value) -> sorted.add(name, ordered(value)));
      return sorted;
    } else if (element instanceof JsonArray array) {
      array.asList().replaceAll(TextNormalizer::ordered);
    } else if (element instanceof JsonPrimitive primitive && primitive.isNumber()) {
      return new JsonPrimitive(new BigDecimal(primitive.getAsString()).stripTrailingZeros());
    }
    return element;
  }
}
