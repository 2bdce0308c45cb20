package io.strait.node.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.strait.config.Version;
import io.strait.config.api.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The OpenAPI description. Its paths are written in {@code openapi.json}; the schemas that they
 * refer to are made from the API's records, so the two cannot differ.
 */
final class OpenApi {
  private static final String SCHEMAS = "#/components/schemas/";
  private static final Pattern REFERENCE = Pattern.compile(SCHEMAS + "([\\w.]+)");
  private static final String PACKAGE = Reply.class.getPackageName() + ".";

  private final JsonObject schemas = new JsonObject();

  private OpenApi() {}

  static JsonObject document() throws IOException {
    String written;
    try (InputStream file = requireNonNull(OpenApi.class.getResourceAsStream("openapi.json"))) {
      written = new String(file.readAllBytes(), UTF_8);
    }
    var api = new OpenApi();
    REFERENCE
        .matcher(written)
        .results()
        .forEach(found -> api.schemaOf(recordNamed(found.group(1))));
    JsonObject document = JsonParser.parseString(written).getAsJsonObject();
    document.getAsJsonObject("info").addProperty("version", Version.current());
    document.getAsJsonObject("components").add("schemas", api.schemas);
    return document;
  }

  static String nameOf(Class<?> record) {
    return record.getName().substring(PACKAGE.length()).replace('$', '.');
  }

  private static Class<?> recordNamed(String name) {
    return requireNonNull(
        Class.forName(Reply.class.getModule(), PACKAGE + name.replace('.', '$')), name);
  }

  private JsonObject schemaOf(Type type) {
    if (type instanceof ParameterizedType list) {
      JsonObject array = with("type", "array");
      array.add("items", schemaOf(list.getActualTypeArguments()[0]));
      return array;
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isRecord()) {
      if (!schemas.has(nameOf(plain))) {
        define(plain);
      }
      return with("$ref", SCHEMAS + nameOf(plain));
    } else if (plain.isEnum()) {
      return oneOfThese(Stream.of(plain.getEnumConstants()).map(String::valueOf));
    } else if (plain == boolean.class || plain == Boolean.class) {
      return with("type", "boolean");
    } else if (plain == String.class) {
      return with("type", "string");
    }
    JsonObject number = with("type", "integer");
    number.addProperty("format", plain == int.class || plain == Integer.class ? "int32" : "int64");
    return number;
  }

  private void define(Class<?> record) {
    JsonObject schema = with("type", "object");
    schemas.add(nameOf(record), schema);
    var properties = new JsonObject();
    var required = new JsonArray();
    if (Reply.class.isAssignableFrom(record)) {
      properties.add("kind", oneOfThese(Stream.of(record.getSimpleName())));
      required.add("kind");
    }
    for (RecordComponent field : record.getRecordComponents()) {
      JsonObject value = schemaOf(field.getGenericType());
      if (field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
        value = orNull(value);
      } else {
        required.add(field.getName());
      }
      properties.add(field.getName(), value);
    }
    schema.add("properties", properties);
    schema.add("required", required);
  }

  private static JsonObject oneOfThese(Stream<String> words) {
    var all = new JsonArray();
    words.forEach(all::add);
    JsonObject schema = with("type", "string");
    schema.add("enum", all);
    return schema;
  }

  private static JsonObject orNull(JsonObject value) {
    var either = new JsonArray();
    either.add(value);
    either.add(with("type", "null"));
    var schema = new JsonObject();
    schema.add("anyOf", either);
    return schema;
  }

  private static JsonObject with(String key, String value) {
    var object = new JsonObject();
    object.addProperty(key, value);
    return object;
  }
}
