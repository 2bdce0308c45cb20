package io.strait.node.api.commands;

import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.params.ExtractParams;
import io.strait.config.rules.TableRule;
import io.strait.node.replication.extract.TableIndex;
import io.strait.node.replication.transform.ColumnNames;
import io.strait.node.replication.transform.HiddenColumns;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts {@code --mask} and {@code --where} into a pipeline's extract file. A row passes if any
 * statement for its table takes it, so each such table ends up with just one.
 */
final class PipelineShaping {
  private static final Pattern PLAIN_STATEMENT =
      Pattern.compile(
          "(?m)^TABLE ((?:\"[^\"]*+\"|[^\",;\\v])++)(?:, COLSEXCEPT \\((\\V*)\\))?;\\h*$\\R?");

  private final Pipeline pipeline;
  private final PipelineFiles files;
  private final SourceDatabase source;
  private final Results results;

  /** What is asked of one table, which is spelt as the user spelt it. */
  private record Asked(
      TablePattern table, List<String> conditions, Map<NamePattern, PipelineOptions.Mask> masks) {
    List<String> assignments() {
      return masks.entrySet().stream()
          .map(
              mask ->
                  mask.getKey()
                      + (mask.getValue() == PipelineOptions.Mask.HASH
                          ? " = @KEYEDHASH ("
                          : " = @WITHHOLD (")
                      + mask.getKey()
                      + ")")
          .toList();
    }

    List<String> filter() {
      return conditions.isEmpty()
          ? List.of()
          : List.of(
              conditions.stream()
                  .collect(
                      joining(
                          ") AND (",
                          conditions.size() > 1 ? "WHERE ((" : "WHERE (",
                          conditions.size() > 1 ? "))" : ")")));
    }
  }

  PipelineShaping(Pipeline pipeline, PipelineFiles files, SourceDatabase source, Results results) {
    this.pipeline = pipeline;
    this.files = files;
    this.source = source;
    this.results = results;
  }

  /** {@code loaded} are the source's tables that the target has rows of. */
  void shapeAsAsked(Set<TableName> loaded) {
    Map<TableName, Asked> byTable = new LinkedHashMap<>();
    pipeline
        .options()
        .filters()
        .forEach(
            (table, condition) ->
                askedOf(table, byTable).ifPresent(asked -> asked.conditions().add(condition)));
    pipeline
        .options()
        .masks()
        .forEach(
            (column, mask) ->
                askedOf(column.table(), byTable)
                    .ifPresent(asked -> asked.masks().put(column.column(), mask)));
    byTable.forEach(
        (table, asked) -> {
          try {
            shape(table, asked, loaded.contains(table));
          } catch (InputException | Fault refused) {
            results.fail("Cannot mask or filter " + table + ": " + refused.getMessage());
          }
        });
  }

  private Optional<Asked> askedOf(TablePattern pattern, Map<TableName, Asked> byTable) {
    List<TableName> roots =
        files.tables().stream()
            .map(table -> table.lineage().get(table.lineage().size() - 1))
            .distinct()
            .toList();
    List<TableName> named =
        roots.stream().filter(root -> Selection.matches(pattern, List.of(root))).toList();
    if (named.size() != 1) {
      results.fail(
          "Cannot mask or filter "
              + pattern
              + ": the pipeline has "
              + (named.isEmpty()
                  ? "no such table."
                      + TableIndex.suggestion(TableIndex.of(roots).nearest(pattern, any -> true))
                  : "several such tables.")
              + "\n    Check its spelling, and --tables. Name a partitioned table, and not its partitions.");
      return Optional.empty();
    }
    return Optional.of(
        byTable.computeIfAbsent(
            named.get(0), any -> new Asked(pattern, new ArrayList<>(), new LinkedHashMap<>())));
  }

  private void shape(TableName table, Asked asked, boolean isLoaded) {
    PipelineFile<ExtractParams> file = files.extract();
    String start = "TABLE " + asked.table() + ", ";
    List<String> clauses =
        Stream.concat(asked.filter().stream(), asked.assignments().stream()).toList();
    if (file.text()
        .lines()
        .anyMatch(line -> line.startsWith(start) && clauses.stream().allMatch(line::contains))) {
      return;
    } else if (isLoaded) {
      throw new InputException(
          "the target has its rows as they were, and would keep them.\n    To begin again, give DELETE PIPELINE "
              + pipeline.name()
              + ", drop the table on the target, and run this again with --overwrite.");
    }
    boolean isEdited = !rulesOf(table).stream().allMatch(TableRule::keepsRowsAndName);
    int others =
        rulesOf(null).size()
            - (int) rulesOf(table).stream().filter(rule -> !rule.source().isWildcard()).count();
    List<String> hidden = new ArrayList<>();
    String rest =
        PLAIN_STATEMENT
            .matcher(file.text())
            .replaceAll(
                line -> {
                  TablePattern named = TablePatterns.parseList(line.group(1)).get(0);
                  if (named.isWildcard() || !Selection.matches(named, List.of(table))) {
                    return "$0";
                  }
                  Stream.ofNullable(line.group(2)).forEach(hidden::add);
                  return "";
                });
    List<String> options = new ArrayList<>(asked.filter());
    if (!hidden.isEmpty()) {
      options.add("COLSEXCEPT (" + String.join(", ", hidden) + ")");
    }
    if (!asked.masks().isEmpty()) {
      options.add("COLMAP (USEDEFAULTS, " + String.join(", ", asked.assignments()) + ")");
    }
    file.rewrite(rest.stripTrailing() + "\n" + start + String.join(", ", options) + ";\n");
    if (isEdited || file.params().outputs().size() > 1 || rulesOf(null).size() != others + 1) {
      throw new InputException(
          "it has a TABLE statement with other clauses.\n    Change that with EDIT PARAMS "
              + pipeline.extract()
              + ", and leave the option out.");
    }
    check(table, asked);
  }

  /** All of the file's, or those that match a table. */
  private List<TableRule> rulesOf(@Nullable TableName table) {
    return files.stage(HiddenColumns::new).output().tables().stream()
        .filter(rule -> table == null || Selection.matches(rule.source(), List.of(table)))
        .toList();
  }

  private void check(TableName name, Asked asked) {
    Upstream.Passage passage = new Upstream(List.of(files.stage(HiddenColumns::new))).open();
    for (TableDefinition table :
        source.define(new Selection(List.of(Selection.exactly(name)), List.of()))) {
      for (NamePattern masked : asked.masks().keySet()) {
        Column column =
            table
                .columns()
                .get(
                    ColumnNames.find(masked, table.columns())
                        .orElseThrow(
                            () ->
                                new InputException(
                                    "it has no column " + masked + ".\n    Check its spelling.")));
        if (table.key().contains(column.name()) || column.generated()) {
          throw new InputException(
              masked
                  + " is generated, or part of its key.\n    Keep the column, or leave the table out with --exclude.");
        }
      }
      // This compiles the condition.
      if (passage.outputOf(table).isEmpty()) {
        throw new InputException("the extract leaves it out.\n    Leave the option out too.");
      }
    }
    for (Table child : source.shapes(source.withUnloggedCascades(files.selection()))) {
      child.foreignKeys().stream()
          .filter(Table.ForeignKey::acts)
          .forEach(key -> refuseLostCascade(name, asked, child.name(), key));
    }
  }

  /** The source does not log what the key changes, so the target has to find those rows itself. */
  private static void refuseLostCascade(
      TableName table, Asked asked, TableName child, Table.ForeignKey key) {
    boolean isFiltered = !asked.conditions().isEmpty();
    if (isFiltered && key.parent().equals(table)) {
      throw new InputException(
          "its changes cascade to "
              + child
              + ", which the source does not log.\n    Leave that table out with --exclude, or leave the filter out.");
    } else if (isFiltered
        && child.equals(table)
        && key.onDelete() == Table.ForeignKey.Action.SET_NULL) {
      throw new InputException(
          "deletes in "
              + key.parent()
              + " change its rows with no log, which could move them across the filter.\n    Leave the table out with --exclude, or leave the filter out.");
    }
    Stream.concat(
            key.columns().stream().filter(any -> child.equals(table)),
            key.parentColumns().stream().filter(any -> key.parent().equals(table)))
        .filter(column -> asked.masks().keySet().stream().anyMatch(mask -> mask.matches(column)))
        .findFirst()
        .ifPresent(
            column -> {
              throw new InputException(
                  "a cascade that the source does not log finds the rows of "
                      + child
                      + " by "
                      + TableName.readable(column)
                      + ".\n    Keep the column, or leave that table out with --exclude.");
            });
  }
}
