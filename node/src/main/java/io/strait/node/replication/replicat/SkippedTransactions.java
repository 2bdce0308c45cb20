package io.strait.node.replication.replicat;

import io.strait.node.replication.transform.Entries;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;

/** The transactions that are not applied as they are: by the operator's word, or REPERROR's. */
final class SkippedTransactions {
  private final Steering steering;
  private final TableMap map;
  private final TrailCursor cursor;
  private final Run run;
  private boolean skips;
  private boolean maySkip;
  private long firstPassed = -1;

  SkippedTransactions(TableMap map, TrailCursor cursor, Run run) {
    this.steering = run.steering();
    this.map = map;
    this.cursor = cursor;
    this.run = run;
    maySkip = steering.skip() != 0;
  }

  Steering steering() {
    return steering;
  }

  void begin(long csn) {
    skips = csn < steering.fromCsn();
    if (skips && firstPassed < 0) {
      firstPassed = csn;
      run.note(
          "Skipping the transactions from "
              + Position.format(csn)
              + " to before "
              + Position.format(steering.fromCsn())
              + ".");
    }
  }

  /** SKIPTRANSACTION is for the first transaction that has something for this replicat. */
  boolean skips(Entry entry, long csn) {
    if (maySkip && concernsTarget(entry)) {
      maySkip = false;
      if (cursor.useSkip(steering.skip())) {
        skips = true;
        run.note("Skipped the transaction at " + Position.format(csn) + ", as START was told to.");
      }
    }
    return skips;
  }

  private boolean concernsTarget(Entry entry) {
    return Entries.tablesOf(entry).stream().anyMatch(table -> map.maps(table.lineage()));
  }
}
