package io.strait.node.replication.verify;

import io.strait.node.replication.transform.ColumnNames;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.SubstituteNames;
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
  private final List<MappedSource> mappedSources;
  private final List<String> remarks = new ArrayList<>();

  Pairing(TableName name, List<MappedSource> mappedSources) {
    this.name = name;
    this.mappedSources = mappedSources;
  }

  TableName name() {
    return name;
  }

  List<MappedSource> mappedSources() {
    return mappedSources;
  }

  List<String> remarks() {
    return remarks;
  }

  /**
   * Empty, with a remark, if it cannot be compared. {@code target} is the table as a source would
   * tell it.
   */
  Optional<Layout> layout(TableDefinition target, SourceView.Departures departures) {
    mappedSources.stream()
        .flatMap(mappedSource -> mappedSource.obstacle(departures).stream())
        .findFirst()
        .ifPresent(remarks::add);
    if (!remarks.isEmpty()) {
      return Optional.empty();
    }
    TableDefinition first = mappedSources.get(0).output();
    List<String> names = new ArrayList<>();
    List<TextNormalizer> normalizers = new ArrayList<>();
    List<String> leftOut = new ArrayList<>();
    List<Integer> generated = new ArrayList<>();
    for (Column column : first.columns()) {
      OptionalInt found = ColumnNames.counterpart(column.name(), target.columns());
      if (column.generated() && !isComparable(column, target)) {
        continue;
      } else if (mappedSources.stream().anyMatch(mappedSource -> !knows(mappedSource, column))) {
        leftOut.add(column.name());
        continue;
      }
      Column there = target.columns().get(found.orElseThrow());
      boolean alike =
          mappedSources.stream()
              .allMatch(
                  mappedSource ->
                      TextNormalizer.isSameType(
                          columnOf(mappedSource.output(), column.name()), column));
      if (column.generated()) {
        generated.add(names.size());
      }
      names.add(there.name());
      normalizers.add(
          TextNormalizer.between(column, there, alike && first.engine().equals(target.engine())));
    }
    if (!leftOut.isEmpty()) {
      remarks.add(
          "Not compared, since the source's rows do not give it: "
              + Words.some(leftOut, "column")
              + ".");
    }
    List<Integer> key =
        Stream.of(
                mappedSources.get(0).keyColumns(),
                target.key(),
                mappedSources.size() == 1 ? first.key() : List.<String>of())
            .map(
                columns -> columns.stream().map(column -> placeOf(column, names)).sorted().toList())
            .filter(places -> !places.isEmpty() && places.get(0) >= 0)
            .filter(places -> Collections.disjoint(places, generated))
            .findFirst()
            .orElse(List.of());
    return Optional.of(
        new Layout(
            names,
            normalizers,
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
                            || mappedSources.stream()
                                .flatMap(mappedSource -> mappedSource.output().columns().stream())
                                .noneMatch(Column::isComputed)));
  }

  /** The columns that the replicat would write, if the table had them. */
  List<String> columnsLackingIn(TableDefinition target) {
    return mappedSources.get(0).output().columns().stream()
        .filter(
            column ->
                !column.generated()
                    && mappedSources.stream().allMatch(mappedSource -> knows(mappedSource, column)))
        .map(Column::name)
        .filter(column -> ColumnNames.counterpart(column, target.columns()).isEmpty())
        .toList();
  }

  /** Whether every end gives the same bytes for the same values. */
  boolean hasSameBytes(Layout layout, List<TableDefinition> targets) {
    TableDefinition first = targets.get(0);
    return Stream.concat(mappedSources.stream().map(MappedSource::output), targets.stream())
        .allMatch(
            table ->
                table.engine().equals(first.engine())
                    && table.encoding() == first.encoding()
                    && layout.names().stream()
                        .allMatch(
                            column ->
                                TextNormalizer.isSameType(
                                    columnOf(table, column), columnOf(first, column))));
  }

  /** The window's changes to this table, a list for each transaction. */
  List<List<Reconciliation.Move>> moves(Window window, Layout layout) {
    Map<Long, List<MappedSource>> bySource =
        mappedSources.stream().collect(Collectors.groupingBy(MappedSource::sourceId));
    IdentityHashMap<TableDefinition, Layout.Reader> readers = new IdentityHashMap<>();
    List<List<Reconciliation.Move>> transactions = new ArrayList<>();
    for (List<Entry.RowChange> changes : window.transactions()) {
      List<Reconciliation.Move> moves = new ArrayList<>();
      for (Entry.RowChange change : changes) {
        for (MappedSource mappedSource :
            bySource.getOrDefault(change.table().sourceId(), List.of())) {
          mappedSource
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

  private static boolean knows(MappedSource mappedSource, Column column) {
    return !mappedSource.unknowable().contains(column.name())
        && ColumnNames.counterpart(column.name(), mappedSource.output().columns()).isPresent();
  }

  private static Column columnOf(TableDefinition table, String name) {
    return table.columns().get(ColumnNames.counterpart(name, table.columns()).orElseThrow());
  }

  private static int placeOf(String column, List<String> names) {
    return SubstituteNames.find(column, names).map(names::indexOf).orElse(-1);
  }
}
