package io.strait.node.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Rows and table definitions as tests write them. */
public final class Rows {
  /** Stands for a value that the log did not carry. */
  public static final String ABSENT = "<absent>";

  public static Row text(String... values) {
    return text(Arrays.asList(values));
  }

  public static Row text(List<String> values) {
    RowBuilder row = new RowBuilder(16);
    for (String value : values) {
      if (value == null || value.equals(ABSENT)) {
        row.mark(value == null ? Row.NULL : Row.ABSENT);
      } else {
        row.text(value);
      }
    }
    return row.build();
  }

  public static List<String> values(Row text) {
    List<String> values = new ArrayList<>();
    for (int field = text.start(); field < text.end(); field = text.next(field)) {
      int length = text.lengthAt(field);
      values.add(
          length >= 0
              ? new String(text.data(), field + Integer.BYTES, length, UTF_8)
              : length == Row.NULL ? null : ABSENT);
    }
    return values;
  }

  /** A name such as {@code shop.orders}. */
  public static TableName name(String dotted) {
    String[] parts = dotted.split("\\.", 2);
    return new TableName(parts[0], parts[1]);
  }

  public static List<TableName> names(String... dotted) {
    return Stream.of(dotted).map(Rows::name).toList();
  }

  /** A table with no columns, for what looks only at names. */
  public static TableDefinition table(long id, String name, String... ancestors) {
    return new TableDefinition(
        name(name),
        "postgresql",
        "elsewhere",
        id,
        TableDefinition.Encoding.TEXT,
        List.of(),
        names(ancestors),
        List.of(),
        List.of());
  }

  private Rows() {}
}
