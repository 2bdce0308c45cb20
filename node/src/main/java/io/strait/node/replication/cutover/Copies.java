package io.strait.node.replication.cutover;

import static java.util.stream.Collectors.toSet;

import io.strait.config.rules.Shaping;
import io.strait.node.replication.tables.Ownership;
import io.strait.node.replication.transform.ColumnNames;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.replication.verify.Replication;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which of the source's tables a replicat copies, and where to. */
final class Copies {
  private final Set<Copy> all = new LinkedHashSet<>();
  private final Map<TableName, List<Copy>> bySource;
  private final Map<TableName, List<String>> columns = new HashMap<>();
  private final Set<String> uncomputed = new TreeSet<>();
  private final CutoverDatabase target;

  Copies(Replication replication, CutoverDatabase target) {
    this.target = target;
    Upstream.Passage passage = replication.upstream().open();
    try (SourceDatabase source = replication.openSource();
        TargetSessions asked = replication.openTargetToAsk()) {
      Ownership ownership = replication.ownership(asked.applying());
      TargetNames names = asked.applying().names();
      for (TableDefinition table : source.captured(replication.capture())) {
        passage
            .outputOf(table)
            .ifPresent(
                arriving -> {
                  add(table, arriving, replication.map(), names, ownership);
                  findUncomputed(arriving, replication.map(), asked.applying());
                });
      }
    }
    bySource = all.stream().collect(Collectors.groupingBy(Copy::source));
  }

  private void add(
      TableDefinition table,
      TableDefinition arriving,
      TableMap map,
      TargetNames names,
      Ownership ownership) {
    List<TableName> lineage = arriving.lineage();
    for (int level = 0; level < lineage.size(); level++) {
      for (Destination to : map.destinations(lineage.subList(level, lineage.size()), names)) {
        if (to.exists()) {
          all.add(
              new Copy(
                  table.lineage().get(level),
                  target.stored(to.target()),
                  to.standsFor().equals(lineage.get(level)),
                  ownership.isExactCopy(arriving, to)
                      && arriving.columns().stream().noneMatch(Column::isComputed)
                      && arriving.columns().size() == table.columns().size()
                      && to.rule().shaping().columns() == null,
                  unchanged(arriving, to.rule().shaping().columns())));
        }
      }
    }
  }

  private static Set<String> unchanged(TableDefinition arriving, Shaping.@Nullable ColumnMap map) {
    return arriving.columns().stream()
        .filter(column -> !column.isComputed() && (map == null || map.copies(column.name())))
        .map(Column::name)
        .collect(toSet());
  }

  private void findUncomputed(TableDefinition arriving, TableMap map, Target asked) {
    List<Column> generated = arriving.columns().stream().filter(Column::generated).toList();
    for (Destination to :
        generated.isEmpty()
            ? List.<Destination>of()
            : map.destinations(arriving.lineage(), asked.names())) {
      List<Column> there =
          to.exists()
              ? asked.describe(to.target()).map(Table::columns).orElse(List.of())
              : List.of();
      generated.stream()
          .flatMap(
              column -> ColumnNames.counterpart(column.name(), there).stream().mapToObj(there::get))
          .filter(column -> !column.generated())
          .forEach(column -> uncomputed.add(to.target() + "." + TableName.readable(column.name())));
    }
  }

  /** The target's plain columns that the source generates. Only replication fills them. */
  Set<String> uncomputed() {
    return uncomputed;
  }

  Set<Copy> all() {
    return all;
  }

  Set<TableName> sources() {
    return bySource.keySet();
  }

  Set<TableName> targets() {
    return all.stream().map(Copy::target).collect(toSet());
  }

  List<Copy> of(TableName source) {
    return bySource.getOrDefault(source, List.of());
  }

  /** False for a table of the target that may hold other values than its source. */
  boolean isExact(TableName targetTable) {
    return all.stream().filter(copy -> copy.target().equals(targetTable)).allMatch(Copy::exact);
  }

  /** The target's schema for what else a source's schema holds. */
  Optional<String> schemaFor(String sourceSchema) {
    return all.stream()
        .filter(copy -> copy.source().schema().equals(sourceSchema))
        .map(copy -> copy.target().schema())
        .findFirst();
  }

  /** The target's column of this name, or else one that differs in letter case. */
  Optional<String> column(Copy copy, String name) {
    List<String> names = columns.computeIfAbsent(copy.target(), target::columns);
    return names.contains(name)
        ? Optional.of(name)
        : names.stream().filter(name::equalsIgnoreCase).findFirst();
  }
}
