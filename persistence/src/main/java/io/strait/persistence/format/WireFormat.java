package io.strait.persistence.format;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.Pool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Kryo, closed: it reads and writes only the records and enums that were given fixed numbers here,
 * and strings, numbers, lists and maps.
 *
 * <p>A record is its components in order, so names may change freely, and a component may be added
 * at the end: an older release skips it, and a newer one reads a missing one as null, zero or
 * empty. An enum is stored by name.
 */
public final class WireFormat {
  public static final String VERSION = "1";

  /** Kryo's own numbers and those of lists and maps lie below this. */
  public static final int FIRST_NUMBER = 20;

  private static final int DEEPEST_NESTING = 32;

  /** A type that is stored as text. It stands for its subtypes too. */
  public record AsText(
      int number, Class<?> type, Function<Object, String> write, Function<String, Object> read) {}

  private final Map<Integer, Class<?>> types;
  private final List<AsText> textual;
  private final Pool<Kryo> kryos =
      new Pool<>(true, false, 8) {
        @Override
        protected Kryo create() {
          return newKryo();
        }
      };

  public WireFormat(Map<Integer, Class<?>> types, List<AsText> textual) {
    this.types = types;
    this.textual = textual;
  }

  public byte[] encode(Object value) {
    Kryo kryo = kryos.obtain();
    try {
      Output out = new Output(256, -1);
      kryo.writeClassAndObject(out, value);
      return out.toBytes();
    } finally {
      kryos.free(kryo);
    }
  }

  public Object decode(String version, byte[] bytes) {
    if (!version.equals(VERSION)) {
      throw FormatException.newerThanThisRelease("a record of format " + version);
    }
    Kryo kryo = kryos.obtain();
    try {
      return kryo.readClassAndObject(new Input(bytes));
    } catch (KryoException | IllegalArgumentException e) {
      throw new FormatException("a record cannot be read: " + e.getMessage(), e);
    } finally {
      kryos.free(kryo);
    }
  }

  private Kryo newKryo() {
    List<Class<?>> families = new ArrayList<>(List.of(List.class, Map.class));
    textual.forEach(each -> families.add(each.type()));
    Kryo kryo = new ClosedKryo(families);
    kryo.register(List.class, serializer(WireFormat::writeList, WireFormat::readList), 10);
    kryo.register(Map.class, serializer(WireFormat::writeMap, WireFormat::readMap), 11);
    textual.forEach(each -> registerAsText(kryo, each));
    types.forEach(
        (number, type) -> {
          if (type.isEnum()) {
            kryo.register(type, byName(type), number);
          } else {
            kryo.register(type, new PositionalRecordSerializer(type), number);
          }
        });
    return kryo;
  }

  private static void registerAsText(Kryo kryo, AsText text) {
    kryo.register(
        text.type(),
        serializer(
            (unused, out, value) -> out.writeString(text.write().apply(value)),
            (unused, in) -> text.read().apply(in.readString())),
        text.number());
  }

  private static Serializer<Object> byName(Class<?> type) {
    Map<String, Object> constants = new HashMap<>();
    for (Object constant : type.getEnumConstants()) {
      constants.put(((Enum<?>) constant).name(), constant);
    }
    return serializer(
        (unused, out, value) -> out.writeString(((Enum<?>) value).name()),
        (unused, in) -> {
          String name = in.readString();
          Object constant = constants.get(name);
          if (constant == null) {
            throw FormatException.newerThanThisRelease("the value " + name);
          }
          return constant;
        });
  }

  private static void writeList(Kryo kryo, Output out, Object list) {
    Fields.writeList(out, (List<?>) list, kryo::writeClassAndObject);
  }

  private static Object readList(Kryo kryo, Input in) {
    return Fields.readList(in, kryo::readClassAndObject);
  }

  private static void writeMap(Kryo kryo, Output out, Object map) {
    Fields.writeList(
        out,
        ((Map<?, ?>) map).entrySet(),
        (to, pair) -> {
          kryo.writeClassAndObject(to, pair.getKey());
          kryo.writeClassAndObject(to, pair.getValue());
        });
  }

  private static Object readMap(Kryo kryo, Input in) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int left = in.readVarInt(true); left > 0; left--) {
      map.put(kryo.readClassAndObject(in), kryo.readClassAndObject(in));
    }
    return Collections.unmodifiableMap(map);
  }

  private interface Writer {
    void write(Kryo kryo, Output out, Object value);
  }

  private static Serializer<Object> serializer(
      Writer writer, BiFunction<Kryo, Input, Object> reader) {
    return new Serializer<>() {
      @Override
      public void write(Kryo kryo, Output out, Object value) {
        writer.write(kryo, out, value);
      }

      @Override
      public Object read(Kryo kryo, Input in, Class<?> type) {
        return reader.apply(kryo, in);
      }
    };
  }

  private static final class ClosedKryo extends Kryo {
    private final List<Class<?>> families;

    ClosedKryo(List<Class<?>> families) {
      super(new NumberedClasses(), null);
      this.families = families;
      setRegistrationRequired(true);
      setMaxDepth(DEEPEST_NESTING);
    }

    @Override
    @SuppressWarnings("rawtypes") // the signature is Kryo's
    public Registration getRegistration(Class type) {
      for (Class<?> family : families) {
        if (family.isAssignableFrom(type)) {
          return super.getRegistration(family);
        }
      }
      return super.getRegistration(type);
    }
  }

  /** Kryo would otherwise load a class that the bytes name, before it refused it. */
  private static final class NumberedClasses
      extends com.esotericsoftware.kryo.util.DefaultClassResolver {
    @Override
    protected Registration readName(Input in) {
      throw new KryoException("a class is given by name, not by its number");
    }
  }
}
