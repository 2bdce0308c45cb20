package io.strait.node.replication.tables;

import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceView;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** How a replicat gets the rows that its trail lacks. */
public interface Loading {
  /** Whether the source of this capture is within reach. */
  boolean reaches(String capture);

  /** The capture of which every mapped table is to be loaded, and not only one that joins. */
  Optional<String> loadsAllOf();

  default boolean loadsAll(String capture) {
    return loadsAllOf().filter(capture::equals).isPresent();
  }

  /** Whether this is an earlier capture, whose changes the load makes void. */
  default boolean supersedes(String capture) {
    return loadsAllOf().isPresent() && !loadsAll(capture);
  }

  /** Loads every mapped table that has not been, unless that is known to be done. */
  void loadMissing(String loadedFor) throws InterruptedException;

  /** Where the source's sequences stood after that load. They are given once. */
  default List<SequenceValue> takeSequences() {
    return List.of();
  }

  /** {@code statesOf} gives the replicat's states that name a target table. */
  Ownership ownership(String capture, Function<TableName, List<TableState>> statesOf);

  /**
   * What a reload needs.
   *
   * @param targetReader the target, to be read as a source is
   * @param maxRowsPerSecond 0 sets no limit
   */
  record Supply(
      Supplier<SourceView> source,
      LoadTarget target,
      Supplier<TargetDatabase> targetDatabase,
      Supplier<SourceView> targetReader,
      Upstream upstream,
      long maxRowsPerSecond) {}

  /** Empty if the source of this capture is out of reach. */
  Optional<Supply> supply(String capture);

  /** The capture whose source is within reach. */
  Optional<String> reachable();
}
