package io.strait.node.connector.mysql.capture.ddl;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.strait.node.spi.capture.JoinReason;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What one RENAME TABLE does to the captured tables. */
final class Renames {
  record Step(TableName from, TableName to) {}

  private final CapturedTables tables;
  private final long csn;
  private final List<Entry> entries = new ArrayList<>();

  Renames(CapturedTables tables, long csn) {
    this.tables = tables;
    this.csn = csn;
  }

  List<Entry> follow(List<Step> steps) {
    if (steps.stream().allMatch(step -> isCaptured(step.from()) && isCaptured(step.to()))) {
      steps.forEach(this::move);
    } else {
      followOutcome(steps);
    }
    return entries;
  }

  /**
   * Some names are not captured, as when a tool swaps in a copy that it has altered. A captured
   * name that ends up on another table is then the same table, rewritten.
   */
  private void followOutcome(List<Step> steps) {
    Map<TableName, TableName> origins = new LinkedHashMap<>();
    for (Step step : steps) {
      origins.put(step.to(), requireNonNullElse(origins.remove(step.from()), step.from()));
    }
    origins.entrySet().removeIf(names -> names.getKey().equals(names.getValue()));
    Set<TableName> known = tables.all().stream().map(SourceTable::name).collect(toSet());
    origins.forEach(
        (name, origin) -> {
          boolean vacated = !origins.containsKey(origin);
          if (known.contains(name)) {
            entries.add(tables.guess(tables.find(name).orElseThrow()));
            tables
                .find(origin)
                .filter(any -> vacated)
                .ifPresent(gone -> entries.add(tables.drop(gone)));
          } else if (vacated) {
            move(new Step(origin, name));
          } else if (tables.wants(name)) {
            entries.addAll(tables.adopt(name, csn, JoinReason.WITH_ROWS));
          }
        });
  }

  private void move(Step step) {
    Optional<SourceTable> found = tables.find(step.from());
    // Only a guess can have the new name already.
    found
        .flatMap(any -> tables.find(step.to()))
        .ifPresent(early -> entries.add(tables.drop(early)));
    if (found.isPresent()) {
      SourceTable was = found.get();
      SourceTable now =
          was.named(step.to())
              .with(
                  was.foreignKeys().stream()
                      .map(key -> ForeignKeys.afterRenameOfChild(key, step.from(), step.to()))
                      .toList());
      entries.add(
          tables.replace(was, now, List.of(new Alteration.RenameTable(step.from(), step.to()))));
    }
    tables.updateReferences(step.from(), step.to(), Map.of());
    Optional<SourceTable> moved = tables.find(step.to());
    if (moved.isEmpty() && tables.wants(step.to())) {
      entries.addAll(tables.adopt(step.to(), csn, JoinReason.WITH_ROWS));
    } else if (moved.isPresent() && (found.isEmpty() || csn < moved.get().guessedUntil())) {
      entries.add(tables.guess(moved.get()));
    }
  }

  private boolean isCaptured(TableName name) {
    return tables.wants(name) || tables.find(name).isPresent();
  }
}
