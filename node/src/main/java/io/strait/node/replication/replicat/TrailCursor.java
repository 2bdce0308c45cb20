package io.strait.node.replication.replicat;

import io.strait.node.replication.counts.AppliedCounts;
import io.strait.node.replication.counts.Recount;
import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.trail.Placement;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.Target;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Tally;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.trail.TrailReader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a replicat stands in its trail. The target alone says where to resume: what the journal
 * knows may lag that, and serves only purge and INFO.
 */
final class TrailCursor {
  private final Placement placement;
  private final Target target;
  private final Run run;
  private @Nullable Checkpoint checkpoint;
  private @Nullable Checkpoint durable;

  /** What the target had applied of the same capture through another trail. */
  private @Nullable Checkpoint appliedElsewhere;

  private long skipped;
  private long commitMicros;
  private Tally unpublished = new Tally();
  private AppliedCounts counts;

  TrailCursor(Placement placement, Target target, Run run) {
    this.placement = placement;
    this.target = target;
    this.run = run;
    counts = new AppliedCounts(run.gauge(), null);
  }

  AppliedCounts counts() {
    return counts;
  }

  /** Once it has adopted the target's checkpoint. */
  void resumeCounts(@Nullable Recount recount) {
    counts = new AppliedCounts(run.gauge(), recount);
    counts.resume(
        placement.trail(),
        checkpoint == null
            ? new Progress("", placement.startCsn(), placement.startEvent(), placement.id(), 0)
            : progress(checkpoint, 0));
  }

  /** {@code known} is how far the journal knows earlier runs to have come. */
  void adopt(@Nullable Checkpoint stored, Progress known, Loading loading) {
    boolean knownHere = known.event() > 0 && known.placement() == placement.id();
    if (stored == null && knownHere) {
      throw new Fault(
          Code.CHECKPOINT_LOST,
          "The target has no checkpoint, though event "
              + known.event()
              + " had been applied:"
              + " it is another database, or was restored to an earlier state.",
          "Point the connection at the right database, or load the target afresh.");
    }
    if (stored == null
        || placement.overrides(stored.placement())
        || loading.supersedes(stored.capture())) {
      run.gauge().reached(Progress.NONE);
    } else if (!stored.trail().equals(placement.trail())) {
      appliedElsewhere = stored;
    } else {
      checkpoint = stored;
      durable = stored;
      run.gauge().reached(progress(stored, 0));
      if (knownHere && stored.event().number() < known.event()) {
        run.note(
            "The target has gone back to event "
                + stored.event().number()
                + "; applying again from there.");
      }
    }
  }

  /** Puts the reader at the checkpoint. Returns false if there is none yet. */
  boolean seek(TrailReader reader) {
    resetSkip();
    if (checkpoint == null) {
      reader.seek(placement.startEvent());
    } else if (checkpoint.transactions() == Checkpoint.WHOLE_EVENT) {
      reader.seekAfter(checkpoint.event());
    } else {
      reader.seekAt(checkpoint.event());
    }
    return checkpoint != null;
  }

  long csn() {
    return checkpoint == null ? 0 : checkpoint.csn();
  }

  boolean hasPassed(Halts.Halt halt) {
    return checkpoint != null && halt.isDueAt(checkpoint.capture(), checkpoint.csn());
  }

  int transactionsAppliedOf(TrailEvent event) {
    return checkpoint != null && checkpoint.event().equals(event.id())
        ? checkpoint.transactions()
        : 0;
  }

  /**
   * The checkpoint of another trail stays until this one has caught up: it alone says how far that
   * is.
   */
  boolean isPastOtherTrail(TrailEvent event, long csn) {
    return appliedElsewhere == null
        || csn >= appliedElsewhere.csn()
        || !appliedElsewhere.capture().equals(event.batch().capture());
  }

  /**
   * Returns false if this SKIPTRANSACTION has had its transaction. The next checkpoint records it.
   */
  boolean useSkip(long skip) {
    boolean unused = skip != skipped;
    skipped = skip;
    return unused;
  }

  void resetSkip() {
    skipped = checkpoint == null ? 0 : checkpoint.skipped();
  }

  boolean isAfter(TrailEvent event) {
    return after(event).equals(checkpoint);
  }

  Checkpoint after(TrailEvent event) {
    return after(event, Checkpoint.WHOLE_EVENT, event.batch().position().csn());
  }

  Checkpoint after(TrailEvent event, int transactions, long csn) {
    return new Checkpoint(
        placement.trail(),
        placement.id(),
        event.id(),
        transactions,
        event.batch().capture(),
        csn,
        skipped);
  }

  void committed(Committer.Transaction last, Tally applied) {
    checkpoint = last.after();
    commitMicros = last.commitMicros();
    counts.committed(last.after().csn());
    unpublished.add(applied);
    publish(false);
  }

  boolean isDurable() {
    return Objects.equals(checkpoint, durable);
  }

  /** Only what is durable is reported. */
  void publish(boolean everything) {
    Checkpoint now =
        checkpoint == null || isDurable()
            ? durable
            : target.publish(checkpoint, everything || isAwaited());
    if (now != null && !now.equals(durable)) {
      durable = now;
      counts.published(unpublished, progress(now, 0));
      unpublished = new Tally();
      run.gauge().reached(progress(now, Progress.lagSince(commitMicros)));
    }
  }

  /** Not every WAIT brings a barrier: a source may be out of reach, or take no writes. */
  private boolean isAwaited() {
    long awaited = run.gauge().awaited();
    return csn() >= awaited && (durable == null ? 0 : durable.csn()) < awaited;
  }

  private Progress progress(Checkpoint reached, long lagMillis) {
    return new Progress(
        reached.capture(), reached.csn(), reached.event().number(), placement.id(), lagMillis);
  }
}
