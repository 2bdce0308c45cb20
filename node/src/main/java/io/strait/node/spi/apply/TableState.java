package io.strait.node.spi.apply;

import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.format.TableFormat;
import java.util.Map;

/**
 * What a target remembers of one source table that feeds one of its tables.
 *
 * @param definition the source table as it was last seen, at the position {@code since}
 * @param cut the load has brought every change before this position; 0 if it was never loaded
 * @param loading whether an initial load has claimed the target table, and not yet completed it
 * @param owed alterations that wait for the reload, as its old rows might not take them, by their
 *     turn
 */
public record TableState(
    String capture,
    TableDefinition definition,
    TableName target,
    long since,
    long cut,
    boolean loading,
    Map<Long, Entry.Ddl> owed) {
  /** The cut of a table that waits for its reload, and takes no changes until then. */
  public static final long STALE = Long.MAX_VALUE;

  /** The cut of a state that no longer holds. A target may delete it in place of storing it. */
  public static final long RETIRED = -1;

  private static final long NOTHING_COMMITTED = -1;

  /** The target of a table that had gone from the source by the time it was to be loaded. */
  public static final TableName NOWHERE = new TableName("", "");

  public TableState(
      String capture,
      TableDefinition definition,
      TableName target,
      long since,
      long cut,
      boolean loading) {
    this(capture, definition, target, since, cut, loading, Map.of());
  }

  /** An initial load's claim on a table into which it has committed nothing. */
  public static TableState claimed(String capture, TableDefinition definition, TableName target) {
    return new TableState(capture, definition, target, NOTHING_COMMITTED, 0, true);
  }

  /** What an initial load stores with rows that do not complete the table. */
  public TableState partlyLoaded() {
    return new TableState(capture, definition, target, 0, 0, true);
  }

  /** Only such a table is emptied when its load begins again. */
  public boolean isPartlyLoaded() {
    return loading && since != NOTHING_COMMITTED;
  }

  /** {@code described} is what {@link #described} gave. */
  public static TableState stored(
      String capture, byte[] described, TableName target, long since, long cut, boolean loading) {
    return new TableState(
        capture,
        TableFormat.decode(described),
        target,
        since,
        cut,
        loading,
        TableFormat.decodeChanges(described));
  }

  /** The stored form of the definition and of what is owed. */
  public byte[] described() {
    return TableFormat.encode(definition, owed);
  }

  public boolean isStale() {
    return cut == STALE;
  }

  public boolean isRetired() {
    return cut == RETIRED;
  }

  public long sourceId() {
    return definition.sourceId();
  }

  public TableState retired() {
    return new TableState(capture, definition, target, since, RETIRED, false);
  }

  public TableState owing(Map<Long, Entry.Ddl> others) {
    return new TableState(capture, definition, target, since, cut, loading, others);
  }
}
