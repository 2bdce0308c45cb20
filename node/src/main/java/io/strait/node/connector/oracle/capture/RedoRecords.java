package io.strait.node.connector.oracle.capture;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorFeed;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.debezium.ConnectorRecord.Kind;
import io.strait.node.connector.debezium.DebeziumTask;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the records that {@link Mining} reads, and hands them over in batches. */
final class RedoRecords {
  private static final String DETAIL = "detail";
  private static final String ORIGIN = "origin";
  private static final long BATCH_BYTES = 4 << 20;

  /**
   * Where a record comes from.
   *
   * @param end the commit, or the DDL
   * @param mayHaveLeft whether the transaction may have deleted the row later, or given it another
   *     key
   */
  record Origin(RedoRow end, String user, String rowId, boolean mayHaveLeft) {}

  private final ConnectorFeed feed;
  private List<ConnectorRecord> batch = new ArrayList<>();
  private long bytes;
  private long detail;
  private long changes;

  RedoRecords(ConnectorFeed feed, long detail) {
    this.feed = feed;
    this.detail = detail;
  }

  static Origin originOf(ConnectorRecord record) {
    return (Origin) requireNonNull(record.source().get(ORIGIN));
  }

  static long commitOf(ConnectorRecord record) {
    return record.isProgress()
        ? (Long) requireNonNull(record.source().get(ORIGIN))
        : originOf(record).end().scn();
  }

  static String detailOf(ConnectorRecord record) {
    return record.offsetText(DETAIL);
  }

  /** How many it has been given. */
  long changes() {
    return changes;
  }

  void change(
      CapturedTable table, Change change, Map<String, @Nullable String> after, Origin origin)
      throws InterruptedException {
    changes++;
    add(
        new ConnectorRecord(
            change.kind(),
            Map.of(DETAIL, detail),
            Map.of(ORIGIN, origin),
            table.name(),
            change.before(),
            after,
            null),
        change.bytes());
  }

  void statement(CapturedTable table, Kind kind, String sql, RedoRow row)
      throws InterruptedException {
    changes++;
    add(
        new ConnectorRecord(
            kind,
            Map.of(DETAIL, detail),
            Map.of(ORIGIN, new Origin(row, row.user(), "", false)),
            table.name(),
            Map.of(),
            Map.of(),
            sql),
        sql.length());
  }

  /**
   * Says that all commits below an SCN have been passed on, and after which SCN all others began.
   */
  void progress(long below, long beganAfter) throws InterruptedException {
    detail = Math.max(detail, beganAfter);
    progress(below);
  }

  void progress(long below) throws InterruptedException {
    batch.add(
        new ConnectorRecord(
            Kind.HEARTBEAT,
            Map.of(DETAIL, detail),
            Map.of(ORIGIN, below),
            null,
            Map.of(),
            Map.of(),
            null));
    handOver();
  }

  private void add(ConnectorRecord record, long size) throws InterruptedException {
    batch.add(record);
    bytes += size;
    if (batch.size() >= DebeziumTask.BATCH || bytes >= BATCH_BYTES) {
      handOver();
    }
  }

  private void handOver() throws InterruptedException {
    feed.hand(batch);
    batch = new ArrayList<>();
    bytes = 0;
  }
}
