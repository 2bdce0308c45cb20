package io.strait.node.replication.verify;

import io.strait.node.spi.capture.Snapshot;
import io.strait.persistence.change.Row;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads a snapshot that lies far away. It sums rows up there, so that equal ones need not travel.
 */
public interface ComparingReader extends Snapshot.Reader {
  /** {@code failures} are as in {@link MappedSource#failuresOf}. */
  record Total(long rows, long digest, List<String> failures) {}

  Total sum(Comparison comparison, Ranges.Scope scope);

  /** What the last total was made of. */
  Ranges lastRanges();

  /** The table's rows that lie in these ranges once they are mapped, as they are before that. */
  void readWithin(
      Snapshot.Table table, Comparison comparison, Ranges.Scope scope, Consumer<List<Row>> chunks);
}
