package io.strait.node.replication.schema;

import io.strait.node.replication.apply.Steps;
import io.strait.node.replication.load.Reloads;
import io.strait.node.replication.tables.PendingReloads;
import io.strait.node.replication.tables.SafeAlterations;
import io.strait.node.replication.tables.Tables;
import io.strait.node.replication.transform.Destination;
import io.strait.node.spi.apply.ChangeLog;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Tells a handler what becomes of its tables. Where one has current rows that would no longer be
 * the source's, it is loaded again.
 */
public record HandlerTables(
    Tables tables, PendingReloads pendingReloads, Reloads reloads, Steps steps) {
  private static final int MOST_DIGITS = 38;

  /** After {@link RecordDdlFollower} has had the change. */
  public void follow(Entry.Ddl change) {
    long csn = steps.place().csn();
    boolean dropped = change.has(Alteration.DropTable.class);
    List<Destination> earlier = tables.destinations(change.before().lineage());
    for (Destination to : earlier) {
      boolean leavesParent =
          !to.standsFor().equals(change.before().name())
              && (dropped || change.has(Alteration.Detach.class));
      if (leavesParent && tables.isExactCopy(change.before(), to) && isReloaded(change, to)) {
        pendingReloads.markWhole(change.before(), to, csn);
      }
    }
    if (dropped || change.has(Alteration.PartitionBy.class)) {
      return;
    }
    for (Destination to : tables.destinations(change.table().lineage())) {
      boolean moved = earlier.stream().noneMatch(was -> was.target().equals(to.target()));
      if (((moved && !change.has(Alteration.CreateTable.class))
              || (keepsRows() && changesKindOfValue(change)))
          && isReloaded(change, to)) {
        pendingReloads.mark(change.table(), to.target(), csn);
      }
      reshape(change, to);
    }
  }

  /** A source that describes no DDL only shows other columns, and what old rows hold is unknown. */
  public void meet(TableDefinition table, Destination to) {
    long csn = steps.place().csn();
    boolean changed =
        keepsRows()
            && tables
                .tableStates()
                .of(table, to.target())
                .filter(known -> csn >= known.since() && known.takesChangesAt(csn))
                .filter(known -> !outline(known.definition()).equals(outline(table)))
                .isPresent();
    if (changed
        && isReloaded(new Entry.Ddl(table, table, List.of(new Alteration.Rewritten())), to)) {
      pendingReloads.mark(table, to.target(), csn);
      reloads.disturb(table, csn);
    }
  }

  private void reshape(Entry.Ddl change, Destination to) {
    TableDefinition table = change.table();
    if (keepsRows()
        && tables.isExactCopy(table, to)
        && pendingReloads.covering(table, to).isPresent()) {
      return;
    }
    List<Alteration> ofColumns =
        change.alterations().stream()
            .flatMap(told -> SafeAlterations.of(told, change, to.rule(), tables.isOwn(to)).stream())
            .filter(SafeAlterations::changesColumns)
            .toList();
    ChangeLog keeper = tables.target().records().orElseThrow();
    if (keeper.keeps() == ChangeLog.Keeps.RECORDS) {
      return;
    }
    steps.writeNow();
    // A partitioned table is altered too, though only its partitions may have targets.
    if (change.has(Alteration.CreateTable.class)
        || (!ofColumns.isEmpty() && !tables.target().isEmpty(to.target()))) {
      TableDefinition layout = tables.layout(table, to);
      steps.add((unused, ledger) -> keeper.shape(to.target(), layout, ofColumns));
    }
  }

  /** The source may keep such a column's values as they are, where a handler's type could not. */
  private static boolean changesKindOfValue(Entry.Ddl change) {
    return change.alterations().stream()
        .anyMatch(
            each -> {
              if (!(each instanceof Alteration.RetypeColumn retype)) {
                return false;
              }
              DataType was = retype.was().type();
              DataType is = retype.column().type();
              return was.kind() != is.kind()
                  || (is.kind() == DataType.Kind.DECIMAL
                      && (is.scale() != was.scale() || is.size() > MOST_DIGITS));
            });
  }

  private boolean keepsRows() {
    return tables.keepsRecords() && !tables.target().onlyAppends();
  }

  private boolean isReloaded(Entry.Ddl change, Destination to) {
    return keepsRows() && reloads.mayFollow(change, to, steps.place().csn());
  }

  private static Map<String, DataType> outline(TableDefinition table) {
    return table.columns().stream().collect(Collectors.toMap(Column::name, Column::type));
  }
}
