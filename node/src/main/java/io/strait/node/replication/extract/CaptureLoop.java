package io.strait.node.replication.extract;

import io.strait.config.params.ExtractParams;
import io.strait.node.replication.transform.HiddenColumns;
import io.strait.node.replication.transform.TableFilter;
import io.strait.node.spi.capture.Source;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Pause;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.store.CaptureStore;
import io.strait.persistence.trail.TrailAppender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * An extract at work: it moves a source's log into its trails.
 *
 * <p>Invariant: the source is told to release only what every trail has stored. After a crash the
 * next run resumes from the lowest position that a trail holds, and first voids a transaction that
 * was left half written.
 */
public final class CaptureLoop {
  private static final Duration IDLE_WAIT = Duration.ofSeconds(1);
  private static final Duration BUSY_WAIT = Duration.ofMillis(1);

  /** A backlog is sent in full batches, unless it pauses this long. */
  private static final Duration BACKLOG_PAUSE = Duration.ofMillis(20);

  private static final long LONGEST_HELD_NANOS = Duration.ofMillis(500).toNanos();
  private static final Duration LAST_WRITES = Duration.ofSeconds(3);
  private static final int MESSAGES_PER_TURN = 256;

  /**
   * What to capture.
   *
   * @param registeredAt where the capture begins, for trails that have nothing of it yet
   * @param known how far earlier runs are known to have come
   * @param fromMicros transactions that committed before this time are skipped
   * @param memory what the extract remembers of its tables from run to run
   */
  public record Task(
      ExtractParams params,
      String capture,
      Position registeredAt,
      Progress known,
      long fromMicros,
      CaptureStore memory) {
    private Position startOfFirstTrail() {
      if (known.csn() > registeredAt.csn()) {
        throw new Fault(
            Code.BAD_PARAMETERS,
            "None of the extract's trails has what it captured up to "
                + Position.format(known.csn())
                + ".",
            "Name its earlier trail again, beside any new one, then START it. If that trail is lost, DELETE the extract and add it again.");
      }
      return registeredAt;
    }
  }

  private final Task task;
  private final Run run;
  private final Selection selection;
  private final List<CaptureOutput> outputs = new ArrayList<>();
  private final Consumer<Entry> distribute = this::distribute;
  private final Source source;
  private final @Nullable SequenceWatch sequences;
  private boolean inTransaction;

  /**
   * END: it stops before the first commit from this time on, or once it has reached this position.
   */
  private final long endMicros;

  private final long endCsn;
  private @Nullable Position endedAt;
  private long flushedAt;
  private Position released = Position.NONE;

  /**
   * Returns when the run is stopping, or at END. There is a trail for each of the parameters'
   * outputs.
   */
  public static void run(Task task, SourceDatabase database, List<TrailAppender> trails, Run run)
      throws InterruptedException {
    Position resume =
        trails.stream()
            .flatMap(trail -> CaptureOutput.positionOf(trail.head(), task.capture()).stream())
            .min(Comparator.comparingLong(Position::csn))
            .orElseGet(task::startOfFirstTrail);
    Selection selection = Selection.of(task.params());

    new WholeRows(database).askFor(task.params());
    database.align(task.capture(), selection, run::note);
    long endCsn =
        task.params().options().endsAtStart() ? database.barrier(task.capture()) : Long.MAX_VALUE;
    try (Source source = database.read(task.capture(), resume);
        SourceWatch watch = new SourceWatch(database, task, selection, run);
        SequenceWatch sequences = SequenceWatch.of(database, task, run)) {
      run.note("Capturing from source position " + resume + ".");
      CaptureLoop loop = new CaptureLoop(task, source, sequences, trails, resume, endCsn, run);
      // After any other failure a batch may be half made, and nothing more is stored.
      try {
        loop.follow(watch);
      } catch (Fault fault) {
        loop.windDown();
        throw fault;
      }
      loop.windDown();
    }
  }

  private CaptureLoop(
      Task task,
      Source source,
      @Nullable SequenceWatch sequences,
      List<TrailAppender> trails,
      Position resume,
      long endCsn,
      Run run) {
    this.task = task;
    this.endCsn = endCsn;
    endMicros = task.params().options().endMicros();
    this.source = source;
    this.sequences = sequences;
    this.run = run;
    flushedAt = run.time().nanos();
    selection = Selection.of(task.params());
    HiddenColumns hidden = HiddenColumns.keptIn(task.memory());
    for (int i = 0; i < trails.size(); i++) {
      TrailAppender trail = trails.get(i);
      TableFilter filter =
          new TableFilter(
                  task.params(),
                  task.params().outputs().get(i),
                  this::takesStray,
                  TableFilter.discardsOf(run))
              .remembering(hidden);
      Position start = CaptureOutput.positionOf(trail.head(), task.capture()).orElse(resume);
      outputs.add(new CaptureOutput(trail, filter, task, start, run));
    }
  }

  private void follow(SourceWatch watch) throws InterruptedException {
    // A trail that had not stored where it begins would begin later, at the others' position.
    for (CaptureOutput output : outputs) {
      while (!output.trail().isIdle() && !run.stopping()) {
        output.trail().awaitProgress(IDLE_WAIT);
      }
    }
    run.gauge().enter(Phase.RUNNING);
    run.onStop(source::stopReading);
    while (!run.stopping() && !hasEnded()) {
      watch.throwIfFailed();
      release();
      if (!waitedForRoom() && !waitedOutPause()) {
        turn();
      }
    }
  }

  private void turn() {
    for (int i = 0; i < MESSAGES_PER_TURN; i++) {
      if (!source.poll(distribute, Duration.ZERO)) {
        whenDrained();
        return;
      }
      if (lacksRoom() != null || hasEnded()) {
        return;
      }
    }
  }

  /** All that has arrived is in the cutters: store it, and wait for more. */
  private void whenDrained() {
    boolean gathering = source.isBehind() && run.time().nanos() - flushedAt < LONGEST_HELD_NANOS;
    if (gathering && source.poll(distribute, BACKLOG_PAUSE)) {
      return;
    }
    boolean busy = false;
    for (CaptureOutput output : outputs) {
      // While one write is under way the next batch grows, so batches match the journal's pace.
      if (output.trail().isIdle()) {
        output.cutter().flush();
        flushedAt = run.time().nanos();
        if (!inTransaction) {
          output.storeIdlePosition(position());
        }
      }
      busy |= !output.trail().isIdle();
    }
    release();
    if (!source.poll(distribute, busy ? BUSY_WAIT : IDLE_WAIT) && !busy && !inTransaction) {
      run.gauge().caughtUp();
    }
  }

  private boolean hasEnded() {
    return endedAt != null || (!inTransaction && source.position().csn() >= endCsn);
  }

  /** The source may have passed on more than END lets the trails have. */
  private Position position() {
    return endedAt != null ? endedAt : source.position();
  }

  private void distribute(Entry entry) {
    if (endedAt == null
        && entry instanceof Entry.Begin begin
        && begin.commitMicros() >= endMicros) {
      endedAt = source.position();
    }
    if (endedAt != null) {
      return;
    }
    if (sequences != null && !(entry instanceof Entry.Commit)) {
      sequences.see(entry);
    } else if (sequences != null) {
      sequences
          .atCommit(this::flushIdleTrails)
          .ifPresent(values -> outputs.forEach(output -> output.accept(values, source)));
    }
    inTransaction = !(entry instanceof Entry.Commit);
    for (CaptureOutput output : outputs) {
      output.accept(entry, source);
    }
  }

  private void flushIdleTrails() {
    outputs.stream()
        .filter(output -> output.trail().isIdle())
        .forEach(output -> output.cutter().flush());
  }

  private @Nullable TrailAppender lacksRoom() {
    for (CaptureOutput output : outputs) {
      if (!output.trail().hasRoom()) {
        return output.trail();
      }
    }
    return null;
  }

  private boolean waitedForRoom() throws InterruptedException {
    TrailAppender full = lacksRoom();
    if (full != null) {
      full.awaitProgress(IDLE_WAIT);
    }
    return full != null;
  }

  private boolean waitedOutPause() throws InterruptedException {
    return run.pausedBecause().isPresent()
        && outputs.stream().noneMatch(output -> output.cutter().isInParts())
        && Pause.waitOut(run, this::release);
  }

  private void release() {
    CaptureOutput slowest = outputs.get(0);
    for (CaptureOutput output : outputs) {
      if (output.durable(task.capture()).csn() < slowest.durable(task.capture()).csn()) {
        slowest = output;
      }
    }
    Position durable = slowest.durable(task.capture());
    if (durable.csn() > released.csn()) {
      long lag =
          released.csn() == 0
              ? task.known().lagIfStill()
              : Progress.lagSince(slowest.trail().durable().batch().commitMicros());
      run.gauge().reached(new Progress(task.capture(), durable.csn(), 0, 0, lag));
      released = durable;
    }
    source.release(released);
  }

  /** Stores what is whole and frees readers of what is not. The next run would do as much. */
  private void windDown() throws InterruptedException {
    try {
      for (CaptureOutput output : outputs) {
        output.cutter().flush();
        if (!inTransaction) {
          // The source can then drop what it has read past, and need not read it again.
          output.storePosition(position());
        }
        output.trail().abortOpenTransaction();
        output.trail().awaitIdle(LAST_WRITES);
      }
      release();
    } catch (Fault | JournalException e) {
      LoggerFactory.getLogger(CaptureLoop.class).debug("Could not wind down", e);
    }
  }

  private boolean takesStray(TableDefinition table) {
    if (selection.selects(table.lineage())) {
      return false; // it is another trail's
    }
    // The operator may be asked for a statement with this name, which the source need not have now.
    new KnownTables(task.memory()).add(List.of(table.name()));
    return switch (source.explain(table)) {
      case RELEASED -> false;
      // It may have been a partition of a named table, which nothing can tell any more.
      case DROPPED -> outputs.size() == 1;
      case CAPTURED ->
          throw new Fault(
              Code.SCHEMA_CHANGED,
              "A captured table is now "
                  + table.name()
                  + ", which no TABLE statement names: it was renamed or detached. Source position "
                  + source.position()
                  + ".",
              "Add a TABLE statement for it, with any filter and COLSEXCEPT that it had under its old name, or a TABLEEXCLUDE, then START the extract.");
    };
  }
}
