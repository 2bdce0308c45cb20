package io.strait.node.apply;

import static java.util.Objects.requireNonNull;

import io.strait.node.apply.Committer.Transaction;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.node.run.Phase;
import io.strait.node.run.Placement;
import io.strait.node.run.Progress;
import io.strait.node.run.Run;
import io.strait.node.transform.TableMap;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Tally;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.format.FormatException;
import io.strait.persistence.trail.Batch;
import io.strait.persistence.trail.BatchCutter;
import io.strait.persistence.trail.TrailBreak;
import io.strait.persistence.trail.TrailEvent;
import io.strait.persistence.trail.TrailReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A replicat at work: it applies one trail to one target.
 *
 * <p>Invariant: rows and their checkpoint commit in one target transaction, so the target alone
 * says where to resume. What the journal knows of the replicat's position may lag that, and serves
 * only purge and INFO.
 */
public final class ApplyLoop implements Committer.Listener {
  /** Whole transactions are grouped, and the parts of a large one gathered, up to this size. */
  private static final int GROUP_BYTES = 4 << 20;

  private static final Duration IDLE_WAIT = Duration.ofSeconds(5);

  /** After a full batch more is coming, and a larger group costs the target less for each row. */
  private static final Duration BACKLOG_PAUSE = Duration.ofMillis(100);

  /** How long half a transaction may hold locks on the target while its writer is away. */
  private static final long LONGEST_OPEN_NANOS = Duration.ofSeconds(30).toNanos();

  private final Placement placement;
  private final TableMap map;
  private final Target target;
  private final TrailReader reader;
  private final Loading loading;
  private final Run run;
  private final Committer committer;
  private final EntryReader decoder = new EntryReader();
  private final List<Transaction> group = new ArrayList<>();
  private @Nullable Router router;
  private @Nullable Checkpoint checkpoint;

  /** What the target had applied of the same capture through another trail. */
  private @Nullable Checkpoint appliedElsewhere;

  private boolean atStart;

  public ApplyLoop(
      Placement placement,
      TableMap map,
      Target target,
      TrailReader reader,
      Loading loading,
      Run run) {
    this.placement = placement;
    this.map = map;
    this.target = target;
    this.reader = reader;
    this.loading = loading;
    this.run = run;
    committer = new Committer(target, this);
  }

  /**
   * Returns when the run is stopping.
   *
   * @param known how far the journal knows earlier runs to have come
   */
  public void run(Progress known) throws InterruptedException {
    Target.Claim claim = target.claim();
    adopt(claim.checkpoint(), known);
    loading.loadMissing(claim.loadedFor());
    while (!run.stopping()) {
      run.onStop(reader::wake);
      try {
        resume();
        follow();
      } catch (LoadNeeded needed) {
        committer.dropParts();
        needed.meet(loading);
      } catch (TrailBreak broken) {
        throw placement.cannotPass(broken);
      }
    }
  }

  private void adopt(@Nullable Checkpoint stored, Progress known) {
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
      run.gauge().reached(progress(stored, 0));
      if (knownHere && stored.event().number() < known.event()) {
        run.note(
            "The target has gone back to event "
                + stored.event().number()
                + "; applying again from there.");
      }
    }
  }

  private void resume() {
    group.clear();
    router = null;
    atStart = checkpoint == null;
    if (checkpoint == null) {
      reader.seek(placement.startEvent());
    } else if (checkpoint.transactions() == Checkpoint.WHOLE_EVENT) {
      reader.seekAfter(checkpoint.event());
    } else {
      reader.seekAt(checkpoint.event());
    }
    showPhase();
  }

  /** Returns when the run is stopping, or must go back to its checkpoint. */
  private void follow() throws InterruptedException {
    long groupBytes = 0;
    boolean backlog = false;
    while (!run.stopping()) {
      TrailEvent event =
          reader.next(group.isEmpty() ? IDLE_WAIT : backlog ? BACKLOG_PAUSE : Duration.ZERO);
      backlog = event != null && event.batch().rawLength() >= BatchCutter.FULL;
      if (event != null && atStart && loading.supersedes(event.batch().capture())) {
        continue;
      }
      if (event != null && event.batch().kind() == Batch.Kind.WHOLE) {
        gather(event);
        groupBytes += event.batch().rawLength() + event.size();
        if (groupBytes < GROUP_BYTES) {
          continue;
        }
      }
      applyGroup();
      groupBytes = 0;
      if (event != null && event.batch().kind() != Batch.Kind.WHOLE && !passOther(event)) {
        return;
      }
    }
    applyGroup();
  }

  private void gather(TrailEvent event) {
    Router routes = routerFor(event.batch().capture());
    int applied =
        checkpoint != null && checkpoint.event().equals(event.id()) ? checkpoint.transactions() : 0;
    int index = 0;
    Entry.Begin begin = null;
    List<Step> steps = List.of();
    try {
      for (Entry entry : decoder.read(event.batch())) {
        if (entry instanceof Entry.Begin next) {
          begin = ++index > applied && isNew(event, next) ? next : null;
          steps = new ArrayList<>();
        } else if (begin != null && entry instanceof Entry.Commit) {
          Checkpoint after = checkpointAt(event, index, begin.csn() + 1);
          group.add(new Transaction(begin.csn(), begin.commitMicros(), steps, after));
        } else if (begin != null) {
          routes.route(entry, begin.csn(), steps);
        }
      }
    } catch (Fault | LoadNeeded stop) {
      applyGroup();
      throw stop;
    }
    if (movesCheckpointOn(event)) {
      group.add(passing(event));
    }
  }

  private void applyGroup() {
    try {
      committer.apply(group);
    } finally {
      group.clear();
    }
  }

  /** Returns false if it must go back to its checkpoint. */
  private boolean passOther(TrailEvent event) throws InterruptedException {
    Batch batch = event.batch();
    if (batch.kind() == Batch.Kind.FIRST_PART) {
      return applyParts(event);
    }
    if (batch.kind() == Batch.Kind.GAP && !(atStart && loading.loadsAll(batch.capture()))) {
      throw placement.cannotPassGap(event);
    }
    // What is left: the rest of a transaction that began before the place that the operator chose.
    return true;
  }

  private boolean applyParts(TrailEvent first) throws InterruptedException {
    Router routes = routerFor(first.batch().capture());
    List<Step> steps = new ArrayList<>();
    long gathered = 0;
    Entry.Begin begin = null;
    for (TrailEvent part = first; part != null; part = nextPart()) {
      Batch.Kind kind = part.batch().kind();
      if (kind == Batch.Kind.ABORT) {
        committer.dropParts();
        committer.apply(movesCheckpointOn(part) ? List.of(passing(part)) : List.of());
        return true;
      }
      for (Entry entry : decoder.read(part.batch())) {
        begin = entry instanceof Entry.Begin next ? next : requireNonNull(begin);
        if (isNew(part, begin)) {
          routes.route(entry, begin.csn(), steps);
        }
      }
      gathered += part.batch().rawLength();
      long csn = requireNonNull(begin).csn();
      if (gathered >= GROUP_BYTES || kind == Batch.Kind.LAST_PART) {
        committer.writePart(csn, steps);
        steps.clear();
        gathered = 0;
      }
      if (kind == Batch.Kind.LAST_PART && !movesCheckpointOn(part)) {
        committer.dropParts();
        return true;
      } else if (kind == Batch.Kind.LAST_PART) {
        committer.commitParts(
            new Transaction(csn, begin.commitMicros(), List.of(), passing(part).after()));
        return true;
      }
    }
    committer.dropParts();
    skipToEndOfParts();
    return false;
  }

  private @Nullable TrailEvent nextPart() throws InterruptedException {
    long deadline = System.nanoTime() + LONGEST_OPEN_NANOS;
    while (!run.stopping() && System.nanoTime() - deadline < 0) {
      TrailEvent part = reader.next(IDLE_WAIT);
      if (part != null) {
        if (!part.batch().kind().continuesTransaction()) {
          throw new FormatException("event " + part.number() + " breaks into a transaction");
        }
        return part;
      }
    }
    return null;
  }

  private void skipToEndOfParts() throws InterruptedException {
    while (!run.stopping()) {
      TrailEvent part = reader.next(IDLE_WAIT);
      if (part != null && !part.batch().kind().leavesTransactionOpen()) {
        return;
      }
    }
  }

  private boolean isNew(TrailEvent event, Entry.Begin begin) {
    return isPastOtherTrail(event, begin.csn());
  }

  /**
   * The checkpoint of another trail stays until this one has caught up: it alone says how far that
   * is.
   */
  private boolean movesCheckpointOn(TrailEvent event) {
    return isPastOtherTrail(event, event.batch().position().csn());
  }

  private boolean isPastOtherTrail(TrailEvent event, long csn) {
    return appliedElsewhere == null
        || csn >= appliedElsewhere.csn()
        || !appliedElsewhere.capture().equals(event.batch().capture());
  }

  private Transaction passing(TrailEvent event) {
    long csn = event.batch().position().csn();
    return new Transaction(
        csn,
        event.batch().commitMicros(),
        List.of(),
        checkpointAt(event, Checkpoint.WHOLE_EVENT, csn));
  }

  private Checkpoint checkpointAt(TrailEvent event, int transactions, long csn) {
    return new Checkpoint(
        placement.trail(), placement.id(), event.id(), transactions, event.batch().capture(), csn);
  }

  private Router routerFor(String capture) {
    atStart = false;
    if (router == null || !router.capture().equals(capture)) {
      router = new Router(capture, map, target, loading, run::note, this::applyGroup);
    }
    return router;
  }

  @Override
  public List<TableState> learntBefore(Checkpoint reached) {
    return router == null ? List.of() : router.memory().unsavedBefore(reached.csn());
  }

  @Override
  public void committed(Transaction last, Tally applied) {
    checkpoint = last.after();
    if (router != null) {
      router.memory().savedBefore(checkpoint.csn());
    }
    run.gauge().count(applied);
    run.gauge().reached(progress(checkpoint, Progress.lagSince(last.commitMicros())));
    showPhase();
  }

  private void showPhase() {
    long reached = checkpoint == null ? 0 : checkpoint.csn();
    long cut =
        router != null
            ? router.memory().highestCut()
            : target.tableStates().stream()
                .filter(state -> loading.reaches(state.capture()))
                .mapToLong(TableState::cut)
                .max()
                .orElse(0);
    run.gauge().enter(reached < cut ? Phase.LOADING : Phase.RUNNING);
  }

  private Progress progress(Checkpoint reached, long lagMillis) {
    return new Progress(
        reached.capture(), reached.csn(), reached.event().number(), placement.id(), lagMillis);
  }
}
