package io.strait.node.process;

import io.strait.persistence.change.Tally;
import io.strait.persistence.format.Wire;
import java.util.List;

/** What a process has passed for one table. */
public record TableCounts(
    String table, long loaded, long inserts, long updates, long deletes, long truncates)
    implements Wire {

  static List<TableCounts> of(Tally tally) {
    return tally.tables().stream()
        .map(
            table ->
                new TableCounts(
                    table.toString(),
                    tally.get(table, Tally.Kind.LOADED),
                    tally.get(table, Tally.Kind.INSERTS),
                    tally.get(table, Tally.Kind.UPDATES),
                    tally.get(table, Tally.Kind.DELETES),
                    tally.get(table, Tally.Kind.TRUNCATES)))
        .toList();
  }

  TableCounts plus(TableCounts more) {
    return new TableCounts(
        table,
        loaded + more.loaded,
        inserts + more.inserts,
        updates + more.updates,
        deletes + more.deletes,
        truncates + more.truncates);
  }

  long changes() {
    return inserts + updates + deletes;
  }
}
