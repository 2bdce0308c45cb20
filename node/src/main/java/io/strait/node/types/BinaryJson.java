package io.strait.node.types;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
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
  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNestingDepth(100) // the server's limit
                  .build())
          .build();

  private final String text;
  private final Object content;

  private BinaryJson(String text, Object content) {
    this.text = text;
    this.content = content;
  }

  static BinaryJson of(String text) {
    try (JsonParser parser = PARSERS.createParser(text)) {
      if (parser.nextToken() == null) {
        throw new Misfit("it is not JSON");
      }
      return new BinaryJson(text, content(parser));
    } catch (IOException e) {
      throw new Misfit("it is not JSON, or is nested more than 100 deep");
    }
  }

  private static Object content(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      Map<String, Object> members = new HashMap<>();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String name = parser.currentName();
        parser.nextToken();
        if (members.put(name, content(parser)) != null) {
          throw new Misfit("one of two members with the same name would be lost");
        }
      }
      return members;
    } else if (token == JsonToken.START_ARRAY) {
      List<Object> elements = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(content(parser));
      }
      return elements;
    } else if (token.isNumeric()) {
      if (token == JsonToken.VALUE_NUMBER_FLOAT || !fitsInteger(parser.getBigIntegerValue())) {
        Numbers.binary(parser.getText(), false);
      }
      return Numbers.parse(parser.getText());
    }
    return token == JsonToken.VALUE_STRING ? parser.getText() : token;
  }

  private static boolean fitsInteger(java.math.BigInteger value) {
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
