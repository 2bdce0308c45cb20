package io.strait.node.connector.jdbc.apply;

import io.strait.node.spi.apply.LockWait;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.connection.Owner;
import io.strait.persistence.change.TableName;
import java.util.List;

/** A SQL target, before and beside its replicat. It may not have Strait's own tables yet. */
public abstract class SqlTargetDatabase implements TargetDatabase {
  private final WriteSession writing;
  private final CheckpointTables tables;
  private final CheckpointStore store;

  protected SqlTargetDatabase(WriteSession writing, CheckpointTables tables, Owner owner) {
    this.writing = writing;
    this.tables = tables;
    store = new CheckpointStore(writing, tables, owner);
  }

  @Override
  public final String instance() {
    return writing.read(writing.vendor()::instance);
  }

  @Override
  public final String engine() {
    return writing.vendor().engine();
  }

  @Override
  public final List<LockWait> lockWaits(Owner process) {
    return writing.read(open -> writing.vendor().lockWaits(open, process));
  }

  @Override
  public final void forgetReplicat() {
    if (tables.exist()) {
      store.forgetAll();
      tables.dropIfUnused();
    }
  }

  @Override
  public final List<TableState> tableStates() {
    return tables.exist() ? store.states() : List.of();
  }

  @Override
  public final List<Owner> otherWritersOf(TableName table) {
    return tables.exist() ? store.otherWritersOf(table) : List.of();
  }

  @Override
  public final List<Owner> claimants() {
    return tables.exist() ? store.claimants() : List.of();
  }

  @Override
  public final void release(Owner replicat) {
    if (tables.exist()) {
      new CheckpointStore(writing, tables, replicat).release();
    }
  }

  @Override
  public final void close() {
    writing.close();
  }
}
