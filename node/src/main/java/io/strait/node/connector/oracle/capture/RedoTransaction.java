package io.strait.node.connector.oracle.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorRecord.Kind;
import io.strait.node.connector.oracle.capture.RedoRow.Operation;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's changes, as they stand after its rollbacks to savepoints.
 *
 * <p>Invariant: each undo row removes exactly one change, or the transaction is refused. A
 * statement that writes LOBs gives several rows for a table's row, of which only the last has the
 * ROWID, and one undo row undoes them all. So they are joined first.
 */
final class RedoTransaction {
  private static final int MOST_EARLY_UNDOS = 1024;

  private record Undo(RedoRow row, RedoTable table, Optional<Change> statement) {}

  /** Its start, unless that lies before the oldest redo that was mined. */
  final RedoRow first;

  private final ChangeSpill.Changes changes;

  /** Since 19.13, an undo row can come just before the change that it undoes. */
  private final List<Undo> early = new ArrayList<>();

  private final Map<Long, Fault> refusals = new HashMap<>();
  private final Map<Long, CapturedTable> changed = new HashMap<>();
  private final Set<Long> vacating = new HashSet<>();
  private final Set<Long> unlogged = new HashSet<>();

  /** The change of which more rows may follow. */
  private @Nullable Change unfinished;

  private @Nullable Change locator;
  private boolean inPieces;

  /**
   * The last row, if it undid an update that had changed nothing, and so might be meant for the
   * next.
   */
  private @Nullable Undo doubtful;

  RedoTransaction(RedoRow first, ChangeSpill.Changes changes) {
    this.first = first;
    this.changes = changes;
  }

  void add(RedoRow row, RedoTable table) {
    changed.put(table.table.id(), table.table);
    try {
      if (row.operation() == Operation.UNSUPPORTED) {
        throw new IllegalArgumentException("LogMiner does not support the operation");
      } else if (row.undo()) {
        if (row.operation() != Operation.LOCATOR && row.operation() != Operation.PIECE) {
          undo(new Undo(row, table, table.undo(row)));
        }
      } else if (row.operation() != Operation.PIECE) {
        write(row, table, table.change(row));
      } else if (!inPieces) {
        if (locator == null || locator.table() != table.table.id()) {
          throw new IllegalArgumentException(
              "the redo does not say which row a piece of a LOB belongs to");
        }
        write(row, table, locator);
      }
    } catch (IllegalArgumentException e) {
      refuse(row, table.table, String.valueOf(e.getMessage()));
    }
  }

  /**
   * Takes the ROWID from the row that ends a change. Its table is null if LogMiner does not name
   * one.
   */
  void identify(RedoRow row, @Nullable CapturedTable table) {
    if (unfinished != null && (table == null || table.id() == unfinished.table())) {
      unfinished = unfinished.rowId().isEmpty() ? unfinished.at(row.rowId()) : unfinished;
      finish();
    }
  }

  void truncate(CapturedTable table) {
    finish();
    changes.add(new Change(Kind.TRUNCATE, table.id(), "", Map.of(), Map.of()));
  }

  private void write(RedoRow row, RedoTable table, Change change) {
    inPieces = row.operation() == Operation.LOCATOR || row.operation() == Operation.PIECE;
    boolean onlyLarge = table.isOnlyLarge(change);
    if (inPieces) {
      locator = change;
    } else if (locator != null
        && !onlyLarge
        && locator.table() == change.table()
        && table.haveSameKey(locator.before(), change.before())) {
      locator = null; // its image of the row is out of date
    }
    if (doubtful != null && doubtful.row().scn() == row.scn() && undoes(doubtful, change)) {
      refuse(row, table.table, "an undo row next to it fits two changes");
    }
    doubtful = null;
    if (change.kind() == Kind.DELETE || table.table.key().stream().anyMatch(change::alters)) {
      vacating.add(change.table());
    }
    if (change.assigned().containsValue(Change.UNLOGGED)) {
      unlogged.add(change.table());
    }
    Change head = unfinished;
    if (head != null
        && onlyLarge
        && head.rowId().isEmpty()
        && head.table() == change.table()
        && head.kind() != Kind.DELETE
        && (table.haveSameKey(head.after(), change.before())
            || table.haveSameKey(head.before(), change.before()))) {
      unfinished = head.and(change);
    } else {
      store();
      unfinished = change;
    }
    if (!inPieces && !change.rowId().isEmpty()) {
      finish();
    }
  }

  private void finish() {
    inPieces = false;
    store();
  }

  private void store() {
    Change change = unfinished;
    unfinished = null;
    if (change == null) {
      return;
    }
    for (Iterator<Undo> waiting = early.iterator(); waiting.hasNext(); ) {
      if (undoes(waiting.next(), change)) {
        waiting.remove();
        return;
      }
    }
    refuseUnpaired();
    changes.add(change);
  }

  private void undo(Undo undo) {
    finish();
    doubtful = null;
    String rowId = undo.row().rowId();
    int depth =
        changes.depthOf(
            change ->
                change.table() == undo.table().table.id()
                    && (change.rowId().isEmpty() || change.rowId().equals(rowId)));
    if (depth >= 0 && undoes(undo, changes.get(depth))) {
      Change undone = changes.get(depth);
      if (undone.kind() == Kind.UPDATE && !revertsAValue(undo, undone)) {
        doubtful = undo;
      }
      changes.remove(depth);
    } else {
      early.add(undo);
      if (early.size() > MOST_EARLY_UNDOS) {
        refuseUnpaired();
      }
    }
  }

  /** Whether nothing that the undo row says speaks against it. */
  private static boolean undoes(Undo undo, Change change) {
    Kind undone =
        switch (undo.row().operation()) {
          case INSERT -> Kind.DELETE;
          case DELETE -> Kind.INSERT;
          default -> Kind.UPDATE;
        };
    if (change.table() != undo.table().table.id() || change.kind() != undone) {
      return false;
    }
    Change said = undo.statement().orElse(null);
    boolean sameRow =
        change.rowId().isEmpty()
            ? said == null
                || (agree(said.before(), change.after()) && agree(said.assigned(), change.before()))
            : change.rowId().equals(undo.row().rowId());
    if (!sameRow || undone != Kind.UPDATE) {
      return sameRow;
    } else if (said == null) {
      // LogMiner writes no statement for the undo of a LOB.
      return undo.table().large.isEmpty()
          || !Collections.disjoint(undo.table().large, change.assigned().keySet());
    }
    List<String> altered = change.assigned().keySet().stream().filter(change::alters).toList();
    // One that leaves the row as the change has made it is meant for the row's next change, unless
    // the change only wrote a default out.
    return agree(said.assigned(), change.before())
        && said.assigned().keySet().containsAll(altered)
        && (revertsAValue(undo, change) || altered.stream().allMatch(undo.table()::mayHideDefault));
  }

  private static boolean revertsAValue(Undo undo, Change change) {
    return change.assigned().keySet().stream()
        .filter(change::alters)
        .anyMatch(
            column ->
                undo.statement().isEmpty()
                    || !Objects.equals(
                        undo.statement().get().assigned().get(column),
                        change.assigned().get(column)));
  }

  /** An image can have NULL for a default that is only in the dictionary. */
  private static boolean agree(
      Map<String, @Nullable String> said, Map<String, @Nullable String> image) {
    return said.entrySet().stream()
        .allMatch(
            each -> {
              String value = image.get(each.getKey());
              return value == null
                  || value.equals(Change.UNLOGGED)
                  || value.equals(each.getValue());
            });
  }

  private void refuseUnpaired() {
    early.forEach(
        undo ->
            refuse(
                undo.row(), undo.table().table, "it undoes a change that the redo does not show"));
    early.clear();
  }

  /** It matters only if the transaction commits, and does so while the table is captured. */
  private void refuse(RedoRow row, CapturedTable table, String reason) {
    refusals.computeIfAbsent(
        table.id(),
        any ->
            new Fault(
                Code.SOURCE_TABLE_REFUSED,
                "The change of %s%s at SCN %s, XID %s, cannot be carried: %s."
                    .formatted(
                        table.name(),
                        row.rowId().isEmpty() ? "" : ", ROWID " + row.rowId() + ",",
                        row.scn(),
                        first.xid(),
                        reason),
                table.howToReload()));
  }

  Collection<CapturedTable> tables() {
    return changed.values();
  }

  /** Whether a row of the table may have left its key, by a delete or an update. */
  boolean vacatesKeys(long table) {
    return vacating.contains(table);
  }

  /** Whether a value of the table has to be read from it. */
  boolean lacksValues(long table) {
    return unlogged.contains(table);
  }

  /** Passes on all its changes, or fails before the first. */
  void commit(long scn, ChangeSpill.Reader reader) throws InterruptedException {
    finish();
    refuseUnpaired();
    for (CapturedTable table : changed.values()) {
      Fault refusal = refusals.get(table.id());
      if (refusal != null && scn >= table.since()) {
        throw refusal;
      }
    }
    changes.forEach(reader);
    changes.release();
  }

  void rollBack() {
    changes.release();
  }
}
