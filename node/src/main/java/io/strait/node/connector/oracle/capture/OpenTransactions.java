package io.strait.node.connector.oracle.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.oracle.capture.RedoRow.Operation;
import io.strait.node.spi.capture.TransactionList;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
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

  /** By undo slot, the transaction that began in it last. */
  private final Map<String, String> holders = new HashMap<>();

  /** Those whose slot another has taken in this round, so that they must have ended. */
  private final Set<String> succeeded = new HashSet<>();

  private Set<String> skipped = Set.of();
  private long mined;
  private long lastRow;
  private long lastCommit;
  private long lastPassed;
  private long disorder;

  OpenTransactions(RedoObjects objects, TableName marker, long resumeAt) {
    this.marker = marker;
    this.objects = objects;
    this.resumeAt = resumeAt;
  }

  void beginRound(long after, Set<String> toSkip) {
    mined = after;
    lastRow = after;
    lastCommit = 0;
    lastPassed = 0;
    disorder = 0;
    skipped = toSkip;
    earlier.clear();
    open.keySet().removeAll(skipped);
  }

  void accept(RedoRow row) {
    lastRow = Math.max(lastRow, row.scn());
    String xid = row.xidAmong(open.keySet());

    if (row.operation() == Operation.COMMIT || row.operation() == Operation.DDL) {
      lastPassed = Math.max(lastPassed, row.scn());
      disorder = Math.max(disorder, lastPassed - row.scn());
    }
    switch (row.operation()) {
      case START -> {
        String holder = holders.put(row.slot(), row.xid());
        if (open.containsKey(holder) && !row.xid().equals(holder) && !row.lacksSequence()) {
          succeeded.add(holder);
        }
        begin(row);
      }
      case ROLLBACK -> open.remove(xid);
      case COMMIT -> commit(open.remove(xid), row);
      case REPLICATION_MARKER ->
          open.computeIfPresent(xid, (same, each) -> each.changes == 0 ? null : each);
      case DDL -> {}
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

  /**
   * A change that lies across the end of a round can escape the survey, so one in which it found
   * none is read too.
   */
  private void commit(@Nullable Open ended, RedoRow row) {
    lastCommit = Math.max(lastCommit, row.scn());
    if (ended != null && ended.first.scn() <= mined && row.scn() >= resumeAt) {
      earlier.put(ended.first.xid(), ended);
    }
  }

  /** Lets go of those whose end LogMiner has not shown, unless a change may be lost with one. */
  void endRound() {
    for (String xid : succeeded) {
      Open ended = open.remove(xid);
      if (ended != null && ended.changes > 0 && !ended.marks) {
        throw new Fault(
            Code.SOURCE_LOG_UNREADABLE,
            "The transaction with XID %s, which began at SCN %s and changed captured tables, has ended, but LogMiner shows neither a commit nor a rollback."
                .formatted(xid, ended.first.scn()),
            "ALTER the extract to BEGIN NOW, then RELOAD its tables.");
      }
    }
    succeeded.clear();
  }

  /** By how many SCNs, at most, a commit or DDL of this round was listed too late. */
  long disorder() {
    return disorder;
  }

  boolean isOpen(String xid) {
    return open.containsKey(xid);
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
