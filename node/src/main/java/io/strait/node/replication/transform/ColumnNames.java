package io.strait.node.replication.transform;

import static java.util.stream.Collectors.joining;

import io.strait.config.names.NamePattern;
import io.strait.node.spi.table.SubstituteNames;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Finds the column that a user's name means. */
public final class ColumnNames {
  /** An unquoted name is the column spelt just so, or else the only one that differs in case. */
  public static OptionalInt find(NamePattern name, List<Column> columns) {
    int[] alike =
        IntStream.range(0, columns.size())
            .filter(i -> name.matches(columns.get(i).name()))
            .toArray();
    return IntStream.of(alike)
        .filter(i -> alike.length == 1 || columns.get(i).name().equals(name.text()))
        .findFirst();
  }

  public static int indexOf(NamePattern name, List<Column> columns, TableName table) {
    return find(name, columns)
        .orElseThrow(
            () ->
                new Fault(
                    Code.BAD_PARAMETERS,
                    "The parameters name a column "
                        + name
                        + " of "
                        + table
                        + ", which is not among "
                        + columns.stream()
                            .map(column -> TableName.readable(column.name()))
                            .limit(50)
                            .collect(joining(", "))
                        + ".",
                    "Correct the name, then START the process."));
  }

  static List<String> allOrElse(
      List<NamePattern> names, List<Column> columns, List<String> otherwise) {
    List<OptionalInt> found = names.stream().map(name -> find(name, columns)).toList();
    return found.isEmpty() || found.stream().anyMatch(OptionalInt::isEmpty)
        ? otherwise
        : found.stream().map(index -> columns.get(index.getAsInt()).name()).toList();
  }

  /** The column that stands for this one on the other side. */
  public static OptionalInt counterpart(String name, List<Column> columns) {
    List<String> names = columns.stream().map(Column::name).toList();
    return SubstituteNames.find(name, names).stream().mapToInt(names::indexOf).findFirst();
  }

  /** The table's columns that a target would have to be given values for, and does not have. */
  public static List<Column> lackingIn(List<Column> target, TableDefinition table) {
    return table.columns().stream()
        .filter(column -> !column.generated() && counterpart(column.name(), target).isEmpty())
        .toList();
  }

  private ColumnNames() {}
}
