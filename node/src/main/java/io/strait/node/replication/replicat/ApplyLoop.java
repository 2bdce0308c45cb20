package io.strait.node.replication.replicat;

import io.strait.node.replication.apply.Diversion;
import io.strait.node.replication.counts.Recount;
import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.trail.Placement;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.Target;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Run;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.trail.TrailBreak;
import io.strait.persistence.trail.TrailReader;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A replicat at work: it applies one trail to one target.
 *
 * <p>Invariant: rows and their checkpoint commit in one target transaction. So whatever cannot go
 * on as it is rolls back, and reads the trail again from the checkpoint.
 */
public final class ApplyLoop {
  /**
   * Whole transactions are grouped, and the parts of a large one gathered, up to so many full
   * batches.
   */
  static final int GROUP_BATCHES = 4;

  static final Duration IDLE_WAIT = Duration.ofSeconds(5);
  private static final Duration RELOADING_WAIT = Duration.ofMillis(20);
  private static final Duration UNPUBLISHED_WAIT = Duration.ofSeconds(1);

  /** After a full batch more is coming, and a larger group costs the target less for each row. */
  private static final Duration BACKLOG_PAUSE = Duration.ofMillis(100);

  private final Placement placement;
  private final Target target;
  private final TrailReader reader;
  private final Loading loading;
  private final Halts halts;
  private final Run run;
  private final TrailCursor cursor;
  private final PendingTransactions pending;
  private final EventApplier applier;
  private @Nullable Predicate<Checkpoint> isLast;
  private @Nullable Recount recount;
  private boolean atStart;
  private boolean ended;

  public ApplyLoop(
      Placement placement,
      TableMap map,
      Target target,
      TrailReader reader,
      Loading loading,
      Halts halts,
      Run run) {
    this.halts = halts;
    this.placement = placement;
    this.target = target;
    this.reader = reader;
    this.loading = loading;
    this.run = run;
    cursor = new TrailCursor(placement, target, run);
    applier =
        new EventApplier(
            map, target, loading, run, cursor, halts, reached -> ended |= endsAt(reached));
    pending = applier.pending();
  }

  /** Keeps its counts exact through a crash. */
  public ApplyLoop recounting(Recount missed) {
    recount = missed;
    return this;
  }

  /** Makes it a task, which ends at such a checkpoint, and waits for its writer however long. */
  public ApplyLoop until(Predicate<Checkpoint> last) {
    isLast = last;
    return this;
  }

  /**
   * Returns when the run is stopping, the task has ended, or END or an event halts it.
   *
   * @param known how far the journal knows earlier runs to have come
   */
  public void run(Progress known) throws InterruptedException {
    Target.Claim claim = target.claim();
    if (claim.checkpoint() != null && endsAt(claim.checkpoint())) {
      return;
    }
    cursor.adopt(claim.checkpoint(), known, loading);
    cursor.resumeCounts(recount);
    loading.loadMissing(claim.loadedFor());

    try {
      readFromCheckpoint();
    } finally {
      applier.close();
    }
    cursor.publish(true);
  }

  private void readFromCheckpoint() throws InterruptedException {
    while (!run.stopping() && !ended && halt().isEmpty()) {
      run.onStop(reader::wake);
      try {
        atStart = !cursor.seek(reader);
        applier.resume();
        follow();
        ended |= applier.metEnd();
        applier.dropRouter();

      } catch (ReloadInTheWay reload) {
        pending.dropOpen();
        cursor.publish(true);
        applier.await(reload);
        applier.dropRouter();
      } catch (Diversion diversion) {
        applier.divert(diversion);
      } catch (TrailBreak broken) {
        throw placement.cannotPass(broken);
      } catch (Fault fault) {
        publishBefore(fault);
        throw fault;
      }
    }
  }

  /** The event whose transaction is the last that has been applied, if it halts the replicat. */
  public Optional<Halts.Halt> halt() {
    return halts.expected().filter(cursor::hasPassed);
  }

  private boolean endsAt(Checkpoint reached) {
    return isLast != null && isLast.test(reached);
  }

  private void publishBefore(Fault fault) {
    if (fault.needsOperator() && fault.code() != Code.FENCED && !cursor.isDurable()) {
      pending.dropOpen();
      cursor.publish(true);
    }
  }

  /** Returns when the run is stopping, or must go back to its checkpoint. */
  private void follow() throws InterruptedException {
    long groupBytes = 0;
    boolean backlog = false;
    long lastReload = 0;
    while (!run.stopping() && !ended) {
      TrailEvent event = reader.next(patience(backlog));
      if (applier.isSteeredAnew()) {
        break;
      }
      // A RELOAD that has been answered comes first: it may make the table that this event needs.
      if (event != null && run.steering().lastReload() > lastReload) {
        lastReload = run.steering().lastReload();
        reader.putBack(event);
        event = null;
      }
      backlog = event != null && event.batch().rawLength() >= run.batchBytes();
      if (event != null && atStart && loading.supersedes(event.batch().capture())) {
        continue;
      }
      if (event != null && event.batch().kind() == Batch.Kind.WHOLE) {
        atStart = false;
        if (!applier.take(event)) {
          break;
        }
        groupBytes += event.batch().rawLength() + event.size();
        if (groupBytes < (long) GROUP_BATCHES * run.batchBytes() && !applier.metBarrier()) {
          continue;
        }
      }
      if (event != null && event.batch().kind() == Batch.Kind.FIRST_PART) {
        event = reader.putBack(event);
      }
      applier.commit();
      applier.between();
      groupBytes = 0;
      if (event != null && event.batch().kind() != Batch.Kind.WHOLE && !passOther(event)) {
        break;
      }
    }
    applier.commit();
  }

  private Duration patience(boolean backlog) {
    if (pending.holdsTransactions()) {
      return backlog ? BACKLOG_PAUSE : Duration.ZERO;
    }
    if (applier.isReloading()) {
      return RELOADING_WAIT;
    }
    return cursor.isDurable() ? IDLE_WAIT : UNPUBLISHED_WAIT;
  }

  /** Returns false if it must go back to its checkpoint. */
  private boolean passOther(TrailEvent event) throws InterruptedException {
    Batch batch = event.batch();
    if (batch.kind() == Batch.Kind.FIRST_PART) {
      atStart = false;
      return new LargeTransaction(reader, applier, cursor, run, isLast != null).apply();
    }
    if (batch.kind() == Batch.Kind.GAP && !(atStart && loading.loadsAll(batch.capture()))) {
      throw placement.cannotPassGap(event);
    }
    // What is left: the rest of a transaction that began before the place that the operator chose.

    return true;
  }
}
