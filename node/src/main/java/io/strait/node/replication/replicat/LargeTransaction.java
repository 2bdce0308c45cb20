package io.strait.node.replication.replicat;

import io.strait.node.support.run.Run;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.FormatException;
import io.strait.persistence.trail.TrailReader;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Applies a transaction that the trail has in parts, and commits it only with the last. */
final class LargeTransaction {
  /** How long half a transaction may hold locks on the target while its writer is away. */
  private static final long LONGEST_OPEN_NANOS = Duration.ofSeconds(30).toNanos();

  private final TrailReader reader;
  private final EventApplier applier;
  private final PendingTransactions pending;
  private final TrailCursor cursor;
  private final Run run;
  private final boolean waitsForEver;

  LargeTransaction(
      TrailReader reader, EventApplier applier, TrailCursor cursor, Run run, boolean waitsForEver) {
    this.reader = reader;
    this.applier = applier;
    this.cursor = cursor;
    this.run = run;
    this.waitsForEver = waitsForEver;
    pending = applier.pending();
  }

  /** The reader is at the first part. False if the replicat must go back to its checkpoint. */
  boolean apply() throws InterruptedException {
    long gathered = 0;
    for (TrailEvent part = reader.next(Duration.ZERO); part != null; part = nextPart()) {
      if (part.batch().kind() == Batch.Kind.ABORT) {
        applier.voidOpen();
        applier.pass(part);
        applier.commit();
        return true;
      }
      if (!applier.take(part)) {
        return false;
      }
      if (part.batch().kind() == Batch.Kind.LAST_PART) {
        if (!pending.holdsTransactions() && !cursor.isAfter(part)) {
          applier.pass(part);
        }
        applier.commit();
        return true;
      }
      gathered += part.batch().rawLength();
      part = null; // it can be large, and the next may have to wait for memory
      if (gathered >= (long) ApplyLoop.GROUP_BATCHES * run.batchBytes() && pending.isOpen()) {
        pending.writeNow();
        gathered = 0;
      }
    }
    pending.dropOpen();
    skipToEnd();
    return false;
  }

  private @Nullable TrailEvent nextPart() throws InterruptedException {
    long deadline = run.time().nanos() + LONGEST_OPEN_NANOS;
    while (!run.stopping()
        && (waitsForEver || run.time().nanos() - deadline < 0 || reader.isWaitingForRoom())) {
      TrailEvent part = reader.next(ApplyLoop.IDLE_WAIT);
      if (part != null) {
        if (!part.batch().kind().continuesTransaction()) {
          throw new FormatException("event " + part.number() + " breaks into a transaction");
        }
        return part;
      }
    }
    return null;
  }

  private void skipToEnd() throws InterruptedException {
    while (!run.stopping()) {
      if (endsTransaction(reader.next(ApplyLoop.IDLE_WAIT))) {
        return;
      }
    }
  }

  private static boolean endsTransaction(@Nullable TrailEvent part) {
    return part != null && !part.batch().kind().leavesTransactionOpen();
  }
}
