package io.strait.node.replication.load;

import static java.util.stream.Collectors.toSet;

import io.strait.node.replication.apply.RowLoader;
import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Copies tables from one snapshot, over several sessions, while no changes are applied. */
record InitialLoad(TableMap map, LoadTarget target, int sessions, Run run) {
  void copy(
      SourceDatabase source,
      String capture,
      Loading.Supply supply,
      InitialLoadPlan plan,
      Map<TableName, List<TableDefinition>> wanted)
      throws InterruptedException {
    Upstream.Passage passage = supply.upstream().open();
    Set<TableName> shared = plan.takeOver(wanted);
    Set<Long> ids =
        wanted.values().stream()
            .flatMap(List::stream)
            .map(TableDefinition::sourceId)
            .collect(toSet());
    try (Snapshot snapshot = source.snapshot(capture, ids)) {
      List<TableLoad> loads = new ArrayList<>();
      wanted.forEach(
          (table, sourceTables) ->
              loads.add(
                  new TableLoad(
                      table,
                      sourceTables.stream()
                          .map(sourceTable -> inSnapshot(snapshot, sourceTable, passage))
                          .toList(),
                      passage,
                      shared.contains(table),
                      capture,
                      snapshot.position(),
                      (session, sourceTable, into) ->
                          new RowLoader(
                              session,
                              sourceTable,
                              supply.upstream(),
                              map,
                              session.names(),
                              into,
                              snapshot.position(),
                              run.steering(),
                              run))));
      new ParallelCopy(snapshot, target, loads, supply.maxRowsPerSecond(), run).run(sessions);
    }
  }

  private static Snapshot.Table inSnapshot(
      Snapshot snapshot, TableDefinition table, Upstream.Passage passage) {
    return snapshot
        .table(table.sourceId())
        .filter(
            found ->
                passage
                    .outputOf(found.definition())
                    .filter(
                        output ->
                            output.lineage().equals(table.lineage())
                                && names(output).equals(names(table)))
                    .isPresent())
        .orElseThrow(
            () ->
                new Fault(
                    Code.SOURCE_TABLE_BUSY,
                    "Table " + table.name() + " was dropped or altered just now.",
                    ""));
  }

  private static List<String> names(TableDefinition table) {
    return table.columns().stream().map(Column::name).toList();
  }
}
