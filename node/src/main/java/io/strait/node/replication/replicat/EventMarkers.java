package io.strait.node.replication.replicat;

import io.strait.config.params.ReplicatParams;
import io.strait.config.rules.EventRule;
import io.strait.config.rules.EventRule.Action;
import io.strait.node.replication.apply.Lookups;
import io.strait.node.replication.apply.Step;
import io.strait.node.replication.apply.Steps;
import io.strait.node.replication.trail.OneOffLoads;
import io.strait.node.replication.transform.Discards;
import io.strait.node.replication.transform.Entries;
import io.strait.node.replication.transform.RowError;
import io.strait.node.replication.transform.RowTransform;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Tally;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Finds the changes that EVENTACTIONS are for, and acts on them. The rows of a load are no events.
 */
final class EventMarkers {
  private static final int MOST_KEPT_DEFINITIONS = 10_000;

  private record Watch(EventRule rule, RowTransform filter) {}

  private final ReplicatParams params;
  private final Halts halts;
  private final Run run;
  private final Lookups lookups;
  private final IdentityHashMap<TableDefinition, List<Watch>> compiled = new IdentityHashMap<>();
  private String capture = "";
  private Halts.@Nullable Halt halt;
  private boolean ignoresRest;
  private boolean hasRouted;

  EventMarkers(ReplicatParams params, RowTarget target, Halts halts, Run run) {
    this.params = params;
    this.halts = halts;
    this.run = run;
    lookups = new Lookups(target, run);
  }

  void begin(String ofCapture) {
    capture = ofCapture;
    halt = null;
    ignoresRest = false;
    hasRouted = false;
  }

  /** Returns whether the MAP statements are to have the entry. */
  boolean pass(Entry entry, TableMap map, Steps steps) {
    if (params.events().isEmpty() || OneOffLoads.isLoad(capture)) {
      return true;
    }
    if (entry instanceof Entry.RowChange change && !ignoresRest) {
      for (Watch watch : watchesOf(change.table())) {
        if (isEvent(watch, change, steps)) {
          act(watch.rule(), change, steps);
        }
      }
    }
    hasRouted =
        hasRouted || Entries.tablesOf(entry).stream().anyMatch(table -> map.maps(table.lineage()));
    return !ignoresRest;
  }

  /**
   * To be called before the transaction can commit. Returns whether the replicat halts after it.
   */
  boolean end() {
    if (halt != null) {
      halts.expect(halt);
    }
    return halt != null;
  }

  boolean watches(TableDefinition table) {
    return !watchesOf(table).isEmpty();
  }

  private boolean isEvent(Watch watch, Entry.RowChange change, Steps steps) {
    try {
      return watch
              .filter()
              .map(
                  change,
                  steps.place(),
                  null,
                  (lookup, values) -> lookups.run(lookup, values, steps),
                  new ArrayList<>())
          == RowTransform.Outcome.MAPPED;
    } catch (RowError failure) {
      if (!watch.rule().onlyWatches()) {
        return false; // the MAP statement meets the same error, and has its REPERROR
      }
      throw new Fault(
          failure.code(),
          Fault.sentence(
              "The "
                  + describe(change)
                  + " cannot be tested for an event: "
                  + failure.getMessage()),
          "Change the statement with the EVENTACTIONS, then START the replicat.");
    }
  }

  private void act(EventRule rule, Entry.RowChange change, Steps steps) {
    Place place = steps.place();
    String event = "the " + describe(change) + " at " + Position.format(place.csn());
    if (rule.has(Action.LOG)) {
      run.note("EVENTACTIONS has met " + event + ".");
    }
    if (rule.has(Action.ABORT)) {
      run.discard(
          List.of(
              Discards.bounded(change, place, params.name(), "EVENTACTIONS has aborted at it.")));
      throw new Fault(
          Code.MAPPING_FAILED,
          "EVENTACTIONS asks for an abend at the " + describe(change) + ".",
          "To apply it, remove ABORT and START the replicat. START "
              + params.name()
              + ", SKIPTRANSACTION leaves out its whole transaction.");
    }
    if (rule.has(Action.IGNORE_TRANSACTION)) {
      if (hasRouted) {
        throw new Fault(
            Code.MAPPING_FAILED,
            "IGNORE TRANSACTION needs its event first in the transaction, and other changes precede the "
                + describe(change)
                + ".",
            "To leave out that transaction, START " + params.name() + ", SKIPTRANSACTION.");
      }
      ignoresRest = true;
    }
    if (rule.onlyWatches()) {
      TableName table = change.table().name();
      steps.add(
          rule.has(Action.DISCARD)
              ? new Step.Note(
                  table,
                  Tally.Kind.DISCARDED,
                  Discards.of(change, place, params.name(), "EVENTACTIONS discards it."))
              : new Step.Note(table, Tally.Kind.IGNORED, null));
    }
    if (rule.has(Action.STOP) || (rule.has(Action.SUSPEND) && halt == null)) {
      halt =
          new Halts.Halt(
              capture,
              place.csn(),
              !rule.has(Action.STOP),
              "EVENTACTIONS asked for that after the transaction with " + event + ".");
    }
  }

  /** Viewers read this, so it has no values of a table that only whole rows identify. */
  private static String describe(Entry.RowChange change) {
    return change.operation().name().toLowerCase(Locale.ROOT)
        + (change.table().key().isEmpty() ? "" : " of key " + Discards.keyOf(change))
        + " in "
        + change.table().name();
  }

  /** An exclusion keeps a table from the target, and only from a wildcard's events. */
  private List<Watch> watchesOf(TableDefinition table) {
    if (compiled.size() > MOST_KEPT_DEFINITIONS) {
      compiled.clear();
    }
    return compiled.computeIfAbsent(
        table,
        any ->
            params.events().stream()
                .filter(rule -> Selection.matches(rule.source(), table.lineage()))
                .filter(
                    rule ->
                        !rule.source().isWildcard()
                            || !Selection.matchesAny(params.excluded(), table.lineage()))
                .map(
                    rule ->
                        new Watch(
                            rule,
                            new RowTransform(
                                table, rule.asMap(), table.name(), null, params.name())))
                .toList());
  }
}
