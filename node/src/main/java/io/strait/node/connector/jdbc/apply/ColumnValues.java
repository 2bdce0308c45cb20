package io.strait.node.connector.jdbc.apply;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Columns of Strait's own tables with their values, in the order in which they were added. */
public final class ColumnValues {
  private final Map<String, Object> values = new LinkedHashMap<>();

  public static ColumnValues of(String column, Object value) {
    return new ColumnValues().and(column, value);
  }

  public ColumnValues and(String column, Object value) {
    values.put(column, value);
    return this;
  }

  public ColumnValues and(ColumnValues others) {
    values.putAll(others.values);
    return this;
  }

  public boolean isEmpty() {
    return values.isEmpty();
  }

  public String asSet() {
    return values.keySet().stream().collect(joining(" = ?, ", " set ", " = ?"));
  }

  public String asWhere() {
    return values.keySet().stream().collect(joining(" = ? and ", " where ", " = ?"));
  }

  String asInsert() {
    return " (%s) values (%s)"
        .formatted(
            String.join(", ", values.keySet()),
            String.join(", ", Collections.nCopies(values.size(), "?")));
  }

  /** The parameters of a statement that has these parts, in this order. */
  public static Object[] parameters(ColumnValues... parts) {
    return Stream.of(parts).flatMap(part -> part.values.values().stream()).toArray();
  }
}
