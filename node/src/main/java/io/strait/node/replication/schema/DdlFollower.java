package io.strait.node.replication.schema;

import io.strait.config.rules.DdlRules;
import io.strait.node.replication.apply.Steps;
import io.strait.node.replication.load.Reloads;
import io.strait.node.replication.refit.PendingRefits;
import io.strait.node.replication.refit.TargetRenames;
import io.strait.node.replication.tables.Ownership;
import io.strait.node.replication.tables.PendingReloads;
import io.strait.node.replication.tables.SafeAlterations;
import io.strait.node.replication.tables.TableFaults;
import io.strait.node.replication.tables.TableStates;
import io.strait.node.replication.tables.Tables;
import io.strait.node.replication.transform.DdlWords;
import io.strait.node.replication.transform.Destination;
import io.strait.node.spi.apply.SchemaEditor;
import io.strait.node.spi.apply.TableState;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Follows one change to a source table, at its place in the open transaction. While a table is
 * stale its old rows may not take an alteration, so those are deferred to its reload.
 */
public final class DdlFollower {
  private final Tables tables;
  private final TableStates tableStates;
  private final PendingReloads pendingReloads;
  private final PendingRefits refits;
  private final Reloads reloads;
  private final Steps steps;
  private final DdlRules rules;
  private final TargetTables targets;
  private final Entry.Ddl change;
  private final TableDefinition before;
  private final TableDefinition table;
  private final long csn;

  public DdlFollower(
      Tables tables,
      PendingReloads pendingReloads,
      Reloads reloads,
      TargetRenames renames,
      Steps steps,
      Entry.Ddl change) {
    this.tables = tables;
    this.pendingReloads = pendingReloads;
    this.reloads = reloads;
    this.steps = steps;
    this.change = change;
    tableStates = tables.tableStates();
    rules = tables.map().params().ddl();
    before = change.before();
    table = change.table();
    csn = steps.place().csn();
    refits = new PendingRefits(tables);
    targets = new TargetTables(tables, pendingReloads, renames, steps);
  }

  public void follow() {

    if (change.has(Alteration.CreateTable.class)) {
      for (Destination to : tables.destinations(table.lineage())) {
        if (!refits.covers(table, to)) {
          arrive(change, to);
        }
      }
    } else {
      if (change.has(Alteration.DropTable.class) || !before.name().equals(table.name())) {
        targets.noteDeparture(before);
      }
      requestRefits();
      refits.of(before).forEach(this::followBeforeRefit);
      followInPlace();
    }
    refits.record(change, csn);
  }

  /** A change can be followed only on a table that has had all the earlier ones. */
  private void requestRefits() {
    // With no event triggers, a partition can be seen under its parent's name before that one's new
    // name is.
    boolean inFamily =
        refits.isInFamilyOf(before)
            || refits.isInFamilyOf(table)
            || table.ancestors().contains(table.name());
    for (Destination to : targets.placesOf(before)) {
      Optional<TableState> known = tableStates.of(before, to.target());
      boolean outOfStep =
          known
              .filter(
                  state ->
                      !change.has(Alteration.DropTable.class)
                          && refits.hasOtherColumns(state, before))
              .isPresent();
      if ((inFamily || outOfStep)
          && to.exists()
          && (known.isPresent() || to.standsFor().equals(before.name()))) {
        refits.request(before, to, csn);
      }
    }
  }

  /**
   * Its name is kept up, and so are its types and the bounds that it frees, which other tables
   * need.
   */
  private void followBeforeRefit(TableState state) {
    if (state.isUnplaced()) {
      if (change.has(Alteration.DropTable.class)) {
        tableStates.learn(state.retired(), csn);
      }
      return;
    }
    Destination to =
        refits
            .placeOf(state, before)
            .filter(
                its ->
                    its.exists()
                        && its.standsFor().equals(before.name())
                        && refits.hasOwnTable(state))
            .orElse(null);
    if (to == null) {
      return;
    } else if (change.has(Alteration.DropTable.class)) {
      drop(to);
      return;
    }
    List<Alteration> taken = DdlWords.taken(change, to.target(), rules);
    taken.stream()
        .filter(
            each ->
                isOfType(each)
                    || each instanceof Alteration.Detach
                    || each.equals(new Alteration.SetRowSecurity(true)))
        .forEach(each -> targets.follow(to, each, change));
    if (taken.stream().anyMatch(Alteration.RenameTable.class::isInstance)) {
      targets.rename(change, to, true);
    }
  }

  private void followInPlace() {
    List<Destination> earlier = tables.destinations(before.lineage());
    for (Destination to : targets.placesOf(before)) {
      if (!to.exists() && !isRenamedAlready(to)) {
        continue;
      }
      if (!to.standsFor().equals(before.name())) {
        followThroughParent(to);
      } else if (change.has(Alteration.DropTable.class)) {
        drop(to);
      } else {
        alter(to);
      }
    }
    if (!change.has(Alteration.DropTable.class)
        && !before.lineage().equals(table.lineage())
        && refits.of(table).isEmpty()) {
      for (Destination to : tables.destinations(table.lineage())) {
        if (tableStates.of(table, to.target()).isPresent()
            && !to.standsFor().equals(table.name())) {
          remember(to.target()); // its parent's target has been renamed before it
        } else if (tableStates.of(table, to.target()).isEmpty() && isNew(to, earlier)) {
          if (tables.loading().reaches(tables.capture())
              && tableStates.of(table).isEmpty()
              && table.ancestors().isEmpty()
              && (!to.exists() || tableStates.hadNamesake(table, to.target()))) {
            refits.awaitPlace(table, to, csn); // whose snapshot describes all of it
          } else {
            arrive(
                new Entry.Ddl(
                    table,
                    table,
                    List.of(new Alteration.CreateTable(), new Alteration.Rewritten())),
                to);
          }
        }
      }
    }
  }

  /** Where DDL commits by itself, a crash can come between a rename and its checkpoint. */
  private boolean isRenamedAlready(Destination to) {
    return !before.name().equals(table.name())
        && tableStates.of(before, to.target()).isPresent()
        && tables.destinations(table.lineage()).stream()
            .anyMatch(now -> now.exists() && now.standsFor().equals(table.name()));
  }

  /** Whether the table has come under a MAP statement, or out from its parent's target. */
  private boolean isNew(Destination to, List<Destination> earlier) {
    boolean leftFlat =
        change.has(Alteration.Detach.class)
            && earlier.stream().noneMatch(was -> was.standsFor().equals(before.name()));
    return leftFlat
        || earlier.isEmpty()
        || (change.has(Alteration.Attach.class)
            && earlier.stream().noneMatch(was -> was.rule().equals(to.rule())));
  }

  private void arrive(Entry.Ddl creation, Destination wanted) {
    if (refits.isInFamilyOf(table) && tableStates.of(table, wanted.target()).isEmpty()) {
      refits.awaitPlace(table, wanted, csn);
      return;
    }
    Optional<TableState> known = tableStates.of(table, wanted.target());
    boolean returns = known.isPresent();
    if (returns
        && wanted.exists()
        && wanted.standsFor().equals(table.name())
        && refits.request(known.get().definition(), wanted, csn)) {
      return; // its columns may have changed while it was not captured
    }
    Destination to = targets.create(creation, wanted).orElse(null);
    boolean lacksRows = creation.has(Alteration.Rewritten.class);
    if (refits.covers(table, wanted)) {
      return;
    } else if (to == null) {
      if (lacksRows) {
        tables.stopAt(
            creation,
            new Alteration.CreateTable(),
            wanted,
            csn,
            TableFaults.missing(table.name(), wanted.target()));
      }
      return;
    }
    boolean reachable = tables.loading().reaches(tables.capture());
    tableStates.learn(table, to.target(), csn);
    if (returns || (lacksRows && (reachable || !tables.isFilledByHand(to)))) {
      reload(to, !returns);
    } else if (pendingReloads.covering(table, to).isPresent()) {
      pendingReloads.mark(table, to.target(), csn);
    }
  }

  /** The target has one table for the whole partitioned one, which has had its own description. */
  private void followThroughParent(Destination to) {
    if (change.has(Alteration.Detach.class) || change.has(Alteration.DropTable.class)) {
      boolean stale =
          tableStates.of(before, to.target()).filter(TableState::awaitsReload).isPresent();
      tableStates
          .of(before, to.target())
          .ifPresent(state -> tableStates.learn(state.retired(), csn));
      if (stale || takes(Alteration.Detach.class, to)) {
        if (!tables.isExactCopy(before, to)) {
          refuseRowsLeftBehind(to);
        } else if (reloads.mayFollow(change, to, csn)) {
          pendingReloads.markWhole(before, to, csn);
        }
      }
    } else {
      if (!before.name().equals(table.name())) {
        targets.freeNameOf(table, to);
      }
      remember(to.target());
      if (takes(Alteration.Rewritten.class, to)) {
        reload(to, false);
      }
    }
  }

  private void drop(Destination to) {
    boolean exact = tables.isExactCopy(before, to);
    for (Alteration alteration : DdlWords.taken(change, to.target(), rules)) {
      if (alteration instanceof Alteration.Detach && (exact || leavesWhole(to))) {
        targets.follow(to, alteration, change);
      } else if (alteration instanceof Alteration.Inherit && exact) {
        Optional.ofNullable(targets.withTargetNames(alteration, before, to))
            .ifPresent(leave -> targets.follow(to, leave, change));
      } else if (alteration instanceof Alteration.DropTable
          && exact
          && rules.appliesDrops()
          && targets.follow(to, alteration, change) == SchemaEditor.Outcome.DONE) {
        tableStates.feeding(to.target()).forEach(state -> tableStates.learn(state.retired(), csn));
        return;
      }
    }
    tableStates.feeding(to.target()).stream()
        .filter(state -> state.isOfWholeParent())
        .forEach(state -> tableStates.learn(state.retired(), csn));
    tableStates.learn(
        TableState.met(tables.capture(), table.named(table.name(), List.of()), to.target(), csn),
        csn);
    tables.run().note(TableFaults.dropped(table.name(), to.target(), csn));
  }

  private void alter(Destination earlier) {
    List<Alteration> taken = DdlWords.taken(change, earlier.target(), rules);
    Destination holder =
        earlier.exists() ? earlier : earlier.keptAt(earlier.target(), before.name());
    boolean own = tables.isOwn(holder);
    boolean exact = tables.isExactCopy(table, holder);
    boolean stale = pendingReloads.covering(before, earlier).isPresent();
    Destination to = earlier;
    if (!before.name().equals(table.name())) {
      to =
          targets
              .rename(
                  change,
                  earlier,
                  own && taken.stream().anyMatch(Alteration.RenameTable.class::isInstance))
              .orElse(null);
      if (to == null) {
        return;
      }
    }
    stale |= taken.contains(new Alteration.Rewritten()) && reload(to, false);
    boolean inherits = targets.inheritsColumns(before, to);
    List<Alteration> deferred = new ArrayList<>();
    for (Alteration told : taken) {
      Alteration alteration =
          told instanceof Alteration.Detach && !exact && leavesWhole(to)
              ? told
              : targets.withTargetNames(
                  SafeAlterations.of(told, change, to.rule(), own).orElse(null), table, to);
      if (alteration instanceof Alteration.RenameType && stale) {
        refits.request(before, to, csn); // a deferred change may name the type
      }
      if (alteration == null
          || (inherits && SafeAlterations.changesColumns(told))
          || (targets.awaitsRefit(table, to) && !isOfType(alteration))) {
        continue;
      }
      if (alteration instanceof Alteration.Detach) {
        detach(to, alteration, stale);
      } else if (alteration instanceof Alteration.Attach attach
          && !targets.canAttach(to.target(), attach, change)) {
        targets.dissolve(change, to).ifPresent(parent -> reload(parent, true));
        return;
      } else if (exact
          && !holdsAtOnce(alteration)
          && (stale
              || pendingReloads.isBelow(before.name())
              || (alteration instanceof Alteration.Attach && pendingReloads.isInFamilyOf(table)))) {
        deferred.add(
            alteration instanceof Alteration.AddColumn add
                ? new Alteration.AddColumn(add.column(), null)
                : alteration);
      } else if (targets.follow(to, alteration, change) == SchemaEditor.Outcome.NEEDS_RELOAD) {
        reload(to, false);
      }
    }
    if (!deferred.isEmpty() && !targets.awaitsRefit(table, to)) {
      pendingReloads.defer(new Entry.Ddl(before, table, deferred), to.target(), csn);
    }
    remember(to.target());
  }

  /**
   * Whether a partition that is no exact copy is to leave its parent with all its rows. That
   * deletes none, so it is enough that nobody else writes it.
   */
  private boolean leavesWhole(Destination to) {
    if (tables.ownership().of(before, to) instanceof Ownership.Archive) {
      return false;
    } else if (tables.isOwn(to)) {
      return true;
    }
    refuseRowsLeftBehind(to);
    return false;
  }

  private void refuseRowsLeftBehind(Destination to) {
    steps.writeNow();
    Ownership.Standing standing = tables.ownership().of(before, to);
    if (!(standing instanceof Ownership.Archive) && !tables.target().isEmpty(to.target())) {
      String why = standing instanceof Ownership.Shared shared ? shared.why() : "it has a filter";
      tables.stopAt(
          change,
          new Alteration.Detach(to.standsFor()),
          to,
          csn,
          TableFaults.partitionLeft(before.name(), to.target(), why));
    }
  }

  /** At once, since another partition may take its bounds. */
  private void detach(Destination to, Alteration detach, boolean stale) {
    boolean wasAttached = targets.follow(to, detach, change) == SchemaEditor.Outcome.DONE;
    if (stale) {
      pendingReloads.leaveParents(before, to.target(), wasAttached, csn);
    }
  }

  /** What other tables depend on, and no stale row can refuse. */
  private static boolean holdsAtOnce(Alteration alteration) {
    return (alteration instanceof Alteration.Inherit inherit && !inherit.inherits())
        || alteration instanceof Alteration.SetRowSecurity
        || isOfType(alteration);
  }

  private static boolean isOfType(Alteration alteration) {
    return alteration instanceof Alteration.SetLabels
        || alteration instanceof Alteration.OfAttribute
        || alteration instanceof Alteration.RenameLabel
        || alteration instanceof Alteration.RenameType
        || alteration instanceof Alteration.CreateType;
  }

  /** For a replicat that loads, a state says that the table has been loaded. */
  private void remember(TableName target) {
    if (tableStates.of(table, target).isPresent() || !tables.loading().loadsAll(tables.capture())) {
      tableStates.learn(table, target, csn);
    }
  }

  private boolean takes(Class<? extends Alteration> kind, Destination to) {
    return DdlWords.taken(change, to.target(), rules).stream().anyMatch(kind::isInstance);
  }

  /** Returns whether the table is now stale. The rows of a new one can be added to any target. */
  private boolean reload(Destination to, boolean isNew) {
    boolean history =
        !isNew && pendingReloads.keepsHistory(to) && tables.target().isEmpty(to.target());
    boolean marks =
        !history
            && ((isNew && tables.loading().reaches(tables.capture()))
                || reloads.mayFollow(change, to, csn));
    if (marks) {
      pendingReloads.mark(table, to.target(), csn);
    }
    return marks;
  }
}
