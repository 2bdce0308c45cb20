package io.strait.node.replication.replicat;

import static java.util.stream.Collectors.toSet;

import io.strait.config.rules.Truncates;
import io.strait.node.replication.apply.Feed;
import io.strait.node.replication.apply.Step;
import io.strait.node.replication.apply.Steps;
import io.strait.node.replication.load.Reloads;
import io.strait.node.replication.tables.Ownership;
import io.strait.node.replication.tables.PendingReloads;
import io.strait.node.replication.tables.TableFaults;
import io.strait.node.replication.tables.Tables;
import io.strait.node.replication.transform.Destination;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Turns a source's truncate into steps. It deletes only the source table's own rows, and stops
 * where it cannot tell them from others.
 */
record Truncations(
    Tables tables, Routes routes, PendingReloads pendingReloads, Reloads reloads, Steps steps) {
  void route(Entry.Truncate truncate, long csn) {
    Set<TableName> emptied = new LinkedHashSet<>();
    for (TableDefinition table : truncate.tables()) {
      reloads.disturb(table, csn);
      for (Routes.Route route : routes.of(table, csn)) {
        Destination to = route.destination();
        Feed feed = route.feed();
        if (feed == null || csn < route.from() || to.truncates() == Truncates.IGNORE) {
          continue;
        }
        boolean whole =
            to.standsFor().equals(table.name())
                || truncate.wholeAncestors().contains(to.standsFor());
        Ownership.Standing standing = tables.ownership().of(table, to);
        boolean exact = standing instanceof Ownership.ExactCopy;
        boolean reachable = tables.loading().reaches(tables.capture());
        if (whole && (exact || isAskedFor(truncate, to))) {
          feed.truncateRecord(steps.place())
              .ifPresentOrElse(steps::add, () -> emptied.add(to.target()));
        } else if (standing instanceof Ownership.Archive && to.truncates() == Truncates.DEFAULT) {
          tables.run().note(TableFaults.truncateNotApplied(table.name(), to.target(), csn));
        } else if (reachable && (exact || (whole && standing instanceof Ownership.FilteredCopy))) {
          reload(table, to, exact, csn);
        } else if (tables
            .map()
            .params()
            .ddl()
            .skipsTruncateOf(to.target().schema(), to.target().name())) {
          tables.run().note(TableFaults.truncateSkipped(table.name(), to.target(), csn));
        } else if (tables.keepsRecords()
            || !(emptied.contains(to.target()) || routes.isEmptyByNow(to.target()))) {
          throw whole
              ? TableFaults.cannotTruncate(
                  table.name(),
                  to.target(),
                  whyNot(standing, to),
                  tables.loading().loadsAll(tables.capture()))
              : TableFaults.partlyTruncated(table.name(), to.target());
        }
      }
    }
    if (!emptied.isEmpty()) {
      steps.add(new Step.Truncate(List.copyOf(emptied)));
      if (tables.tableStates().voidLaterLoads(emptied, csn)) {
        routes.forget();
      }
    }
  }

  /**
   * A pipeline has GETTRUNCATES without the user's asking, so there it never deletes the rows of
   * other writers.
   */
  private boolean isAskedFor(Entry.Truncate truncate, Destination to) {
    if (to.truncates() == Truncates.GET
        && (tables.keepsRecords() || !tables.loading().loadsAll(tables.capture()))) {
      return true;
    }
    Set<Long> truncated =
        truncate.tables().stream().map(TableDefinition::sourceId).collect(toSet());
    return to.truncates() == Truncates.GET
        && (tables.isOwn(to)
            || (tables.ownership().otherProcessesAt(to.target()).isEmpty()
                && tables.tableStates().feeding(to.target()).stream()
                    .allMatch(state -> truncated.contains(state.sourceId()))));
  }

  private void reload(TableDefinition table, Destination to, boolean exact, long csn) {
    if (exact) {
      pendingReloads.markWhole(table, to, csn);
    } else {
      pendingReloads.mark(table, to.target(), csn);
    }
    reloads.disturb(table, csn);
    routes.forget();
  }

  private String whyNot(Ownership.Standing standing, Destination to) {
    return standing instanceof Ownership.Shared shared
        ? shared.why()
        : tables.ownership().rivalsAt(to).orElse("it has a filter, and its source is out of reach");
  }
}
