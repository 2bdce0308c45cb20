package io.strait.node.replication.replicat;

import static java.util.Objects.requireNonNull;

import io.strait.node.replication.apply.ApplyPaths;
import io.strait.node.replication.apply.Diversion;
import io.strait.node.replication.apply.Diversions;
import io.strait.node.replication.apply.Feeds;
import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.trail.OneOffLoads;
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
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.EntryReader;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a trail's events apart into transactions, and has those routed and committed. */
final class EventApplier implements Committer.Listener {
  private final TableMap map;
  private final Target target;
  private final Loading loading;
  private final Run run;
  private final TrailCursor cursor;
  private final Consumer<Checkpoint> afterCommit;
  private final PendingTransactions pending;
  private final Diversions diversions;
  private final RowAbends abends;
  private final EventMarkers markers;
  private final long endMicros;
  private final EntryReader decoder = new EntryReader();

  private SkippedTransactions skips;
  private @Nullable Router router;
  private @Nullable TrailEvent openedIn;
  private int transactionsBeforeOpen;
  private boolean metBarrier;
  private boolean metEnd;
  private String capture = "";

  EventApplier(
      TableMap map,
      Target target,
      Loading loading,
      Run run,
      TrailCursor cursor,
      Halts halts,
      Consumer<Checkpoint> afterCommit) {
    this.map = map;
    this.target = target;
    this.loading = loading;
    this.run = run;
    this.cursor = cursor;
    this.afterCommit = afterCommit;
    pending =
        new PendingTransactions(
            new Committer(target, this, run::discard),
            map.settings().groupedChanges(),
            this::beforeOpen);
    diversions = new Diversions(run);
    abends = new RowAbends(map, target, loading, run);
    markers = new EventMarkers(map.params(), target, halts, run);
    endMicros = map.params().options().endMicros();
    skips = new SkippedTransactions(map, cursor, markers::watches, run);
  }

  PendingTransactions pending() {
    return pending;
  }

  /** The trail is about to be read from the checkpoint. */
  void resume() {
    metEnd = false;
    skips = new SkippedTransactions(map, cursor, markers::watches, run);
    between();
    if (router != null) {
      router.sequences().setForLoad(loading.takeSequences());
      router.sequences().followLoadedKeys();
    }
    showPhase();
  }

  /** Whether the operator has asked for something other than a reload since it resumed. */
  boolean isSteeredAnew() {
    return !run.steering().with(List.of()).equals(skips.steering().with(List.of()));
  }

  boolean metBarrier() {
    return metBarrier;
  }

  /** Whether it has left a transaction unread for being as late as END. */
  boolean metEnd() {
    return metEnd;
  }

  boolean isReloading() {
    return router != null && router.isReloading();
  }

  void await(ReloadInTheWay reload) throws InterruptedException {
    requireNonNull(router).await(reload, cursor.csn());
  }

  void divert(Diversion diversion) throws InterruptedException {
    pending.dropOpen();
    if (router != null && !router.readAgain(cursor.csn())) {
      dropRouter();
    }
    try {
      diversions.take(diversion);
    } catch (Fault noRetryLeft) {
      diversion.change().ifPresent(change -> abends.keep(change, diversion.csn(), noRetryLeft));
      throw noRetryLeft;
    }
  }

  /** What was learnt from the voided parts, and a skip that was spent on them, go with them. */
  void voidOpen() {
    pending.dropOpen();
    cursor.resetSkip();
    skips = new SkippedTransactions(map, cursor, markers::watches, run);
    dropRouter();
  }

  /**
   * Routes an event's entries. Returns false if it must go no further: for an event, END, or a
   * STOP.
   */
  boolean take(TrailEvent event) throws InterruptedException {
    capture = event.batch().capture();
    Router routes = routerFor(capture);
    boolean whole = event.batch().kind() == Batch.Kind.WHOLE;
    int applied = cursor.transactionsAppliedOf(event);
    int transactions = 0;
    int entries = 0;
    for (Entry entry : decoder.read(event.batch())) {
      entries++;
      if (entry instanceof Entry.Begin begin) {
        openedIn = event.asHead(); // its payload can be large
        transactionsBeforeOpen = transactions;
        if (++transactions > applied
            && cursor.isPastOtherTrail(event, begin.csn())
            && !open(begin)) {
          return false;
        }
      } else if (pending.isOpen() && entry instanceof Entry.Commit) {
        route(entry, routes);
        skips.end(pending.csn());
        boolean halts = markers.end();
        pending.end(
            whole ? cursor.after(event, transactions, pending.csn() + 1) : cursor.after(event));
        if (halts) {
          return false;
        }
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
    if (cursor.isPastOtherTrail(event, event.batch().position().csn())) {
      pending.pass(cursor.after(event), event.batch().commitMicros());
    }
  }

  void commit() {
    pending.commitEarlier();
    cursor.publish(metBarrier);
    metBarrier = false;
  }

  /**
   * Reloads advance here, also while the trail is quiet or its next transaction cannot be applied.
   */
  void between() {
    Router routes = router != null ? router : loading.reachable().map(this::newRouter).orElse(null);
    if (routes != null && (routes.isReloading() || run.steering().lastReload() > 0)) {
      routes.between(cursor.csn());
      showPhase();
    }
  }

  /** With no transaction open. */
  void dropRouter() {
    if (router != null) {
      router.handOver();
      router = null;
    }
  }

  void close() {
    if (router != null) {
      router.close();
    }
  }

  private boolean open(Entry.Begin begin) throws InterruptedException {
    if (begin.commitMicros() >= endMicros && !OneOffLoads.isLoad(capture)) {
      metEnd = true;
      return false;
    }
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
    skips.begin(begin.csn());
    markers.begin(capture);
    return true;
  }

  private void route(Entry entry, Router routes) {
    long csn = pending.csn();
    cursor.counts().met(entry, csn);
    try {
      if (entry instanceof Entry.Barrier) {
        metBarrier = true;
        routes.sequences().lookAgain();
      } else if (entry instanceof Entry.Sequences sequences) {
        routes.sequences().take(sequences);
      } else if (entry instanceof Entry.Commit) {
        routes.end();
      } else if (!skips.skips(entry, pending) && markers.pass(entry, map, pending)) {
        routes.route(entry);
      }
    } catch (Fault fault) {
      stopBeforeOpen();
      throw fault.needsOperator() ? fault.at(Diversion.where(csn)) : fault;
    } catch (ReloadInTheWay detour) {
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
    return cursor.after(requireNonNull(openedIn), transactionsBeforeOpen, pending.csn());
  }

  private Router routerFor(String capture) {

    return router != null && router.capture().equals(capture) ? router : newRouter(capture);
  }

  private Router newRouter(String capture) {
    dropRouter();
    Feeds feeds = new Feeds(target, map.process(), skips.steering(), diversions, run);
    router = new Router(capture, map, target, loading, run, feeds, pending);
    return router;
  }

  @Override
  public List<TableState> learntBefore(Checkpoint reached) {
    // A one-off load must not count as a feeder of its tables once it is done.
    return router == null || OneOffLoads.isLoad(reached.capture())
        ? List.of()
        : router.tableStates().unsavedBefore(reached.csn());
  }

  @Override
  public void beforeCommit(Committer.Transaction last, Tally applied) {
    if (router != null) {
      router.sequences().write();
    }
    cursor.counts().committing(last.after().csn(), applied);
  }

  @Override
  public void committed(Committer.Transaction last, Tally applied) {
    if (router != null) {
      router.tableStates().savedBefore(last.after().csn());
    }
    cursor.committed(last, applied);
    afterCommit.accept(last.after());
    showPhase();
  }

  @Override
  public Fault explain(ApplyPaths.Stopped stopped, long csn) {
    return abends.explain(stopped, capture, csn);
  }

  private void showPhase() {
    boolean settled = router == null || router.tableStates().isSettledAt(cursor.csn());
    run.gauge().enter(settled ? Phase.RUNNING : Phase.LOADING);
  }
}
