package io.strait.node.replication.verify;

import io.strait.node.replication.tables.Ownership;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.RowError;
import io.strait.node.replication.transform.RowTransform;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One source table on its way to one target table: through the TABLE statements, then a MAP. */
final class MappedSource {
  private final Snapshot.Table table;
  private final Upstream.Passage passage;
  private final TableDefinition arriving;
  private final Destination to;
  private final Function<TableDefinition, RowTransform> compiler;
  private final IdentityHashMap<TableDefinition, RowTransform> mappings = new IdentityHashMap<>();
  private final Place place = Place.ofLoad(0);
  private final Supplier<Table> shape;
  private final String process;
  private @Nullable String failure;

  MappedSource(
      Snapshot.Table table,
      Upstream.Passage passage,
      TableDefinition arriving,
      Destination to,
      Supplier<Table> shape,
      String process) {
    this.table = table;
    this.passage = passage;
    this.arriving = arriving;
    this.to = to;
    this.shape = shape;
    this.process = process;
    compiler =
        version ->
            new RowTransform(
                version,
                to.rule(),
                to.target(),
                RowTransform.needsShape(to.rule(), version) ? shape.get() : null,
                process);
  }

  long sourceId() {
    return arriving.sourceId();
  }

  TableName name() {
    return table.definition().name();
  }

  TableDefinition output() {
    return mappingOf(arriving).output();
  }

  boolean hasRivalsIn(Ownership ownership) {
    return ownership.rivalsAt(to).isPresent();
  }

  Ownership.Standing standingIn(Ownership ownership) {
    return ownership.of(arriving, to);
  }

  /** Why the source's rows do not say what the target should hold. */
  Optional<String> obstacle(SourceView.Departures departures) {
    if (to.rule().changesOperations()) {
      return Optional.of(
          "Its MAP changes operations, so it holds more than the rows of " + arriving.name() + ".");
    }
    return mappingOf(arriving).selectsByRowAlone()
            && passage.selectsByRowAlone(table.definition())
            && !departures.unpredictable().contains(name())
        ? Optional.empty()
        : Optional.of(
            "Which changes of "
                + arriving.name()
                + " reach it depends on more than the row, as with an IGNORE toggle.");
  }

  /** Columns that depend on the time, a token or a lookup, or that were computed upstream. */
  Set<String> unknowable() {
    return mappingOf(arriving).unknowable();
  }

  List<String> keyColumns() {
    return to.rule().shaping().keyColumns().isEmpty() ? List.of() : output().key();
  }

  Side.Part part() {
    if (passage.changesNothingOf(table.definition()) && mappingOf(arriving).changesNothing()) {
      return new Side.Part(table, output(), row -> row);
    }
    return new Side.Part(
        table,
        output(),
        row -> {
          Entry.RowChange passed =
              passage.pass(
                  new Entry.RowChange(table.definition(), Entry.Operation.INSERT, null, row));
          return passed == null
              ? null
              : map(
                      passed,
                      error ->
                          failure =
                              Fault.sentence(
                                  "A row of "
                                      + name()
                                      + " cannot be mapped: "
                                      + error.getMessage()))
                  .map(Entry.RowChange::result)
                  .orElse(null);
        });
  }

  /** Why their {@link #part}s have left out rows that no filter rejects. */
  static List<String> failuresOf(List<MappedSource> sources) {
    return sources.stream().flatMap(source -> Stream.ofNullable(source.failure)).toList();
  }

  void failedElsewhere(String why) {
    failure = why;
  }

  /** Empty if a TABLE statement of this site changes its rows, which must then come here. */
  Optional<Comparison.Part> forOtherSite() {
    return passage.changesNothingOf(table.definition())
        ? Optional.of(
            new Comparison.Part(
                sourceId(),
                to,
                RowTransform.needsShape(to.rule(), arriving) ? shape.get() : null,
                process))
        : Optional.empty();
  }

  /**
   * A change as the replicat's trail has it. One that cannot be mapped has not reached the target.
   */
  Optional<Entry.RowChange> map(Entry.RowChange change) {
    return map(change, error -> {});
  }

  private Optional<Entry.RowChange> map(Entry.RowChange change, Consumer<RowError> failed) {
    List<Entry.RowChange> mapped = new ArrayList<>(1);
    try {
      mappingOf(change.table()).map(change, place, null, (lookup, values) -> Map.of(), mapped);
    } catch (RowError error) {
      failed.accept(error);
      return Optional.empty();
    }
    return mapped.stream().findFirst();
  }

  private RowTransform mappingOf(TableDefinition version) {
    return mappings.computeIfAbsent(version, compiler);
  }
}
