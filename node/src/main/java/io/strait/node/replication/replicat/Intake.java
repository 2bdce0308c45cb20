package io.strait.node.replication.replicat;

import static java.util.Objects.requireNonNull;

import io.strait.node.replication.apply.Diversion;
import io.strait.node.replication.apply.Diversions;
import io.strait.node.replication.apply.Feeds;
import io.strait.node.replication.tables.LoadNeeded;
import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.trail.Loads;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.Target;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Run;
import io.strait.node.support.threads.Waiting;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Tally;
import io.strait.persistence.format.EntryReader;
import io.strait.persistence.trail.Batch;
import io.strait.persistence.trail.TrailEvent;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a trail's events apart into transactions, and has those routed and committed. */
final class Intake implements Committer.Listener {
  private final TableMap map;
  private final Target target;
  private final Loading loading;
  private final Run run;
  private final Bookmark bookmark;
  private final Consumer<Checkpoint> afterCommit;
  private final Pending pending;
  private final Diversions diversions;
  private final EntryReader decoder = new EntryReader();

  private Exemptions exemptions;
  private @Nullable Router router;
  private @Nullable TrailEvent openedIn;
  private int transactionsBeforeOpen;
  private boolean metBarrier;

  Intake(
      TableMap map,
      Target target,
      Loading loading,
      Run run,
      Bookmark bookmark,
      Consumer<Checkpoint> afterCommit) {
    this.map = map;
    this.target = target;
    this.loading = loading;
    this.run = run;
    this.bookmark = bookmark;
    this.afterCommit = afterCommit;
    pending =
        new Pending(
            new Committer(target, this, run::discard),
            map.settings().groupedChanges(),
            this::beforeOpen);
    diversions = new Diversions(run);
    exemptions = new Exemptions(map, bookmark, run);
  }

  Pending pending() {
    return pending;
  }

  /** The trail is about to be read from the checkpoint. */
  void resume() {
    exemptions = new Exemptions(map, bookmark, run);
    between();
    showPhase();
  }

  /** Whether the operator has asked for something other than a reload since it resumed. */
  boolean isSteeredAnew() {
    return !run.steering().with(List.of()).equals(exemptions.steering().with(List.of()));
  }

  boolean metBarrier() {
    return metBarrier;
  }

  boolean isReloading() {
    return router != null && router.isReloading();
  }

  void await(ReloadInTheWay reload) throws InterruptedException {
    requireNonNull(router).await(reload, bookmark.csn());
  }

  void divert(Diversion diversion) throws InterruptedException {
    pending.dropOpen();
    diversions.take(diversion);
  }

  /** What was learnt from the voided parts, and a skip that was spent on them, go with them. */
  void voidOpen() {
    pending.dropOpen();
    bookmark.unspend();
    exemptions = new Exemptions(map, bookmark, run);
    dropRouter();
  }

  /** Routes an event's entries. Returns false if the run stopped before their time had come. */
  boolean take(TrailEvent event) throws InterruptedException {
    Router routes = routerFor(event.batch().capture());
    boolean whole = event.batch().kind() == Batch.Kind.WHOLE;
    int applied = bookmark.transactionsAppliedOf(event);
    int transactions = 0;
    int entries = 0;
    for (Entry entry : decoder.read(event.batch())) {
      entries++;
      if (entry instanceof Entry.Begin begin) {
        openedIn = event.asHead(); // its payload can be large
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

  void pass(TrailEvent event) {
    if (bookmark.isPastOtherTrail(event, event.batch().position().csn())) {
      pending.pass(bookmark.after(event), event.batch().commitMicros());
    }
  }

  void commit() {
    pending.commitEarlier();
    bookmark.publish(metBarrier);
    metBarrier = false;
  }

  /**
   * Reloads advance here, also while the trail is quiet or its next transaction cannot be applied.
   */
  void between() {
    Router routes = router != null ? router : loading.reachable().map(this::newRouter).orElse(null);
    if (routes != null && (routes.isReloading() || run.steering().lastReload() > 0)) {
      routes.between(bookmark.csn());
      showPhase();
    }
  }

  void dropRouter() {
    if (router != null) {
      router.close();
      router = null;
    }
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

  private Checkpoint beforeOpen() {
    return bookmark.after(requireNonNull(openedIn), transactionsBeforeOpen, pending.csn());
  }

  private Router routerFor(String capture) {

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
    afterCommit.accept(last.after());
    showPhase();
  }

  private void showPhase() {
    long cut = router == null ? 0 : router.memory().highestCut();

    run.gauge().enter(bookmark.csn() < cut ? Phase.LOADING : Phase.RUNNING);
  }
}
