package io.strait.node.replication.apply;

import static java.util.Objects.requireNonNull;

import io.strait.node.spi.apply.ChangeLog;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.value.Images;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Tally;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the steps that bring rows of one layout into one target table. */
final class Writers {
  private static final int MOST_LAYOUTS = 256;

  private final RowTarget target;
  private final TableName table;
  private final TableDefinition layout;
  private final @Nullable ChangeLog log;
  private final @Nullable TableWriter whole;

  /** By the columns that they leave to their defaults. */
  private final Map<BitSet, TableWriter> partial = new HashMap<>();

  Writers(
      RowTarget target,
      TableName table,
      TableDefinition layout,
      @Nullable TableDefinition earlier) {
    this.target = target;
    this.table = table;
    this.layout = layout;
    log = target.records().orElse(null);
    whole = log == null ? target.open(layout, table, earlier) : null;
  }

  TableName table() {
    return table;
  }

  /** Empty for a target that keeps records. */
  Optional<TableWriter> whole() {
    return Optional.ofNullable(whole);
  }

  Step step(
      Entry.RowChange change, Place place, Step.@Nullable Cause cause, Set<String> defaulted) {
    ChangeLog records = log;
    if (records != null) {
      return new Step.Recorded(records, table, change, place, cause);
    }
    return change.operation() == Entry.Operation.INSERT
        ? insertion(change.result(), cause, defaulted)
        : new Step.Change(cascading(requireNonNull(whole), change), change, cause);
  }

  static TableWriter cascading(TableWriter writer, Entry.RowChange change) {
    return Cascade.isSetOffBy(change) ? writer.cascading(Cascade.setOffBy(change)) : writer;
  }

  Optional<Step> truncateRecord(Place place) {
    return Optional.ofNullable(log)
        .map(
            records ->
                (unused, ledger) -> {
                  records.truncate(table, layout, place);
                  ledger.count(table, Tally.Kind.TRUNCATES);
                });
  }

  /** A column that the row lacks gets its default. */
  Step.Change insertion(Row row, Step.@Nullable Cause cause, Set<String> defaulted) {
    if (!row.has(Row.ABSENT)) {
      return inserting(requireNonNull(whole), row, cause);
    }
    BitSet leftOut = row.columnsThatAre(Row.ABSENT);
    for (int column = 0; column < layout.columns().size(); column++) {
      if (defaulted.stream().noneMatch(layout.columns().get(column).name()::equalsIgnoreCase)) {
        leftOut.clear(column);
      }
    }
    Row filled = Images.withNullForAbsent(row);
    if (leftOut.isEmpty()) {
      return inserting(requireNonNull(whole), filled, cause);
    }
    int[] kept = IntStream.range(0, layout.columns().size()).filter(c -> !leftOut.get(c)).toArray();
    if (partial.size() > MOST_LAYOUTS) {
      partial.clear();
    }
    List<Column> columns = IntStream.of(kept).mapToObj(layout.columns()::get).toList();
    TableWriter writer =
        partial.computeIfAbsent(
            leftOut, any -> target.open(layout.with(columns, List.of()), table, null));
    return new Step.Change(
        writer,
        new Entry.RowChange(
            layout.with(columns, List.of()), Entry.Operation.INSERT, null, filled.select(kept)),
        cause);
  }

  private Step.Change inserting(TableWriter writer, Row row, Step.@Nullable Cause cause) {
    return new Step.Change(
        writer, new Entry.RowChange(layout, Entry.Operation.INSERT, null, row), cause);
  }
}
