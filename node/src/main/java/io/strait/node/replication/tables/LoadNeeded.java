package io.strait.node.replication.tables;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import org.jspecify.annotations.Nullable;

/** The trail cannot be followed further until a table has been loaded. */
public final class LoadNeeded extends RuntimeException {
  private final TableDefinition table;
  private final long csn;

  public LoadNeeded(TableDefinition table, long csn) {
    super(null, null, false, false);
    this.table = table;
    this.csn = csn;
  }

  /** Fails, to be retried after a pause, if the load that was made last was for this very need. */
  public void meet(Loading loading, @Nullable LoadNeeded last) throws InterruptedException {
    if (last != null && last.csn == csn && last.table.equals(table)) {
      throw new Fault(
          Code.LOAD_BROKEN_OFF,
          "Table %s needs a load at %s, but the last one did not bring it."
              .formatted(table.name(), Position.format(csn)),
          "");
    }
    loading.load(table, csn);
  }
}
