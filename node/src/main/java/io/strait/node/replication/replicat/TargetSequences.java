package io.strait.node.replication.replicat;

import io.strait.config.rules.Shaping;
import io.strait.node.replication.tables.Tables;
import io.strait.node.replication.transform.Destination;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;

/**
 * Keeps the target's sequences up with the source's. It leaves alone those of a table that somebody
 * else writes too, who may keep to other numbers.
 *
 * <p>Invariant: a value is set before the rows that came with it are committed.
 */
final class TargetSequences {
  private static final Duration LOOK_AGAIN_AFTER = Duration.ofSeconds(10);

  private final Tables tables;
  private final HighestKeys keys;
  private final Map<TableName, SequenceValue> waiting = new LinkedHashMap<>();

  // By the source's names, until a table changes.
  private final Map<TableName, Optional<SequenceValue>> places = new HashMap<>();
  private final Map<TableName, SequenceValue> set = new HashMap<>();

  /** Values that wait until a load, a cutover or an operator may have made their sequences. */
  private final Map<TableName, SequenceValue> lacking = new HashMap<>();

  /** By source table, the last load whose keys have been followed. */
  private final Map<Long, Long> loads = new HashMap<>();

  private long lookedAt;

  TargetSequences(Tables tables) {
    this.tables = tables;
    keys = new HighestKeys(tables.target()::countsKeysOf);
    lookedAt = tables.run().time().nanos();
  }

  void take(Entry.Sequences sequences) {
    for (SequenceValue value :
        tables.keepsRecords() ? List.<SequenceValue>of() : sequences.values()) {
      (lacking.containsKey(value.name()) ? lacking : waiting)
          .merge(value.name(), value, (earlier, later) -> later.after(earlier.previous()));
    }
  }

  void see(Entry.RowChange change) {
    keys.see(change);
  }

  /** With no transaction open. A quiet source may never put these values into the trail. */
  void setForLoad(List<SequenceValue> values) {
    if (!values.isEmpty() && !tables.keepsRecords()) {
      forget();
      take(new Entry.Sequences(values));
      write();
      tables.target().rollback(); // frees their locks, and undoes no value
    }
  }

  /**
   * With no transaction open. A load's rows are not in the trail, so the target is asked for their
   * keys.
   */
  void followLoadedKeys() {
    List<LongFunction<SequenceValue>> counters = new ArrayList<>();
    for (TableState state : tables.tableStates().all()) {
      if (state.loadedThrough() > loads.getOrDefault(state.sourceId(), 0L)) {
        loads.put(state.sourceId(), state.loadedThrough());
        keys.counterOf(state.definition()).ifPresent(counters::add);
      }
    }
    List<SequenceValue> highest = new ArrayList<>();
    for (LongFunction<SequenceValue> counter : counters) {
      placeOf(counter.apply(0)).stream()
          .flatMap(place -> place.uses().stream().limit(1))
          .flatMapToLong(use -> tables.target().highestCounted(use).stream())
          .mapToObj(counter)
          .forEach(highest::add);
      tables.target().rollback(); // frees the table's lock
    }
    setForLoad(highest);
  }

  void lookAgain() {
    waiting.putAll(lacking);
    lacking.clear();
    lookedAt = tables.run().time().nanos();
  }

  void forget() {
    places.clear();
    set.clear();
    lookAgain();
  }

  void write() {
    take(new Entry.Sequences(keys.take()));
    if (tables.run().time().nanos() - lookedAt > LOOK_AGAIN_AFTER.toNanos()) {
      lookAgain();
    }
    if (waiting.isEmpty()) {
      return;
    }
    Map<SequenceValue, SequenceValue> sources = new LinkedHashMap<>();
    for (SequenceValue value : waiting.values()) {
      if (!value.standsLike(set.get(value.name()))) {
        places
            .computeIfAbsent(value.name(), any -> placeOf(value))
            .ifPresent(place -> sources.put(value.placedAt(place.name(), place.uses()), value));
      }
    }
    Set<SequenceValue> found =
        sources.isEmpty()
            ? Set.of()
            : Set.copyOf(tables.target().follow(List.copyOf(sources.keySet()), tables.run()::note));
    sources.forEach(
        (there, value) -> {
          if (found.contains(there)) {
            set.put(value.name(), value);
          } else {
            lacking.put(value.name(), value);
          }
        });
    waiting.clear();
  }

  private Optional<SequenceValue> placeOf(SequenceValue value) {
    List<SequenceValue.Use> uses = new ArrayList<>();
    for (SequenceValue.Use use : value.uses()) {
      for (Destination to : tables.destinations(List.of(use.table()))) {
        Shaping.ColumnMap columns = to.rule().shaping().columns();
        if ((to.exists() && !tables.isOwn(to))
            || tables.ownership().otherSiteAt(to.target()).isPresent()) {
          return Optional.empty();
        } else if (columns == null || columns.copies(use.column())) {
          uses.add(new SequenceValue.Use(to.target(), use.column()));
        }
      }
    }
    Optional<TableName> mapped =
        tables.map().targetsAsWritten(List.of(value.name())).stream().findFirst();
    Optional<TableName> name =
        mapped
            .or(
                () ->
                    uses.stream()
                        .findFirst()
                        .map(use -> new TableName(use.table().schema(), value.name().name())))
            .or(() -> besidePipeline(value.name()));
    boolean wanted =
        !uses.isEmpty()
            || value.uses().isEmpty()
            || Selection.of(tables.map().params()).namesExactly(value.name());
    return name.filter(
            there ->
                wanted
                    && !tables.map().excludes(List.of(value.name()))
                    && tables.ownership().otherSiteAt(there).isEmpty())
        .map(there -> value.placedAt(there, uses));
  }

  /** A pipeline's sequences go where the tables of their schema go. */
  private Optional<TableName> besidePipeline(TableName sequence) {
    return tables.map().params().maps().stream()
        .filter(
            rule ->
                tables.loading().loadsAll(tables.capture())
                    && rule.source().schema().matches(sequence.schema()))
        .findFirst()
        .map(
            rule ->
                new TableName(
                    rule.target().schema().filledWith(sequence.schema()), sequence.name()));
  }
}
