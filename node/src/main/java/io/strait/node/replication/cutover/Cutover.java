package io.strait.node.replication.cutover;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.strait.config.InputException;
import io.strait.config.api.SchemaComparison;
import io.strait.config.api.Verification;
import io.strait.config.command.CutoverCommands;
import io.strait.node.replication.verify.Replication;
import io.strait.node.replication.verify.Verifier;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.cutover.CutoverSource;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a replicat's target ready for the application, up to the moment of stopping.
 *
 * <p>Invariant: until {@link #finish} returns with no difference, changes flow as before, and every
 * step finds out for itself what is left to do. So one that is refused or breaks off can simply be
 * run again.
 */
public final class Cutover {
  private final Replication replication;
  private final CutoverSource source;
  private final CutoverDatabase target;
  private final CutoverMemory memory;
  private final Consumer<String> progress;

  public Cutover(
      Replication replication,
      CutoverSource source,
      CutoverDatabase target,
      CutoverMemory memory,
      Consumer<String> progress) {
    this.replication = replication;
    this.source = source;
    this.target = target;
    this.memory = memory;
    this.progress = progress;
  }

  /** COMPARE SCHEMA. */
  public List<SchemaComparison.Gap> gaps() throws InterruptedException {
    if (replication.isRunning()) {
      replication.catchUp();
    }
    try (TargetSchema schema = schemaOf(new Copies(replication, target))) {
      return schema.gaps();
    }
  }

  /**
   * Takes back what PREPARE has added, for a replicat that a later change of the source has run
   * into it.
   */
  public List<String> withdraw() {
    memory.forgetPreparation();
    try (TargetSchema schema = schemaOf(new Copies(replication, target))) {
      schema.completion().withdraw(true);
      return schema.notes();
    }
  }

  /** Does all that takes long, while the application runs. */
  public Verification prepare(CutoverCommands.Cutover command, @Nullable ReverseReplication wayBack)
      throws InterruptedException {
    catchUp();
    memory.forgetPreparation();
    String history = replication.history();
    Copies copies = new Copies(replication, target);
    if (wayBack != null) {
      reversal(wayBack, copies);
    }
    Verification found = new Verifier(replication, List.of(), false, progress).run();
    if (!found.equal()) {
      return refused(found);
    }
    memory.remember(
        new CutoverMemory.Preparation(
            history,
            Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
            List.copyOf(copies.versions().values())));
    try (TargetSchema schema = schemaOf(copies)) {
      schema.complete(false);
      refuseUnlessForced(command, schema, "prepared only in part");
      return found
          .adding(schema.notes())
          .adding(
              List.of(
                  "Prepared. Stop the application, then give CUTOVER "
                      + command.replicat()
                      + (command.reverse() == null ? "" : ", REVERSE " + command.reverse())
                      + (schema.refusals().isEmpty() ? "." : ", FORCE.")));
    }
  }

  /** The target is ready if the comparison is equal; its summary then also says what was done. */
  public Verification finish(CutoverCommands.Cutover command, @Nullable ReverseReplication wayBack)
      throws InterruptedException {
    if (wayBack != null) {
      wayBack.discard();
    }
    catchUp();
    try (WriteWatch watch = new WriteWatch(replication)) {
      long quietUntil = System.nanoTime() + command.quiet().toNanos();
      Copies copies = new Copies(replication, target);
      refuseOpenWrites(copies);
      Reversal reversal = wayBack == null ? null : reversal(wayBack, copies);
      // One that cannot be read is to fail before the long comparison.
      source.counters(copies.sources());
      target.counters(copies.targets());
      try (TargetSchema schema = schemaOf(copies)) {
        progress.accept("Making sure that the source is quiet.");
        watch.listen(Duration.ofNanos(Math.max(0, quietUntil - System.nanoTime())));
        Verification found = verify(command, copies, watch);
        confirmQuiet(copies, watch);
        if (!found.equal()) {
          memory.forgetPreparation();
          return refused(found);
        }
        boolean ready = false;
        try {
          // Only now, since a number can be drawn, or a view made, with no write that the watch
          // would see.
          schema.completion().readAgain();
          schema.complete(true);
          refuseUnlessForced(command, schema, "not cut over");
          schema.completion().complete(true);
          refuseUnlessForced(command, schema, "not cut over");
          if (wayBack != null) {
            // The capture must follow the DDL above. What the target was given before it, this
            // finds.
            progress.accept("Setting up the way back.");
            wayBack.register(requireNonNull(reversal));
            found = verify(command, copies, watch);
          }
          confirmQuiet(copies, watch);
          ready = found.equal();
        } finally {
          if (!ready) {
            schema.completion().undoActing();
            if (wayBack != null) {
              wayBack.discard();
            }
          }
        }
        return ready ? found.adding(schema.notes()) : refused(found);
      }
    }
  }

  private void catchUp() throws InterruptedException {
    progress.accept("Waiting for the replicat to catch up.");
    replication.catchUp();
  }

  private TargetSchema schemaOf(Copies copies) {
    return new TargetSchema(
        replication, copies, source, target, memory, new CutoverChanges(progress));
  }

  /**
   * A table that PREPARE found equal is still so, if it has had every change since and nothing
   * else.
   */
  private Verification verify(CutoverCommands.Cutover command, Copies copies, WriteWatch watch)
      throws InterruptedException {
    Verifier verifier =
        new Verifier(
            replication,
            List.of(),
            false,
            line -> {
              watch.check();
              progress.accept(line);
            });
    CutoverMemory.Preparation prepared =
        command.verifies() ? null : memory.preparation().orElse(null);
    if (prepared == null) {
      return verifier.run();
    } else if (!prepared.history().equals(replication.history())) {
      return verifier
          .run()
          .adding(
              List.of(
                  "All rows were compared again: since PREPARE, a process has been started anew or has passed over a change."));
    }
    Set<String> earlier = Set.copyOf(prepared.tables());
    Set<TableName> unchanged =
        copies.versions().keySet().stream()
            .filter(table -> earlier.contains(copies.versions().get(table)))
            .collect(toSet());
    return verifier
        .besides(unchanged, unchanged.size() == copies.versions().size())
        .run()
        .adding(
            List.of(
                "PREPARE found "
                    + Words.count(unchanged.size(), "table")
                    + " equal at "
                    + prepared.time()
                    + ". Those were not compared again."));
  }

  private static Verification refused(Verification found) {
    return found.adding(
        List.of(
            "Not cut over: changes flow as before. "
                + (found.hasDifferences()
                    ? "VERIFY with REPAIR fixes differences."
                    : "Every table must be compared. If one never can be, move its MAP to another replicat or remove it, and restart.")));
  }

  private static void refuseUnlessForced(
      CutoverCommands.Cutover command, TargetSchema schema, String outcome) {
    if (!command.force() && !schema.refusals().isEmpty()) {
      throw new InputException(
          outcome
              + ": changes flow as before.\n"
              + String.join("\n", schema.refusals())
              + "\nFix that and give the command again, or add FORCE to go on without those");
    }
  }

  private Reversal reversal(ReverseReplication back, Copies copies) {
    try (SourceView origin = replication.openSource();
        SourceView database = replication.openTargetToRead()) {
      Reversal reversal = Reversal.of(copies, replication.map(), origin, database);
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
