package io.strait.node.replication.verify;

import static java.util.Objects.requireNonNull;

import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.capture.Disclosure;
import io.strait.node.spi.capture.Snapshot;
import io.strait.persistence.change.Row;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Does for another site's comparison what needs all the rows. */
public final class SummingReader implements ComparingReader {
  private final Snapshot snapshot;
  private final Snapshot.Reader reader;
  private @Nullable Ranges last;

  /** The reader stays the caller's to close. */
  public SummingReader(Snapshot snapshot, Snapshot.Reader reader) {
    this.snapshot = snapshot;
    this.reader = reader;
  }

  @Override
  public Total sum(Comparison comparison, Ranges.Scope scope) {
    List<MappedSource> sources = sourcesOf(comparison);
    last = sideOf(sources, comparison).checksums(scope);
    return new Total(last.rows(), last.digest(), MappedSource.failuresOf(sources));
  }

  @Override
  public Ranges lastRanges() {
    return requireNonNull(last);
  }

  @Override
  public void readWithin(
      Snapshot.Table table, Comparison comparison, Ranges.Scope scope, Consumer<List<Row>> chunks) {
    List<MappedSource> sources =
        sourcesOf(comparison).stream()
            .filter(source -> source.sourceId() == table.definition().sourceId())
            .toList();
    Predicate<Row> isWithin = sideOf(sources, comparison).within(scope);
    reader.read(table, "", chunk -> chunks.accept(chunk.stream().filter(isWithin).toList()));
  }

  @Override
  public void read(
      Snapshot.Table table, String slice, @Nullable String predicate, Consumer<List<Row>> chunks) {
    reader.read(table, slice, predicate, chunks);
  }

  @Override
  public void close() {}

  private List<MappedSource> sourcesOf(Comparison comparison) {
    return comparison.parts().stream()
        .map(
            part -> {
              Snapshot.Table table =
                  snapshot
                      .table(part.sourceId())
                      .orElseThrow(() -> Disclosure.refusal("that table"));
              return new MappedSource(
                  table,
                  new Upstream.Passage(List.of()),
                  table.definition(),
                  part.to(),
                  () -> requireNonNull(part.shape()),
                  part.process());
            })
        .toList();
  }

  private Side sideOf(List<MappedSource> sources, Comparison comparison) {
    return new Side(
        Side.Reading.through(reader),
        sources.stream().map(MappedSource::part).toList(),
        comparison.layout(),
        comparison.raw(),
        comparison.seed(),
        rows -> {});
  }
}
