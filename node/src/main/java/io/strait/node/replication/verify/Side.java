package io.strait.node.replication.verify;

import io.strait.node.spi.capture.Snapshot;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;
import org.jspecify.annotations.Nullable;

/** One end's rows for one target table, as they stand in a snapshot. It can be read many times. */
final class Side implements SourceSide {
  private static final XXHash64 HASH = XXHashFactory.fastestInstance().hash64();

  /**
   * A table of the snapshot.
   *
   * @param output the layout of what {@code mapping} gives
   * @param mapping gives null for a row that is filtered out
   */
  record Part(Snapshot.Table table, TableDefinition output, Function<Row, @Nullable Row> mapping) {}

  /** Passes on a table's rows. */
  interface Reading {
    void read(Snapshot.Table table, Consumer<List<Row>> chunks);

    static Reading through(Snapshot.Reader reader) {
      return (table, chunks) -> table.slices().forEach(slice -> reader.read(table, slice, chunks));
    }
  }

  private interface Sink {
    void accept(long keyHash, Row hashed, Layout.Reader reader, Row row);
  }

  private final Reading from;
  private final List<Part> parts;
  private final Layout layout;
  private final boolean raw;
  private final long seed;
  private final LongConsumer progress;

  /** With {@code raw}, both ends have the same types, so their bytes are hashed as they come. */
  Side(
      Reading from,
      List<Part> parts,
      Layout layout,
      boolean raw,
      long seed,
      LongConsumer progress) {
    this.from = from;
    this.parts = parts;
    this.layout = layout;
    this.raw = raw;
    this.seed = seed;
    this.progress = progress;
  }

  @Override
  public Ranges checksums(Ranges.Scope scope) {
    Ranges ranges = new Ranges(scope);
    scan((keyHash, hashed, reader, row) -> ranges.add(keyHash, hash(hashed, ~seed), hashed.size()));
    return ranges;
  }

  @Override
  public List<Layout.Held> rows(Ranges.Scope scope) {
    List<Layout.Held> rows = new ArrayList<>();
    // With no key, millions of rows can be alike, and no split parts them.
    Map<Row, Layout.Held> alike = new HashMap<>();
    scan(
        (keyHash, hashed, reader, row) -> {
          if (scope.indexOf(keyHash) >= 0) {
            Layout.Held held = reader.hold(row);
            rows.add(layout.keyed() ? held : alike.computeIfAbsent(held.normalized(), any -> held));
          }
        });
    return rows;
  }

  /** Of a side whose parts are all of one table, whether any takes such a row into these ranges. */
  Predicate<Row> within(Ranges.Scope scope) {
    AtomicBoolean found = new AtomicBoolean();
    List<Consumer<Row>> tests =
        parts.stream()
            .map(
                part ->
                    hashing(
                        part,
                        (keyHash, hashed, reader, row) ->
                            found.compareAndSet(false, scope.indexOf(keyHash) >= 0)))
            .toList();
    return row -> {
      tests.forEach(test -> test.accept(row));
      return found.getAndSet(false);
    };
  }

  private void scan(Sink sink) {
    for (Part part : parts) {
      Consumer<Row> hashing = hashing(part, sink);
      from.read(
          part.table(),
          chunk -> {
            chunk.forEach(hashing);
            progress.accept(chunk.size());
          });
    }
  }

  private Consumer<Row> hashing(Part part, Sink sink) {
    int[] key = layout.keyPlaces();
    Layout.Reader reader = layout.reader(part.output());
    return stored -> {
      Row row = part.mapping().apply(stored);
      if (row != null) {
        Row hashed = raw ? reader.select(row) : reader.spell(row);
        sink.accept(hash(hashed.select(key), seed), hashed, reader, row);
      }
    };
  }

  private static long hash(Row row, long seed) {
    return HASH.hash(row.data(), row.start(), row.size(), seed);
  }
}
