package io.strait.node.replication.verify;

import io.strait.node.replication.transform.ColumnNames;
import io.strait.node.spi.value.Images;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A target table with all that feeds it, and what of it can be compared. */
final class Pairing {
  private final TableName name;
  private final List<Feeder> feeders;
  private final List<String> remarks = new ArrayList<>();

  Pairing(TableName name, List<Feeder> feeders) {
    this.name = name;
    this.feeders = feeders;
  }

  TableName name() {
    return name;
  }

  List<Feeder> feeders() {
    return feeders;
  }

  List<String> remarks() {
    return remarks;
  }

  /**
   * Empty, with a remark, if it cannot be compared. {@code target} is the table as a source would
   * tell it.
   */
  Optional<Layout> layout(TableDefinition target) {
    feeders.stream()
        .flatMap(feeder -> feeder.obstacle().stream())
        .findFirst()
        .ifPresent(remarks::add);
    if (!remarks.isEmpty()) {
      return Optional.empty();
    }
    TableDefinition first = feeders.get(0).output();
    List<String> names = new ArrayList<>();
    List<Spelling> spellings = new ArrayList<>();
    List<String> leftOut = new ArrayList<>();
    List<Integer> generated = new ArrayList<>();
    for (Column column : first.columns()) {
      OptionalInt found = ColumnNames.counterpart(column.name(), target.columns());
      if (column.generated() && !isComparable(column, target)) {
        continue;
      } else if (feeders.stream().anyMatch(feeder -> !knows(feeder, column))) {
        leftOut.add(column.name());
        continue;
      }
      Column there = target.columns().get(found.orElseThrow());
      boolean alike =
          feeders.stream()
              .allMatch(
                  feeder -> Spelling.isSameType(columnOf(feeder.output(), column.name()), column));
      if (column.generated()) {
        generated.add(names.size());
      }
      names.add(there.name());
      spellings.add(
          Spelling.between(column, there, alike && first.engine().equals(target.engine())));
    }
    if (!leftOut.isEmpty()) {
      remarks.add(
          "Not compared, since the source's rows do not give it: "
              + Words.some(leftOut, "column")
              + ".");
    }
    List<Integer> key =
        Stream.of(
                feeders.get(0).keyColumns(),
                target.key(),
                feeders.size() == 1 ? first.key() : List.<String>of())
            .map(
                columns -> columns.stream().map(column -> placeOf(column, names)).sorted().toList())
            .filter(places -> !places.isEmpty() && places.get(0) >= 0)
            .filter(places -> Collections.disjoint(places, generated))
            .findFirst()
            .orElse(List.of());
    return Optional.of(
        new Layout(
            names,
            spellings,
            key.isEmpty()
                ? IntStream.range(0, names.size())
                    .boxed()
                    .filter(place -> !generated.contains(place))
                    .toList()
                : key,
            !key.isEmpty(),
            generated));
  }

  /** A target that computes it from other values than the source's rightly gets another result. */
  private boolean isComparable(Column generated, TableDefinition target) {
    return !generated.isVolatile()
        && ColumnNames.counterpart(generated.name(), target.columns()).stream()
            .mapToObj(target.columns()::get)
            .anyMatch(
                there ->
                    !there.isVolatile()
                        && (!there.generated()
                            || feeders.stream()
                                .flatMap(feeder -> feeder.output().columns().stream())
                                .noneMatch(Column::isComputed)));
  }

  /** The columns that the replicat would write, if the table had them. */
  List<String> columnsLackingIn(TableDefinition target) {
    return feeders.get(0).output().columns().stream()
        .filter(
            column ->
                !column.generated() && feeders.stream().allMatch(feeder -> knows(feeder, column)))
        .map(Column::name)
        .filter(column -> ColumnNames.counterpart(column, target.columns()).isEmpty())
        .toList();
  }

  /** Whether every end gives the same bytes for the same values. */
  boolean hasSameBytes(Layout layout, List<TableDefinition> targets) {
    TableDefinition first = targets.get(0);
    return Stream.concat(feeders.stream().map(Feeder::output), targets.stream())
        .allMatch(
            table ->
                table.engine().equals(first.engine())
                    && table.encoding() == first.encoding()
                    && layout.names().stream()
                        .allMatch(
                            column ->
                                Spelling.isSameType(
                                    columnOf(table, column), columnOf(first, column))));
  }

  /** The window's changes to this table, a list for each transaction. */
  List<List<Reconciliation.Move>> moves(Window window, Layout layout) {
    Map<Long, List<Feeder>> bySource =
        feeders.stream().collect(Collectors.groupingBy(Feeder::sourceId));
    IdentityHashMap<TableDefinition, Layout.Reader> readers = new IdentityHashMap<>();
    List<List<Reconciliation.Move>> transactions = new ArrayList<>();
    for (List<Entry.RowChange> changes : window.transactions()) {
      List<Reconciliation.Move> moves = new ArrayList<>();
      for (Entry.RowChange change : changes) {
        for (Feeder feeder : bySource.getOrDefault(change.table().sourceId(), List.of())) {
          feeder
              .map(change)
              .ifPresent(
                  mapped ->
                      moves.add(
                          move(mapped, readers.computeIfAbsent(mapped.table(), layout::reader))));
        }
      }
      if (!moves.isEmpty()) {
        transactions.add(moves);
      }
    }
    return transactions;
  }

  private static Reconciliation.Move move(Entry.RowChange change, Layout.Reader reader) {
    return new Reconciliation.Move(
        change.operation() == Entry.Operation.INSERT ? null : reader.hold(change.identity()),
        change.after() == null ? null : reader.hold(Images.wholeAfter(change)));
  }

  private static boolean knows(Feeder feeder, Column column) {
    return !feeder.unknowable().contains(column.name())
        && ColumnNames.counterpart(column.name(), feeder.output().columns()).isPresent();
  }

  private static Column columnOf(TableDefinition table, String name) {
    return table.columns().get(ColumnNames.counterpart(name, table.columns()).orElseThrow());
  }

  private static int placeOf(String column, List<String> names) {
    return names.contains(column)
        ? names.indexOf(column)
        : IntStream.range(0, names.size())
            .filter(i -> names.get(i).equalsIgnoreCase(column))
            .findFirst()
            .orElse(-1);
  }
}
