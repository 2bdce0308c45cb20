package io.strait.node.replication.transform;

import io.strait.config.names.NamePattern;
import io.strait.config.rules.Shaping;
import io.strait.node.replication.transform.expression.Compiler;
import io.strait.node.replication.transform.expression.Context;
import io.strait.node.replication.transform.expression.Environment;
import io.strait.node.spi.value.TextForm;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Tells which of a target table's rows a filtered source table would have given. */
public final class FilterScope {
  /** For each stage on the way, the statements of which a row must pass one. */
  private final List<List<Shaping>> stages;

  private FilterScope(List<List<Shaping>> stages) {
    this.stages = stages;
  }

  /**
   * Empty if the target's rows cannot say: a filter reads more than the row, or a column that does
   * not arrive as it is.
   *
   * @param held the source table, with only the columns that the target has
   */
  public static Optional<FilterScope> of(List<List<Shaping>> stages, TableDefinition held) {
    List<Shaping> all = stages.stream().flatMap(List::stream).toList();
    List<NamePattern> tested =
        all.stream().flatMap(shaping -> shaping.testedColumns().stream()).toList();
    boolean recomputed =
        all.stream()
            .map(Shaping::columns)
            .filter(Objects::nonNull)
            .anyMatch(
                map ->
                    !map.useDefaults()
                        || map.items().stream()
                            .anyMatch(
                                item ->
                                    tested.stream()
                                        .anyMatch(name -> name.matches(item.name().text()))));
    FilterScope scope = new FilterScope(stages);
    try {
      return Optional.of(scope)
          .filter(
              any ->
                  !recomputed
                      && scope.compile(held).stream().allMatch(RowSelection::selectsByRowAlone));
    } catch (Fault lacksTestedColumn) {
      return Optional.empty();
    }
  }

  /** For rows as the target gives them, in this layout. */
  public Predicate<Row> rowsOf(TableDefinition layout) {
    TextForm text = new TextForm(layout);
    List<RowSelection> selections = compile(text.definition());
    return row -> {
      Context context =
          new Context(
              new Entry.RowChange(
                  text.definition(), Entry.Operation.INSERT, null, text.convert(row)),
              Context.Image.AFTER,
              Place.ofLoad(0),
              null,
              Map.of());
      try {
        return selections.stream()
            .allMatch(each -> each.fateOf(context) == RowSelection.Fate.TAKEN);
      } catch (RowError neverDelivered) {
        return false;
      }
    };
  }

  private List<RowSelection> compile(TableDefinition layout) {
    Compiler compiler =
        new Compiler(layout, new Environment("", "REPLICAT", layout.key(), Set.of()));
    return stages.stream()
        .map(
            stage ->
                new RowSelection(
                    stage.stream()
                        .map(shaping -> new RowFilter(shaping, compiler, false))
                        .toList()))
        .toList();
  }
}
