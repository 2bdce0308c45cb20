package io.strait.config.api;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import io.strait.config.InputException;
import java.util.List;

/** The API's records as JSON. Unknown fields are skipped, so that two releases can talk. */
public final class Json {
  private static final String KIND = "kind";
  private static final Gson GSON =
      new GsonBuilder()
          .serializeNulls()
          .disableHtmlEscaping()
          .setStrictness(Strictness.STRICT)
          .create();

  private Json() {}

  public static String write(Object value) {
    if (!(value instanceof Reply)) {
      return GSON.toJson(value);
    }
    var reply = new JsonObject();
    reply.addProperty(KIND, value.getClass().getSimpleName());
    reply.asMap().putAll(GSON.toJsonTree(value).getAsJsonObject().asMap());
    return GSON.toJson(reply);
  }

  /** Gson's own messages can repeat the text, which may hold a password, so none is passed on. */
  public static <T> T read(String json, Class<T> type) {
    JsonElement tree;
    try {
      tree = GSON.fromJson(json, JsonElement.class);
    } catch (JsonParseException malformed) {
      tree = null;
    }
    if (!(tree instanceof JsonObject object)) {
      throw new InputException("the body is not a JSON object; send one that is well formed");
    }
    Class<?> record = type == Reply.class ? replyKind(object) : type;
    JsonShape.check(object, record);
    return type.cast(GSON.fromJson(object, record));
  }

  private static Class<?> replyKind(JsonObject reply) {
    if (reply.get(KIND) instanceof JsonPrimitive kind) {
      for (String prefix :
          List.of(Reply.class.getName() + "$", Reply.class.getPackageName() + ".")) {
        Class<?> found = Class.forName(Reply.class.getModule(), prefix + kind.getAsString());
        if (found != null && found.isRecord() && Reply.class.isAssignableFrom(found)) {
          return found;
        }
      }
    }

    throw new InputException("the reply is of no known kind; use the same release at both ends");
  }
}
