package io.strait.node.connector.files;

import io.strait.config.props.FormatProps;
import io.strait.config.props.MetaColumn;
import io.strait.node.connector.handler.MetaValues;
import io.strait.node.connector.handler.Shape;
import io.strait.node.connector.handler.ValueType;
import io.strait.persistence.change.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The fields of a record in Avro or Parquet.
 *
 * @param meta named so that they differ from the columns beside them
 */
public record Layout(List<Field> meta, List<Field> columns) {
  /** {@code source} has a decimal's size and scale. */
  public record Field(String name, ValueType type, DataType source) {}

  public static Layout of(Shape shape, FormatProps format) {
    List<String> names = format.meta().stream().map(MetaColumn::name).toList();
    names = format.kind().hasBothImages() ? names : shape.besideColumns(names);
    List<Field> meta = new ArrayList<>();
    for (MetaColumn column : format.meta()) {
      DataType type =
          DataType.of(MetaValues.isNumber(column) ? DataType.Kind.INT64 : DataType.Kind.TEXT);
      meta.add(new Field(names.get(meta.size()), ValueType.of(type), type));
    }
    return new Layout(
        meta,
        shape.columns().stream()
            .map(column -> new Field(column.name(), typeOf(column.type(), format), column.type()))
            .toList());
  }

  private static ValueType typeOf(DataType type, FormatProps format) {
    return format.allStrings() && type.kind() != DataType.Kind.BYTES
        ? ValueType.STRING
        : ValueType.of(type);
  }

  public List<Field> all() {
    return Stream.concat(meta.stream(), columns.stream()).toList();
  }

  /** Avro's names have only letters, digits and underscores. These differ in more than case. */
  public static List<String> plainNames(List<String> names) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.stream().filter(name -> plain(name).equals(name)).forEach(taken::add);
    Set<String> given = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<String> plain = new ArrayList<>();
    for (String name : names) {
      String free = plain(name);
      for (int n = 2; given.contains(free) || (!free.equals(name) && taken.contains(free)); n++) {
        free = plain(name) + "_" + n;
      }
      given.add(free);
      plain.add(free);
    }
    return plain;
  }

  public static String plain(String name) {
    return name.replaceAll("\\W", "_").replaceFirst("^(?=\\d|$)", "_");
  }
}
