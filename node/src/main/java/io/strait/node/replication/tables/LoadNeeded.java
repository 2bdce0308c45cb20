package io.strait.node.replication.tables;

import io.strait.persistence.change.TableDefinition;

/** The trail cannot be followed further until a table has been loaded. */
public final class LoadNeeded extends RuntimeException {
  private final TableDefinition table;
  private final long csn;

  public LoadNeeded(TableDefinition table, long csn) {
    super(null, null, false, false);
    this.table = table;
    this.csn = csn;
  }

  public void meet(Loading loading) throws InterruptedException {
    loading.load(table, csn);
  }
}
