package io.strait.node.connector.debezium.model;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of all tables, by key. An image is never changed once it is here. */
final class Tables {
  private final Map<String, NavigableMap<Integer, Map<String, @Nullable String>>> rows =
      new TreeMap<>();

  NavigableMap<Integer, Map<String, @Nullable String>> of(String table) {
    return rows.computeIfAbsent(table, any -> new TreeMap<>());
  }

  Set<String> names() {
    return rows.keySet();
  }

  void apply(Write write) {
    if (write.before() != null) {
      of(write.table().name()).remove(Write.keyOf(write.before()));
    }
    if (write.after() != null) {
      of(write.table().name()).put(Write.keyOf(write.after()), write.after());
    }
  }

  void apply(Alter statement) {
    String table = statement.after().name();
    Shape.Field field = statement.field();
    switch (statement.kind()) {
      case ADD_COLUMN -> changeAll(table, row -> row.put(field.name(), field.byDefault()));
      case DROP_COLUMN -> changeAll(table, row -> row.remove(field.name()));
      case TRUNCATE -> of(table).clear();
    }
  }

  void changeAll(String table, Consumer<Map<String, @Nullable String>> change) {
    of(table)
        .replaceAll(
            (key, row) -> {
              Map<String, @Nullable String> copy = new LinkedHashMap<>(row);
              change.accept(copy);
              return copy;
            });
  }
}
