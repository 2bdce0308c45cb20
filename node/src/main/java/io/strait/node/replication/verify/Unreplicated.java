package io.strait.node.replication.verify;

import static java.util.stream.Collectors.toSet;

import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Set;

/** Finds the tables that lie beside replicated ones at the source, and do not reach the target. */
public final class Unreplicated {
  private Unreplicated() {}

  /**
   * Those that match one of the patterns, or all if there is none. Partitions go by their parent.
   */
  public static List<String> tablesOf(Replication replication, List<TablePattern> patterns) {
    Upstream upstream = replication.upstream();
    try (SourceView source = replication.openSource()) {
      List<SourceView.Candidate> captured = source.tables(replication.selection());
      Set<TableName> replicated =
          captured.stream()
              .filter(SourceView.Candidate::logged)
              .map(SourceView.Candidate::lineage)
              .filter(
                  table -> upstream.lineageOf(table).filter(replication.map()::maps).isPresent())
              .flatMap(List::stream)
              .collect(toSet());
      List<TablePattern> schemas =
          captured.stream()
              .map(table -> table.name().schema())
              .distinct()
              .map(schema -> new TablePattern(null, NamePattern.exactly(schema), NamePattern.ANY))
              .toList();
      return source.tables(new Selection(schemas, List.of())).stream()
          .map(SourceView.Candidate::lineage)
          .filter(table -> patterns.isEmpty() || Selection.matchesAny(patterns, table))
          .flatMap(
              table ->
                  table.stream()
                      .filter(name -> !replicated.contains(name))
                      .reduce((lower, higher) -> higher)
                      .filter(any -> !replicated.contains(table.get(0)))
                      .stream())
          .distinct()
          .sorted()
          .map(TableName::toString)
          .toList();
    }
  }
}
