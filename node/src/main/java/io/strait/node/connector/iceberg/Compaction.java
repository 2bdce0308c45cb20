package io.strait.node.connector.iceberg;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Keeps a table's files few. Small ones are merged with those of about their size, so a row is
 * written again only a few times in its life.
 */
final class Compaction {
  private static final int MERGED_AT_ONCE = 8;
  private static final double MOST_DELETED = 0.3;

  private Compaction() {}

  /** All changes must have been committed to the draft. */
  static void run(TableFiles files) {
    List<TableFiles.Part> chosen = new ArrayList<>();
    Map<Integer, List<TableFiles.Part>> bySize = new TreeMap<>();
    for (TableFiles.Part part : files.parts()) {
      long rows = part.file().recordCount();
      if (part.deletedRows() > rows * MOST_DELETED) {
        chosen.add(part);
      } else if (part.file().fileSizeInBytes() < files.targetBytes() / 4
          && rows < ParquetParts.MOST_ROWS / 4) {
        bySize
            .computeIfAbsent(
                (int) (Math.log((double) rows) / Math.log(MERGED_AT_ONCE)),
                any -> new ArrayList<>())
            .add(part);
      }
    }
    bySize.values().stream()
        .filter(alike -> alike.size() >= MERGED_AT_ONCE)
        .forEach(chosen::addAll);
    if (!chosen.isEmpty()) {
      // Rows that came together stay together, which keeps the bounds of their keys narrow.
      chosen.sort(Comparator.comparing(part -> part.file().dataSequenceNumber()));
      files.rewrite(chosen, row -> {});
      files.commitRewrite();
    }
  }
}
