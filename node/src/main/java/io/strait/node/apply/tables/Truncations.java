package io.strait.node.apply.tables;

import io.strait.config.rules.Truncates;
import io.strait.node.apply.TableState;
import io.strait.node.apply.steps.Feed;
import io.strait.node.apply.steps.Step;
import io.strait.node.apply.steps.Steps;
import io.strait.node.transform.Destination;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a source's truncate into steps. It empties only a target that has no other rows, unless
 * told to.
 */
record Truncations(
    Tables tables, Routes routes, Staleness staleness, Reloads reloads, Steps steps) {
  void route(Entry.Truncate truncate, long csn) {
    Set<TableName> emptied = new LinkedHashSet<>();
    for (TableDefinition table : truncate.tables()) {
      reloads.disturb(table, csn);
      for (Routes.Route route : routes.of(table, csn)) {
        Destination to = route.destination();
        Feed feed = route.feed();
        if (feed == null
            || (csn < route.cut() && route.cut() != TableState.STALE)
            || to.truncates() == Truncates.IGNORE) {
          continue;
        }
        Optional<Step> record = feed.truncateRecord(steps.place());
        boolean whole =
            to.standsFor().equals(table.name())
                || truncate.wholeAncestors().contains(to.standsFor());
        if (whole
            && record.isPresent()
            && (to.truncates() == Truncates.GET || tables.isMirror(table, to))) {
          steps.add(record.get());
        } else if (to.truncates() == Truncates.DEFAULT
            && !(record.isPresent() && tables.isMirror(table, to))
            && (!to.isMirror()
                || table.partial()
                || tables.target().isFedByAnotherProcess(to.target()))) {
          tables.run().note(TableFaults.truncateNotApplied(table.name(), to.target(), csn));
        } else if (whole) {
          emptied.add(to.target());
        } else if (tables.loading().reaches(tables.capture()) && tables.isMirror(table, to)) {
          staleness.markWhole(table, to, csn);
          reloads.disturb(table, csn);
          routes.forget();
        } else {
          throw TableFaults.partlyTruncated(table.name(), to.target());
        }
      }
    }
    if (!emptied.isEmpty()) {
      steps.add(new Step.Truncate(List.copyOf(emptied)));
      if (tables.memory().voidLaterLoads(emptied, csn)) {
        routes.forget();
      }
    }
  }
}
