package io.strait.node.replication.replicat;

import io.strait.config.names.CommitNumbers;
import io.strait.config.rules.MapRule;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.Position;
import java.util.OptionalLong;

/**
 * Stops at a start position that was made from a GTID, once the extract has been moved. Its commit
 * numbers have jumped past that position, so what the copy has would be applied again.
 */
public final class UnmovedStarts {
  /** {@code reached} is the replicat's checkpoint, and {@code csn} its next transaction's. */
  static void refuse(TableMap map, Steering steering, long reached, long csn) {
    if (reached >= CommitNumbers.ERA || csn < CommitNumbers.ERA) {
      return;
    }
    refuse("The position of START", steering.fromCsn(), reached, csn);
    map.params().maps().forEach(rule -> refuse(nameOf(rule), rule.fromCsn(), reached, csn));
  }

  /** For a position that is new to a replicat which has come so far. */
  public static void refuseNew(MapRule rule, long reached) {
    refuse(nameOf(rule), rule.fromCsn(), 0, reached - 1);
  }

  private static String nameOf(MapRule rule) {
    return "The start position of MAP " + rule.source();
  }

  private static void refuse(String what, long position, long reached, long csn) {
    OptionalLong moved = CommitNumbers.movedLike(csn, position);
    if (reached < position && moved.isPresent() && csn < moved.getAsLong()) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "%s, %s, does not count the moves of the extract with ALTER, each of which has raised its commit numbers. Changes that the target's copy has would be applied again."
              .formatted(what, Position.format(position)),
          "If the copy was made since the last move, begin at %s instead, with >= or ATCSN. If it was made before, it lacks what the move skipped: remove the position, and RELOAD."
              .formatted(Position.format(moved.getAsLong())));
    }
  }

  private UnmovedStarts() {}
}
