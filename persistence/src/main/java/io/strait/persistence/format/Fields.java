package io.strait.persistence.format;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The stored form of the values that entries and events share. */
final class Fields {
  static <T> void writeList(Output out, Collection<T> items, BiConsumer<Output, T> item) {
    out.writeVarInt(items.size(), true);
    items.forEach(each -> item.accept(out, each));
  }

  static <T> List<T> readList(Input in, Function<Input, T> item) {
    // Grown as items really arrive, so that a false count cannot claim memory.
    List<T> items = new ArrayList<>();
    for (int left = in.readVarInt(true); left > 0; left--) {
      items.add(item.apply(in));
    }
    return Collections.unmodifiableList(items);
  }

  static void writeName(Output out, TableName name) {
    out.writeString(name.schema());
    out.writeString(name.name());
  }

  static TableName readName(Input in) {
    return new TableName(in.readString(), in.readString());
  }

  static void writePairs(Output out, Map<String, String> pairs) {
    writeList(
        out,
        pairs.entrySet(),
        (to, pair) -> {
          to.writeString(pair.getKey());
          to.writeString(pair.getValue());
        });
  }

  static Map<String, String> readPairs(Input in) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (int left = in.readVarInt(true); left > 0; left--) {
      pairs.put(in.readString(), in.readString());
    }
    return pairs;
  }

  private Fields() {}
}
