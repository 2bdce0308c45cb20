package io.strait.node.connector.mysql.capture.ddl;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.jdbc.types.SourceTraits;
import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.spi.table.Table.Reference;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the changes of one table that make InnoDB change other rows, which it does not log. */
public final class Cascades {

  private final SourceTable table;
  private final Map<TableName, List<Reference>> byParent;
  private final Map<TableName, SourceTable> children = new HashMap<>();
  private final int[] referredColumns;
  private final Map<String, String> ofDelete;
  private final Map<BitSet, Map<String, String>> ofUpdates = new HashMap<>();

  public Cascades(SourceTable table, Collection<SourceTable> captured) {
    this.table = table;
    captured.forEach(child -> children.put(child.name(), child));
    byParent =
        captured.stream()
            .flatMap(
                child ->
                    child.foreignKeys().stream()
                        .filter(ForeignKey::acts)
                        .map(key -> new Reference(child.name(), key)))
            .collect(Collectors.groupingBy(reference -> reference.key().parent()));
    referredColumns =
        byParent.getOrDefault(table.name(), List.of()).stream()
            .filter(reference -> reference.key().onUpdate() != ForeignKey.Action.NO_ACTION)
            .flatMap(reference -> reference.key().parentColumns().stream())
            .mapToInt(table::indexOf)
            .filter(column -> column >= 0)
            .distinct()
            .toArray();
    ofDelete = tokens(null);
  }

  /** What stands in the way of capturing a table: parents whose changes would go unnoticed. */
  public static Optional<Finding> unnoticed(SourceTable child, Predicate<TableName> isCaptured) {
    return child.foreignKeys().stream()
        .filter(key -> key.acts() && !isCaptured.test(key.parent()))
        .findFirst()
        .map(
            key ->
                new Finding(
                    "Table "
                        + child.name()
                        + " changes with "
                        + key.parent()
                        + " through the foreign key "
                        + TableName.readable(key.name())
                        + ", and InnoDB logs only the change of "
                        + key.parent()
                        + ", which is not captured.",
                    "Capture " + key.parent() + " too, or leave " + child.name() + " out.",
                    true));
  }

  /** The tokens of a delete. */
  public Map<String, String> ofDelete() {
    return ofDelete;
  }

  public Map<String, String> ofUpdate(Row before, Row after) {
    if (referredColumns.length == 0) {
      return Map.of();
    }
    BitSet changed = new BitSet();
    for (int column : referredColumns) {
      int[] one = {column};
      changed.set(column, !before.select(one).equals(after.select(one)));
    }
    return ofUpdates.computeIfAbsent(
        changed,
        columns -> tokens(columns.stream().mapToObj(i -> table.columns().get(i).name()).toList()));
  }

  private Map<String, String> tokens(@Nullable List<String> changedColumns) {
    List<Cascade> found = new ArrayList<>(setOff(table.name(), changedColumns));
    for (int i = 0; i < found.size(); i++) {
      Cascade cause = found.get(i);
      setOff(cause.child(), cause.onDelete() && !cause.setsNull() ? null : cause.columns()).stream()
          .filter(next -> !found.contains(next))
          .forEach(found::add);
    }
    return Cascade.asTokens(found);
  }

  /** By a change of these columns of the parent, or with none by a delete. */
  private List<Cascade> setOff(TableName parent, @Nullable List<String> changedColumns) {
    List<Cascade> cascades = new ArrayList<>();
    for (Reference reference : byParent.getOrDefault(parent, List.of())) {
      ForeignKey key = reference.key();
      ForeignKey.Action action = changedColumns == null ? key.onDelete() : key.onUpdate();
      boolean concerned =
          changedColumns == null
              || changedColumns.stream()
                  .anyMatch(name -> key.parentColumns().stream().anyMatch(name::equalsIgnoreCase));
      if (concerned && action != ForeignKey.Action.NO_ACTION) {
        cascades.add(
            new Cascade(
                reference.child(),
                key.columns(),
                parent,
                key.parentColumns(),
                changedColumns == null,
                action == ForeignKey.Action.SET_NULL,
                collations(reference),
                null));
      }
    }
    return cascades;
  }

  private List<String> collations(Reference reference) {
    SourceTable child = requireNonNull(children.get(reference.child()));
    return reference.key().columns().stream()
        .map(
            name ->
                child.columns().stream()
                    .filter(column -> column.isNamed(name))
                    .map(column -> SourceTraits.collationOf(column.column()))
                    .findFirst()
                    .orElse(""))
        .toList();
  }
}
