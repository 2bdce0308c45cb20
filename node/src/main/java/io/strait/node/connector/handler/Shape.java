package io.strait.node.connector.handler;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.node.spi.value.Images;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A target table with one list of columns. Shapes are compared by identity, and a table whose
 * columns change gets a new one, so whatever is compiled for a shape can be kept under it.
 */
public final class Shape {
  private static final int LONGEST_SHOWN = 100;

  private final TableName table;
  private final TableDefinition definition;
  private final int[] key;

  public Shape(TableName table, TableDefinition definition) {
    this.table = table;
    this.definition = definition;
    List<String> names = columnNames();
    key = definition.key().stream().mapToInt(names::indexOf).toArray();
  }

  public TableName table() {
    return table;
  }

  /** {@code schema.table}, with no quotes. */
  public String objectName() {
    return table.schema() + "." + table.name();
  }

  public TableDefinition definition() {
    return definition;
  }

  public List<Column> columns() {
    return definition.columns();
  }

  public List<String> columnNames() {
    return columns().stream().map(Column::name).toList();
  }

  /** The places of the key's columns, in the key's order; none if the table has no key. */
  public int[] key() {
    return key;
  }

  /** The key, or all columns where there is none. */
  public int[] identity() {
    return key.length > 0 ? key : IntStream.range(0, columns().size()).toArray();
  }

  /** Whether records of that definition can lie beside these. */
  boolean fits(TableDefinition other) {
    return other.key().equals(definition.key()) && outline(other).equals(outline(definition));
  }

  private static List<Map.Entry<String, DataType>> outline(TableDefinition table) {
    return table.columns().stream().map(column -> Map.entry(column.name(), column.type())).toList();
  }

  /** Names for fields beside the columns: one that is taken gets underscores before it. */
  public List<String> besideColumns(List<String> wanted) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    taken.addAll(columnNames());
    List<String> names = new ArrayList<>();
    for (String name : wanted) {
      String free = name;
      while (!taken.add(free)) {
        free = "_" + free;
      }
      names.add(free);
    }
    return names;
  }

  /** For a message. */
  public String describeKey(Row row) {
    return IntStream.of(identity())
        .mapToObj(
            column -> {
              String value = requireNonNullElse(Images.text(row, row.field(column)), "NULL");
              return TableName.readable(columns().get(column).name())
                  + " = "
                  + (value.length() > LONGEST_SHOWN
                      ? value.substring(0, LONGEST_SHOWN) + "…"
                      : value);
            })
        .collect(joining(", ", "(", ")"));
  }
}
