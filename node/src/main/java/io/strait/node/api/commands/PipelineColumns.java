package io.strait.node.api.commands;

import io.strait.config.expression.Builtin;
import io.strait.config.expression.Expression;
import io.strait.config.names.ColumnName;
import io.strait.config.names.TablePattern;
import io.strait.config.rules.Conversion;
import io.strait.config.rules.TableRule;
import io.strait.config.syntax.Spelling;
import io.strait.node.replication.extract.TableIndex;
import io.strait.node.replication.transform.ColumnNames;
import io.strait.node.replication.transform.Destination;
import io.strait.node.replication.transform.HiddenColumns;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.NewTables;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The columns that a pipeline leaves out. It adds none to a table that the user has made. */
final class PipelineColumns {
  private final Pipeline pipeline;
  private final PipelineFiles files;
  private final SourceDatabase source;
  private final Supplier<HiddenColumns> earlier;
  private final Results results;
  private final Map<TableName, Set<String>> newlyHidden = new LinkedHashMap<>();

  /** {@code earlier} is what its extract has learnt of renamed columns. */
  PipelineColumns(
      Pipeline pipeline,
      PipelineFiles files,
      SourceDatabase source,
      Supplier<HiddenColumns> earlier,
      Results results) {
    this.pipeline = pipeline;
    this.files = files;
    this.source = source;
    this.earlier = earlier;
    this.results = results;
  }

  /** Puts {@code --exclude-column} into the extract's file. */
  void hideAsAsked() {
    for (ColumnName column : pipeline.options().excludedColumns()) {
      List<PipelineFiles.Table> tables =
          files.tables().stream()
              .filter(table -> Selection.matches(column.table(), table.lineage()))
              .toList();
      if (tables.isEmpty()) {
        TableIndex all =
            TableIndex.of(
                files.tables().stream().flatMap(table -> table.lineage().stream()).toList());
        refuse(
            column,
            "the pipeline has no such table."
                + TableIndex.suggestion(all.nearest(column.table(), any -> true)),
            "Check its spelling, and --tables.");
      }
      Set<TableName> done = new HashSet<>();
      for (TableDefinition table :
          define(tables.stream().map(PipelineFiles.Table::name).toList())) {
        TableName root = table.root();
        if (done.add(root)) {
          hide(column, table, root);
        }
      }
    }
  }

  private void hide(ColumnName column, TableDefinition table, TableName root) {
    List<TableRule> rules =
        files.stage(earlier).output().tables().stream()
            .filter(rule -> Selection.matches(rule.source(), table.lineage()))
            .toList();
    List<String> all =
        Stream.concat(table.columns().stream().map(Column::name), table.unlogged().stream())
            .toList();
    List<String> named = all.stream().filter(column.column()::matches).toList();
    List<String> shown =
        named.stream().filter(name -> rules.stream().noneMatch(rule -> rule.hides(name))).toList();
    boolean wasHidden =
        rules.stream()
            .flatMap(rule -> rule.exceptColumns().stream())
            .anyMatch(except -> column.column().matches(except.text()));
    if (named.isEmpty() && !wasHidden) {
      String near =
          Spelling.nearest(column.column().text(), all, name -> name)
              .map(name -> " Did you mean " + TableName.readable(name) + "?")
              .orElse("");
      refuse(column, "the table has no such column." + near, "Check its spelling.");
    } else if (shown.isEmpty()) {
      return;
    } else if (!Selection.matches(column.table(), List.of(root))) {
      refuse(column, "that is a partition.", "Name the column of " + root + ".");
    } else if (!Collections.disjoint(shown, table.key())) {
      refuse(
          column,
          "it is part of the table's key, by which rows are found.",
          "Keep the column, or leave the table out with --exclude.");
    } else if (!rules.stream().allMatch(TableRule::keepsRowsAndName)) {
      // A further statement would take the rows that these filter out.
      refuse(
          column,
          "the table's TABLE statement has been edited.",
          "Add COLSEXCEPT ("
              + column.column()
              + ") to it with EDIT PARAMS "
              + pipeline.extract()
              + ".");
    } else {
      shown.forEach(name -> files.hide(root, name));
      newlyHidden.computeIfAbsent(root, any -> new TreeSet<>()).addAll(shown);
    }
  }

  private void refuse(ColumnName column, String why, String remedy) {
    results.fail("Cannot leave out " + column + ": " + why + "\n    " + remedy);
  }

  /** Whether this run hides a column of the table that has been sent so far. */
  boolean narrows(PipelineFiles.Table table) {
    return table.lineage().stream().anyMatch(newlyHidden::containsKey);
  }

  /** Of tables that have been loaded: a column that stops now would keep its values for ever. */
  void refuseStale(Map<PipelineFiles.Table, List<Destination>> loaded, RowTarget target) {
    Set<String> findings = new LinkedHashSet<>();
    loaded.forEach(
        (table, destinations) -> {
          TableName root = table.lineage().get(table.lineage().size() - 1);
          for (Destination to : destinations) {
            for (String column : newlyHidden.getOrDefault(root, Set.of())) {
              if (ColumnNames.counterpart(column, columnsOf(to, target)).isPresent()) {
                findings.add(
                    "On the target: the copy of %s has the column %s, with the values that were replicated so far.\n    Drop that column on the target, then run this again."
                        .formatted(root, TableName.readable(column)));
              }
            }
          }
        });
    findings.forEach(results::fail);
  }

  /** Of tables that the target has, and that are yet to be loaded. */
  void refuseLacking(Map<PipelineFiles.Table, List<Destination>> existing, RowTarget target) {
    Map<TableName, List<Destination>> byName = new HashMap<>();
    existing.forEach((table, destinations) -> byName.put(table.name(), destinations));
    Upstream.Passage passage = passage();
    Set<String> lacking = new LinkedHashSet<>();
    Set<String> lackingKeys = new LinkedHashSet<>();
    for (TableDefinition table : define(byName.keySet())) {
      TableDefinition arriving = passage.outputOf(table).orElseThrow();
      TableName root = table.root();
      for (Destination to : byName.getOrDefault(table.name(), List.of())) {
        if (to.rule().shaping().columns() == null) {
          ColumnNames.lackingIn(columnsOf(to, target), arriving)
              .forEach(
                  column ->
                      (table.key().contains(column.name()) ? lackingKeys : lacking)
                          .add(root + "." + TableName.readable(column.name())));
        }
      }
    }
    if (!lackingKeys.isEmpty()) {
      results.fail(
          "On the target: its own tables lack "
              + Words.some(lackingKeys, "key column")
              + " of the source.\n    Add them to those tables, or leave the tables out with --exclude.");
    }
    if (!lacking.isEmpty()) {
      results.fail(
          "On the target: its own tables lack %s of the source.\n    To replicate them, add them to those tables. To keep them out of the trail and the target, add --exclude-column '%s'."
              .formatted(
                  Words.some(lacking, "column"), String.join(",", lacking).replace("'", "'\\''")));
    }
  }

  /**
   * What the extract's file keeps from these tables or masks in them, by their names and their
   * ancestors'.
   */
  Map<TableName, Map<String, NewTables.Withheld>> withheldOf(List<PipelineFiles.Table> tables) {
    List<TableRule> rules =
        files.stage(earlier).output().tables().stream().filter(HiddenColumns::hides).toList();
    List<TablePattern> patterns = rules.stream().map(TableRule::source).toList();
    Upstream.Passage passage = passage();
    Map<TableName, Map<String, NewTables.Withheld>> withheld = new HashMap<>();
    for (TableDefinition table :
        define(
            tables.stream()
                .filter(each -> Selection.matchesAny(patterns, each.lineage()))
                .map(PipelineFiles.Table::name)
                .toList())) {
      List<String> shown =
          passage.outputOf(table).orElseThrow().columns().stream().map(Column::name).toList();
      Map<String, NewTables.Withheld> columns = new HashMap<>();
      for (Column column : table.columns()) {
        (shown.contains(column.name())
                ? maskOf(column.name(), table, rules)
                : Optional.of(NewTables.Withheld.LEFT_OUT))
            .ifPresent(how -> columns.put(column.name(), how));
      }
      if (!columns.isEmpty()) {
        table.lineage().forEach(name -> withheld.put(name, columns));
      }
    }
    return withheld;
  }

  private static Optional<NewTables.Withheld> maskOf(
      String column, TableDefinition table, List<TableRule> rules) {
    Map<Builtin, NewTables.Withheld> masks =
        Map.of(
            Builtin.KEYEDHASH,
            NewTables.Withheld.HASHED,
            Builtin.COLSTAT,
            NewTables.Withheld.NULLED,
            Builtin.WITHHOLD,
            NewTables.Withheld.NULLED);
    return rules.stream()
        .filter(rule -> Selection.matches(rule.source(), table.lineage()))
        .flatMap(rule -> Stream.ofNullable(rule.shaping().columns()))
        .flatMap(map -> map.items().stream())
        .filter(item -> item.name().matches(column))
        .flatMap(
            item ->
                Stream.ofNullable(
                    item.value() instanceof Expression.Call call
                        ? masks.get(call.function())
                        : null))
        .findFirst();
  }

  /**
   * Another engine has no such date, so the first insert that leaves the column out would stop the
   * replicat.
   */
  void refuseZeroDates(List<PipelineFiles.Table> tables) {
    Upstream upstream = new Upstream(List.of(files.stage(earlier)));
    List<String> columns =
        source.shapes(tables.stream().map(PipelineFiles.Table::name).toList()).stream()
            .flatMap(
                shape ->
                    shape.fields().stream()
                        .filter(
                            field ->
                                field.defaultsToZeroDate()
                                    && !upstream.hides(List.of(shape.name()), field.name())
                                    && !isMapped(shape.name(), field.name()))
                        .map(field -> shape.name() + "." + TableName.readable(field.name())))
            .toList();
    if (!columns.isEmpty()) {
      results.fail(
          "On the source: the default of "
              + Words.some(columns, "column")
              + " is a zero date, which the target cannot hold.\n    To store NULL in place of such dates, add --convert "
              + Conversion.ZERO_DATES_NULL.option()
              + ".");
    }
  }

  private boolean isMapped(TableName table, String column) {
    return Stream.concat(
            files.stage(earlier).shapingsOf(List.of(table)).stream(),
            new TableMap(files.replicatParams()).shapingsOf(List.of(table)).stream())
        .anyMatch(shaping -> shaping.columns() != null && !shaping.columns().copies(column));
  }

  private Upstream.Passage passage() {
    return new Upstream(List.of(files.stage(earlier))).open();
  }

  private static List<Column> columnsOf(Destination to, RowTarget target) {
    return target.describe(to.target()).map(Table::columns).orElse(List.of());
  }

  private List<TableDefinition> define(Collection<TableName> tables) {
    return tables.isEmpty()
        ? List.of()
        : source.define(new Selection(tables.stream().map(Selection::exactly).toList(), List.of()));
  }
}
