package io.strait.node.replication.verify;

import static java.util.stream.Collectors.toSet;

import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.Target;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Which load each of a replicat's tables has had. A reload replaces a table's rows with no trace in
 * the trail, so nothing that was seen of the table before it holds afterwards.
 *
 * @param positions of each table's loads; an empty one for a load that has not ended
 */
record LoadPositions(Map<TableName, Set<OptionalLong>> positions) {
  private static final Set<OptionalLong> NEVER_LOADED = Set.of(OptionalLong.of(0));

  LoadPositions(Target target, String capture) {
    this(
        target.tableStates().stream()
            .filter(state -> state.capture().equals(capture))
            .collect(
                Collectors.groupingBy(
                    TableState::target, Collectors.mapping(LoadPositions::positionOf, toSet()))));
  }

  private static OptionalLong positionOf(TableState state) {
    return state.isInInitialLoad() || state.awaitsReload()
        ? OptionalLong.empty()
        : OptionalLong.of(state.loadedThrough());
  }

  /** The later ones, in which a table that has been loaded since counts as still being loaded. */
  LoadPositions unchangedIn(LoadPositions later) {
    Map<TableName, Set<OptionalLong>> both = new HashMap<>(later.positions);
    both.replaceAll(
        (table, now) ->
            now.equals(positions.getOrDefault(table, NEVER_LOADED))
                ? now
                : Set.of(OptionalLong.empty()));
    return new LoadPositions(both);
  }

  boolean leaveAlone(TableName table) {
    return !positions.getOrDefault(table, Set.of()).contains(OptionalLong.empty());
  }
}
