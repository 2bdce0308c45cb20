package io.strait.node.replication.verify;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.config.api.Verification;
import io.strait.node.spi.value.Images;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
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
          && (expected == null
              || found == null
              || differsIn(i, expected.normalized(), found.normalized()))) {
        columns.add(shown(layout, i, source.get(i), target.get(i)));
      }
    }
    String key =
        layout.key().stream()
                .map(i -> TableName.readable(layout.names().get(i)))
                .collect(joining(", ", "(", ")="))
            + layout.key().stream()
                .map(
                    i ->
                        requireNonNullElse(shortened(either.get(i), 0), "NULL")
                            .replace("\n", "\\n"))
                .collect(joining(", ", "(", ")"));
    return new Verification.Row(kind(), key, columns);
  }

  /** Two values that differ never look alike: not bytes and their digits, nor two long texts. */
  private Verification.Column shown(
      Layout layout, int column, @Nullable String source, @Nullable String target) {
    String name = TableName.readable(layout.names().get(column));
    if (expected == null || found == null || source == null || target == null) {
      return new Verification.Column(name, shortened(source, 0), shortened(target, 0));
    }
    boolean alike = source.equals(target);
    String one = alike ? normalizedAt(expected, column) : source;
    String other = alike ? normalizedAt(found, column) : target;
    int parting = Arrays.mismatch(one.toCharArray(), other.toCharArray());
    int from = parting < LONGEST_SHOWN ? 0 : parting - LONGEST_SHOWN / 2;
    return new Verification.Column(name, shortened(one, from), shortened(other, from));
  }

  private static String normalizedAt(Layout.Held row, int column) {
    return requireNonNullElse(Images.text(row.normalized(), row.normalized().field(column)), "");
  }

  private static @Nullable String shortened(@Nullable String value, int from) {
    if (value == null) {
      return null;
    }
    int to = Math.min(value.length(), from + LONGEST_SHOWN);
    return (from > 0 ? "..." : "") + value.substring(from, to) + (to < value.length() ? "..." : "");
  }

  /** The same for a row that differs in the same way at another time. */
  long fingerprint() {
    return (long) Objects.hashCode(expected == null ? null : expected.normalized()) << Integer.SIZE
        ^ Objects.hashCode(found == null ? null : found.normalized());
  }

  /** The generated columns in which the two rows differ. */
  Stream<String> generatedThatDiffer(Layout layout) {
    return layout.generated().stream()
        .filter(
            i ->
                expected != null
                    && found != null
                    && differsIn(i, expected.normalized(), found.normalized()))
        .map(layout.names()::get);
  }

  private static boolean differsIn(int column, Row expected, Row found) {
    int[] one = {column};
    return !agree(expected.select(one), found.select(one));
  }

  private static List<@Nullable String> values(Layout.@Nullable Held held, Layout layout) {
    List<@Nullable String> values = new ArrayList<>();
    Row row = held == null ? null : layout.reader(held.table()).select(held.row());
    for (int i = 0; i < layout.names().size(); i++) {
      values.add(row == null ? null : Images.text(row, row.field(i)));
    }
    return values;
  }

  Row key(Layout layout) {
    return requireNonNull(expected != null ? expected : found)
        .normalized()
        .select(layout.keyPlaces());
  }
}
