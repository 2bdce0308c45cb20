package io.strait.node.replication.transform;

import io.strait.config.params.ExtractParams;
import io.strait.config.rules.Shaping;
import io.strait.config.rules.TableRule;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The TABLE statements between a source and a replicat. A load reads the source directly, and must
 * bring no row and no column that they keep out of the trail.
 *
 * @param stages the extract's first
 */
public record Upstream(List<Stage> stages) {
  /** A process, and the one of its trails that leads to the replicat. */
  public record Stage(
      ExtractParams params, ExtractParams.TrailOutput output, Supplier<HiddenColumns> hidden) {
    public Stage(ExtractParams params, ExtractParams.TrailOutput output) {
      this(params, output, HiddenColumns::new);
    }

    public List<Shaping> shapingsOf(List<TableName> lineage) {
      return TableStatements.shapingsOf(rulesFor(lineage));
    }

    private List<TableRule> rulesFor(List<TableName> lineage) {
      return output.tables().stream()
          .filter(rule -> Selection.matches(rule.source(), lineage))
          .toList();
    }

    private HiddenColumns hiddenSoFar() {
      return output.tables().stream().anyMatch(HiddenColumns::hides)
          ? hidden.get()
          : new HiddenColumns();
    }

    /** A table's name and its ancestors' in the trail, if the trail takes it. */
    public Optional<List<TableName>> lineageOf(List<TableName> lineage) {
      return Optional.of(rulesFor(lineage))
          .filter(rules -> !rules.isEmpty() && !Selection.matchesAny(params.excluded(), lineage))
          .map(rules -> TableStatements.lineageUnder(rules, lineage));
    }
  }

  /** A table's name and its ancestors' as they reach the replicat, if they do. */
  public Optional<List<TableName>> lineageOf(List<TableName> lineage) {
    Optional<List<TableName>> reached = Optional.of(lineage);
    for (Stage stage : stages) {
      reached = reached.flatMap(stage::lineageOf);
    }
    return reached;
  }

  /**
   * For each stage, the statements that decide the rows of a table which arrives under these names.
   * Empty if a TARGET may have given it the name.
   */
  public Optional<List<List<Shaping>>> shapingsOf(List<TableName> lineage) {
    boolean renamed =
        stages.stream()
            .flatMap(stage -> stage.output().tables().stream())
            .anyMatch(rule -> rule.target() != null && Selection.matches(rule.target(), lineage));
    return renamed
        ? Optional.empty()
        : Optional.of(stages.stream().map(stage -> stage.shapingsOf(lineage)).toList());
  }

  /** Whether some stage hides columns by names that it has to follow through the log. */
  public boolean followsColumns() {
    return stages.stream()
        .flatMap(stage -> stage.output().tables().stream())
        .anyMatch(rule -> !rule.withheld().isEmpty());
  }

  /** Whether COLS or COLSEXCEPT of some stage leaves this column out. */
  public boolean hides(List<TableName> lineage, String column) {
    return stages.stream()
        .flatMap(stage -> stage.rulesFor(lineage).stream())
        .anyMatch(rule -> rule.hides(column));
  }

  /** An earlier definition without the columns that the operator has hidden since. */
  public TableDefinition withoutHidden(TableDefinition earlier, TableDefinition now) {
    List<Column> kept = new ArrayList<>(earlier.columns());
    ColumnNames.lackingIn(now.columns(), earlier).stream()
        .filter(lost -> hides(now.lineage(), lost.name()))
        .forEach(kept::remove);
    return kept.size() == earlier.columns().size() ? earlier : earlier.with(kept, earlier.key());
  }

  /** For one thread. */
  public Passage open() {
    return new Passage(
        stages.stream()
            .map(
                stage ->
                    new TableFilter(stage.params(), stage.output(), table -> false, discard -> {})
                        .remembering(stage.hiddenSoFar()))
            .toList());
  }

  /** Takes tables and rows through all the stages. */
  public record Passage(List<TableFilter> filters) {
    /** The table as it reaches the replicat, if it does. */
    public Optional<TableDefinition> outputOf(TableDefinition table) {
      Optional<TableDefinition> reached = Optional.of(table);
      for (TableFilter filter : filters) {
        reached = reached.flatMap(filter::outputOf);
      }
      return reached;
    }

    /** Whether a row's values alone say if it reaches the replicat. */
    public boolean selectsByRowAlone(TableDefinition table) {
      TableDefinition reached = table;
      for (TableFilter filter : filters) {
        if (!filter.selectsByRowAlone(reached)) {
          return false;
        }
        reached = filter.outputOf(reached).orElseThrow();
      }
      return true;
    }

    public boolean changesNothingOf(TableDefinition table) {
      return filters.stream().allMatch(filter -> filter.changesNothingOf(table));
    }

    public Entry.@Nullable RowChange pass(Entry.RowChange change) {
      return (Entry.RowChange) apply(change);
    }

    /** The descriptions of tables as they would reach the replicat, if they do. */
    public List<Entry.Ddl> pass(List<Entry.Ddl> descriptions) {
      return descriptions.stream()
          .flatMap(each -> Stream.ofNullable((Entry.Ddl) apply(each)))
          .toList();
    }

    private @Nullable Entry apply(Entry entry) {
      Entry reached = entry;
      for (TableFilter filter : filters) {
        reached = reached == null ? null : filter.apply(reached);
      }
      return reached;
    }
  }
}
