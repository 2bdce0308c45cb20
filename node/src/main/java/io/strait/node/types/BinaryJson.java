package io.strait.node.types;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
