package io.strait.persistence.format;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a record's components in their declared order, after their count. Kryo's own serializer
 * sorts them by name, so that a rename can swap two values with no error.
 */
final class PositionalRecordSerializer extends Serializer<Object> {
  private final Class<?>[] componentTypes;
  private final Method[] accessors;
  private final Constructor<?> constructor;

  PositionalRecordSerializer(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    componentTypes = Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
    accessors = Stream.of(components).map(RecordComponent::getAccessor).toArray(Method[]::new);
    try {
      constructor = type.getConstructor(componentTypes);
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(type + " is not a public record", e);
    }
  }

  @Override
  public void write(Kryo kryo, Output out, Object value) {
    out.writeVarInt(accessors.length, true);
    try {
      for (Method accessor : accessors) {
        kryo.writeClassAndObject(out, accessor.invoke(value));
      }
    } catch (ReflectiveOperationException e) {
      throw new KryoException(e);
    }
  }

  @Override
  public Object read(Kryo kryo, Input in, Class<?> type) {
    List<Object> stored = Fields.readList(in, kryo::readClassAndObject);
    @Nullable Object[] arguments = new Object[componentTypes.length];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = i < stored.size() ? stored.get(i) : blank(componentTypes[i]);
    }
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new KryoException(e);
    }
  }

  private static @Nullable Object blank(Class<?> type) {
    if (type == List.class) {
      return List.of();
    }
    return type == Map.class ? Map.of() : Array.get(Array.newInstance(type, 1), 0);
  }
}
