package io.strait.node.spi.apply;

import static java.util.stream.Collectors.toSet;

import io.strait.config.rules.Conversion;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.value.Conversions;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The tables that a target is to create, as far as it lacks them.
 *
 * @param names the source's tables and their ancestors, with their names on the target
 * @param withheld by the source's tables and their ancestors, the columns that do not arrive as
 *     they are
 */
public record NewTables(
    Map<TableName, TableName> names,
    Occasion occasion,
    Map<TableName, Map<String, Withheld>> withheld,
    Set<Conversion> conversions,
    boolean foldsNames) {
  public enum Occasion {
    /** A replicat needs them, so no expression or function of the source's may come along. */
    REPLICAT,
    COMMAND,
    /** As at a command, but nothing stays, and the notes have the statements. */
    DRY_RUN
  }

  public enum Withheld {
    LEFT_OUT,
    HASHED,
    NULLED
  }

  public NewTables(Map<TableName, TableName> names, Occasion occasion) {
    this(names, occasion, Map.of(), Set.of(), false);
  }

  public boolean byOperator() {
    return occasion != Occasion.REPLICAT;
  }

  public boolean isDryRun() {
    return occasion == Occasion.DRY_RUN;
  }

  public Map<String, Withheld> withheldOf(TableName table) {
    return withheld.getOrDefault(table, Map.of());
  }

  /** The source's tables in the terms that all engines share, as their rows will arrive. */
  public List<Table> arriving(List<Table> shapes) {
    Map<TableName, Set<String>> hidden = new HashMap<>();
    withheld.forEach(
        (table, columns) ->
            hidden.put(
                table,
                columns.keySet().stream()
                    .filter(column -> columns.get(column) == Withheld.LEFT_OUT)
                    .collect(toSet())));
    return Table.allWithout(shapes, hidden).stream()
        .map(
            shape ->
                shape.with(shape.fields().stream().map(field -> arriving(field, shape)).toList()))
        .toList();
  }

  private Table.Field arriving(Table.Field field, Table shape) {
    Withheld mask = withheldOf(shape.name()).get(field.name());
    if (mask == Withheld.HASHED) {
      DataType digits = new DataType(DataType.Kind.TEXT, 64, DataType.UNSIZED);
      return new Table.Field(
          new Column(field.name(), digits, 0, -1, "varchar(64)", false, false),
          field.notNull(),
          "");
    }
    boolean takesNull =
        mask == Withheld.NULLED
            || (Conversions.giveNull(conversions, field.column().type().kind())
                && !shape.key().contains(field.name()));
    return takesNull
        ? new Table.Field(field.column(), false, mask == null ? field.attributes() : "")
        : field;
  }

  /** The first line of a target's notes. */
  public String summary(Collection<TableName> created) {
    return (isDryRun() ? "Would create " : "Created ")
        + Words.some(created, "table")
        + " on the target.";
  }
}
