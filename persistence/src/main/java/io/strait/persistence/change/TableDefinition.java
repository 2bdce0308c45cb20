package io.strait.persistence.change;

import java.util.List;
import java.util.stream.Stream;

/**
 * One version of a source table: all that a reader needs to understand its rows.
 *
 * @param engine whose types and value encodings these are
 * @param instance names the running source database, so that a loop back into it shows
 * @param sourceId stays the same through a rename, and differs for a table made anew
 * @param ancestors the partitioned tables that this one is part of, nearest first
 * @param unlogged generated columns that the table has and its rows lack
 */
public record TableDefinition(
    TableName name,
    String engine,
    String instance,
    long sourceId,
    Encoding encoding,
    List<Column> columns,
    List<TableName> ancestors,
    List<String> unlogged) {

  /** Which of the engine's own forms the values are in. Text is UTF-8. */
  public enum Encoding {
    TEXT,
    BINARY
  }

  /** The table's own name, then its ancestors': any of them can select it. */
  public List<TableName> lineage() {
    return Stream.concat(Stream.of(name), ancestors.stream()).toList();
  }
}
