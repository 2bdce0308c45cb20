package io.strait.node.connector.oracle.capture;

import static java.util.stream.Collectors.joining;

import io.strait.persistence.change.TableName;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row of V$LOGMNR_CONTENTS, with the rows that continue its statement.
 *
 * @param xid as users write it: undo segment, slot and sequence
 * @param undo whether it belongs to a rollback to a savepoint, or of a failed statement
 * @param table the name that the object has today; for DDL, the one that it had then
 * @param rowId empty where LogMiner does not know it, as for a row whose LOBs are yet to come
 * @param undecoded whether today's dictionary does not fit it, so that its columns are numbers
 */
record RedoRow(
    long scn,
    Operation operation,
    String xid,
    long xidBytes,
    boolean undo,
    long objectId,
    @Nullable TableName table,
    String rowId,
    boolean undecoded,
    String user,
    Instant time,
    String sql) {

  /** Given as the user of a transaction that one of Strait's sessions made. */
  static final String REPLICAT = "(replicat)";

  private static final String UNKNOWN_SEQUENCE = ".4294967295";

  enum Operation {
    /** Ends a change of a row with LOBs, and has its ROWID. */
    INTERNAL(0),
    INSERT(1),
    DELETE(2),
    UPDATE(3),
    DDL(5),
    START(6),
    COMMIT(7),
    /** Names a row, and its LOB, XML document or long string that the next pieces write. */
    LOCATOR(9, 68, 91),
    PIECE(10, 11, 28, 29, 70, 92),
    /** GoldenGate writes these, in transactions that never end. */
    REPLICATION_MARKER(27),
    MISSING_SCN(34),
    ROLLBACK(36),
    UNSUPPORTED(255);

    private static final Map<Integer, Operation> BY_CODE = new HashMap<>();

    static {
      for (Operation operation : values()) {
        operation.codes.forEach(code -> BY_CODE.put(code, operation));
      }
    }

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Integer> codes;

    Operation(Integer... codes) {
      this.codes = List.of(codes);
    }

    static Operation of(int code) {
      return BY_CODE.getOrDefault(code, UNSUPPORTED);
    }

    /** As a list in SQL. */
    static String codes(Operation... operations) {
      return Stream.of(operations)
          .flatMap(each -> each.codes.stream())
          .map(String::valueOf)
          .collect(joining(", "));
    }
  }

  /** Whether LogMiner knows only the undo slot, as it may when a transaction rolls back. */
  boolean lacksSequence() {
    return xid.endsWith(UNKNOWN_SEQUENCE);
  }

  /** The start of its XID, which names the undo segment and the slot. */
  String slot() {
    return xid.substring(0, xid.lastIndexOf('.') + 1);
  }

  /** Its transaction among those that are open. A slot holds one at a time. */
  String xidAmong(Set<String> open) {
    if (!lacksSequence()) {
      return xid;
    }
    String slot = slot();
    return open.stream()
        .filter(each -> each.startsWith(slot))
        .reduce((older, newer) -> newer)
        .orElse(xid);
  }
}
