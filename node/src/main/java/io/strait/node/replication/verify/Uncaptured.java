package io.strait.node.replication.verify;

import static java.util.stream.Collectors.toSet;

import io.strait.config.names.TablePattern;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/** Finds the tables that a replicat should be given and is not, which no snapshot would show. */
final class Uncaptured {
  private Uncaptured() {}

  /** A remark for each target table that such a table is mapped to. */
  static Map<TableName, String> byTarget(
      Replication replication,
      Target target,
      List<TablePattern> asked,
      BiPredicate<TableDefinition, Destination> named) {
    Map<TableName, String> remarks = new TreeMap<>();
    Upstream.Passage passage = replication.upstream().open();
    for (TableDefinition table : tablesOf(replication, target, new Selection(asked, List.of()))) {
      String remark =
          table.name()
              + " is not captured; the extract's report says why. Fix that, or leave it out with TABLEEXCLUDE.";
      passage
          .outputOf(table)
          .ifPresent(
              arriving ->
                  replication.map().destinations(arriving.lineage(), target.names()).stream()
                      .filter(to -> named.test(arriving, to))
                      .forEach(to -> remarks.put(to.target(), remark)));
    }
    return remarks;
  }

  private static List<TableDefinition> tablesOf(
      Replication replication, Target target, Selection asked) {
    Set<TableName> written =
        target.tableStates().stream().map(state -> state.definition().name()).collect(toSet());
    try (SourceView source = replication.openSource()) {
      List<SourceView.Candidate> selected = source.tables(replication.selection());
      Set<TableName> captured =
          source.captured(replication.capture()).stream()
              .map(TableDefinition::name)
              .collect(toSet());
      List<TablePattern> others =
          selected.stream()
              .filter(
                  table ->
                      table.isAskedForBy(replication.selection())
                          || table.isAskedForBy(asked)
                          || written.contains(table.name()))
              .map(SourceView.Candidate::name)
              .filter(name -> !captured.contains(name))
              .map(Selection::exactly)
              .toList();
      return others.isEmpty() ? List.of() : source.define(new Selection(others, List.of()));
    }
  }
}
