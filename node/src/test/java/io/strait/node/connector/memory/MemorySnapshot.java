package io.strait.node.connector.memory;

import io.strait.node.spi.capture.Snapshot;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Row;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * It treats a few rows as a large table, so that a load copies in slices and with many sessions.
 */
record MemorySnapshot(MemorySession session, long position, List<MemoryTable> versions)
    implements Snapshot {
  private static final int ROWS_PER_SLICE = 3;
  private static final long BYTES_PER_ROW = 1 << 20;

  @Override
  public Optional<Table> table(long sourceId) {
    return tables().stream().filter(table -> table.definition().sourceId() == sourceId).findFirst();
  }

  @Override
  public List<Table> tables() {
    return versions.stream().map(MemorySnapshot::describe).toList();
  }

  /** A slice is named by its first row. */
  private static Table describe(MemoryTable table) {
    int rows = table.rows().size();
    List<String> slices =
        IntStream.iterate(0, first -> first == 0 || first < rows, first -> first + ROWS_PER_SLICE)
            .mapToObj(String::valueOf)
            .toList();
    return new Table(table.definition(), rows, rows * BYTES_PER_ROW, slices);
  }

  @Override
  public Reader openReader() {
    return new Reader() {
      @Override
      public void read(Table table, String slice, String predicate, Consumer<List<Row>> chunks) {
        List<List<String>> rows = versions.get(tables().indexOf(table)).rows();
        for (String start : slice.isEmpty() ? table.slices() : List.of(slice)) {
          session.pass("read the snapshot");
          List<Row> chunk =
              rows.stream()
                  .skip(Long.parseLong(start))
                  .limit(ROWS_PER_SLICE)
                  .map(Rows::text)
                  .toList();
          if (!chunk.isEmpty()) {
            chunks.accept(chunk);
          }
        }
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void close() {}
}
