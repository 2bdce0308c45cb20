package io.strait.node.connector.mysql.capture.binlog;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that one GTID stands for: a transaction, a statement, or one phase of an XA transaction. It
 * holds its events while they are few; a larger one is read a second time. Either way its end is
 * known before its rows are passed on, and only the end tells whether they count.
 */
public final class EventGroup {
  /** The column by which a replicat's bookkeeping tags its transactions. */
  public static final String ORIGIN_COLUMN = "strait_origin";

  private static final int MOST_HELD_BYTES = 4 << 20;
  private static final int EVENT_OVERHEAD = 64;

  public enum Outcome {
    COMMITTED,
    ROLLED_BACK,
    XA_PREPARED,
    XA_COMMITTED,
    XA_ROLLED_BACK,
    /** The announcement of an ALTER, or its failure. */
    NOTHING
  }

  /** A table map and rows of that table. */
  public record Tagging(LogEvent map, LogEvent rows) {}

  private final LogEvent gtid;
  private final String file;
  private @Nullable List<LogEvent> events = new ArrayList<>(4);
  private int heldBytes;
  private Outcome outcome = Outcome.COMMITTED;
  private String xid = "";
  private boolean rollsBackToSavepoint;
  private @Nullable LogEvent taggingMap;
  private @Nullable Tagging tagging;
  private @Nullable LogEvent lastMap;

  EventGroup(LogEvent gtid, String file) {
    this.gtid = gtid;
    this.file = file;
  }

  public Outcome outcome() {
    return outcome;
  }

  /** Of an XA transaction, as the log spells it. */
  public String xid() {
    return xid;
  }

  public boolean rollsBackToSavepoint() {
    return rollsBackToSavepoint;
  }

  /** The last write to a table that seems to have the {@link #ORIGIN_COLUMN}. */
  public @Nullable Tagging tagging() {
    return tagging;
  }

  /** MariaDB logs whole seconds. */
  public long commitMicros() {
    return gtid.type() == LogEvent.MARIADB_GTID
        ? gtid.seconds() * 1_000_000
        : MySqlGtid.of(gtid).commitMicros();
  }

  /** The sequence number in its GTID. */
  public long number() {
    return gtid.type() == LogEvent.MARIADB_GTID
        ? gtid.body().number(8)
        : MySqlGtid.of(gtid).number();
  }

  /** Where it begins. */
  public LogPlace place() {
    return new LogPlace(file, gtid.offset());
  }

  public int heldBytes() {
    return heldBytes + 4 * EVENT_OVERHEAD;
  }

  /** From now on its events are read from the server again. */
  public void letGo() {
    events = null;
    heldBytes = 0;
  }

  LogEvent gtid() {
    return gtid;
  }

  String file() {
    return file;
  }

  boolean beginsWith(LogEvent other) {
    return other.type() == gtid.type()
        && other.serverId() == gtid.serverId()
        && other.body().hasBytesOf(gtid.body());
  }

  /** Null if it is too large to hold. */
  public @Nullable List<LogEvent> heldEvents() {
    return events;
  }

  /** The latest table map, which names the table of an event that is too large to read. */
  @Nullable LogEvent lastMap() {
    return lastMap;
  }

  void add(LogEvent event) {
    if (event.type() == LogEvent.TABLE_MAP) {
      lastMap = event;
      taggingMap = event.body().contains(ORIGIN_COLUMN) ? event : taggingMap;
    } else if (taggingMap != null
        && event.operation() != null
        && event.tableId() == taggingMap.tableId()) {
      tagging = new Tagging(taggingMap, event);
    } else if (event.type() == LogEvent.QUERY && event.statement().startsWith("ROLLBACK TO ")) {
      rollsBackToSavepoint = true;
    }
    if (events != null) {
      events.add(event);
      heldBytes += event.size() + EVENT_OVERHEAD;
      if (heldBytes > MOST_HELD_BYTES) {
        letGo();
      }
    }
  }

  void setOutcome(Outcome other) {
    outcome = other;
  }

  void setXid(ByteCursor statement, String verb) {
    statement.take(verb.length());
    xid = statement.text(statement.left());
  }
}
