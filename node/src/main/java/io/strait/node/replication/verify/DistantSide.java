package io.strait.node.replication.verify;

import java.util.List;
import java.util.function.LongConsumer;

/** The source's rows at another site. Of an equal table only one number travels. */
final class DistantSide implements SourceSide {
  private final ComparingReader from;
  private final Comparison comparison;
  private final List<MappedSource> sources;
  private final LongConsumer progress;

  DistantSide(
      ComparingReader from,
      Comparison comparison,
      List<MappedSource> sources,
      LongConsumer progress) {
    this.from = from;
    this.comparison = comparison;
    this.sources = sources;
    this.progress = progress;
  }

  @Override
  public Checksums checksums(Ranges.Scope scope) {
    ComparingReader.Total total = from.sum(comparison, scope);
    total.failures().forEach(sources.get(0)::failedElsewhere);
    progress.accept(total.rows());
    return new Checksums() {
      @Override
      public long rows() {
        return total.rows();
      }

      @Override
      public Ranges.Differing against(Ranges other) {
        return (total.digest() == other.digest() ? other : from.lastRanges()).against(other);
      }
    };
  }

  @Override
  public List<Layout.Held> rows(Ranges.Scope scope) {
    Side.Reading within = (table, chunks) -> from.readWithin(table, comparison, scope, chunks);
    return new Side(
            within,
            sources.stream().map(MappedSource::part).toList(),
            comparison.layout(),
            comparison.raw(),
            comparison.seed(),
            progress)
        .rows(scope);
  }
}
