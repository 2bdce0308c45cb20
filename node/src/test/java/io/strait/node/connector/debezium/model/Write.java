package io.strait.node.connector.debezium.model;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a statement does to one row. An image has every column, by name and as text.
 *
 * @param rowId stays with the row when its key changes
 * @param before null for an insert
 * @param after null for a delete
 * @param assigned the columns that an update names, which may be given the values that they had
 */
public record Write(
    Shape table,
    long rowId,
    @Nullable Map<String, @Nullable String> before,
    @Nullable Map<String, @Nullable String> after,
    Set<String> assigned) {
  /** The write that undoes this one. */
  public Write inverse() {
    return new Write(table, rowId, after, before, assigned);
  }

  /** The row's key before and after, as far as it has one. */
  List<Integer> keys() {
    return Stream.of(before, after).filter(Objects::nonNull).map(Write::keyOf).toList();
  }

  static int keyOf(Map<String, @Nullable String> row) {
    return Integer.parseInt(requireNonNull(row.get(Shape.KEY)));
  }
}
