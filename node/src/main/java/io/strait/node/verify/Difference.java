package io.strait.node.verify;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.config.api.Verification;
import io.strait.node.types.Images;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row that only the source has, only the target has, or that they have with other values. */
record Difference(Layout.@Nullable Held expected, Layout.@Nullable Held found) {
  private static final int LONGEST_SHOWN = 200;

  long bytes() {
    return 2L
        * ((expected == null ? 0 : expected.row().size())
            + (found == null ? 0 : found.row().size()));
  }

  String kind() {
    return expected == null ? "extra" : found == null ? "missing" : "different";
  }

  /** What a mapping leaves to the target, or the log to the row's past, can be anything. */
  static boolean agree(Row expected, Row found) {
    return expected.filledFrom(found).equals(found);
  }

  Verification.Row describe(Layout layout) {
    List<@Nullable String> source = values(expected, layout);
    List<@Nullable String> target = values(found, layout);
    List<@Nullable String> either = expected == null ? target : source;
    List<Verification.Column> columns = new ArrayList<>();
    for (int i = 0; i < layout.names().size(); i++) {
      if (!layout.key().contains(i)
          && (expected == null || found == null || differsIn(i, expected.spelt(), found.spelt()))) {
        columns.add(
            new Verification.Column(
                TableName.readable(layout.names().get(i)), source.get(i), target.get(i)));
      }
    }
    String key =
        layout.key().stream()
                .map(i -> TableName.readable(layout.names().get(i)))
                .collect(joining(", ", "(", ")="))
            + layout.key().stream()
                .map(i -> requireNonNullElse(either.get(i), "NULL").replace("\n", "\\n"))
                .collect(joining(", ", "(", ")"));
    return new Verification.Row(kind(), key, columns);
  }

  private static boolean differsIn(int column, Row expected, Row found) {
    int[] one = {column};
    return !agree(expected.select(one), found.select(one));
  }

  private static List<@Nullable String> values(Layout.@Nullable Held held, Layout layout) {
    List<@Nullable String> values = new ArrayList<>();
    Row row = held == null ? null : layout.reader(held.table()).select(held.row());
    for (int i = 0; i < layout.names().size(); i++) {
      String value = row == null ? null : Images.text(row, row.field(i));
      values.add(
          value != null && value.length() > LONGEST_SHOWN
              ? value.substring(0, LONGEST_SHOWN) + "..."
              : value);
    }
    return values;
  }

  Row key(Layout layout) {
    return requireNonNull(expected != null ? expected : found).spelt().select(layout.keyPlaces());
  }
}
