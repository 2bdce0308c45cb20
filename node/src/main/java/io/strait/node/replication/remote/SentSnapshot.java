package io.strait.node.replication.remote;

import io.strait.node.replication.transform.Upstream;
import io.strait.node.replication.verify.ComparingReader;
import io.strait.node.replication.verify.Comparison;
import io.strait.node.replication.verify.Ranges;
import io.strait.node.replication.verify.SummingReader;
import io.strait.node.spi.capture.Disclosure;
import io.strait.node.spi.capture.Snapshot;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A snapshot as a trail would have its tables and rows. */
final class SentSnapshot implements Snapshot {
  private final Snapshot snapshot;
  private final Upstream upstream;
  private final Map<Long, Table> sent = new LinkedHashMap<>();

  /** Takes over the snapshot. The passage has followed the source up to it. */
  SentSnapshot(Snapshot snapshot, Upstream.Passage passage, Upstream upstream) {
    this.snapshot = snapshot;
    this.upstream = upstream;
    for (Table table : snapshot.tables()) {
      // A table's size would tell of the rows that a filter keeps back, and its slices of their
      // keys.
      passage
          .outputOf(table.definition())
          .ifPresent(
              output ->
                  sent.put(
                      output.sourceId(),
                      output.partial()
                          ? new Table(output, 0, 0, List.of(""))
                          : new Table(output, table.estimatedRows(), table.bytes(), List.of(""))));
    }
  }

  @Override
  public long position() {
    return snapshot.position();
  }

  @Override
  public Optional<Table> table(long sourceId) {
    return Optional.ofNullable(sent.get(sourceId));
  }

  @Override
  public List<Table> tables() {
    return List.copyOf(sent.values());
  }

  @Override
  public List<Entry.Ddl> describe(Set<Long> sourceIds) {
    return upstream.open().pass(snapshot.describe(sourceIds));
  }

  @Override
  public ComparingReader openReader() {
    return new SentReader();
  }

  @Override
  public void close() {
    snapshot.close();
  }

  private Table original(long sourceId) {
    return snapshot
        .table(sourceId)
        .filter(any -> sent.containsKey(sourceId))
        .orElseThrow(() -> Disclosure.refusal("that table"));
  }

  private final class SentReader implements ComparingReader {
    private final Reader reader = snapshot.openReader();
    private final Upstream.Passage passage = upstream.open();
    private final ComparingReader here = new SummingReader(SentSnapshot.this, this);
    private ComparingReader lastSummed = here;

    @Override
    public void read(
        Table table, String slice, @Nullable String predicate, Consumer<List<Row>> chunks) {
      Table original = original(table.definition().sourceId());
      TableDefinition definition = original.definition();
      reader.read(
          original,
          "",
          passage.changesNothingOf(definition)
              ? chunks
              : chunk ->
                  chunks.accept(
                      chunk.stream()
                          .flatMap(
                              row ->
                                  Stream.ofNullable(
                                      passage.pass(
                                          new Entry.RowChange(
                                              definition, Entry.Operation.INSERT, null, row))))
                          .map(Entry.RowChange::result)
                          .toList()));
    }

    @Override
    public void readWithin(
        Table table, Comparison comparison, Ranges.Scope scope, Consumer<List<Row>> chunks) {
      nearestToSource(comparison).readWithin(table, comparison, scope, chunks);
    }

    @Override
    public Total sum(Comparison comparison, Ranges.Scope scope) {
      lastSummed = nearestToSource(comparison);
      return lastSummed.sum(comparison, scope);
    }

    @Override
    public Ranges lastRanges() {
      return lastSummed.lastRanges();
    }

    /** Rows travel only as far as the last site that changes them. */
    private ComparingReader nearestToSource(Comparison comparison) {
      return reader instanceof ComparingReader further
              && comparison.parts().stream()
                  .allMatch(
                      part -> passage.changesNothingOf(original(part.sourceId()).definition()))
          ? further
          : here;
    }

    @Override
    public void close() {
      reader.close();
    }
  }
}
