package io.strait.node.replication.transform;

import io.strait.config.expression.Expression;
import io.strait.config.names.NamePattern;
import io.strait.config.params.ExtractParams;
import io.strait.config.rules.Shaping;
import io.strait.config.rules.TableRule;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.threads.Waiting;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The TABLE statements between a source and a replicat. A load reads the source directly, and must
 * bring no row and no column that they keep out of the trail.
 *
 * @param stages those of this cluster, the one nearest to the source first
 * @param otherSite whose statements come before them, and are in all that it gives
 * @param passed the source position up to which all stages have read
 */
public record Upstream(List<Stage> stages, OtherSite otherSite, LongSupplier passed) {
  private static final Duration LONGEST_STANDSTILL = Duration.ofSeconds(30);

  /** Stands for a condition on what another site is not to know. No table has such a column. */
  private static final Expression UNTOLD = new Expression.Column(null, NamePattern.exactly(""));

  /** As the methods of the same names, for the site that sends the first trail here. */
  public interface OtherSite {
    OtherSite NONE =
        new OtherSite() {
          @Override
          public Optional<List<List<Shaping>>> shapingsOf(TableDefinition table) {
            return Optional.of(List.of());
          }

          @Override
          public boolean hides(List<TableName> lineage, String column) {
            return false;
          }
        };

    Optional<List<List<Shaping>>> shapingsOf(TableDefinition table);

    boolean hides(List<TableName> lineage, String column);
  }

  /** For statements that are only looked at, and belong to no running process. */
  public Upstream(List<Stage> stages) {
    this(stages, OtherSite.NONE, () -> Long.MAX_VALUE);
  }

  public Upstream behind(OtherSite site) {
    return new Upstream(stages, site, passed);
  }

  /** With one more stage, which has read up to {@code position}. */
  public Upstream followedBy(Stage last, LongSupplier position) {
    return new Upstream(
        Stream.concat(stages.stream(), Stream.of(last)).toList(), otherSite, position);
  }

  /** The lowest MAXLOADRATE; 0 if there is none. */
  public long maxLoadRate() {
    return stages.stream()
        .mapToLong(stage -> stage.params().maxLoadRate())
        .filter(rate -> rate > 0)
        .min()
        .orElse(0);
  }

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

    /** The same, with filters that test renamed columns by the names that this table has. */
    private List<TableRule> rulesFor(TableDefinition table) {
      List<TableRule> rules = rulesFor(table.lineage());
      boolean findsAll =
          rules.stream()
              .flatMap(rule -> rule.shaping().filters().stream())
              .flatMap(filter -> filter.condition().columns())
              .allMatch(
                  tested -> table.columns().stream().map(Column::name).anyMatch(tested::matches));
      return findsAll ? rules : hidden.get().adapt(table, rules, output.tables());
    }

    private boolean withholds(SequenceValue.Use use) {
      return rulesFor(List.of(use.table())).stream().anyMatch(rule -> rule.withholds(use.column()))
          || (hidesColumns() && hidden.get().withholds(use.table(), use.column(), output.tables()));
    }

    private boolean takesSequence(TableName name) {
      return new Selection(output.sequences(), params.excluded()).selects(List.of(name));
    }

    /** A wildcard passes over a sequence whose columns are all kept back. */
    public Optional<SequenceValue> pass(SequenceValue value) {
      List<SequenceValue.Use> uses =
          value.uses().stream()
              .filter(use -> !withholds(use))
              .flatMap(
                  use ->
                      lineageOf(List.of(use.table()))
                          .map(sent -> new SequenceValue.Use(sent.get(0), use.column()))
                          .stream())
              .toList();
      boolean wanted =
          !uses.isEmpty()
              || value.uses().isEmpty()
              || new Selection(output.sequences(), List.of()).namesExactly(value.name());
      return wanted && takesSequence(value.name())
          ? Optional.of(value.placedAt(value.name(), uses))
          : Optional.empty();
    }

    private boolean followsColumns() {
      return output.tables().stream().anyMatch(HiddenColumns::follows);
    }

    public boolean hidesColumns() {
      return output.tables().stream().anyMatch(HiddenColumns::hides);
    }

    private HiddenColumns hiddenSoFar() {
      return followsColumns() ? hidden.get() : new HiddenColumns();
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
   * For each stage, the statements that decide the rows of a table which arrives like this. Empty
   * if a TARGET may have given it the name.
   */
  public Optional<List<List<Shaping>>> shapingsOf(TableDefinition table) {
    List<TableName> lineage = table.lineage();
    boolean renamed =
        stages.stream()
            .flatMap(stage -> stage.output().tables().stream())
            .anyMatch(rule -> rule.target() != null && Selection.matches(rule.target(), lineage));
    return renamed
        ? Optional.empty()
        : otherSite
            .shapingsOf(table)
            .map(
                earlier ->
                    Stream.concat(
                            earlier.stream(),
                            stages.stream()
                                .map(stage -> TableStatements.shapingsOf(stage.rulesFor(table))))
                        .toList());
  }

  /**
   * The same for another site: only the filters, and of those only the ones on columns that it gets
   * unchanged.
   */
  public Optional<List<List<Shaping>>> filtersToTell(TableDefinition table) {
    List<TableName> lineage = table.lineage();
    return lineageOf(lineage)
        .filter(lineage::equals)
        .flatMap(any -> shapingsOf(table))
        .map(
            all -> {
              List<Shaping.ColumnMap> maps =
                  all.stream()
                      .flatMap(List::stream)
                      .flatMap(shaping -> Stream.ofNullable(shaping.columns()))
                      .toList();
              Predicate<NamePattern> arrives =
                  column ->
                      !hides(lineage, column.text())
                          && stages.stream()
                              .flatMap(stage -> stage.rulesFor(table).stream())
                              .noneMatch(rule -> rule.hides(column.text()))
                          && maps.stream().allMatch(map -> map.leavesAlone(column.text()));
              UnaryOperator<Shaping.Filter> told =
                  filter ->
                      filter.condition().columns().allMatch(arrives)
                          ? filter
                          : new Shaping.Filter(UNTOLD, filter.on(), null);
              return all.stream()
                  .map(
                      stage ->
                          stage.stream()
                              .map(
                                  shaping ->
                                      new Shaping(
                                          shaping.operations(),
                                          shaping.filters().stream().map(told).toList(),
                                          null,
                                          List.of(),
                                          List.of(),
                                          shaping.keepsFilteredRows()))
                              .toList())
                  .toList();
            });
  }

  /** Whether some stage has clauses that it must follow through the renames in the log. */
  public boolean followsColumns() {
    return stages.stream().anyMatch(Stage::followsColumns);
  }

  /** A sequence as it reaches the replicat, if it does. */
  public Optional<SequenceValue> pass(SequenceValue value) {
    Optional<SequenceValue> reached = Optional.of(value);
    for (Stage stage : stages) {
      reached = reached.flatMap(stage::pass);
    }
    return reached;
  }

  /** Where the sequences stand that reach the replicat. */
  public List<SequenceValue> sequencesOf(Supplier<List<SequenceValue>> atSource) {
    return stages.stream().anyMatch(stage -> stage.output().sequences().isEmpty())
        ? List.of()
        : atSource.get().stream().flatMap(value -> pass(value).stream()).toList();
  }

  /** Whether COLS or COLSEXCEPT of some stage leaves this column out. */
  public boolean hides(List<TableName> lineage, String column) {
    return stages.stream()
            .flatMap(stage -> stage.rulesFor(lineage).stream())
            .anyMatch(rule -> rule.hides(column))
        || otherSite.hides(lineage, column);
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

  /**
   * For what has just been read of the source. A hidden column may have a new name there, which the
   * stages learn only from the log, so it waits until they have passed a barrier.
   */
  public Passage openAfter(LongSupplier barrier, BooleanSupplier givenUp) {
    long csn = followsColumns() ? barrier.getAsLong() : 0;
    try {
      for (long reached = 0; reached < csn; reached = passed.getAsLong()) {
        long before = reached;
        if (!Waiting.until(
                LONGEST_STANDSTILL, () -> passed.getAsLong() > before || givenUp.getAsBoolean())
            || givenUp.getAsBoolean()) {
          throw new Fault(
              Code.SOURCE_TABLE_BUSY,
              "A table with hidden columns or a filter can be read only once the extract and any pump have caught up, and they stand still.",
              "");
        }
      }
    } catch (InterruptedException killed) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
    return open();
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
