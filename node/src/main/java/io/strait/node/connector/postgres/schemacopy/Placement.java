package io.strait.node.connector.postgres.schemacopy;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.postgres.schemacopy.TargetCatalog.Relation;
import io.strait.persistence.change.TableName;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * Decides which tables to create, and under which parents.
 *
 * <p>A partition is created only where the target will route to it the very rows that the source
 * does. Otherwise it is left out, and its rows are written through the parent.
 */
final class Placement {
  private static final String DEFAULT_BOUND = "DEFAULT";

  private final Map<ObjectId, SourceTable> mapped = new LinkedHashMap<>();
  private final Map<TableName, TableName> names;
  private final TargetCatalog target;
  private final List<String> notes;
  private final Set<ObjectId> placed = new HashSet<>();
  private final Map<TableName, NewTable> created = new LinkedHashMap<>();
  private final Set<TableName> targetNames = new HashSet<>();
  private final Set<TableName> sharedNames = new HashSet<>();
  private final Set<TableName> routingParents = new TreeSet<>();

  Placement(
      List<SourceTable> tables,
      Map<TableName, TableName> names,
      TargetCatalog target,
      List<String> notes) {
    tables.forEach(table -> mapped.put(table.id(), table));
    names.values().stream().filter(name -> !targetNames.add(name)).forEach(sharedNames::add);
    this.names = names;
    this.target = target;
    this.notes = notes;
  }

  /** Parents come before their children. */
  List<NewTable> newTables() {
    mapped.values().forEach(this::place);
    for (TableName parent : routingParents) {
      notes.add(
          ("%s is not partitioned on the target as it is on the source. Partitions that do not"
                  + " fit were not created, and their rows are written through it.")
              .formatted(parent));
    }
    return List.copyOf(created.values());
  }

  private void place(SourceTable table) {
    if (!placed.add(table.id())) {
      return;
    }
    List<SourceTable> parents =
        table.parents().stream().map(mapped::get).filter(Objects::nonNull).toList();
    parents.forEach(this::place);
    TableName name = nameOf(table);
    if (target.hasTable(name)) {
      noteUnlinked(name, parents);
    } else if (target.relation(name) != null) {
      throw new SchemaException(
          ("Cannot create table %s on the target: something that is not a table has that name."
                  + " Rename or drop it. %s")
              .formatted(name, Obstacle.RUN_AGAIN));
    } else if (!created.containsKey(name)) {
      if (table.bound() == null || parents.isEmpty()) {
        create(table, parents, name, false);
      } else {
        placePartition(table, parents.get(0));
      }
    }
  }

  private void placePartition(SourceTable table, SourceTable parent) {
    NewTable newParent = created.get(nameOf(parent));
    Relation oldParent = target.relation(nameOf(parent));
    if (newParent != null && newParent.partitioned()) {
      create(table, List.of(parent), newParent.top(), newParent.adopted());
    } else if (oldParent != null && fits(table, parent, oldParent)) {
      create(table, List.of(parent), nameOf(table), true);
    } else if (oldParent != null || newParent != null) {
      routingParents.add(nameOf(parent));
    }
  }

  /** Bounds that overlap another partition's are left for the server to find. */
  private boolean fits(SourceTable table, SourceTable parent, Relation oldParent) {
    if (!Objects.equals(parent.partitionKey(), oldParent.partitionKey())) {
      return false;
    }
    Map<TableName, String> partitions = oldParent.partitions();
    if (DEFAULT_BOUND.equals(table.bound())) {
      return Set.copyOf(parent.partitionBounds()).containsAll(partitions.values());
    }
    // A default partition of the target's own already covers every bound.
    return partitions.entrySet().stream()
        .filter(partition -> partition.getValue().equals(DEFAULT_BOUND))
        .allMatch(partition -> targetNames.contains(partition.getKey()));
  }

  private void create(
      SourceTable table, List<SourceTable> parents, TableName top, boolean adopted) {
    TableName name = nameOf(table);
    Map<ObjectId, TableName> parentNames = new LinkedHashMap<>();
    parents.forEach(parent -> parentNames.put(parent.id(), nameOf(parent)));
    // A table that several feed must take all of their rows, whatever one of them would.
    String key = sharedNames.contains(name) ? null : table.partitionKey();
    created.put(name, new NewTable(table, name, key, parentNames, top, adopted));
  }

  private void noteUnlinked(TableName name, List<SourceTable> parents) {
    parents.stream()
        .map(this::nameOf)
        .filter(created::containsKey)
        .forEach(
            parent ->
                notes.add(
                    "%s was already on the target, and was not made a part of the new table %s."
                        .formatted(name, parent)));
  }

  private TableName nameOf(SourceTable table) {
    return requireNonNull(names.get(table.name()));
  }
}
