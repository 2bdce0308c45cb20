package io.strait.cli.view;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cells in columns. A heading that begins with {@code >} aligns its column to the right. */
final class Table {
  private static final String RIGHT = ">";

  private final List<String> headings;
  private final List<List<String>> rows = new ArrayList<>();

  Table(String... headings) {
    this.headings = List.of(headings);
    if (!String.join("", headings).replace(RIGHT, "").isEmpty()) {
      row(Stream.of(headings).map(heading -> heading.replace(RIGHT, "")).toArray(String[]::new));
    }
  }

  /** A null cell is shown as a dash. */
  void row(@Nullable String... cells) {
    var row = new ArrayList<String>();
    for (String cell : cells) {
      row.add(cell == null ? "-" : Escapes.line(cell).replace("\t", "\\t"));
    }
    rows.add(row);
  }

  @Override
  public String toString() {
    int[] widths = new int[headings.size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], width(row.get(column))));
    }
    var text = new StringBuilder();
    for (List<String> row : rows) {
      var line = new StringJoiner("  ");
      for (int column = 0; column < widths.length; column++) {
        String cell = row.get(column);
        String padding = " ".repeat(widths[column] - width(cell));
        line.add(headings.get(column).startsWith(RIGHT) ? padding + cell : cell + padding);
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }

  private static int width(String cell) {
    return cell.codePointCount(0, cell.length());
  }
}
