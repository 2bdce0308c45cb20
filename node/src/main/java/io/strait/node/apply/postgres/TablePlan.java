package io.strait.node.apply.postgres;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.strait.node.apply.postgres.TargetTable.Attribute;
import io.strait.node.postgres.TypeCatalog;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of one source table fit one target table.
 *
 * @param columns what is written, in the source's order
 * @param match the columns that find a row
 * @param key the target's key that they make up; null if rows are found by their whole image
 */
record TablePlan(
    TableDefinition source,
    TargetTable table,
    boolean binary,
    List<Binding> columns,
    List<Binding> match,
    TargetTable.@Nullable Key key) {

  private static final String RESTART = ", then START the replicat.";

  /** Refuses a table that cannot take the source's rows exactly. */
  static TablePlan of(
      Connection open, TableDefinition source, TargetTable table, @Nullable TableDefinition earlier)
      throws SQLException {
    Set<String> sourceNames = source.columns().stream().map(Column::name).collect(toSet());
    Map<Integer, Attribute> filled = new TreeMap<>();
    for (int index = 0; index < source.columns().size(); index++) {
      Column column = source.columns().get(index);
      Optional<Attribute> found = table.attribute(column.name(), sourceNames::contains);
      if (found.isPresent() && found.get().generated() != column.generated()) {
        throw generatedOnOneSide(source, column.name(), table);
      } else if (found.isEmpty() && !column.generated()) {
        throw needsAlter(open, "was added or renamed", source, column, table, "ADD COLUMN %s %s");
      } else if (!column.generated()) {
        if (keptOldType(column, found.get(), earlier)) {
          throw needsAlter(
              open, "has a new type", source, column, table, "ALTER COLUMN %s TYPE %s");
        }
        filled.put(index, found.get());
      }
    }
    for (String unlogged : source.unlogged()) {
      if (table
          .attribute(unlogged, sourceNames::contains)
          .filter(plain -> !plain.generated())
          .isPresent()) {
        throw generatedOnOneSide(source, unlogged, table);
      }
    }
    if (earlier != null) {
      refuseLostColumns(source, table, earlier);
    }
    boolean binary =
        source.encoding() == TableDefinition.Encoding.BINARY
            && filled.entrySet().stream()
                .allMatch(
                    each -> takesBinary(source.columns().get(each.getKey()), each.getValue()));
    List<Binding> columns = new ArrayList<>();
    filled.forEach(
        (index, target) ->
            columns.add(new Binding(index, source.columns().get(index), target, binary)));
    List<Binding> identifying =
        columns.stream().filter(each -> each.source().identifying()).toList();
    for (TargetTable.Key key : table.keys()) {
      List<Binding> match =
          identifying.stream()
              .filter(
                  b ->
                      b.target().notNull() && key.operatorByColumn().containsKey(b.target().name()))
              .toList();
      if (match.size() == key.operatorByColumn().size()) {
        return new TablePlan(source, table, binary, columns, match, key);
      }
    }
    return new TablePlan(source, table, binary, columns, identifying, null);
  }

  // The numbers must agree too: two types of one name can be an enum here and something else there.
  private static boolean takesBinary(Column column, Attribute target) {
    return Binding.isSameType(column, target) && column.typeId() == target.type().id();
  }

  /** The source has rewritten its old values, which its log does not show. */
  private static boolean keptOldType(
      Column now, Attribute target, @Nullable TableDefinition earlier) {
    return earlier != null
        && !hasTypeOf(now, target)
        && earlier.columns().stream()
            .anyMatch(before -> before.name().equals(now.name()) && hasTypeOf(before, target));
  }

  /**
   * A column that the source has dropped would keep stale values. One that it has dropped and added
   * again, or whose name it has given to another, shows only in that the order has changed.
   */
  private static void refuseLostColumns(
      TableDefinition source, TargetTable table, TableDefinition earlier) {
    List<String> now = source.columns().stream().map(Column::name).toList();
    List<String> before =
        earlier.columns().stream().filter(c -> !c.generated()).map(Column::name).toList();
    Set<String> present = Set.copyOf(now);
    for (String column : before) {
      if (!present.contains(column) && table.attribute(column, present::contains).isPresent()) {
        String name = TableName.readable(column);
        throw new Fault(
            Code.SCHEMA_CHANGED,
            "Column "
                + name
                + " of "
                + source.name()
                + " was dropped on the source, but not in the target's "
                + table.name()
                + ".",
            "Rename it to keep its old values, or run ALTER TABLE "
                + table.name()
                + " DROP COLUMN "
                + name
                + RESTART);
      }
    }
    List<String> oldOrder = among(before, now);
    List<String> newOrder = among(now, before);
    if (!newOrder.equals(oldOrder)
        && among(table.attributes().stream().map(Attribute::name).toList(), oldOrder)
            .equals(oldOrder)) {
      throw new Fault(
          Code.SCHEMA_CHANGED,
          "Columns of "
              + source.name()
              + " were dropped and added again, or exchanged their names, on the source but not in the target's "
              + table.name()
              + ".",
          "Make the same change on the target, so that their order is "
              + newOrder.stream().map(TableName::readable).collect(joining(", "))
              + RESTART);
    }
  }

  private static List<String> among(List<String> names, List<String> others) {
    return names.stream().filter(Set.copyOf(others)::contains).toList();
  }

  private static boolean hasTypeOf(Column column, Attribute target) {
    return Binding.isSameType(column, target) && column.typeModifier() == target.type().modifier();
  }

  private static Fault needsAlter(
      Connection open,
      String how,
      TableDefinition source,
      Column column,
      TargetTable table,
      String action)
      throws SQLException {
    String name = TableName.readable(column.name());
    String type =
        TypeCatalog.isBuiltIn(column.typeId())
            ? TypeCatalog.sizedName(open, column.typeId(), column.typeModifier())
            : column.typeName();
    return new Fault(
        Code.SCHEMA_CHANGED,
        "Column "
            + name
            + " of "
            + source.name()
            + " "
            + how
            + " on the source, but not in the target's "
            + table.name()
            + ".",
        "Make the same change on the target, with any DEFAULT or USING that it had, for example ALTER TABLE "
            + table.name()
            + " "
            + String.format(Locale.ROOT, action, name, type)
            + RESTART);
  }

  private static Fault generatedOnOneSide(
      TableDefinition source, String column, TargetTable table) {
    return new Fault(
        Code.TARGET_TABLE_REFUSED,
        "Column "
            + TableName.readable(column)
            + " is generated in only one of the source's "
            + source.name()
            + " and the target's "
            + table.name()
            + ", so its values could differ.",
        "Declare it on the target as it is on the source" + RESTART);
  }
}
