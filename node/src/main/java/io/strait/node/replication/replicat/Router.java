package io.strait.node.replication.replicat;

import static java.util.Objects.requireNonNull;

import io.strait.node.replication.apply.Feed;
import io.strait.node.replication.apply.Feeds;
import io.strait.node.replication.load.Reloads;
import io.strait.node.replication.refit.PendingRefits;
import io.strait.node.replication.refit.TargetRenames;
import io.strait.node.replication.schema.DdlFollower;
import io.strait.node.replication.schema.HandlerTables;
import io.strait.node.replication.schema.RecordDdlFollower;
import io.strait.node.replication.schema.UnfollowedDdl;
import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.tables.PendingReloads;
import io.strait.node.replication.tables.TableFaults;
import io.strait.node.replication.tables.TableStates;
import io.strait.node.replication.tables.Tables;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.table.Cascade;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import java.util.Collection;
import java.util.function.Consumer;

/**
 * Turns the entries of one capture into steps. It drops what a load has already brought, and stops
 * at a change to a source table that the target has not had.
 */
public final class Router implements AutoCloseable {

  private final String capture;
  private final TableMap map;
  private final Target target;
  private final Consumer<String> notes;
  private final Feeds feeds;
  private final PendingTransactions pending;
  private final TableStates tableStates;
  private final Tables tables;
  private final PendingReloads pendingReloads;
  private final TargetRenames renames;
  private final Reloads reloads;
  private final UnfollowedDdl unfollowed;
  private final UnloggedCascades cascades;
  private final Routes routes;
  private final Truncations truncations;
  private final JoiningTables joins;
  private final TargetSequences sequences;
  private long tableChangedAt = -1;

  public Router(
      String capture,
      TableMap map,
      Target target,
      Loading loading,
      Run run,
      Feeds feeds,
      PendingTransactions pending) {
    this.feeds = feeds;
    this.pending = pending;
    this.capture = capture;
    this.map = map;
    this.target = target;
    this.notes = run::note;
    tableStates = new TableStates(target.tableStates(), capture);
    tables =
        new Tables(
            capture,
            map,
            target,
            tableStates,
            loading.ownership(capture, tableStates::feeding),
            loading,
            run);
    pendingReloads = new PendingReloads(tables);
    renames = new TargetRenames(tables, new PendingRefits(tables));
    sequences = new TargetSequences(tables);
    reloads = new Reloads(tables, pendingReloads, sequences::setForLoad);
    unfollowed = new UnfollowedDdl(tables, pendingReloads, reloads, feeds);
    routes = new Routes(tables, pendingReloads, reloads, unfollowed, feeds, pending);
    truncations = new Truncations(tables, routes, pendingReloads, reloads, pending);
    joins = new JoiningTables(tables, routes, reloads);

    cascades = new UnloggedCascades(tables, pendingReloads, reloads, routes::forget);
  }

  public String capture() {
    return capture;
  }

  public TableStates tableStates() {
    return tableStates;
  }

  TargetSequences sequences() {
    return sequences;
  }

  /** Adds the steps for an entry of the open transaction. */
  public void route(Entry entry) {
    long csn = pending.csn();
    if (pending.sequence() <= tableStates.entriesCommittedOf(csn)) {
      return;
    }
    if (!(entry instanceof Entry.RowChange)) {
      tableChangedAt = csn;
      sequences.forget();
    }
    if (entry instanceof Entry.RowChange logged) {
      sequences.see(logged);
      Entry.RowChange change = Cascade.isSetOffBy(logged) ? cascades.judge(logged, csn) : logged;

      for (Routes.Route route :
          Feed.deletesFirst(routes.of(change.table(), csn), Routes.Route::feed, change, pending)) {
        if (route.awaitsReload()) {
          hold(change, route, csn);
        } else if (csn >= route.from()) {
          requireNonNull(route.feed()).add(change, pending, csn);
        }
      }
    } else if (entry instanceof Entry.Truncate truncate && feeds.diversionOf(csn) == null) {
      truncations.route(truncate, csn);
    } else if (entry instanceof Entry.SchemaChange change) {
      joins.onSchemaChange(change, csn);
    } else if (entry instanceof Entry.Ddl change && !isPast(change, csn)) {
      onDdl(change, csn);
    }
  }

  /** The open transaction has no more entries. */
  public void end() {
    unfollowed.judgeAll(pending.csn());
  }

  /** All before this position is committed, and no transaction is open. */
  public void between(long csn) {
    if (reloads.advance(csn)) {
      routes.forget();
      sequences.forget();
      sequences.followLoadedKeys();
    }
  }

  /**
   * Waits for the reload that was in the way, with all before this position committed. The router
   * is of no use afterwards. Where a part of that transaction is committed, the reload could not
   * end between two transactions, and is left to begin again.
   */
  public void await(ReloadInTheWay reload, long csn) throws InterruptedException {
    if (tableStates.entriesCommittedOf(reload.csn()) == 0) {
      reloads.complete(csn);
    }
  }

  /**
   * The trail is about to be read again from this position. Returns false if a table has changed
   * since then, so that the router is of no use; otherwise a reload goes on.
   */
  public boolean readAgain(long csn) {
    routes.forget();

    return tableChangedAt < csn
        && tableStates.unsavedBefore(Long.MAX_VALUE).stream().noneMatch(TableState::awaitsReload);
  }

  /** With no transaction open: ends any reload, before another router takes over. */
  public void handOver() {
    reloads.close();
    reloads.awaitAbandoned();
  }

  public boolean isReloading() {
    return reloads.isBusy();
  }

  @Override
  public void close() {
    reloads.close();
  }

  private void hold(Entry.RowChange change, Routes.Route route, long csn) {
    if (route.beingMerged() && change.operation() != Entry.Operation.INSERT) {
      throw new ReloadInTheWay(csn);
    }
    reloads.hold(change, pending.place());
    if (route.feed() != null && change.operation() != Entry.Operation.INSERT) {
      route.feed().add(change, pending, csn);
    }
  }

  /**
   * Whether a load has brought the table as it was later. A partitioned one is loaded by its parts.
   */
  private boolean isPast(Entry.Ddl change, long csn) {
    if (routes.startsAfter(change.before(), csn) || routes.startsAfter(change.table(), csn)) {
      return true;
    }
    Collection<TableState> states = tableStates.of(change.table());
    if (states.isEmpty() && !tableStates.isSettledAt(csn)) {
      states =
          tableStates.all().stream()
              .filter(
                  state ->
                      state.definition().ancestors().contains(change.before().name())
                          || state.definition().ancestors().contains(change.table().name()))
              .toList();
    }
    return !states.isEmpty() && states.stream().allMatch(state -> csn < state.since());
  }

  private void onDdl(Entry.Ddl change, long csn) {
    TableDefinition table = change.table();
    if (!map.maps(change.before().lineage()) && !map.maps(table.lineage())) {
      return;
    }
    routes.forget();
    reloads.disturb(change.before(), csn);
    reloads.disturb(table, csn);
    if (tables.keepsRecords()) {
      new RecordDdlFollower(tables, pendingReloads, reloads, feeds, pending).follow(change);
      new HandlerTables(tables, pendingReloads, reloads, pending).follow(change);
    } else if (map.params().ddl().isOn()) {
      fence(table, csn, pending.sequence() - 1);
      reloads.awaitAbandoned();
      new DdlFollower(tables, pendingReloads, reloads, renames, pending, change).follow();
      fence(table, csn, pending.sequence());
    } else if (!change.has(Alteration.CreateTable.class)) {
      if (change.has(Alteration.DropTable.class)) {
        tables
            .destinations(table.lineage())
            .forEach(to -> notes.accept(TableFaults.dropped(table.name(), to.target(), csn)));
      }
      unfollowed.add(change);
    } else if (!change.has(Alteration.PartitionBy.class)) {
      joins.onJoined(table, change.has(Alteration.Rewritten.class), csn);
    }
    // It may have become stale just now.
    reloads.disturb(change.before(), csn);
    reloads.disturb(table, csn);
  }

  /**
   * Writes what precedes an alteration. Where that would commit it, it is committed with its place.
   */
  private void fence(TableDefinition table, long csn, long entries) {
    pending.writeNow();
    if (target.schema().commitsByItself()) {
      tableStates.reach(table, csn, entries);
      pending.commitSoFar();
    }
  }
}
