package io.strait.node.connector.oracle.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.oracle.capture.RedoRow.Operation;
import io.strait.node.spi.capture.TransactionList;
import io.strait.persistence.change.TableName;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows which transactions are open, from the redo without its statements. It holds none of their
 * changes.
 */
final class OpenTransactions {
  /**
   * A change that lies across the end of a round can escape the survey. So a transaction in which
   * it found none is read all the same, unless it is this old: one that only holds a database link
   * can stay open for days.
   */
  private static final Duration SURELY_IDLE = Duration.ofMinutes(1);

  static final class Open {
    /** Its start, unless that lies before the oldest redo that was mined. */
    final RedoRow first;

    private long changes;
    private boolean marks;

    private Open(RedoRow first) {
      this.first = first;
    }
  }

  private final RedoObjects objects;
  private final TableName marker;
  private final long resumeAt;

  /** The oldest first. */
  private final Map<String, Open> open = new LinkedHashMap<>();

  private final Map<String, Open> earlier = new HashMap<>();
  private Set<String> skipped = Set.of();
  private long mined;
  private long lastRow;
  private long lastCommit;

  OpenTransactions(RedoObjects objects, TableName marker, long resumeAt) {
    this.marker = marker;
    this.objects = objects;
    this.resumeAt = resumeAt;
  }

  void beginRound(long after, Set<String> toSkip) {
    mined = after;
    lastRow = after;
    lastCommit = 0;
    skipped = toSkip;
    earlier.clear();
    open.keySet().removeAll(skipped);
  }

  void accept(RedoRow row) {
    lastRow = Math.max(lastRow, row.scn());
    String xid = row.xidAmong(open.keySet());
    Open known = open.get(xid);
    switch (row.operation()) {
      case START -> begin(row);
      case ROLLBACK -> open.remove(xid);
      case COMMIT -> commit(open.remove(xid), row);
      case REPLICATION_MARKER ->
          open.computeIfPresent(xid, (same, each) -> each.changes == 0 ? null : each);
      case DDL -> {
        if (known != null) {
          known.changes++;
        }
      }
      default -> {
        CapturedTable table = objects.changedBy(row);
        if (table != null) {
          begin(row);
          if (open.containsKey(xid) && !row.undo() && row.operation() != Operation.PIECE) {
            open.get(xid).changes++;
            open.get(xid).marks |= table.name().equals(marker);
          }
        }
      }
    }
  }

  private void begin(RedoRow row) {
    if (!row.lacksSequence() && !skipped.contains(row.xid())) {
      open.computeIfAbsent(row.xid(), xid -> new Open(row));
    }
  }

  private void commit(@Nullable Open ended, RedoRow row) {
    lastCommit = Math.max(lastCommit, row.scn());
    if (ended != null
        && ended.first.scn() <= mined
        && row.scn() >= resumeAt
        && (ended.changes > 0 || ended.first.time().plus(SURELY_IDLE).isAfter(row.time()))) {
      earlier.put(ended.first.xid(), ended);
    }
  }

  long lastRow() {
    return lastRow;
  }

  /** Of this round; 0 if it has none. */
  long lastCommit() {
    return lastCommit;
  }

  /** Those that have committed in this round, and began in an earlier one. */
  Map<String, Open> earlier() {
    return earlier;
  }

  /** Whether this round leaves it alone. */
  boolean isLeft(String xid) {
    return open.containsKey(xid) || skipped.contains(xid);
  }

  /** An SCN before all that have committed in this round. */
  long beforeCommitted() {
    return before(earlier.values(), mined);
  }

  /** An SCN before all that commit after the given one. */
  long beforeOpen(long through) {
    return before(open.values(), through);
  }

  private static long before(Collection<Open> transactions, long atMost) {
    return transactions.stream().mapToLong(each -> each.first.scn() - 1).reduce(atMost, Math::min);
  }

  /** Without the commit to the marker, which a round often ends inside. */
  TransactionList list(long scn) {
    List<Open> others = open.values().stream().filter(each -> !each.marks).toList();
    return new TransactionList(
        "SCN " + scn,
        others.size(),
        others.stream()
            .limit(TransactionList.MOST)
            .map(
                each ->
                    new TransactionList.Open(
                        each.first.xid(),
                        each.first.user(),
                        "SCN " + each.first.scn(),
                        each.first.time().toEpochMilli(),
                        each.changes))
            .toList());
  }
}
