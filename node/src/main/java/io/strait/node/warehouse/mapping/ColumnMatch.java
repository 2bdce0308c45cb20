package io.strait.node.warehouse.mapping;

import io.strait.config.InputException;
import io.strait.config.names.NamePattern;
import io.strait.config.params.MappingParams;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.Warehouse.Output;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Matches the columns of a mapping's query or file to its target's, and finds their key. */
final class ColumnMatch {
  private final MappingParams params;
  private final Table table;
  private final List<String> ofPeriod;
  private final Map<Field, Output> outputs = new LinkedHashMap<>();

  /** What gives the rows, as messages name it. */
  private final String source;

  /** The query may have more columns than the target only if DELETES WHERE names them. */
  ColumnMatch(
      MappingParams params,
      Table table,
      List<String> ofPeriod,
      List<Output> given,
      List<String> ofCondition) {
    this.params = params;
    this.table = table;
    this.ofPeriod = ofPeriod;
    source = params.file() == null ? "the query" : "the file";
    List<String> wrong = new ArrayList<>();
    for (Output output : given) {
      String name = output.name();
      Field field = table.field(name).orElse(null);
      if (field == null) {
        if (ofCondition.stream().noneMatch(name::equalsIgnoreCase)) {
          wrong.add("the query's column %s is not in %s".formatted(name, table.name()));
        }
      } else if (outputs.put(field, output) != null) {
        wrong.add(source + " gives " + name + " twice");
      } else if (field.generated()) {
        wrong.add(source + " gives " + name + ", which the target generates itself");
      } else if (ofPeriod.contains(field.name())) {
        wrong.add(source + " gives " + name + ", which STRATEGY HISTORY sets itself");
      } else if (ErrorTable.isOwn(name)) {
        wrong.add(source + " gives " + name + ", a name that the error table needs");
      }
    }
    table.fields().stream()
        .filter(
            field ->
                field.notNull()
                    && !field.defaulted()
                    && !field.generated()
                    && !outputs.containsKey(field)
                    && !ofPeriod.contains(field.name()))
        .forEach(
            field ->
                wrong.add(
                    source + " lacks " + field.name() + ", which is NOT NULL and has no default"));
    if (!wrong.isEmpty()) {
      throw new InputException(
          String.join("; ", wrong)
              + (params.file() == null
                  ? ". Name the query's columns with AS, after the target's: "
                  : ". Match the file's fields, with COLMAP and COLSEXCEPT, to the target's columns: ")
              + String.join(", ", Field.names(table.fields())));
    }
  }

  Map<Field, Output> outputs() {
    return outputs;
  }

  private List<String> columns() {
    return Field.names(List.copyOf(outputs.keySet()));
  }

  Table.Index key() {
    List<String> named = among("KEYCOLS", params.key());
    Optional<Table.Index> own =
        table.uniqueIndexes().stream()
            .flatMap(this::withoutPeriod)
            .filter(
                key ->
                    named.isEmpty()
                        ? columns().containsAll(key.columns())
                        : Set.copyOf(named).equals(Set.copyOf(key.columns())))
            .findFirst();
    if (named.isEmpty() && !params.strategy().findsRowsByKey()) {
      return Table.Index.on("", Table.Index.Role.UNIQUE, List.of());
    } else if (named.isEmpty() && own.isEmpty()) {
      throw new InputException(
          ofPeriod.isEmpty()
              ? source
                  + " gives no whole primary or unique key of "
                  + table.name()
                  + "; add its columns, name others with KEYCOLS, or choose STRATEGY APPEND"
              : "no key of "
                  + table.name()
                  + " says which versions are of one row; name those columns with KEYCOLS");
    }
    return own.orElse(Table.Index.on("KEYCOLS", Table.Index.Role.UNIQUE, named));
  }

  /** Under HISTORY, a row's key is what a version's has besides its period. */
  private Stream<Table.Index> withoutPeriod(Table.Index index) {
    if (ofPeriod.isEmpty()) {
      return Stream.of(index);
    }
    List<String> rest =
        index.columns().stream().filter(column -> !ofPeriod.contains(column)).toList();
    return rest.isEmpty() || rest.equals(index.columns())
        ? Stream.empty()
        : Stream.of(Table.Index.on(index.name(), index.role(), rest));
  }

  /** An INSERTONLY column can number the versions. */
  void requireRoomForVersions(List<String> insertOnly) {
    for (Table.Index index : table.uniqueIndexes()) {
      if (columns().containsAll(index.columns())
          && Collections.disjoint(index.columns(), insertOnly)) {
        throw new InputException(
            "key %s of %s allows only one version of a row; add column %s to it"
                .formatted(index.name(), table.name(), ofPeriod.get(0)));
      }
    }
  }

  List<String> among(String parameter, List<NamePattern> wanted) {
    return wanted.stream()
        .map(
            name ->
                columns().stream()
                    .filter(name::matches)
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new InputException(
                                parameter
                                    + " names "
                                    + name
                                    + ", which "
                                    + source
                                    + " does not give; add it there, or remove it")))
        .distinct()
        .toList();
  }
}
