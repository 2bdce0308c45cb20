package io.strait.node.connector.jdbc.apply;

import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.spi.table.Table.Reference;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes sure that a change will set off the same foreign keys on the target as it did on the
 * source.
 */
final class CascadeKeys {
  private final TargetCatalog catalog;
  private final Predicate<TableName> isFed;
  private final TableName first;

  /** The target's tables, by the source's names. */
  private final Map<TableName, TableName> counterparts = new HashMap<>();

  /** {@code first} is the table that the change is written to. */
  CascadeKeys(TargetCatalog catalog, Predicate<TableName> isFed, TableName first) {
    this.catalog = catalog;
    this.isFed = isFed;
    this.first = first;
  }

  void require(List<Cascade> cascades) {
    counterparts.put(cascades.get(0).parent(), first);
    Set<Reference> same = new HashSet<>();
    for (Cascade cascade : cascades) {
      Reference key = counterpart(cascade);
      same.add(key);
      counterparts.put(cascade.child(), key.child());
    }
    for (Cascade cascade : cascades) {
      refuseOthers(cascade.parent(), cascade.onDelete(), cascade.parentColumns(), same);
      refuseOthers(
          cascade.child(), cascade.onDelete() && !cascade.setsNull(), cascade.columns(), same);
    }
  }

  private Reference counterpart(Cascade cascade) {
    ForeignKey.Action action =
        cascade.setsNull() ? ForeignKey.Action.SET_NULL : ForeignKey.Action.CASCADE;
    return into(cascade.parent())
        .filter(each -> each.key().links(cascade.columns(), cascade.parentColumns()))
        .filter(each -> actionOf(each, cascade.onDelete()) == action)
        .filter(each -> mayStandFor(each.child(), cascade.child()))
        .findFirst()
        .orElseThrow(() -> cascade.refused("Add that key on the target, then START the replicat."));
  }

  /** A table of another name will do only if there is none of the source's. */
  private boolean mayStandFor(TableName target, TableName source) {
    TableName known = counterparts.get(source);
    return known != null
        ? known.equals(target)
        : target.name().equalsIgnoreCase(source.name())
            || (!counterparts.containsValue(target)
                && !catalog.exists(new TableName(first.schema(), source.name())));
  }

  /** A key that the source no longer has would change rows that the source has kept. */
  private void refuseOthers(
      TableName parent, boolean deleted, List<String> changed, Set<Reference> same) {
    into(parent)
        .filter(
            each -> !same.contains(each) && actionOf(each, deleted) != ForeignKey.Action.NO_ACTION)
        .filter(
            each ->
                deleted
                    || each.key().parentColumns().stream()
                        .anyMatch(column -> changed.stream().anyMatch(column::equalsIgnoreCase)))
        .filter(each -> isFed.test(each.child()))
        .findFirst()
        .ifPresent(
            other -> {
              throw new Fault(
                  Code.TARGET_TABLE_REFUSED,
                  "The target's foreign key %s would change rows of %s that the source has not changed."
                      .formatted(TableName.readable(other.key().name()), other.child()),
                  "Drop that key on the target, then START the replicat.");
            });
  }

  private Stream<Reference> into(TableName sourceParent) {
    return catalog.references().stream()
        .filter(each -> each.key().parent().equals(counterparts.get(sourceParent)));
  }

  private static ForeignKey.Action actionOf(Reference reference, boolean onDelete) {
    return onDelete ? reference.key().onDelete() : reference.key().onUpdate();
  }
}
