package io.strait.node.replication.verify;

import static java.util.Objects.requireNonNull;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.BiPredicate;
import java.util.function.Supplier;

/** Compares the checksums of ranges, and reads rows only in the ranges that differ. */
final class RangeComparer {
  private static final long MOST_HELD_BYTES = 48 << 20;

  private final SourceSide source;
  private final Side target;
  private final ExecutorService beside;
  private long sourceRows;

  /** The target is read on the executor's thread while the source is read on the caller's. */
  RangeComparer(SourceSide source, Side target, ExecutorService beside) {
    this.source = source;
    this.target = target;
    this.beside = beside;
  }

  /**
   * Gives both ends' rows of the ranges that differ, a portion at a time, for as long as it is told
   * to go on.
   */
  boolean run(BiPredicate<List<Layout.Held>, List<Layout.Held>> portions)
      throws InterruptedException {
    Ranges.Differing differing = compare(Ranges.Scope.ALL);
    // Where most rows differ, smaller ranges leave out no more of them.
    for (long before = Long.MAX_VALUE;
        differing.totalBytes() > MOST_HELD_BYTES
            && differing.totalBytes() < before / 2
            && differing.scope().canSplit(); ) {
      before = differing.totalBytes();
      differing = compare(differing.scope());
    }
    for (Ranges.Scope portion : differing.portions(MOST_HELD_BYTES)) {
      Future<List<Layout.Held>> ofTarget = beside.submit(() -> target.rows(portion));
      if (!portions.test(alongside(ofTarget, () -> source.rows(portion)), resultOf(ofTarget))) {
        return false;
      }
    }
    return true;
  }

  long sourceRows() {
    return sourceRows;
  }

  private Ranges.Differing compare(Ranges.Scope scope) throws InterruptedException {
    Future<Ranges> ofTarget = beside.submit(() -> target.checksums(scope));
    SourceSide.Checksums ofSource = alongside(ofTarget, () -> source.checksums(scope));
    sourceRows = Math.max(sourceRows, ofSource.rows());
    return ofSource.against(resultOf(ofTarget));
  }

  /** After a failure too, the other end's reader must be free for the next table. */
  private static <T> T alongside(Future<?> other, Supplier<T> work) throws InterruptedException {
    try {
      return work.get();
    } catch (Fault fault) {
      if (fault.code() == Code.SOURCE_TABLE_BUSY) {
        resultOf(other);
      }
      throw fault;
    }
  }

  private static <T> T resultOf(Future<T> work) throws InterruptedException {
    try {
      return work.get();
    } catch (ExecutionException failed) {
      throw Fault.of(requireNonNull(failed.getCause()));
    }
  }
}
