package io.strait.node.connector.iceberg;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds rows by key among the files of one snapshot and those that are added to it. It reads their
 * keys for each search, until that has cost as much as an index would. So the time for a huge
 * change grows with its size plus the table's, and not with their product.
 */
final class KeySearch implements AutoCloseable {
  private final long scansPerIndex = Long.getLong("strait.iceberg.scans", 12);

  interface Finder {
    /** It need not be one of those that were looked for. */
    void found(List<@Nullable Object> key, TableFiles.Part part, int position);
  }

  private final ParquetParts parquet;
  private final List<Types.NestedField> key;
  private @Nullable KeyIndex index;
  private int indexed;
  private long scanned;

  KeySearch(ParquetParts parquet, List<Types.NestedField> key) {
    this.parquet = parquet;
    this.key = key;
  }

  /** Shows each key's rows oldest first. From one call to the next, parts are only appended. */
  void find(List<TableFiles.Part> parts, List<List<@Nullable Object>> keys, Finder finder) {
    if (index == null
        && scanned
            < scansPerIndex * parts.stream().mapToLong(part -> part.file().recordCount()).sum()) {
      var range = new KeyRange(key, keys);
      for (TableFiles.Part part : parts) {
        range.filterFor(part.file()).ifPresent(filter -> scan(part, filter, finder));
      }
    } else if (!parts.isEmpty()) {
      lookUp(parts, keys, finder);
    }
  }

  @Override
  public void close() {
    if (index != null) {
      index.close();
    }
  }

  private void lookUp(
      List<TableFiles.Part> parts, List<List<@Nullable Object>> keys, Finder finder) {
    KeyIndex places = index != null ? index : new KeyIndex();
    index = places;
    for (; indexed < parts.size(); indexed++) {
      scan(
          parts.get(indexed),
          Expressions.alwaysTrue(),
          (found, part, position) -> places.add(found, indexed, position));
    }
    places.find(
        keys,
        (found, file, position) -> {
          if (!parts.get(file).isRemoved(position)) {
            finder.found(found, parts.get(file), position);
          }
        });
  }

  private void scan(
      TableFiles.Part part, org.apache.iceberg.expressions.Expression filter, Finder finder) {
    RoaringBitmap gone = part.gone(parquet);
    parquet.read(
        part.file(),
        key,
        filter,
        (row, position) -> {
          scanned++;
          if (!gone.contains(position)) {
            List<@Nullable Object> found = new ArrayList<>(key.size());
            for (int at = 0; at < key.size(); at++) {
              found.add(row.get(at, Object.class));
            }
            finder.found(found, part, position);
          }
        });
  }
}
