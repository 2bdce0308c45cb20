package io.strait.config.api;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answer to VERIFY and CUTOVER, while it runs and when it has ended.
 *
 * @param running the id by which to follow it; null once it has ended
 * @param summary how far it has come, or what it found
 * @param equal whether it has ended with every table compared, and no difference left
 * @param notReplicated the source's other tables in the schemas that the extract takes tables of;
 *     null while it runs, and from release 0.1.0
 */
public record Verification(
    @Nullable String running,
    String summary,
    boolean equal,
    List<Table> tables,
    @Nullable List<String> notReplicated)
    implements Reply.Worded {

  /**
   * What is left in one target table.
   *
   * @param listed the first of the rows that differ
   * @param remarks what was not compared, and why
   */
  public record Table(
      String table,
      boolean compared,
      long rows,
      long missing,
      long extra,
      long different,
      long repaired,
      List<Row> listed,
      List<String> remarks) {
    public long differences() {
      return missing + extra + different;
    }
  }

  /** The kind is {@code missing}, {@code extra} or {@code different}. */
  public record Row(String kind, String key, List<Column> columns) {}

  /** A value is null for NULL, and on the side that lacks the row. */
  public record Column(String name, @Nullable String source, @Nullable String target) {}

  /** Whether a table differs in its rows, which a repair can put right. */
  public boolean hasDifferences() {
    return tables.stream().anyMatch(table -> table.differences() > 0);
  }

  /** With more lines after its summary. */
  public Verification adding(List<String> lines) {
    return new Verification(
        running,
        Stream.concat(Stream.of(summary), lines.stream()).collect(joining("\n")),
        equal,
        tables,
        notReplicated);
  }

  @Override
  public String asText() {
    List<String> lines = new ArrayList<>();
    for (Table table : tables) {
      lines.add(table.table() + ": " + outcome(table));
      table.remarks().forEach(remark -> lines.add("  " + remark));
      table.listed().forEach(row -> lines.add("  " + row.kind() + " " + row.key() + values(row)));
      if (table.differences() > table.listed().size()) {
        lines.add("  and " + (table.differences() - table.listed().size()) + " more");
      }
    }
    if (notReplicated != null && !notReplicated.isEmpty()) {
      lines.add("Not replicated, so not compared: " + String.join(", ", notReplicated) + ".");
    }
    lines.add(summary);
    return String.join("\n", lines);
  }

  private static String outcome(Table table) {
    if (!table.compared()) {
      return "not compared";
    }
    return table.rows()
        + (table.rows() == 1 ? " row, " : " rows, ")
        + (table.differences() == 0
            ? "equal"
            : table.missing()
                + " missing, "
                + table.extra()
                + " extra, "
                + table.different()
                + " different")
        + (table.repaired() == 0 ? "" : ", " + table.repaired() + " repaired");
  }

  private static String values(Row row) {
    return row.columns().stream()
        .map(
            column ->
                column.name()
                    + switch (row.kind()) {
                      case "missing" -> " = " + quoted(column.source());
                      case "extra" -> " = " + quoted(column.target());
                      default ->
                          " is " + quoted(column.target()) + ", not " + quoted(column.source());
                    })
        .collect(joining("; ", row.columns().isEmpty() ? "" : ": ", ""));
  }

  private static String quoted(@Nullable String value) {
    return value == null ? "NULL" : "'" + value.replace("'", "''").replace("\n", "\\n") + "'";
  }
}
