package io.strait.node.replication.replicat;

import io.strait.node.replication.transform.Entries;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;

/** The transactions that are not applied as they are: by the operator's word, or REPERROR's. */
final class Exemptions {
  private final Steering steering;
  private final TableMap map;
  private final Bookmark bookmark;
  private final Run run;
  private boolean passesOver;
  private boolean maySkip;
  private long firstPassed = -1;

  Exemptions(TableMap map, Bookmark bookmark, Run run) {
    this.steering = run.steering();
    this.map = map;
    this.bookmark = bookmark;
    this.run = run;
    maySkip = steering.skip() != 0;
  }

  Steering steering() {
    return steering;
  }

  void begin(long csn) {
    passesOver = csn < steering.fromCsn();
    if (passesOver && firstPassed < 0) {
      firstPassed = csn;
      run.note(
          "Passing over, unapplied, the transactions from "
              + Position.format(csn)
              + " to before "
              + Position.format(steering.fromCsn())
              + ".");
    }
  }

  /** SKIPTRANSACTION is for the first transaction that has something for this replicat. */
  boolean passesOver(Entry entry, long csn) {
    if (maySkip && concernsTarget(entry)) {
      maySkip = false;
      if (bookmark.spend(steering.skip())) {
        passesOver = true;
        run.note("Skipped the transaction at " + Position.format(csn) + ", as START was told to.");
      }
    }
    return passesOver;
  }

  private boolean concernsTarget(Entry entry) {
    return Entries.tablesOf(entry).stream().anyMatch(table -> map.maps(table.lineage()));
  }
}
