package io.strait.node.transform;

import static java.util.stream.Collectors.joining;

import io.strait.config.names.TablePattern;
import io.strait.config.rules.Shaping;
import io.strait.config.rules.TableRule;
import io.strait.config.rules.Truncates;
import io.strait.node.expression.Compiler;
import io.strait.node.expression.Context;
import io.strait.node.expression.Environment;
import io.strait.node.expression.Evaluator;
import io.strait.node.expression.Value;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.node.types.Images;
import io.strait.node.types.TextForm;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the TABLE statements that match one table make of its changes. */
public final class TableShaping {
  private final TableDefinition table;
  private final TextForm text;
  private final List<RowFilter> filters;
  private final Map<String, Evaluator> tokens = new LinkedHashMap<>();
  private final Truncates truncates;

  /** Null if rows keep their encoding. */
  private final @Nullable ColumnMapping mapping;

  /** The columns that COLS or COLSEXCEPT leave; null for all. */
  private final int @Nullable [] kept;

  private final TableDefinition output;
  private final boolean changesNothing;

  /**
   * A change is taken once. Statements that name the table count before wildcards, and it is enough
   * to pass the filters of one. The tokens of all are set, and no statement's hidden column is
   * shown.
   */
  public TableShaping(TableDefinition table, List<TableRule> matching, String process) {
    this.table = table;
    text = new TextForm(table);
    List<TableRule> deciding = deciding(matching);
    requireOneOutput(deciding);
    truncates = deciding.get(0).truncates();
    Shaping shaping =
        usable(
            preferring(
                    deciding,
                    rule ->
                        rule.shaping().columns() != null || !rule.shaping().keyColumns().isEmpty())
                .get(0)
                .shaping());
    Compiler compiler =
        new Compiler(
            text.definition(), new Environment(process, "EXTRACT", keyOf(shaping), Set.of()));
    filters = deciding.stream().map(rule -> new RowFilter(rule.shaping(), compiler)).toList();
    matching.forEach(
        rule ->
            rule.tokens()
                .forEach(
                    (name, value) ->
                        tokens.computeIfAbsent(name, any -> compiler.compile(value, null))));
    mapping =
        shaping.columns() == null && shaping.keyColumns().isEmpty()
            ? null
            : new ColumnMapping(text.definition(), shaping, table.name(), null, compiler);
    TableDefinition mapped = mapping == null ? table : mapping.output();
    int[] shown = shown(mapped, matching);
    kept = shown.length == mapped.columns().size() ? null : shown;
    TableDefinition narrowed =
        kept == null
            ? mapped
            : mapped.with(
                IntStream.of(kept).mapToObj(mapped.columns()::get).toList(), mapped.key());
    TableDefinition named = renamed(narrowed, deciding);
    output =
        deciding.stream().anyMatch(rule -> rule.shaping().takesAllRows())
            ? named
            : named.asPartial();
    changesNothing = mapping == null && output.equals(table) && tokens.isEmpty();
  }

  /** The SQLPREDICATE of a load under these statements; null if it reads every row. */
  public static @Nullable String predicateOf(List<TableRule> matching) {
    List<TableRule> deciding = deciding(matching);
    if (deciding.stream().anyMatch(rule -> rule.predicate() == null)) {
      return null;
    }
    // The line break ends a comment.
    return deciding.size() == 1
        ? deciding.get(0).predicate()
        : deciding.stream().map(rule -> "(" + rule.predicate() + "\n)").collect(joining(" or "));
  }

  /** The table as the trail has it. */
  public TableDefinition output() {
    return output;
  }

  public Truncates truncates() {
    return truncates;
  }

  public boolean selectsByRowAlone() {
    return filters.stream().allMatch(RowFilter::selectsByRowAlone);
  }

  public boolean changesNothing() {
    return changesNothing;
  }

  /** Adds what the trail takes of the change, or throws a {@link RowError}. */
  public RowMapping.Outcome map(Entry.RowChange change, Place place, List<Entry.RowChange> taken) {
    boolean reads =
        mapping != null || !tokens.isEmpty() || filters.stream().anyMatch(RowFilter::hasTests);
    Context.Image image =
        change.operation() == Entry.Operation.DELETE ? Context.Image.BEFORE : Context.Image.AFTER;
    Context row = new Context(reads ? text.convert(change) : change, image, place, null, Map.of());
    RowMapping.Outcome outcome = test(row);
    if (outcome == RowMapping.Outcome.MAPPED) {
      Row before = change.before();
      Row after = change.after();
      if (mapping != null) {
        before =
            change.operation() == Entry.Operation.INSERT
                ? null
                : mapping.identity(
                    new Context(row.change(), Context.Image.BEFORE, place, null, Map.of()));
        after = after == null ? null : mapping.map(row, true);
        after = after != null && before == null ? Images.withNullForAbsent(after) : after;
      }
      taken.add(
          new Entry.RowChange(
              output,
              change.operation(),
              narrow(before, kept),
              narrow(after, kept),
              tokensOf(row)));
    }
    return outcome;
  }

  /** The source's change as a report or a discard may show it. Even its key can be hidden. */
  public Entry.RowChange withoutHidden(Entry.RowChange change) {
    int[] shown =
        IntStream.range(0, table.columns().size())
            .filter(i -> shows(table.columns().get(i).name()))
            .toArray();
    TableDefinition narrowed =
        table.with(
            IntStream.of(shown).mapToObj(table.columns()::get).toList(),
            table.key().stream().allMatch(this::shows) ? table.key() : List.of());
    return new Entry.RowChange(
        narrowed,
        change.operation(),
        narrow(change.before(), shown),
        narrow(change.after(), shown));
  }

  /** The change as the trail may tell it: with no word of a hidden column. */
  public Entry.Ddl map(Entry.Ddl change, TableShaping earlier) {
    List<Alteration> told = new ArrayList<>();
    for (Alteration alteration : change.alterations()) {
      if (alteration instanceof Alteration.RenameColumn rename
          && earlier.shows(rename.name()) != shows(rename.to())) {
        output.columns().stream()
            .filter(column -> column.name().equals(rename.to()))
            .findFirst()
            .ifPresentOrElse(
                column ->
                    told.addAll(
                        List.of(
                            new Alteration.AddColumn(column, null), new Alteration.Rewritten())),
                () -> told.add(new Alteration.DropColumn(rename.name())));
      } else if (alteration instanceof Alteration.RenameTable) {
        if (!earlier.output.name().equals(output.name())) {
          told.add(new Alteration.RenameTable(earlier.output.name(), output.name()));
        }
      } else if (alteration.columns().stream()
          .allMatch(name -> shows(name) || earlier.shows(name))) {
        told.add(alteration);
      }
    }
    return new Entry.Ddl(earlier.output, output, told);
  }

  /**
   * The rows that one statement selects must not get another's TARGET or COLMAP. Wildcards that
   * take every row merely overlap, and the first with such an option counts.
   */
  private void requireOneOutput(List<TableRule> deciding) {
    boolean merelyOverlap =
        deciding.stream()
            .allMatch(
                rule ->
                    rule.source().isWildcard()
                        && rule.shaping().takesAllRows()
                        && rule.predicate() == null);
    long targets = deciding.stream().map(this::nameUnder).distinct().count();
    long columnMaps =
        deciding.stream()
            .filter(rule -> rule.shaping().columns() != null || !rule.shaping().takesAllRows())
            .map(rule -> Optional.ofNullable(rule.shaping().columns()))
            .distinct()
            .count();
    if (!merelyOverlap && (targets > 1 || columnMaps > 1)) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "The TABLE statements for "
              + table.name()
              + " differ in their "
              + (targets > 1 ? "TARGET" : "COLMAP")
              + ", and a change enters a trail only once.",
          "Give each its own trail, or make them MAP statements of the replicat; then START the process.");
    }
  }

  private TableName nameUnder(TableRule rule) {
    TablePattern target = rule.target();
    return target == null ? table.name() : TableMap.spelledOut(target, table.name());
  }

  private boolean shows(String column) {
    return output.unlogged().contains(column)
        || output.columns().stream()
            .anyMatch(each -> each.name().equals(column) && !each.isComputed());
  }

  private RowMapping.Outcome test(Context row) {
    RowMapping.Outcome outcome = RowMapping.Outcome.FILTERED;
    for (RowFilter filter : filters) {
      RowMapping.Outcome one =
          filter.ignores(row.change().operation()) ? RowMapping.Outcome.FILTERED : filter.test(row);
      if (one == RowMapping.Outcome.MAPPED) {
        return one;
      }
      outcome = one == RowMapping.Outcome.UNTESTABLE ? one : outcome;
    }
    return outcome;
  }

  private Map<String, String> tokensOf(Context row) {
    if (tokens.isEmpty()) {
      return row.change().tokens();
    }
    Map<String, String> all = new LinkedHashMap<>(row.change().tokens());
    tokens.forEach(
        (name, token) -> {
          Value value = token.evaluate(row);
          if (value.state() == Value.State.INVALID) {
            throw RowError.of("its token " + name + " is invalid: " + value.reason());
          } else if (value.state() == Value.State.PRESENT) {
            all.put(name, value.text());
          }
        });
    return all;
  }

  private static @Nullable Row narrow(@Nullable Row image, int @Nullable [] columns) {
    return image == null || columns == null ? image : image.select(columns);
  }

  /** KEYCOLS that before images lack cannot find a row, and the source's own key does as well. */
  private Shaping usable(Shaping shaping) {
    boolean logged =
        shaping.columns() != null
            || shaping.keyColumns().stream()
                .allMatch(
                    name ->
                        table
                            .columns()
                            .get(ColumnNames.indexOf(name, table.columns(), table.name()))
                            .identifying());
    return logged ? shaping : Shaping.NONE;
  }

  private List<String> keyOf(Shaping shaping) {
    return ColumnNames.allOrElse(shaping.keyColumns(), table.columns(), table.key());
  }

  private int[] shown(TableDefinition mapped, List<TableRule> matching) {
    List<Column> columns = mapped.columns();
    Set<Integer> hidden = new HashSet<>();
    for (TableRule rule : matching) {
      if (!rule.source().isWildcard()) {
        // A misspelt name would let the column through.
        Stream.concat(rule.columns().stream(), rule.exceptColumns().stream())
            .filter(
                name -> !name.isWildcard() && table.unlogged().stream().noneMatch(name::matches))
            .forEach(name -> ColumnNames.indexOf(name, table.columns(), table.name()));
      }
      for (int i = 0; i < columns.size(); i++) {
        String name = columns.get(i).name();
        boolean ofSource = table.columns().stream().anyMatch(column -> column.name().equals(name));
        if (rule.exceptColumns().stream().anyMatch(except -> except.matches(name))
            || (ofSource
                && !rule.columns().isEmpty()
                && rule.columns().stream().noneMatch(wanted -> wanted.matches(name)))) {
          hidden.add(i);
        }
      }
    }
    boolean wholeRows = columns.stream().allMatch(Column::identifying);
    for (int column : hidden) {
      if (mapped.key().contains(columns.get(column).name())
          || (!wholeRows && columns.get(column).identifying())) {
        throw new Fault(
            Code.BAD_PARAMETERS,
            "Column "
                + TableName.readable(columns.get(column).name())
                + " of "
                + table.name()
                + " is part of its key, so COLS or COLSEXCEPT cannot leave it out.",
            "Keep it, or name another key with KEYCOLS after ADD TRANDATA; then START the process.");
      }
    }
    return IntStream.range(0, columns.size()).filter(i -> !hidden.contains(i)).toArray();
  }

  private static TableDefinition renamed(TableDefinition table, List<TableRule> deciding) {
    for (TableRule rule : deciding) {
      TablePattern target = rule.target();
      if (target != null) {
        List<TableName> lineage =
            table.lineage().stream().map(name -> TableMap.spelledOut(target, name)).toList();
        return table.named(
            lineage.get(0),
            target.table().isWildcard() ? lineage.subList(1, lineage.size()) : List.of());
      }
    }
    return table;
  }

  private static List<TableRule> deciding(List<TableRule> matching) {
    return preferring(
        preferring(matching, rule -> !addsOnlyTokens(rule)), rule -> !rule.source().isWildcard());
  }

  private static boolean addsOnlyTokens(TableRule rule) {
    return !rule.tokens().isEmpty()
        && rule.shaping().equals(Shaping.NONE)
        && rule.target() == null
        && rule.predicate() == null;
  }

  private static List<TableRule> preferring(List<TableRule> rules, Predicate<TableRule> wanted) {
    return rules.stream().anyMatch(wanted) ? rules.stream().filter(wanted).toList() : rules;
  }
}
