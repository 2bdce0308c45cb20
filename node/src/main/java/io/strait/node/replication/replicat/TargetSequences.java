package io.strait.node.replication.replicat;

import io.strait.config.rules.Shaping;
import io.strait.node.replication.tables.Tables;
import io.strait.node.replication.transform.Destination;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps the target's sequences up with the source's. It leaves alone those of a table that somebody
 * else writes too, who may keep to other numbers.
 *
 * <p>Invariant: a value is set before the rows that came with it are committed.
 */
final class TargetSequences {
  private final Tables tables;
  private final Map<TableName, SequenceValue> waiting = new LinkedHashMap<>();

  // By the source's names, until a table changes.
  private final Map<TableName, Optional<SequenceValue>> places = new HashMap<>();
  private final Map<TableName, SequenceValue> set = new HashMap<>();

  /** Looked for again at a barrier, by when a load or an operator may have made them. */
  private final Set<TableName> lacking = new HashSet<>();

  TargetSequences(Tables tables) {
    this.tables = tables;
  }

  void take(Entry.Sequences sequences) {
    for (SequenceValue value :
        tables.keepsRecords() ? List.<SequenceValue>of() : sequences.values()) {
      if (!lacking.contains(value.name())) {
        waiting.merge(value.name(), value, (earlier, later) -> later.after(earlier.previous()));
      }
    }
  }

  void lookAgain() {
    lacking.clear();
  }

  void forget() {
    places.clear();
    set.clear();
    lookAgain();
  }

  void write() {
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
            places.remove(value.name());
            lacking.add(value.name());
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
