package io.strait.node.replication.cutover;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.rules.MapRule;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.cutover.TableCopy;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A replicat's tables, mapped the other way.
 *
 * @param maps the target's tables, and the source's that they are to feed
 * @param excluded the target's own tables, which the patterns would match
 * @param written the source's tables
 * @param computed by the target's tables, the plain columns that the source generates for itself
 */
public record Reversal(
    Map<TablePattern, TablePattern> maps,
    List<TablePattern> excluded,
    List<TableName> written,
    Map<TableName, List<String>> computed) {

  /** A schema that was mapped by a wildcard stays so, for the tables that are yet to be made. */
  static Reversal of(Copies copies, TableMap forward, SourceView source, SourceView target) {
    List<TableCopy> whole = copies.all().stream().filter(TableCopy::whole).toList();
    Set<TableName> targets = copies.targets();
    for (TableCopy copy : whole) {
      if (!copy.exact() || copies.of(copy.source()).size() > 1) {
        throw new InputException(
            "REVERSE needs tables that are copied one to one, with no filter, COLMAP, hidden column or other writer, and "
                + copy.source()
                + " is not; leave REVERSE out, and set up the way back before the application starts");
      }
    }
    Map<TablePattern, TablePattern> maps = new LinkedHashMap<>();
    whole.stream()
        .collect(
            Collectors.groupingBy(
                copy -> copy.target().schema(), TreeMap::new, Collectors.toList()))
        .forEach(
            (schema, inSchema) -> {
              String origin = inSchema.get(0).source().schema();
              if (isMappedWhole(origin, forward)
                  && inSchema.stream()
                      .allMatch(
                          copy ->
                              copy.source().equals(new TableName(origin, copy.target().name())))) {
                maps.put(allOf(schema), allOf(origin));
              } else {
                inSchema.forEach(
                    copy ->
                        maps.put(
                            Selection.exactly(copy.target()), Selection.exactly(copy.source())));
              }
            });
    List<TablePattern> excluded =
        target.tables(new Selection(List.copyOf(maps.keySet()), List.of())).stream()
            .filter(table -> Collections.disjoint(table.lineage(), targets))
            .map(table -> Selection.exactly(table.name()))
            .toList();
    List<TableName> written = whole.stream().map(TableCopy::source).toList();
    Map<TableName, List<String>> computed = new TreeMap<>();
    if (!source.engine().equals(target.engine()) || !forward.params().conversions().isEmpty()) {
      Map<TableName, Table> copied =
          target.shapes(List.copyOf(targets)).stream()
              .collect(Collectors.toMap(Table::name, table -> table));
      for (Table origin : source.shapes(written)) {
        Table copy = requireNonNull(copied.get(copies.of(origin.name()).get(0).target()));
        for (Table.Field field : origin.fields()) {
          copy.field(field.column().name())
              .ifPresent(
                  there -> {
                    if (field.column().generated() && !there.column().generated()) {
                      computed
                          .computeIfAbsent(copy.name(), any -> new ArrayList<>())
                          .add(there.column().name());
                    } else if (field.notNull()
                        && !there.notNull()
                        && !forward.params().conversions().isEmpty()) {
                      throw new InputException(
                          "the way back could not write NULL, which CONVERT has let the target have, to "
                              + origin.name()
                              + "."
                              + TableName.readable(field.column().name())
                              + "; let that column take NULL at the source, or leave REVERSE out");
                    }
                  });
        }
      }
    }
    return new Reversal(maps, excluded, written, computed);
  }

  public Selection selection() {
    return new Selection(List.copyOf(maps.keySet()), excluded);
  }

  private static boolean isMappedWhole(String schema, TableMap forward) {
    return forward.params().maps().stream()
        .map(MapRule::source)
        .anyMatch(
            pattern -> pattern.table().equals(NamePattern.ANY) && pattern.schema().matches(schema));
  }

  private static TablePattern allOf(String schema) {
    return new TablePattern(null, NamePattern.exactly(schema), NamePattern.ANY);
  }
}
