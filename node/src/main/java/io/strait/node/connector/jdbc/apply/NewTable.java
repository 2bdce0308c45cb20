package io.strait.node.connector.jdbc.apply;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.jdbc.types.NewType;
import io.strait.node.connector.jdbc.types.SourceTraits;
import io.strait.node.connector.jdbc.types.TypeTable;
import io.strait.node.connector.jdbc.types.TypeTable.Room;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.table.Table.Index;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A source's table with a target's types, ready to be spelled in that target's SQL. Columns keep
 * the source's names.
 *
 * @param notes what the operator should know before the start
 */
public record NewTable(
    TableName name, List<NewColumn> columns, List<NewIndex> indexes, List<String> notes) {

  /** {@code attributes} are empty unless both ends are the same engine. */
  public record NewColumn(String name, NewType type, boolean notNull, String attributes) {}

  /** An index whose columns may be too long, together, for the target's kind of index. */
  public record NewIndex(Index index, List<NewColumn> columns, boolean tooLong) {
    public Index.Role role() {
      return index.role();
    }

    public List<String> names() {
      return index.columns();
    }

    public boolean hasNulls() {
      return columns.stream().anyMatch(column -> !column.notNull());
    }
  }

  public static NewTable of(Table shape, TableName name, String engine, TypeTable types) {
    List<String> notes = new ArrayList<>();
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Field field : shape.fields()) {
      if (field.column().generated() && !SourceTraits.logsGeneratedColumns(shape.engine())) {
        notes.add(about(field.name(), name, "is left out: it is generated, and not in the log"));
      } else {
        fields.put(field.name(), field);
      }
    }
    List<Index> indexes =
        shape.indexes().stream().filter(i -> fields.keySet().containsAll(i.columns())).toList();
    Map<String, NewType> chosen = types(fields, indexes, shape.engine(), types);
    Map<String, NewColumn> columns = new LinkedHashMap<>();
    chosen.forEach(
        (column, type) -> {
          Field field = requireNonNull(fields.get(column));
          String attributes = shape.engine().equals(engine) ? field.attributes() : "";
          columns.put(column, new NewColumn(column, type, field.notNull(), attributes));
          if (!type.caveat().isEmpty()) {
            notes.add(about(column, name, type.caveat()));
          }
        });
    return new NewTable(
        name,
        List.copyOf(columns.values()),
        indexes.stream()
            .map(
                index ->
                    new NewIndex(
                        index,
                        index.columns().stream().map(c -> requireNonNull(columns.get(c))).toList(),
                        bytes(index.columns(), chosen) > types.keyBytes()))
            .toList(),
        notes);
  }

  public Optional<NewColumn> column(String column) {
    return columns.stream().filter(each -> each.name().equals(column)).findFirst();
  }

  /** The same without the attributes of the columns that these are not to be taken from. */
  public NewTable keeping(Predicate<String> attributes) {
    return new NewTable(
        name,
        columns.stream()
            .map(
                c ->
                    attributes.test(c.attributes())
                        ? c
                        : new NewColumn(c.name(), c.type(), c.notNull(), ""))
            .toList(),
        indexes,
        notes);
  }

  public String leftOut(NewIndex index) {
    return "Index "
        + TableName.readable(index.index().name())
        + " of "
        + name
        + " is left out, since the target cannot index its columns.";
  }

  private static Map<String, NewType> types(
      Map<String, Field> fields, List<Index> indexes, String engine, TypeTable types) {
    Map<String, NewType> chosen = new LinkedHashMap<>();
    BiConsumer<String, Room> choose =
        (name, room) ->
            chosen.put(name, types.create(requireNonNull(fields.get(name)).column(), engine, room));
    fields.keySet().forEach(name -> choose.accept(name, Room.AMPLE));
    List<String> key =
        indexes.stream()
            .filter(index -> index.role() != Index.Role.PLAIN)
            .map(Index::columns)
            .filter(names -> names.stream().allMatch(n -> requireNonNull(fields.get(n)).notNull()))
            .findFirst()
            .orElse(List.of());
    if (bytes(key, chosen) > types.keyBytes()) {
      Map<Boolean, List<String>> isWide =
          key.stream()
              .collect(
                  Collectors.partitioningBy(
                      name -> bytes(List.of(name), chosen) > types.keyBytes() / key.size()));
      List<String> wide = requireNonNull(isWide.get(true));
      long left = types.keyBytes() - bytes(requireNonNull(isWide.get(false)), chosen);
      wide.forEach(name -> choose.accept(name, new Room((int) left / wide.size(), false)));
    }
    if (types.isCrowded(chosen.values())) {
      fields.keySet().stream()
          .filter(name -> !key.contains(name))
          .sorted(Comparator.comparing(name -> -bytes(List.of(name), chosen)))
          .takeWhile(name -> types.isCrowded(chosen.values()))
          .forEachOrdered(name -> choose.accept(name, new Room(0, true)));
    }
    return chosen;
  }

  private static long bytes(List<String> columns, Map<String, NewType> types) {
    return columns.stream().mapToLong(name -> requireNonNull(types.get(name)).bytes()).sum();
  }

  private static String about(String column, TableName table, String fact) {
    return "Column " + TableName.readable(column) + " of " + table + " " + fact + ".";
  }
}
