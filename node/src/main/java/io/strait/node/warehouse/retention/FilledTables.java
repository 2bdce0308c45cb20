package io.strait.node.warehouse.retention;

import io.strait.config.rules.MapRule;
import io.strait.node.replication.tables.OtherWriters;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.persistence.change.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Picks the tables that a replicat fills, and no other replicat does. That a MAP's wildcard fits a
 * table's name says nothing: a source table must have come that it sends there.
 */
public record FilledTables(
    TableMap map, Supplier<TargetDatabase> target, Function<TargetDatabase, OtherWriters> others)
    implements UnaryOperator<List<TableName>> {
  @Override
  public List<TableName> apply(List<TableName> tables) {
    try (TargetDatabase database = target.get()) {
      Set<TableName> fed = fed(database);
      OtherWriters writers = others.apply(database);
      return tables.stream()
          .filter(table -> fed.contains(table) || isNamed(table))
          .filter(table -> writers.of(table).isEmpty())
          .toList();
    }
  }

  private boolean isNamed(TableName table) {
    return map.params().maps().stream()
        .flatMap(rule -> Stream.concat(Stream.of(rule), Stream.ofNullable(rule.exceptions())))
        .map(MapRule::target)
        .anyMatch(name -> !name.isWildcard() && name.matches(table.schema(), table.name()));
  }

  private Set<TableName> fed(TargetDatabase database) {
    Set<TableName> fed = new HashSet<>();
    for (TableState state : database.tableStates()) {
      List<TableName> lineage = state.definition().lineage();
      for (int level = 0; level < lineage.size(); level++) {
        map.destinations(lineage.subList(level, lineage.size()), database.names()).stream()
            .flatMap(to -> Stream.concat(Stream.of(to), Stream.ofNullable(to.exceptions())))
            .forEach(to -> fed.add(to.target()));
      }
    }
    return fed;
  }
}
