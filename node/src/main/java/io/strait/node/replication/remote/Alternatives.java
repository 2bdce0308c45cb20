package io.strait.node.replication.remote;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.capture.Inquiry;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a value of a sealed interface, or an {@link Inquiry}, under the name of its record. It
 * reads only the records that are known beforehand, and never loads a class by a name.
 */
final class Alternatives implements TypeAdapterFactory {
  @Override
  public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
    Class<? super T> family = type.getRawType();
    if (family != Inquiry.class && !(family.isInterface() && family.isSealed())) {
      return null;
    }
    Map<String, Class<?>> byName = new HashMap<>();
    (family == Inquiry.class ? Connectors.inquiries().stream() : membersOf(family))
        .forEach(member -> byName.put(member.getSimpleName(), member));
    return new TypeAdapter<T>() {
      @Override
      public void write(JsonWriter out, T value) throws IOException {
        out.beginObject().name(value.getClass().getSimpleName());
        gson.toJson(value, value.getClass(), out);
        out.endObject();
      }

      @Override
      public T read(JsonReader in) throws IOException {
        in.beginObject();
        Class<?> member = byName.get(in.nextName());
        if (member == null) {
          throw new JsonParseException("no such " + family.getSimpleName());
        }
        T value = gson.fromJson(in, member);
        in.endObject();
        return value;
      }
    }.nullSafe();
  }

  private static Stream<Class<?>> membersOf(Class<?> type) {
    return type.isInterface()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(Alternatives::membersOf)
        : Stream.of(type);
  }
}
