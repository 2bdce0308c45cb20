package io.strait.node.replication.transform;

import static java.util.stream.Collectors.joining;

import io.strait.config.names.TablePattern;
import io.strait.config.rules.Shaping;
import io.strait.config.rules.TableRule;
import io.strait.config.rules.Truncates;
import io.strait.node.replication.transform.expression.Compiler;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Those of the TABLE statements that match one table which decide its rows and its name. Statements
 * that name the table count before wildcards.
 */
public final class TableStatements {
  private final TableDefinition table;
  private final List<TableRule> deciding;

  TableStatements(TableDefinition table, List<TableRule> matching) {
    this.table = table;
    deciding = deciding(matching);
    requireOneOutput();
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

  /** Of the statements that decide a table's rows. A row need pass the filters of only one. */
  public static List<Shaping> shapingsOf(List<TableRule> matching) {
    return deciding(matching).stream().map(TableRule::shaping).toList();
  }

  /** A trail whose readers are to keep deleted rows gets truncates only if it asks for them. */
  Truncates truncates() {
    Truncates given = deciding.get(0).truncates();
    return given == Truncates.DEFAULT
            && deciding.stream().allMatch(rule -> rule.shaping().keepsRows())
        ? Truncates.IGNORE
        : given;
  }

  /** The COLMAP and KEYCOLS that count. */
  Shaping shaping() {
    return usable(
        preferring(
                deciding,
                rule -> rule.shaping().columns() != null || !rule.shaping().keyColumns().isEmpty())
            .get(0)
            .shaping());
  }

  RowSelection selection(Compiler compiler) {
    return new RowSelection(
        deciding.stream().map(rule -> new RowFilter(rule.shaping(), compiler, true)).toList());
  }

  /** The shaped table under its name in the trail, and marked if it lacks rows there. */
  TableDefinition outputOf(TableDefinition shaped) {
    TableDefinition named = renamed(shaped);
    return deciding.stream().anyMatch(rule -> rule.shaping().takesAllRows())
        ? named
        : named.asPartial();
  }

  private TableDefinition renamed(TableDefinition shaped) {
    List<TableName> lineage = lineageUnder(deciding, shaped.lineage());
    return lineage.equals(shaped.lineage())
        ? shaped
        : shaped.named(lineage.get(0), lineage.subList(1, lineage.size()));
  }

  /** A table's name, and those of its ancestors, in a trail that these statements feed. */
  public static List<TableName> lineageUnder(List<TableRule> matching, List<TableName> lineage) {
    for (TableRule rule : deciding(matching)) {
      TablePattern target = rule.target();
      if (target != null) {
        return lineage.stream()
            .limit(target.table().isWildcard() ? lineage.size() : 1)
            .map(name -> TableMap.spelledOut(target, name))
            .toList();
      }
    }
    return lineage;
  }

  /**
   * The rows that one statement selects must not get another's TARGET or COLMAP. Wildcards that
   * take every row merely overlap, and the first with such an option counts.
   */
  private void requireOneOutput() {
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
