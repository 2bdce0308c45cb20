package io.strait.node.connector.iceberg;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Tells from the bounds of a key's first column which files and row groups need not be read. */
final class KeyRange {
  private final Types.NestedField column;

  /** Null if bounds say nothing of some value: they leave out NULL and NaN. */
  private final @Nullable NavigableSet<Object> values;

  KeyRange(List<Types.NestedField> columns, List<List<@Nullable Object>> keys) {
    column = columns.get(0);
    if (keys.stream()
        .map(key -> key.get(0))
        .anyMatch(value -> value == null || value instanceof Float || value instanceof Double)) {
      values = null;
    } else {
      NavigableSet<Object> sorted =
          new TreeSet<>(Comparators.<Object>forType(column.type().asPrimitiveType()));
      keys.forEach(key -> sorted.add(key.get(0)));
      values = sorted;
    }
  }

  /** Empty if the file has none of the keys. */
  Optional<Expression> filterFor(DataFile file) {
    Object lower = bound(file.lowerBounds());
    Object upper = bound(file.upperBounds());
    if (values == null || lower == null || upper == null) {
      return Optional.of(Expressions.alwaysTrue());
    }
    NavigableSet<Object> within = values.subSet(lower, true, upper, true);
    if (within.isEmpty()) {
      return Optional.empty();
    }

    return Optional.of(
        Expressions.and(
            Expressions.greaterThanOrEqual(column.name(), within.first()),
            Expressions.lessThanOrEqual(column.name(), within.last())));
  }

  private @Nullable Object bound(@Nullable Map<Integer, ByteBuffer> bounds) {
    return bounds == null
        ? null
        : Conversions.fromByteBuffer(column.type(), bounds.get(column.fieldId()));
  }
}
