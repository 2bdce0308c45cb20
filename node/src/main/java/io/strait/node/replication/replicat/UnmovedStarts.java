package io.strait.node.replication.replicat;

import io.strait.config.names.CommitNumbers;
import io.strait.node.replication.transform.Entries;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import java.util.OptionalLong;

/**
 * Stops at a start position that was made from a GTID, once the extract has been moved. Its commit
 * numbers have jumped past that position, so what the copy has would be applied again.
 */
final class UnmovedStarts {
  private final TableMap map;
  private final Steering steering;

  /** Commit numbers only grow, so the first change after a move speaks for all up to the next. */
  private long movesChecked;

  UnmovedStarts(TableMap map, Steering steering) {
    this.map = map;
    this.steering = steering;
  }

  /** Only a table tells the engine, and another's commit numbers grow as high with no move. */
  void refuseAt(Entry entry, long csn) {
    long moves = csn / CommitNumbers.ERA;
    if (moves == movesChecked) {
      return;
    }
    for (TableDefinition table : Entries.tablesOf(entry)) {
      if (CommitNumbers.countGtidsOf(table.engine())) {
        refuse("The position of START", steering.fromCsn(), csn);
        map.params()
            .maps()
            .forEach(
                rule -> refuse("The start position of MAP " + rule.source(), rule.fromCsn(), csn));
      }
      movesChecked = moves;
    }
  }

  private static void refuse(String what, long position, long csn) {
    OptionalLong moved = CommitNumbers.movedLike(csn, position);
    if (moved.isPresent() && csn < moved.getAsLong()) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "%s, %s, does not count the moves of the extract with ALTER, each of which has raised its commit numbers. Changes that the target's copy has would be applied again."
              .formatted(what, Position.format(position)),
          "If the copy was made since the last move, begin at %s instead, with >= or ATCSN. If it was made before, it lacks what the move skipped: remove the position, and RELOAD."
              .formatted(Position.format(moved.getAsLong())));
    }
  }
}
