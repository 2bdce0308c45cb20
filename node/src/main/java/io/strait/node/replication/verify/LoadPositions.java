package io.strait.node.replication.verify;

import static java.util.stream.Collectors.toSet;

import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.Target;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Which load each of a replicat's tables has had. A reload replaces a table's rows with no trace in
 * the trail, so nothing that was seen of the table before it holds afterwards.
 */
record LoadPositions(Map<TableName, Set<Long>> cuts) {
  private static final Set<Long> UNSETTLED = Set.of(TableState.STALE);

  LoadPositions(Target target, String capture) {
    this(
        target.tableStates().stream()
            .filter(state -> state.capture().equals(capture) && !state.isRetired())
            .collect(
                Collectors.groupingBy(
                    TableState::target,
                    Collectors.mapping(
                        state -> state.loading() ? TableState.STALE : state.cut(), toSet()))));
  }

  /** The later ones, in which a table that has been loaded since counts as still being loaded. */
  LoadPositions unchangedIn(LoadPositions later) {
    Map<TableName, Set<Long>> both = new HashMap<>(later.cuts);
    both.replaceAll(
        (table, now) -> now.equals(cuts.getOrDefault(table, Set.of(0L))) ? now : UNSETTLED);
    return new LoadPositions(both);
  }

  boolean leaveAlone(TableName table) {
    return !cuts.getOrDefault(table, Set.of()).contains(TableState.STALE);
  }
}
