package io.strait.config.api;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.strait.config.InputException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Holds JSON to a record's declaration. Gson alone would put null or zero in a missing field, and
 * read "yes" as false.
 */
final class JsonShape {
  private JsonShape() {}

  static void check(JsonObject object, Class<?> record) {
    fields(object, record, "");
  }

  private static void fields(JsonObject object, Class<?> record, String prefix) {
    for (RecordComponent field : record.getRecordComponents()) {
      JsonElement value = object.get(field.getName());
      String path = prefix + field.getName();
      if (value != null && !value.isJsonNull()) {
        value(value, field.getGenericType(), path);
      } else if (!field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
        throw new InputException("the JSON has no value for '" + path + "'; add it");
      }
    }
  }

  private static void value(JsonElement value, Type type, String path) {
    if (type instanceof ParameterizedType list && value instanceof JsonArray items) {
      for (JsonElement item : items) {
        value(item, list.getActualTypeArguments()[0], path + "[]");
      }
    } else if (type instanceof Class<?> record
        && record.isRecord()
        && value instanceof JsonObject object) {
      fields(object, record, path + ".");
    } else if (!(type instanceof Class<?> scalar
        && value instanceof JsonPrimitive primitive
        && fits(primitive, scalar))) {
      throw new InputException(
          "the JSON has the wrong kind of value for '" + path + "'; correct it");
    }
  }

  private static boolean fits(JsonPrimitive value, Class<?> type) {
    if (type.isEnum()) {
      return Arrays.stream(type.getEnumConstants())
          .anyMatch(constant -> constant.toString().equals(value.getAsString()));
    }
    if (type == boolean.class || type == Boolean.class) {
      return value.isBoolean();
    }
    if (type == String.class) {
      return value.isString();
    }
    try {
      long number = Long.parseLong(value.getAsString());
      boolean isInt = type == int.class || type == Integer.class;
      return value.isNumber()
          && (type == long.class || type == Long.class || (isInt && number == (int) number));
    } catch (NumberFormatException notWhole) {
      return false;
    }
  }
}
