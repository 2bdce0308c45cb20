package io.strait.node.connector.mysql.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.spi.value.Misfit;
import io.strait.node.spi.value.Numbers;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A document for MySQL's JSON type, which keeps neither spacing nor the order of members. Two are
 * equal if the server would store them alike.
 *
 * <p>The server's parser makes a double of every number but a 64-bit integer. So a number that a
 * double would not give back, such as 1.50, is put in afterwards as a decimal.
 */
final class BinaryJson implements Storage.Constructed {
  private static final int DEEPEST = 100;
  private static final int DECIMAL_DIGITS = 65;
  private static final int DECIMAL_SCALE = 30;

  /** Any double holds this many digits, and is shown with no exponent within as many places. */
  private static final int DOUBLE_DIGITS = 15;

  /** The powers of ten that a double holds exactly, with which no parser goes wrong. */
  private static final int EXACT_POWERS = 22;

  private final String text;
  private final boolean exactParser;
  private final Deque<Object> path = new ArrayDeque<>();
  private final StringBuilder replacements = new StringBuilder();
  private final Object content;

  /** Without {@code exactParser}, long doubles are put in afterwards too. */
  BinaryJson(String text, boolean exactParser) {
    this.text = text;
    this.exactParser = exactParser;
    try (JsonReader reader = new JsonReader(new StringReader(text))) {
      reader.setStrictness(Strictness.STRICT);
      content = read(reader);
      if (reader.peek() != JsonToken.END_DOCUMENT) {
        throw new Misfit("it is not JSON");
      }
    } catch (IOException e) {
      throw new Misfit("it is not JSON");
    }
  }

  /** Always of the type JSON, so that a table of several rows' values does not make text of it. */
  @Override
  public String expression() {
    return replacements.isEmpty()
        ? "cast(? as json)"
        : "json_replace(cast(? as json)" + replacements + ")";
  }

  private Object read(JsonReader reader) throws IOException {
    JsonToken token = reader.peek();
    if (path.size() == DEEPEST
        && (token == JsonToken.BEGIN_OBJECT || token == JsonToken.BEGIN_ARRAY)) {
      throw new Misfit("it is nested more than " + DEEPEST + " deep");
    }
    switch (token) {
      case BEGIN_OBJECT -> {
        Map<String, Object> members = new HashMap<>();
        for (reader.beginObject(); reader.hasNext(); ) {
          String name = reader.nextName();
          if (members.put(name, readAt(name, reader)) != null) {
            throw new Misfit("one of two members with the same name would be lost");
          }
        }
        reader.endObject();
        return members;
      }
      case BEGIN_ARRAY -> {
        List<Object> elements = new ArrayList<>();
        for (reader.beginArray(); reader.hasNext(); ) {
          elements.add(readAt(elements.size(), reader));
        }
        reader.endArray();
        return elements;
      }
      case NUMBER -> {
        return number(reader.nextString());
      }
      case BOOLEAN -> {
        return reader.nextBoolean();
      }
      case STRING -> {
        return reader.nextString();
      }
      default -> {
        reader.nextNull();
        return token;
      }
    }
  }

  private Object readAt(Object step, JsonReader reader) throws IOException {
    path.addLast(step);
    Object value = read(reader);
    path.removeLast();
    return value;
  }

  private BigDecimal number(String digits) {
    BigDecimal value = Numbers.parse(digits);
    BigDecimal written = new BigDecimal(digits);
    boolean plain = digits.indexOf('e') < 0 && digits.indexOf('E') < 0;
    if (plain && written.scale() == 0 && fitsInteger(written.toBigInteger())) {
      return value;
    }
    boolean padded = written.scale() > Math.max(1, value.scale());
    int precision = Math.max(written.precision(), written.scale());
    if (plain
        && (padded || !showsAsDouble(value))
        && precision <= DECIMAL_DIGITS
        && written.scale() <= DECIMAL_SCALE) {
      replace(
          "cast('"
              + written.toPlainString()
              + "' as decimal("
              + precision
              + ","
              + written.scale()
              + "))");
      return padded ? written : value;
    }
    Numbers.binary(digits, false);
    if (!exactParser
        && (written.precision() > DOUBLE_DIGITS || Math.abs(written.scale()) > EXACT_POWERS)) {
      replace(value.unscaledValue() + "e" + -value.scale());
    }
    return value;
  }

  private static boolean showsAsDouble(BigDecimal value) {
    return Math.abs(value.precision() - value.scale()) <= DOUBLE_DIGITS
        && (value.precision() <= DOUBLE_DIGITS
            || BigDecimal.valueOf(value.doubleValue()).compareTo(value) == 0);
  }

  private static boolean fitsInteger(BigInteger value) {
    return value.bitLength() <= (value.signum() < 0 ? Long.SIZE - 1 : Long.SIZE);
  }

  /** The path has the document's own names, so it is written in hexadecimal. */
  private void replace(String number) {
    StringBuilder place = new StringBuilder("$");
    path.forEach(
        step ->
            place.append(
                step instanceof String name ? "." + new JsonPrimitive(name) : "[" + step + "]"));
    replacements
        .append(", _utf8mb4 x'")
        .append(HexFormat.of().formatHex(place.toString().getBytes(UTF_8)))
        .append("', ")
        .append(number);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BinaryJson json && content.equals(json.content);
  }

  @Override
  public int hashCode() {
    return content.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
