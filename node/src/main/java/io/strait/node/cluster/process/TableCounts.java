package io.strait.node.cluster.process;

import static java.util.stream.Collectors.joining;

import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Tally;
import io.strait.persistence.format.Wire;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a process has passed for one table.
 *
 * @param counts by the name of their {@link Tally.Kind}; none is 0
 */
public record TableCounts(String table, Map<String, Long> counts) implements Wire {
  static List<TableCounts> of(Tally tally) {
    return tally.tables().stream().map(table -> of(tally, table)).toList();
  }

  private static TableCounts of(Tally tally, TableName table) {
    Map<String, Long> counts = new TreeMap<>();
    for (Tally.Kind kind : Tally.Kind.values()) {
      if (tally.get(table, kind) != 0) {
        counts.put(kind.name(), tally.get(table, kind));
      }
    }
    return new TableCounts(table.toString(), counts);
  }

  public long of(Tally.Kind kind) {
    return counts.getOrDefault(kind.name(), 0L);
  }

  TableCounts plus(TableCounts more) {
    Map<String, Long> sum = new TreeMap<>(counts);
    more.counts.forEach((kind, count) -> sum.merge(kind, count, Long::sum));
    return new TableCounts(table, sum);
  }

  /** What has been counted since the earlier counts. */
  TableCounts minus(TableCounts earlier) {
    Map<String, Long> rest = new TreeMap<>(counts);
    earlier.counts.forEach((kind, count) -> rest.merge(kind, -count, Long::sum));
    rest.values().removeIf(count -> count == 0);
    return new TableCounts(table, rest);
  }

  long changes() {
    return of(Tally.Kind.INSERTS) + of(Tally.Kind.UPDATES) + of(Tally.Kind.DELETES);
  }

  @Override
  public String toString() {
    return counts.entrySet().stream()
        .map(
            count ->
                count.getKey().toLowerCase(Locale.ROOT).replace('_', ' ') + " " + count.getValue())
        .collect(joining(", ", table + ": ", ""));
  }
}
