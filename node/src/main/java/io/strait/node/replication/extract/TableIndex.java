package io.strait.node.replication.extract;

import io.strait.config.names.TablePattern;
import io.strait.config.syntax.Spelling;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Table names, to be looked up by a name as a user typed it. */
public final class TableIndex {
  private final Map<String, Set<TableName>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public static TableIndex of(Collection<TableName> tables) {
    TableIndex index = new TableIndex();
    index.addAll(tables);
    return index;
  }

  /** With the partitioned tables that they are part of, and those that have no partition yet. */
  public static TableIndex of(SourceView source, Selection selection) {
    return of(source.lineages(selection).stream().flatMap(List::stream).toList());
  }

  public void addAll(Collection<TableName> tables) {
    tables.forEach(
        table -> byName.computeIfAbsent(table.name(), any -> new TreeSet<>()).add(table));
  }

  /** The pattern has no wildcard. */
  public Optional<TableName> find(TablePattern pattern) {
    return byName.getOrDefault(pattern.table().text(), Set.of()).stream()
        .filter(table -> pattern.matches(table.schema(), table.name()))
        .findFirst();
  }

  public boolean has(TablePattern pattern) {
    return find(pattern).isPresent();
  }

  /** The table that was most likely meant: a near miss, or else its namesake in another schema. */
  public Optional<TableName> nearest(TablePattern pattern, Predicate<TableName> eligible) {
    String name = pattern.table().text();
    List<TableName> tables =
        byName.values().stream().flatMap(Set::stream).filter(eligible).toList();
    List<TableName> inSchema =
        tables.stream()
            .filter(table -> table.schema().equalsIgnoreCase(pattern.schema().text()))
            .toList();
    return Spelling.nearest(name, inSchema, TableName::name)
        .or(() -> tables.stream().filter(table -> table.name().equalsIgnoreCase(name)).findFirst());
  }

  /** A sentence to append, with its blank; empty if no table is near. */
  public static String suggestion(Optional<TableName> near) {
    return near.map(table -> " Did you mean " + table + "?").orElse("");
  }
}
