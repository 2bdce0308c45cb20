package io.strait.node.connector.debezium.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One version of a table of the model. Its first column, {@link #KEY}, is its primary key. */
public record Shape(String name, List<Field> fields) {
  public static final String KEY = "ID";

  /** A whole number of up to 9 digits, a text of 1 to 40 characters, or a longer text. */
  public enum Type {
    NUMBER,
    TEXT,
    LOB
  }

  /** One with a default is NOT NULL, and the rows that were there before it have that value. */
  public record Field(String name, Type type, @Nullable String byDefault) {
    public boolean notNull() {
      return byDefault != null || name.equals(KEY);
    }
  }
}
