package io.strait.node.types;

import static java.util.stream.Collectors.joining;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A document for MySQL's JSON type, which keeps neither spacing nor the order of members, and holds
 * numbers in 64 bits. Two are equal if the server would store them alike.
 */
final class BinaryJson {
  private static final int DEEPEST = 100;

  private final String text;
  private final Object content;

  private BinaryJson(String text, Object content) {
    this.text = text;
    this.content = content;
  }

  static BinaryJson of(String text) {
    try (JsonReader reader = new JsonReader(new StringReader(text))) {
      reader.setStrictness(Strictness.STRICT);
      Object content = content(reader, 0);
      if (reader.peek() != JsonToken.END_DOCUMENT) {
        throw new Misfit("it is not JSON");
      }
      return new BinaryJson(text, content);
    } catch (IOException e) {
      throw new Misfit("it is not JSON");
    }
  }

  private static Object content(JsonReader reader, int depth) throws IOException {
    JsonToken token = reader.peek();
    if (depth == DEEPEST && (token == JsonToken.BEGIN_OBJECT || token == JsonToken.BEGIN_ARRAY)) {
      throw new Misfit("it is nested more than " + DEEPEST + " deep");
    }
    switch (token) {
      case BEGIN_OBJECT -> {
        Map<String, Object> members = new HashMap<>();
        for (reader.beginObject(); reader.hasNext(); ) {
          if (members.put(reader.nextName(), content(reader, depth + 1)) != null) {
            throw new Misfit("one of two members with the same name would be lost");
          }
        }
        reader.endObject();
        return members;
      }
      case BEGIN_ARRAY -> {
        List<Object> elements = new ArrayList<>();
        for (reader.beginArray(); reader.hasNext(); ) {
          elements.add(content(reader, depth + 1));
        }
        reader.endArray();
        return elements;
      }
      case NUMBER -> {
        String number = reader.nextString();
        if (!number.matches("-?\\d{1,20}") || !fitsInteger(new BigInteger(number))) {
          Numbers.binary(number, false);
        }
        return Numbers.parse(number);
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

  /**
   * Refuses a document with a number that the server would store as another.
   *
   * @param stored gives the text that the server makes of a document
   */
  BinaryJson keptBy(UnaryOperator<String> stored) {
    String fractions =
        numbers(content)
            .filter(number -> number.scale() > 0 || !fitsInteger(number.toBigInteger()))
            .map(BigDecimal::toString)
            .collect(joining(",", "[", "]"));
    if (!fractions.equals("[]") && !of(fractions).equals(of(stored.apply(fractions)))) {
      throw new Misfit(
          "this server's JSON type would change the last digit of a number, which a longtext column would not");
    }
    return this;
  }

  private static Stream<BigDecimal> numbers(Object content) {
    if (content instanceof Map<?, ?> members) {
      return members.values().stream().flatMap(BinaryJson::numbers);
    } else if (content instanceof List<?> elements) {
      return elements.stream().flatMap(BinaryJson::numbers);
    }
    return content instanceof BigDecimal number ? Stream.of(number) : Stream.empty();
  }

  private static boolean fitsInteger(BigInteger value) {
    return value.bitLength() <= (value.signum() < 0 ? Long.SIZE - 1 : Long.SIZE);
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
