package io.strait.node.apply;

import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The target's table states for one capture, and what has been learnt but not yet committed. */
final class TableMemory {
  private final Map<Long, Map<TableName, TableState>> bySource = new HashMap<>();
  private final List<TableState> unsaved = new ArrayList<>();
  private long highestCut;

  TableMemory(List<TableState> stored, String capture) {
    stored.stream()
        .filter(state -> state.capture().equals(capture) && !state.loading())
        .forEach(this::put);
  }

  Collection<TableState> of(TableDefinition table) {
    return bySource.getOrDefault(table.sourceId(), Map.of()).values();
  }

  /** Whether another table of the same name has fed this target, and so was dropped. */
  boolean hadNamesake(TableDefinition table, TableName target) {
    return bySource.values().stream()
        .map(targets -> targets.get(target))
        .anyMatch(
            state ->
                state != null
                    && state.sourceId() != table.sourceId()
                    && state.definition().name().equals(table.name()));
  }

  /** The target shows a state that the source had only once its checkpoint has passed this. */
  long highestCut() {
    return highestCut;
  }

  void learn(TableState state) {
    put(state);
    unsaved.add(state);
  }

  /**
   * A truncate also removes what a later load put in for another source table, whose changes must
   * therefore be applied from here on. Returns whether there was such a load.
   */
  boolean voidLaterLoads(Set<TableName> emptied, long csn) {
    List<TableState> later =
        csn >= highestCut
            ? List.of()
            : bySource.values().stream()
                .flatMap(targets -> targets.values().stream())
                .filter(state -> state.cut() > csn && emptied.contains(state.target()))
                .toList();
    later.forEach(
        state ->
            learn(
                new TableState(
                    state.capture(), state.definition(), state.target(), csn, csn, false)));
    return !later.isEmpty();
  }

  List<TableState> unsavedBefore(long csn) {
    return unsaved.stream().filter(state -> state.since() < csn).toList();
  }

  void savedBefore(long csn) {
    unsaved.removeIf(state -> state.since() < csn);
  }

  private void put(TableState state) {
    bySource.computeIfAbsent(state.sourceId(), id -> new HashMap<>()).put(state.target(), state);
    highestCut = Math.max(highestCut, state.cut());
  }
}
