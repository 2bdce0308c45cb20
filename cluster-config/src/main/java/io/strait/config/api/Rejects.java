package io.strait.config.api;

import java.util.List;
import java.util.StringJoiner;

/**
 * The first rows that a mapping has in its error table.
 *
 * @param columns the error table's, with the failed check first
 */
public record Rejects(String table, long total, List<String> columns, List<Row> rows)
    implements Reply.Worded {
  /** A value is {@code NULL}, or quoted as in SQL. */
  public record Row(List<String> values) {}

  @Override
  public String asText() {
    var text = new StringJoiner("\n");
    if (!rows.isEmpty()) {
      text.add(String.join(" | ", columns));
      rows.forEach(row -> text.add(String.join(" | ", row.values()).replace("\n", "\\n")));
    }
    return text.add(rows.size() + " of the " + total + " rejected rows in " + table + ".")
        .toString();
  }
}
