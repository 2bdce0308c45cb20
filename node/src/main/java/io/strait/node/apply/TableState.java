package io.strait.node.apply;

import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;

/**
 * What a target remembers of one source table that feeds one of its tables.
 *
 * @param definition the source table as it was last seen, at the position {@code since}
 * @param cut the load has brought every change before this position; 0 if it was never loaded
 * @param loading whether the target table is the load's own, to be emptied if the load breaks off
 */
public record TableState(
    String capture,
    TableDefinition definition,
    TableName target,
    long since,
    long cut,
    boolean loading) {

  /** The target of a table that had gone from the source by the time it was to be loaded. */
  public static final TableName NOWHERE = new TableName("", "");

  public long sourceId() {
    return definition.sourceId();
  }
}
