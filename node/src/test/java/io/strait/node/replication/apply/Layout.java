package io.strait.node.replication.apply;

import io.strait.node.connector.memory.Link;
import io.strait.node.connector.memory.MemoryDatabase;
import io.strait.node.connector.memory.MemoryTable;
import io.strait.node.spi.value.BinaryType;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The kinds of table that the apply paths treat differently. Each has the text columns id, seat,
 * note and large, of which the log leaves out the last when it has not changed.
 */
public enum Layout {
  KEYED(true, false, true),
  /** Its seat is unique too. */
  TWO_KEYS(true, false, true),
  KEYED_AND_LOGGED_WHOLE(true, true, true),
  KEYLESS(false, true, false),
  /** Only the source has the key. */
  INDEXLESS(true, false, false);

  static final int ID = 0;
  static final int SEAT = 1;
  static final int NOTE = 2;
  static final int LARGE = 3;

  final boolean keyedOnSource;
  final boolean loggedWhole;
  private final boolean keyedOnTarget;

  Layout(boolean keyedOnSource, boolean loggedWhole, boolean keyedOnTarget) {
    this.keyedOnSource = keyedOnSource;
    this.loggedWhole = loggedWhole;
    this.keyedOnTarget = keyedOnTarget;
  }

  public boolean keyedOnTarget() {
    return keyedOnTarget;
  }

  public TableName table() {
    return new TableName("contract", name().toLowerCase(Locale.ROOT));
  }

  /** A target with an empty table of each layout. */
  public static MemoryDatabase inMemory(Link link) {
    MemoryDatabase database = new MemoryDatabase("target", link);
    for (Layout layout : values()) {
      TableDefinition source = layout.definition(TableDefinition.Encoding.TEXT);
      MemoryTable table =
          new MemoryTable(
              source.with(source.columns(), layout.keyedOnTarget ? List.of("id") : List.of()),
              layout == TWO_KEYS ? List.of("seat") : List.of(),
              List.of());
      database.transact(transaction -> transaction.create(table));
    }
    return database;
  }

  public List<String> rowsIn(MemoryDatabase database) {
    return database.tables().get(table()).rows().stream().map(Trial::line).toList();
  }

  /** Text looks the same in either encoding. */
  public TableDefinition definition(TableDefinition.Encoding encoding) {
    List<Column> columns =
        Stream.of("id", "seat", "note", "large")
            .map(
                name ->
                    new Column(
                        name,
                        DataType.of(DataType.Kind.TEXT),
                        BinaryType.TEXT.id(),
                        -1,
                        "text",
                        loggedWhole || name.equals("id"),
                        false))
            .toList();
    return new TableDefinition(
        table(),
        "postgresql",
        "elsewhere",
        name().hashCode(),
        encoding,
        columns,
        List.of(),
        List.of(),
        List.of());
  }
}
