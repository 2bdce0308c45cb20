package io.strait.node.spi.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.ReplicatParams;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.TableRule;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.UUID;

/** The tables that a parameter file asks for. Naming a partitioned table names its partitions. */
public record Selection(List<TablePattern> included, List<TablePattern> excluded) {
  public static final Selection ALL =
      new Selection(List.of(new TablePattern(null, NamePattern.ANY, NamePattern.ANY)), List.of());

  public static Selection of(ReplicatParams params) {
    return new Selection(
        params.maps().stream().map(MapRule::source).distinct().toList(), params.excluded());
  }

  public static Selection of(ExtractParams params) {
    return new Selection(
        params.outputs().stream()
            .flatMap(output -> output.tables().stream())
            .map(TableRule::source)
            .distinct()
            .toList(),
        params.excluded());
  }

  public static TablePattern exactly(TableName table) {
    return new TablePattern(
        null, NamePattern.exactly(table.schema()), NamePattern.exactly(table.name()));
  }

  /** The lineage is a table's name, then those of the tables that it is a partition of. */
  public boolean selects(List<TableName> lineage) {
    return matchesAny(included, lineage) && !excludes(lineage);
  }

  public boolean excludes(List<TableName> lineage) {
    return matchesAny(excluded, lineage);
  }

  /** The tables that are named with no wildcard, but for those that are excluded again. */
  public List<TablePattern> namedInFull() {
    return included.stream()
        .filter(pattern -> !pattern.isWildcard() && !excludes(List.of(nameOf(pattern))))
        .toList();
  }

  /** As it was typed. */
  public static TableName nameOf(TablePattern pattern) {
    return new TableName(pattern.schema().text(), pattern.table().text());
  }

  public boolean namesExactly(TableName table) {
    return included.stream()
        .anyMatch(pattern -> !pattern.isWildcard() && matches(pattern, List.of(table)));
  }

  public static boolean matches(TablePattern pattern, List<TableName> lineage) {
    for (TableName name : lineage) {
      if (pattern.matches(name.schema(), name.name())) {
        return true;
      }
    }
    return false;
  }

  public static boolean matchesAny(List<TablePattern> patterns, List<TableName> lineage) {
    return patterns.stream().anyMatch(pattern -> matches(pattern, lineage));
  }

  /** Differs between two selections that were written differently. */
  public String fingerprint() {
    return UUID.nameUUIDFromBytes((included + " except " + excluded).getBytes(UTF_8)).toString();
  }
}
