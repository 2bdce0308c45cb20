package io.strait.node.replication.load;

import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.tables.PendingReloads;
import io.strait.node.replication.tables.Tables;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.support.run.Run;
import java.util.List;
import java.util.Set;

/**
 * One try at a reload into a handler, which has one session: the replicat's own thread copies the
 * snapshot, and its changes wait meanwhile.
 */
final class InlineReload implements AutoCloseable {
  private final Tables tables;
  private final Loading.Supply supply;
  private final SourceView source;
  private final Snapshot snapshot;

  InlineReload(Tables tables, Set<Long> stale, Loading.Supply supply) {
    this.tables = tables;
    this.supply = supply;
    source = supply.source().get();
    try {
      snapshot = Reload.snapshotOf(stale, source, tables.capture());
    } catch (RuntimeException failure) {
      source.close();
      throw failure;
    }
  }

  boolean followsColumns() {
    return supply.upstream().followsColumns();
  }

  long position() {
    return snapshot.position();
  }

  /** Copies the rows, adds the held changes before this position, and returns the new states. */
  List<TableState> finish(PendingReloads pendingReloads, HeldChanges held, long csn) {
    Run run = tables.run();
    ReloadPlan plan = ReloadPlan.of(snapshot, supply.upstream(), tables, pendingReloads);
    ReloadWriter writer =
        new ReloadWriter(plan, snapshot, supply.target(), supply, tables.map(), run, run::stopping);
    writer.prepare();
    writer.copy();
    held.drain(entries -> writer.replay(entries, csn));
    List<TableState> states = writer.finish(tables.capture(), Math.max(csn, position()));
    supply.target().publishCommitted();
    return states;
  }

  @Override
  public void close() {
    try (source) {
      snapshot.close();
    }
  }
}
