package io.strait.node.connector.mysql.capture.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.spi.table.Table.Index;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a source table.
 *
 * @param indexes those on plain columns, without the ones that InnoDB adds for foreign keys
 * @param collation what a new column gets
 * @param guessedUntil it was read from the catalog ahead of the log, and is sure to be right only
 *     from this commit number on
 * @param rowEnd of a system-versioned table, the column that says until when a row was current
 */
public record SourceTable(
    long id,
    TableName name,
    List<SourceColumn> columns,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    String collation,
    String engine,
    long guessedUntil,
    @Nullable String rowEnd) {
  /** A system-versioned table that declares no such columns has these, and the log shows them. */
  static final List<String> IMPLICIT_PERIOD = List.of("row_start", "row_end");

  static final String INNODB = "innodb";

  private static final Set<String> WITHOUT_TRANSACTIONS =
      Set.of(
          "myisam", "aria", "memory", "heap", "csv", "archive", "mrg_myisam", "merge", "blackhole");

  /** The server gives tables no lasting number, so each reader of the log derives the same one. */
  public static long idOf(TableName name, long createdAt) {
    return UUID.nameUUIDFromBytes((createdAt + " " + name).getBytes(UTF_8))
            .getLeastSignificantBits()
        >>> 2;
  }

  /** The columns are all that the log tells of a table with its rows. */
  public static SourceTable logged(
      long id, TableName name, List<SourceColumn> columns, List<String> key) {
    List<Index.Part> parts = key.stream().map(column -> new Index.Part(column, 0)).toList();
    List<Index> indexes =
        key.isEmpty() ? List.of() : List.of(new Index("PRIMARY", Index.Role.PRIMARY, parts));
    return new SourceTable(
        id, name, columns, indexes, List.of(), Dialect.BINARY, INNODB, Long.MAX_VALUE, null);
  }

  public SourceTable as(long otherId, long otherGuessedUntil) {
    return new SourceTable(
        otherId, name, columns, indexes, foreignKeys, collation, engine, otherGuessedUntil, rowEnd);
  }

  SourceTable named(TableName other) {
    return new SourceTable(
        id, other, columns, indexes, foreignKeys, collation, engine, guessedUntil, rowEnd);
  }

  public SourceTable with(List<ForeignKey> others) {
    return new SourceTable(
        id, name, columns, indexes, others, collation, engine, guessedUntil, rowEnd);
  }

  public boolean hidesPeriodColumn(String column) {
    return rowEnd != null && indexOf(rowEnd) < 0 && IMPLICIT_PERIOD.contains(column);
  }

  public boolean isTransactional() {
    return !WITHOUT_TRANSACTIONS.contains(engine);
  }

  /** The primary key, or else the first unique index that stands for one. */
  public Optional<Index> keyIndex() {
    return indexes.stream()
        .filter(index -> index.role() == Index.Role.PRIMARY)
        .findFirst()
        .or(() -> indexes.stream().filter(this::standsForKey).findFirst());
  }

  public List<String> key() {
    return keyIndex().map(Index::columns).orElse(List.of());
  }

  /** -1 if it has no such column. */
  public int indexOf(String column) {
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).isNamed(column))
        .findFirst()
        .orElse(-1);
  }

  public TableDefinition definition(String instance) {
    return new TableDefinition(
        name,
        MySqlVendor.ENGINE,
        instance,
        id,
        TableDefinition.Encoding.TEXT,
        columns.stream().map(SourceColumn::column).toList(),
        List.of(),
        List.of(),
        key());
  }

  /** As the change that would create it. */
  public Entry.Ddl description(String instance) {
    return new Entry.Ddl(definition(instance), definition(instance), Differences.ofNew(this));
  }

  public Table shape() {
    return new Table(
        name,
        MySqlVendor.ENGINE,
        columns.stream()
            .map(each -> new Table.Field(each.column(), each.notNull(), copiedAttributes(each)))
            .toList(),
        indexes.stream().sorted(Comparator.comparing(Index::role)).toList(),
        foreignKeys,
        false);
  }

  /** A target that could not compute the same values gets a plain column, which the log fills. */
  private String copiedAttributes(SourceColumn column) {
    return column.generated() && new Formula(column).dependsOnTimeZone(this)
        ? ""
        : column.attributes();
  }

  private boolean standsForKey(Index index) {
    return index.role() == Index.Role.UNIQUE
        && index.parts().stream()
            .allMatch(
                part -> {
                  SourceColumn column = columns.get(indexOf(part.column()));
                  return part.prefix() == 0 && column.notNull() && !column.type().base().isLarge();
                });
  }
}
