package io.strait.node.connector.postgres.schemacopy;

import static java.util.Objects.requireNonNull;

import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.table.ParentsFirst;
import io.strait.persistence.change.TableName;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a source's objects belong to the application that moves: the parts of its
 * tables, what else their schemas hold, and all that those need. A schema with only other tables is
 * another application's.
 */
final class MovedObjects {
  private final WholeCatalog source;
  private final Set<TableName> tables;
  private final Set<String> ownSchemas;
  private final boolean isWholeDatabase;
  private final Map<ObjectId, Set<TableName>> tablesNeeded = new HashMap<>();

  MovedObjects(WholeCatalog source, Set<TableName> tables) {
    this.source = source;
    this.tables = tables;
    ownSchemas = CutoverDatabase.schemasOf(tables);
    isWholeDatabase =
        source.objects().stream()
            .filter(CatalogObject::isTable)
            .allMatch(table -> ownSchemas.contains(table.schema()));
  }

  /** Each after what it needs. */
  List<CatalogObject> inOrder() {
    Map<ObjectId, CatalogObject> moved = new LinkedHashMap<>();
    Deque<CatalogObject> open =
        source.objects().stream()
            .filter(this::belongs)
            .collect(Collectors.toCollection(ArrayDeque::new));
    while (!open.isEmpty()) {
      CatalogObject object = open.remove();
      if (moved.putIfAbsent(object.id(), object) == null && stayingTableOf(object).isEmpty()) {
        source.needsOf(object).stream().filter(need -> !need.isTable()).forEach(open::add);
      }
    }
    return ParentsFirst.order(
        moved.values().stream().sorted(Comparator.comparing(MovedObjects::turnOf)).toList(),
        CatalogObject::id,
        object -> source.needsOf(object).stream().map(CatalogObject::id).toList());
  }

  /**
   * A policy that opens rows follows those that restrict them. An event trigger would fire for all
   * after it.
   */
  private static int turnOf(CatalogObject object) {
    return object.is("schema", "extension")
        ? 0
        : object.isTable()
            ? 1
            : object.is("event trigger")
                ? 4
                : object.is("policy") && !object.isRestrictive() ? 3 : 2;
  }

  boolean takes(@Nullable String schema) {
    return isWholeDatabase || ownSchemas.contains(schema);
  }

  /** A table that the object needs, at any depth, and that does not move. */
  Optional<TableName> stayingTableOf(CatalogObject object) {
    return tablesNeededBy(object).stream().filter(table -> !tables.contains(table)).findFirst();
  }

  private boolean belongs(CatalogObject object) {
    CatalogObject.Holder holder = object.holder();
    if (holder != null && tables.contains(holder.name())) {
      return true;
    }
    CatalogObject whole = holder == null ? object : source.get(holder.id());
    if (whole == null || whole.isTable()) {
      return false;
    }
    Set<TableName> needed = tablesNeededBy(whole);
    return needed.isEmpty()
        ? takes(whole.schema()) || whole.is("extension")
        : !Collections.disjoint(needed, tables);
  }

  private Set<TableName> tablesNeededBy(CatalogObject object) {
    if (object.isTable()) {
      return Set.of(requireNonNull(object.holder()).name());
    } else if (!tablesNeeded.containsKey(object.id())) {
      Set<TableName> found = new TreeSet<>();
      tablesNeeded.put(object.id(), found); // before its needs, which may lead back to it
      source.needsOf(object).forEach(need -> found.addAll(List.copyOf(tablesNeededBy(need))));
    }
    return requireNonNull(tablesNeeded.get(object.id()));
  }
}
