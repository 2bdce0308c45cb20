package io.strait.node.apply;

import static java.util.Objects.requireNonNull;

import io.strait.node.apply.steps.Diversion;
import io.strait.node.apply.steps.Diversions;
import io.strait.node.apply.steps.Feeds;
import io.strait.node.apply.tables.LoadNeeded;
import io.strait.node.apply.tables.ReloadInTheWay;
import io.strait.node.apply.tables.Router;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.node.run.Loads;
import io.strait.node.run.Phase;
import io.strait.node.run.Placement;
import io.strait.node.run.Progress;
import io.strait.node.run.Run;
import io.strait.node.run.Waiting;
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
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A replicat at work: it applies one trail to one target.
 *
 * <p>Invariant: rows and their checkpoint commit in one target transaction. So whatever cannot go
 * on as it is rolls back, and reads the trail again from the checkpoint.
 */
public final class ApplyLoop implements Committer.Listener {
  /** Whole transactions are grouped, and the parts of a large one gathered, up to this size. */
  private static final int GROUP_BYTES = 4 << 20;

  private static final Duration IDLE_WAIT = Duration.ofSeconds(5);
  private static final Duration RELOADING_WAIT = Duration.ofMillis(20);
  private static final Duration UNPUBLISHED_WAIT = Duration.ofSeconds(1);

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
  private final Bookmark bookmark;
  private final Pending pending;
  private final Diversions diversions;
  private final EntryReader decoder = new EntryReader();
  private @Nullable Predicate<Checkpoint> isLast;
  private Exemptions exemptions;
  private @Nullable Router router;
  private @Nullable TrailEvent openedIn;
  private int transactionsBeforeOpen;
  private boolean atStart;
  private boolean metBarrier;
  private boolean ended;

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
    bookmark = new Bookmark(placement, target, run);
    pending =
        new Pending(
            new Committer(target, this, run::discard),
            map.settings().groupedChanges(),
            this::beforeOpen);
    diversions = new Diversions(run);
    exemptions = new Exemptions(map, bookmark, run);
  }

  /** Makes it a task, which ends at such a checkpoint, and waits for its writer however long. */
  public ApplyLoop until(Predicate<Checkpoint> last) {
    isLast = last;
    return this;
  }

  /**
   * Returns when the run is stopping, or the task has ended.
   *
   * @param known how far the journal knows earlier runs to have come
   */
  public void run(Progress known) throws InterruptedException {
    Target.Claim claim = target.claim();
    if (isLast != null && claim.checkpoint() != null && isLast.test(claim.checkpoint())) {
      return;
    }
    bookmark.adopt(claim.checkpoint(), known, loading);
    loading.loadMissing(claim.loadedFor());
    while (!run.stopping() && !ended) {
      run.onStop(reader::wake);
      try {
        resume();
        follow();
      } catch (LoadNeeded needed) {
        pending.dropOpen();
        bookmark.publish(true);
        needed.meet(loading);
      } catch (ReloadInTheWay reload) {
        pending.dropOpen();
        bookmark.publish(true);
        requireNonNull(router).await(reload, bookmark.csn());
      } catch (Diversion diversion) {
        pending.dropOpen();
        diversions.take(diversion);
      } catch (TrailBreak broken) {
        throw placement.cannotPass(broken);
      } catch (Fault fault) {
        publishBefore(fault);
        throw fault;
      } finally {
        dropRouter();
      }
    }
    bookmark.publish(true);
  }

  private void publishBefore(Fault fault) {
    if (fault.needsOperator() && fault.code() != Code.FENCED && !bookmark.isDurable()) {
      pending.dropOpen();
      bookmark.publish(true);
    }
  }

  private void dropRouter() {
    if (router != null) {
      router.close();
      router = null;
    }
  }

  private Checkpoint beforeOpen() {
    return bookmark.after(requireNonNull(openedIn), transactionsBeforeOpen, pending.csn());
  }

  /**
   * Reloads advance here, also while the trail is quiet or its next transaction cannot be applied.
   */
  private void between() {
    Router routes = router != null ? router : loading.reachable().map(this::newRouter).orElse(null);
    if (routes != null && (routes.isReloading() || run.steering().lastReload() > 0)) {
      routes.between(bookmark.csn());
      showPhase();
    }
  }

  private void resume() {
    atStart = !bookmark.seek(reader);
    exemptions = new Exemptions(map, bookmark, run);
    between();
    showPhase();
  }

  /** Returns when the run is stopping, or must go back to its checkpoint. */
  private void follow() throws InterruptedException {
    long groupBytes = 0;
    boolean backlog = false;
    while (!run.stopping() && !ended) {
      TrailEvent event = reader.next(patience(backlog));
      if (!run.steering().with(List.of()).equals(exemptions.steering().with(List.of()))) {
        break;
      }
      backlog = event != null && event.batch().rawLength() >= BatchCutter.FULL;
      if (event != null && atStart && loading.supersedes(event.batch().capture())) {
        continue;
      }
      if (event != null && event.batch().kind() == Batch.Kind.WHOLE) {
        if (!take(event)) {
          break;
        }
        groupBytes += event.batch().rawLength() + event.size();
        if (groupBytes < GROUP_BYTES && !metBarrier) {
          continue;
        }
      }
      commit();
      between();
      groupBytes = 0;
      if (event != null && event.batch().kind() != Batch.Kind.WHOLE && !passOther(event)) {
        break;
      }
    }
    commit();
  }

  private Duration patience(boolean backlog) {
    if (pending.holdsTransactions()) {
      return backlog ? BACKLOG_PAUSE : Duration.ZERO;
    }
    if (router != null && router.isReloading()) {
      return RELOADING_WAIT;
    }
    return bookmark.isDurable() ? IDLE_WAIT : UNPUBLISHED_WAIT;
  }

  private void commit() {
    pending.commitEarlier();
    bookmark.publish(metBarrier);
    metBarrier = false;
  }

  /** Routes an event's entries. Returns false if the run stopped before their time had come. */
  private boolean take(TrailEvent event) throws InterruptedException {
    Router routes = routerFor(event.batch().capture());
    boolean whole = event.batch().kind() == Batch.Kind.WHOLE;
    int applied = bookmark.transactionsAppliedOf(event);
    int transactions = 0;
    int entries = 0;
    for (Entry entry : decoder.read(event.batch())) {
      entries++;
      if (entry instanceof Entry.Begin begin) {
        openedIn = event;
        transactionsBeforeOpen = transactions;
        if (++transactions > applied
            && bookmark.isPastOtherTrail(event, begin.csn())
            && !open(begin)) {
          return false;
        }
      } else if (pending.isOpen() && entry instanceof Entry.Commit) {
        route(entry, routes);
        pending.end(
            whole ? bookmark.after(event, transactions, pending.csn() + 1) : bookmark.after(event));
      } else if (pending.isOpen()) {
        pending.moveTo(event.number(), entries);
        route(entry, routes);
      }
    }
    if (whole) {
      pass(event);
    }
    return true;
  }

  private boolean open(Entry.Begin begin) throws InterruptedException {
    Duration delay = map.settings().delay();
    if (!delay.isZero()) {
      Instant due = Instant.EPOCH.plus(begin.commitMicros(), ChronoUnit.MICROS).plus(delay);
      if (Instant.now().isBefore(due)) {
        commit();
        if (Waiting.until(Duration.between(Instant.now(), due), run::stopping)) {
          return false;
        }
      }
    }
    pending.begin(begin);
    exemptions.begin(begin.csn());
    return true;
  }

  private void route(Entry entry, Router routes) {
    long csn = pending.csn();
    try {
      if (entry instanceof Entry.Barrier) {
        metBarrier = true;
      } else if (entry instanceof Entry.Commit) {
        routes.end();
      } else if (!exemptions.passesOver(entry, csn)) {
        routes.route(entry);
      }
    } catch (Fault fault) {
      stopBeforeOpen();
      throw fault.needsOperator() ? fault.at(Committer.where(csn)) : fault;
    } catch (LoadNeeded | ReloadInTheWay detour) {
      stopBeforeOpen();
      throw detour;
    }
  }

  private void stopBeforeOpen() {
    if (pending.holdsTransactions()) {
      pending.dropOpen();
      pending.commitEarlier();
    }
  }

  private void pass(TrailEvent event) {
    if (bookmark.isPastOtherTrail(event, event.batch().position().csn())) {
      pending.pass(bookmark.after(event), event.batch().commitMicros());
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
    long gathered = 0;
    for (TrailEvent part = first; part != null; part = nextPart()) {
      if (part.batch().kind() == Batch.Kind.ABORT) {
        pending.dropOpen();
        // What was learnt from the voided parts, and a skip that was spent on them, go with them.
        bookmark.unspend();
        exemptions = new Exemptions(map, bookmark, run);
        dropRouter();
        pass(part);
        commit();
        return true;
      }
      if (!take(part)) {
        return false;
      }
      if (part.batch().kind() == Batch.Kind.LAST_PART) {
        if (!pending.holdsTransactions() && !bookmark.isAfter(part)) {
          pass(part);
        }
        commit();
        return true;
      }
      gathered += part.batch().rawLength();
      if (gathered >= GROUP_BYTES && pending.isOpen()) {
        pending.writeNow();
        gathered = 0;
      }
    }
    pending.dropOpen();
    skipToEndOfParts();
    return false;
  }

  private @Nullable TrailEvent nextPart() throws InterruptedException {
    long deadline = System.nanoTime() + LONGEST_OPEN_NANOS;
    while (!run.stopping() && (isLast != null || System.nanoTime() - deadline < 0)) {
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

  private Router routerFor(String capture) {
    atStart = false;
    return router != null && router.capture().equals(capture) ? router : newRouter(capture);
  }

  private Router newRouter(String capture) {
    dropRouter();
    Feeds feeds = new Feeds(target, map.process(), exemptions.steering(), diversions, run);
    router = new Router(capture, map, target, loading, run, feeds, pending);
    return router;
  }

  @Override
  public List<TableState> learntBefore(Checkpoint reached) {
    // A one-off load must not count as a feeder of its tables once it is done.
    return router == null || Loads.isLoad(reached.capture())
        ? List.of()
        : router.memory().unsavedBefore(reached.csn());
  }

  @Override
  public void committed(Committer.Transaction last, Tally applied) {
    if (router != null) {
      router.memory().savedBefore(last.after().csn());
    }
    bookmark.committed(last, applied);
    ended |= isLast != null && isLast.test(last.after());
    showPhase();
  }

  private void showPhase() {
    long cut = router == null ? 0 : router.memory().highestCut();

    run.gauge().enter(bookmark.csn() < cut ? Phase.LOADING : Phase.RUNNING);
  }
}
