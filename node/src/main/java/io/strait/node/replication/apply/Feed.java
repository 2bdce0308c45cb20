package io.strait.node.replication.apply;

import io.strait.config.rules.ErrorRules;
import io.strait.config.rules.MapRule;
import io.strait.node.replication.transform.Discards;
import io.strait.node.replication.transform.RowError;
import io.strait.node.replication.transform.RowTransform;
import io.strait.node.replication.transform.expression.LastError;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.table.Cascade;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Tally;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One MAP statement, compiled for one source table: it turns that table's changes into steps. */
public final class Feed {
  private final Feeds feeds;
  private final MapRule rule;
  private final RowTransform mapping;
  private final Writers writers;
  private final @Nullable Feed exceptions;
  private final RowErrorHandler handling;
  private final Lookups lookups;
  private final Map<String, Consumer<Entry.RowChange>> repeaters = new HashMap<>();

  /** Set if changes go to the target just as they are, and any error stops the replicat. */
  private final @Nullable TableWriter plain;

  Feed(
      Feeds feeds, MapRule rule, RowTransform mapping, Writers writers, @Nullable Feed exceptions) {
    this.feeds = feeds;
    this.rule = rule;
    this.mapping = mapping;
    this.writers = writers;
    this.exceptions = exceptions;
    handling = new RowErrorHandler(this, rule, feeds);
    lookups = new Lookups(feeds.target(), feeds.run());
    plain =
        mapping.changesNothing() && !handling.handlesAnything()
            ? writers.whole().orElse(null)
            : null;
  }

  Optional<TableWriter> plain() {
    return Optional.ofNullable(plain);
  }

  public void add(Entry.RowChange change, Steps steps, long csn) {
    Diversion diversion = feeds.diversionOf(csn);
    if (diversion != null) {
      divert(new Step.Cause(this, change, steps.place()), diversion, steps);
    } else if (plain != null) {
      steps.add(new Step.Change(Writers.cascading(plain, change), change));
    } else {
      add(new Step.Cause(this, change, steps.place()), null, steps);
    }
    if (diversion == null
        && Cascade.isSetOffBy(change)
        && feeds.target().cascading() == RowTarget.Cascading.REPEATED) {
      Consumer<Entry.RowChange> repeater =
          repeaters.computeIfAbsent(
              change.tokens().get(Cascade.TOKEN),
              any -> feeds.target().repeater(change.table(), Cascade.setOffBy(change)));
      steps.add((target, ledger) -> repeater.accept(change));
    }
  }

  /** {@code error} is what made the change an exception of another MAP statement. */
  private void add(Step.Cause cause, @Nullable Rejection error, Steps steps) {
    List<Entry.RowChange> mapped = new ArrayList<>(2);
    try {
      RowTransform.Outcome outcome =
          mapping.map(
              cause.change(),
              cause.place(),
              error == null
                  ? null
                  : new LastError(error.numberOrState(), String.valueOf(error.getMessage())),
              (lookup, values) -> lookups.run(lookup, values, steps),
              mapped);
      if (outcome == RowTransform.Outcome.FILTERED) {
        steps.add(new Step.Note(table(), Tally.Kind.FILTERED, null));
      } else if (outcome == RowTransform.Outcome.UNTESTABLE) {
        feeds.run().note(Discards.untestable());
        steps.add(discarded(cause, Discards.UNTESTABLE));
      }
    } catch (RowError failure) {
      steps.add(
          new UnmappedChange(
              cause,
              new Rejection(
                  failure.code(),
                  failure.number(),
                  failure.sqlState(),
                  String.valueOf(failure.getMessage()))));
      return;
    }
    if (mapping.takeConverted()) {
      steps.add(new Step.Note(table(), Tally.Kind.CONVERSIONS, null));
    }
    boolean handled = error == null && handling.handlesAnything();
    mapped.forEach(
        change ->
            steps.add(writers.step(change, cause.place(), handled ? cause : null, defaulted())));
  }

  private void divert(Step.Cause cause, Diversion diversion, Steps steps) {
    Rejection rejection = diversion.rejection();
    if (mapping.filtersOut(cause.change(), cause.place())) {
      steps.add(new Step.Note(table(), Tally.Kind.FILTERED, null));
    } else if (diversion.response().action() == ErrorRules.Action.TRANSDISCARD) {
      steps.add(discarded(cause, "Its transaction was discarded: " + rejection.getMessage()));
    } else if (!except(cause, rejection, steps)) {
      throw diversion.fault();
    }
  }

  /** Adds the steps of its exceptions MAP. Returns false if it has none. */
  boolean except(Step.Cause cause, Rejection error, Steps steps) {
    if (exceptions != null) {
      exceptions.add(new Step.Cause(exceptions, cause.change(), cause.place()), error, steps);
      steps.add(new Step.Note(table(), Tally.Kind.EXCEPTIONS, null));
    }
    return exceptions != null;
  }

  Step discarded(Step.Cause cause, String reason) {
    return new Step.Note(
        table(),
        Tally.Kind.DISCARDED,
        Discards.of(cause.change(), cause.place(), table().toString(), reason));
  }

  /** For a target that keeps records; any other gets one step for all of a statement's tables. */
  public Optional<Step> truncateRecord(Place place) {
    return writers.truncateRecord(place);
  }

  /** Whether the target's row must be read before this change is made. */
  boolean compares(Entry.RowChange change) {
    return change.operation() != Entry.Operation.INSERT && !rule.conflicts().compared().isEmpty();
  }

  /** The insert of a row in the target's layout. */
  Step.Change insertion(Row row) {
    return writers.insertion(row, null, defaulted());
  }

  private Set<String> defaulted() {
    return mapping.defaulted();
  }

  TableDefinition output() {
    return mapping.output();
  }

  public RowErrorHandler handling() {
    return handling;
  }

  TableName table() {
    return writers.table();
  }

  /**
   * The order in which several statements take an update. Where it moves a row from the filter of
   * one to that of another with the same target, the delete must come before the insert.
   */
  public static <T> List<T> deletesFirst(
      List<T> all, Function<T, @Nullable Feed> feedOf, Entry.RowChange change, Steps steps) {
    if (all.size() < 2 || change.operation() != Entry.Operation.UPDATE) {
      return all;
    }
    List<T> ordered = new ArrayList<>(all.size());
    int deletes = 0;
    for (T each : all) {
      Feed feed = feedOf.apply(each);
      boolean first = feed != null && feed.mapping.takesRowOut(change, steps.place());
      ordered.add(first ? deletes++ : ordered.size(), each);
    }
    return ordered;
  }
}
