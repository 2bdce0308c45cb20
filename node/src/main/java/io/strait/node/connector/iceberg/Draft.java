package io.strait.node.connector.iceberg;

import java.util.Map;
import java.util.Queue;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transactions;

/**
 * Changes to one table, which can be read as they are made, and are committed in one step if nobody
 * else has committed meanwhile. Iceberg's own transaction would try again on top of the other.
 */
final class Draft {
  /** Each expiry reads the lists of all snapshots, so it waits for a few. */
  private static final int EXPIRED_AT_ONCE = 8;

  private final TableOperations real;
  private final TableOperations staged;
  private final TableMetadata base;
  private final Table table;
  private final Queue<String> unreachable = new java.util.concurrent.ConcurrentLinkedQueue<>();
  private Map<String, String> summary = Map.of();
  private boolean hasSnapshot;

  Draft(TableOperations real) {
    this.real = real;
    real.refresh();
    staged = ((HasTableOperations) Transactions.newTransaction("draft", real).table()).operations();
    base = staged.current();
    table = new BaseTable(staged, base.location(), report -> {});
  }

  Table table() {
    return table;
  }

  /** For each snapshot from now on. */
  void describe(Map<String, String> properties) {
    summary = properties;
  }

  void add(SnapshotUpdate<?> update) {
    if (!hasSnapshot) {
      expire();
    }
    summary.forEach(update::set);
    update.commit();
    hasSnapshot = true;
  }

  /** After a failure it may have been committed all the same. */
  void commit() {
    // A REST catalog notices another's commit only if both move the branch.
    if (!hasSnapshot) {
      add(table.newFastAppend());
    }
    real.commit(base, staged.current());
    unreachable.forEach(real.io()::deleteFile);
  }

  private void expire() {
    long oldest =
        System.currentTimeMillis()
            - base.propertyAsLong(
                TableProperties.MAX_SNAPSHOT_AGE_MS, TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT);
    long expired =
        Math.min(
            base.snapshots().stream()
                .filter(snapshot -> snapshot.timestampMillis() < oldest)
                .count(),
            base.snapshots().size() - base.propertyAsInt(TableProperties.MIN_SNAPSHOTS_TO_KEEP, 1));
    if (expired >= EXPIRED_AT_ONCE && base.propertyAsBoolean(TableProperties.GC_ENABLED, true)) {
      table.expireSnapshots().deleteWith(unreachable::add).commit();
    }
  }
}
