package io.strait.node.spi.apply;

import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.format.TableFormat;

/**
 * How every target stores a {@link TableState}: its capture and target, a block of bytes, two
 * numbers and a flag. Release 0.1.0 reads the same during a rolling upgrade.
 */
public final class TableStateFormat {
  private static final long NOTHING_COMMITTED = -1;
  private static final long AWAITS_RELOAD = Long.MAX_VALUE;

  /** Named as the columns of Strait's table {@code table_state} are. */
  public record Numbers(long since, long cut, boolean loading) {}

  public static Numbers numbers(TableState state) {
    TableState.Status status = state.status();
    if (state.isInInitialLoad()) {
      return new Numbers(status instanceof TableState.Claimed ? NOTHING_COMMITTED : 0, 0, true);
    } else if (status instanceof TableState.PartlyApplied part) {
      return new Numbers(part.csn(), part.entries(), false);
    } else if (state.isRetired()) {
      throw new IllegalArgumentException("a retired state is deleted, not stored");
    }
    return new Numbers(
        state.since(), state.awaitsReload() ? AWAITS_RELOAD : state.loadedThrough(), false);
  }

  /** The definition and the deferred DDL. */
  public static byte[] bytes(TableState state) {
    return TableFormat.encode(state.definition(), state.deferredDdl());
  }

  public static TableState read(
      String capture, byte[] bytes, TableName target, long since, long cut, boolean loading) {
    TableDefinition table = TableFormat.decode(bytes);
    TableState.Status status;
    if (loading) {
      status =
          since == NOTHING_COMMITTED ? new TableState.Claimed() : new TableState.PartlyLoaded();
    } else if (table.sourceId() == TableState.ID_OF_NO_TABLE) {
      status = new TableState.PartlyApplied(since, cut);
    } else if (target.equals(TableState.NO_TABLE)) {
      status = new TableState.Gone(cut);
    } else if (cut == AWAITS_RELOAD) {
      status = new TableState.AwaitingReload(since, TableFormat.decodeChanges(bytes));
    } else {
      status = new TableState.Streaming(since, cut);
    }
    return new TableState(capture, table, target, status);
  }

  private TableStateFormat() {}
}
