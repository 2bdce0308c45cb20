package io.strait.node.connector.debezium;

import io.strait.node.support.memory.RowLimit;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.TableDefinition;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Lays out rows whose values are text. */
final class TextRows {
  /** A value that has no exact text form. */
  static final class Unreadable extends RuntimeException {
    private final String column;

    Unreadable(Column column, @Nullable String reason) {
      super(reason);
      this.column = column.name();
    }

    String column() {
      return column;
    }
  }

  /** No log has a large column's old value for certain, so a before image is without them. */
  static Row of(
      TableDefinition table,
      Map<String, @Nullable String> values,
      boolean before,
      BiFunction<Column, String, String> text) {
    RowBuilder row = new RowBuilder(16 * table.columns().size());
    for (Column column : table.columns()) {
      String value = values.get(column.name());
      boolean known = value != null || values.containsKey(column.name());
      // Only a dialect that knows a value to be dispensable names it as absent.
      if (DebeziumTask.ABSENT.equals(value) || (!column.identifying() && (before || !known))) {
        row.mark(Row.ABSENT);
      } else if (!known) {
        throw new Unreadable(column, "the log lacks it");
      } else {
        add(row, column, value == null ? null : converted(column, value, text));
      }
    }
    return finish(row, table);
  }

  static void add(RowBuilder row, Column column, @Nullable String value) {
    if (value == null) {
      row.mark(Row.NULL);
    } else if (value.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
      throw new Unreadable(column, "it has half of a surrogate pair, which is no character");
    } else {
      row.text(value);
    }
  }

  static Row finish(RowBuilder row, TableDefinition table) {
    Row built = row.build();
    if (built.size() > RowLimit.BYTES) {
      throw RowLimit.exceededBy(table.name().toString());
    }
    return built;
  }

  private static String converted(
      Column column, String value, BiFunction<Column, String, String> text) {
    try {
      return text.apply(column, value);
    } catch (RuntimeException e) {
      throw new Unreadable(column, e.getMessage());
    }
  }

  private TextRows() {}
}
