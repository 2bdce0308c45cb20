package io.strait.node.connector.oracle.capture;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts a commit's changes back into the redo's order. The connector holds a change of a table with
 * LOBs back until its row changes again, so a key's update could come before the row's insert.
 */
final class RedoOrder {
  /** The connector's events, and these records of about twice their size. */
  static final int COPIES = 3;

  /** {@link RedoTap} numbers the rows in this field. */
  private static final String PLACE = "rs_id";

  private static final List<String> USED =
      List.of(PLACE, "scn", "commit_scn", "ts_ms", "commit_ts_ms", "txId", "user_name");

  private final Map<TableName, CapturedTable> withLobs = new HashMap<>();
  private final List<ConnectorRecord> held = new ArrayList<>();
  private final long resumeAt;
  private long heldCommit;

  RedoOrder(List<CapturedTable> tables, long resumeAt) {
    this.resumeAt = resumeAt;
    tables.stream()
        .filter(CapturedTable::hasLargeColumns)
        .forEach(table -> withLobs.put(table.name(), table));
  }

  /** Gives out a commit's records once a later one shows that they are complete. */
  List<ConnectorRecord> restore(
      List<ConnectorRecord> records, ToLongFunction<ConnectorRecord> commitOf) {
    List<ConnectorRecord> ready = new ArrayList<>();
    for (ConnectorRecord record : records) {
      long commit = commitOf.applyAsLong(record);
      if (record.isProgress() ? commit > heldCommit : commit != heldCommit) {
        held.sort(Comparator.comparingLong(each -> Long.parseLong(each.sourceText(PLACE))));
        requireUnmixed();
        ready.addAll(held);
        held.clear();
      }
      if (!record.isProgress()) {
        heldCommit = commit;
        held.add(slim(record));
      } else if (held.isEmpty()) {
        ready.add(record);
      }
    }
    return ready;
  }

  /**
   * The connector folds any later update to a key into that key's insert, even one of another row
   * that has taken the key over.
   */
  private void requireUnmixed() {
    Set<List<?>> inserted = new HashSet<>();
    for (ConnectorRecord change : held) {
      CapturedTable table = withLobs.get(change.table());
      if (table == null || heldCommit < Math.max(resumeAt, table.since())) {
        continue;
      }
      List<?> was = keyOf(table, change.before());
      List<?> now = keyOf(table, change.after());
      if (change.kind() == ConnectorRecord.Kind.INSERT) {
        inserted.add(now);
      } else if (change.kind() == ConnectorRecord.Kind.DELETE) {
        inserted.remove(was);
      } else if (!was.equals(now) && inserted.contains(was)) {
        throw new Fault(
            Code.SOURCE_TABLE_REFUSED,
            "The transaction of SCN %s changed the key of a row that it had inserted into %s, which the connector cannot follow in a table with LOBs."
                .formatted(heldCommit, table.name()),
            table.howToReload());
      }
    }
  }

  private static List<?> keyOf(CapturedTable table, Map<String, @Nullable String> image) {
    return List.of(table.id(), table.key().stream().map(image::get).toList());
  }

  private static ConnectorRecord slim(ConnectorRecord record) {
    return new ConnectorRecord(
        record.kind(),
        Map.of("scn", record.offsetText("scn")),
        USED.stream().collect(Collectors.toUnmodifiableMap(field -> field, record::sourceText)),
        record.table(),
        record.before(),
        record.after(),
        record.statement());
  }
}
