package io.strait.node.replication.cutover;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.api.Verification;
import io.strait.node.replication.verify.Replication;
import io.strait.node.replication.verify.Verifier;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.support.fault.Words;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a replicat's target ready for the application, up to the moment of stopping.
 *
 * <p>Invariant: until it returns with no difference, changes flow as before, and every step finds
 * out for itself what is left to do. So one that is refused or breaks off can simply be run again.
 */
public final class Cutover {

  private final Replication replication;
  private final CutoverDatabase source;
  private final CutoverDatabase target;
  private final @Nullable ReverseReplication wayBack;
  private final boolean force;
  private final Consumer<String> progress;

  /** With {@code force}, it goes on without the keys and counters that the target refuses. */
  public Cutover(
      Replication replication,
      CutoverDatabase source,
      CutoverDatabase target,
      @Nullable ReverseReplication wayBack,
      boolean force,
      Consumer<String> progress) {
    this.replication = replication;
    this.source = source;
    this.target = target;
    this.wayBack = wayBack;
    this.force = force;
    this.progress = progress;
  }

  /**
   * The target is ready if the comparison is equal; its summary then also says what was done.
   *
   * @param quiet for how long the source is only watched at first
   */
  public Verification prepare(Duration quiet) throws InterruptedException {
    if (wayBack != null) {
      wayBack.discard();
    }
    progress.accept("Waiting for the replicat to catch up.");
    replication.catchUp();
    try (WriteWatch watch = new WriteWatch(replication)) {
      Copies copies = new Copies(replication, target);
      refuseOpenWrites(copies);
      ForeignKeys keys = new ForeignKeys(copies, source, target);
      Reversal reversal = wayBack == null ? null : reversal(wayBack, copies, keys);
      progress.accept("Making sure that the source is quiet.");
      watch.listen(quiet);
      // One that cannot be read is to fail before the long comparison.
      source.counters(copies.sources());
      target.counters(copies.targets());
      Verification found = verify(watch);
      confirmQuiet(copies, watch);
      if (!found.equal()) {
        return refused(found);
      }
      // Only now, since a number can be drawn with no write that the watch would see.
      Counters counters = new Counters(copies, source, target);
      CutoverChanges changes = new CutoverChanges(progress);
      boolean ready = false;
      try {
        counters.carryOver(changes);
        keys.add(changes);
        nameUncomputed(copies, changes);
        refuseUnlessForced(changes);
        if (wayBack != null) {
          // The capture must follow the DDL above. What the target was given before it, this finds.
          progress.accept("Setting up the way back.");
          wayBack.register(requireNonNull(reversal));
          found = verify(watch);
        }
        confirmQuiet(copies, watch);
        ready = found.equal();
      } finally {
        if (!ready) {
          keys.dropActing();
          if (wayBack != null) {
            wayBack.discard();
          }
        }
      }
      return ready ? found.adding(changes.notes()).adding(changes.refusals()) : refused(found);
    }
  }

  private Verification verify(WriteWatch watch) throws InterruptedException {
    return new Verifier(
            replication,
            List.of(),
            false,
            line -> {
              watch.check();
              progress.accept(line);
            })
        .run();
  }

  private static Verification refused(Verification found) {
    return found.adding(
        List.of(
            "Not cut over: changes flow as before. "
                + (found.hasDifferences()
                    ? "VERIFY with REPAIR fixes differences."
                    : "Every table must be compared. If one never can be, move its MAP to another replicat or remove it, and restart.")));
  }

  /** Between engines no formula is carried, so there it is left to the application's own schema. */
  private void nameUncomputed(Copies copies, CutoverChanges changes) {
    if (copies.uncomputed().isEmpty()) {
      return;
    }
    String line =
        "The source generates "
            + Words.some(copies.uncomputed(), "column")
            + " that the target would not compute without a formula.";
    if (source.engine().equals(target.engine())) {
      changes.refuse(line);
    } else {
      changes.note(line);
    }
  }

  private void refuseUnlessForced(CutoverChanges changes) {
    if (!force && !changes.refusals().isEmpty()) {
      throw new InputException(
          "not cut over: changes flow as before.\n"
              + String.join("\n", changes.refusals())
              + "\nFix that and give CUTOVER again, or add FORCE to go on without those");
    }
  }

  private Reversal reversal(ReverseReplication back, Copies copies, ForeignKeys keys) {
    if (!target.logsCascades() && source.logsCascades() && !keys.acting().isEmpty()) {
      throw new InputException(
          "the target's log would lack the rows that "
              + keys.acting().get(0)
              + " changes, so there can be no way back; leave REVERSE out, or make the key RESTRICT on the source");
    }
    try (SourceDatabase database = replication.openTargetToRead()) {
      Reversal reversal = Reversal.of(copies, replication.map(), database);
      back.check(reversal);
      return reversal;
    }
  }

  /** In this order, a transaction that commits between the two is seen by the second. */
  private void confirmQuiet(Copies copies, WriteWatch watch) throws InterruptedException {
    refuseOpenWrites(copies);
    watch.confirm();
  }

  private void refuseOpenWrites(Copies copies) {
    List<String> writes = source.openWrites(copies.sources());
    if (!writes.isEmpty()) {
      throw WriteWatch.refusal(Words.some(writes, "uncommitted write"));
    }
  }
}
