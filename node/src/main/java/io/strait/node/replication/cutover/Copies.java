package io.strait.node.replication.cutover;

import static java.util.stream.Collectors.toSet;

import io.strait.config.rules.Shaping;
import io.strait.node.replication.tables.Ownership;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.replication.verify.Replication;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TargetNames;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.cutover.TableCopy;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.SubstituteNames;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which of the source's tables a replicat copies, and where to. */
final class Copies {
  private final Set<TableCopy> all = new LinkedHashSet<>();
  private final Map<TableName, List<TableCopy>> bySource;
  private final Map<TableName, List<String>> columns = new HashMap<>();
  private final Map<TableName, TableName> uncaptured = new TreeMap<>();
  private final Map<TableName, String> versions = new TreeMap<>();
  private final Set<TableName> lacking = new TreeSet<>();
  private final CutoverDatabase target;
  private final SourceView.Departures departures;

  Copies(Replication replication, CutoverDatabase target) {
    this.target = target;
    Upstream.Passage passage = replication.upstream().open();
    try (SourceView source = replication.openSource();
        TargetSessions asked = replication.openTargetToAsk()) {
      departures = source.departures();
      Ownership ownership = replication.ownership(asked.applying());
      TargetNames names = asked.applying().names();
      Map<Long, List<TableState>> states =
          asked.applying().tableStates().stream()
              .collect(Collectors.groupingBy(TableState::sourceId));
      for (TableDefinition table : source.captured(replication.capture())) {
        passage
            .outputOf(table)
            .ifPresent(
                arriving -> {
                  add(table, arriving, replication.map(), names, ownership);
                  if (replication.map().maps(arriving.lineage())) {
                    versions.put(table.name(), versionOf(table, states));
                  }
                });
      }
      findUncaptured(replication, source, names);
    }
    bySource = all.stream().collect(Collectors.groupingBy(TableCopy::source));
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
              new TableCopy(
                  table.lineage().get(level),
                  target.stored(to.target()),
                  to.standsFor().equals(lineage.get(level)),
                  ownership.rivalsAt(to).isEmpty() && !to.rule().changesOperations(),
                  ownership.isExactCopy(arriving, to)
                      && arriving.columns().stream().noneMatch(Column::isComputed)
                      && arriving.columns().size() == table.columns().size()
                      && !departures.reshaped().contains(table.name())
                      && to.rule().shaping().columns() == null,
                  unchanged(arriving, to.rule().shaping().columns())));
        } else if (level == 0) {
          lacking.add(to.target());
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

  private static String versionOf(TableDefinition table, Map<Long, List<TableState>> states) {
    List<String> loads =
        states.getOrDefault(table.sourceId(), List.of()).stream()
            .map(state -> state.target() + " " + state.loadedThrough() + " " + state.awaitsReload())
            .sorted()
            .toList();
    return CutoverMemory.digest(
        table.name() + " " + table.sourceId() + " " + table.columns() + " " + loads);
  }

  /**
   * An unlogged table, or a partitioned one with no partitions. Only one that no statement filters
   * or reshapes can be copied.
   */
  private void findUncaptured(Replication replication, SourceView source, TargetNames names) {
    Set<TableName> captured = all.stream().map(TableCopy::source).collect(toSet());
    Set<TableName> logged =
        source.tables(replication.selection()).stream()
            .filter(SourceView.Candidate::logged)
            .map(SourceView.Candidate::name)
            .collect(toSet());
    TableMap map = replication.map();
    Upstream upstream = replication.upstream();
    for (List<TableName> lineage : source.lineages(replication.selection())) {
      TableName table = lineage.get(0);
      if (!captured.contains(table)
          && !logged.contains(table)
          && !departures.reshaped().contains(table)
          && upstream.lineageOf(lineage).filter(lineage::equals).isPresent()
          && map.shapingsOf(lineage).stream().allMatch(Shaping.NONE::equals)
          && source.define(new Selection(List.of(Selection.exactly(table)), List.of())).stream()
              .allMatch(each -> !each.partial() && upstream.open().changesNothingOf(each))) {
        Optional.ofNullable(map.namesToCreate(lineage, names).get(table))
            .ifPresent(name -> uncaptured.put(table, name));
      }
    }
  }

  /**
   * By the source's tables, a text that changes when the table gets other columns or is loaded
   * again.
   */
  Map<TableName, String> versions() {
    return versions;
  }

  /** The tables that no log fills, with their names on the target. */
  Map<TableName, TableName> uncaptured() {
    return uncaptured;
  }

  /** The tables that the replicat would write, if the target had them. */
  Set<TableName> lacking() {
    return lacking;
  }

  /** The tables that another site sends under new names, and so tells nothing else of. */
  List<TableName> renamedElsewhere() {
    return departures.renamed().stream().filter(bySource::containsKey).sorted().toList();
  }

  Set<TableCopy> all() {
    return all;
  }

  Set<TableName> sources() {
    return bySource.keySet();
  }

  Set<TableName> targets() {
    return all.stream().map(TableCopy::target).collect(toSet());
  }

  /** With those that no log fills, once a cutover has made them. */
  List<TableCopy> withUncaptured(boolean areMade) {
    List<TableCopy> copies = new ArrayList<>(all);
    if (areMade) {
      uncaptured.forEach(
          (from, to) ->
              copies.add(
                  new TableCopy(from, to, true, true, true, Set.copyOf(target.columns(to)))));
    }
    return copies;
  }

  List<TableCopy> of(TableName source) {
    return bySource.getOrDefault(source, List.of());
  }

  /** False for a table of the target that may hold other values than its source. */
  boolean isExact(TableName targetTable) {
    return all.stream()
        .filter(copy -> copy.target().equals(targetTable))
        .allMatch(TableCopy::exact);
  }

  /** The target's column of this name, or else one that differs in letter case. */
  Optional<String> column(TableCopy copy, String name) {
    List<String> names = columns.computeIfAbsent(copy.target(), target::columns);
    return SubstituteNames.find(name, names);
  }
}
