package io.strait.node.spi.table;

import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * A source's table, in terms from which a target of any engine can create one.
 *
 * @param engine as in {@link TableDefinition#engine}: whose types and attributes these are
 * @param indexes those on plain columns and over all rows, with the primary key first
 * @param logsCascades whether the source logs the rows that its foreign keys change
 */
public record Table(
    TableName name,
    String engine,
    List<Field> fields,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    boolean logsCascades) {

  /**
   * A column.
   *
   * @param column as the trail describes it; its type name is whole, with character set and
   *     collation, so that the same engine can create the column from it
   * @param attributes what follows the type and NOT NULL in the source's own SQL: a default, an
   *     auto-increment, a generating expression. Only the same engine takes them over.
   */
  public record Field(Column column, boolean notNull, String attributes) {
    public String name() {
      return column.name();
    }
  }

  public record Index(String name, Role role, List<Part> parts) {
    public enum Role {
      PRIMARY,
      UNIQUE,
      PLAIN
    }

    /**
     * A column of the index.
     *
     * @param prefix how many leading characters or bytes are indexed; 0 for all
     */
    public record Part(String column, int prefix) {}

    public static Index on(String name, Role role, List<String> columns) {
      return new Index(name, role, columns.stream().map(column -> new Part(column, 0)).toList());
    }

    public List<String> columns() {
      return parts.stream().map(Part::column).toList();
    }
  }

  public record ForeignKey(
      String name,
      List<String> columns,
      TableName parent,
      List<String> parentColumns,
      Action onDelete,
      Action onUpdate) {

    public enum Action {
      NO_ACTION,
      CASCADE,
      SET_NULL,
      SET_DEFAULT;

      /** From the words of the information schema. RESTRICT changes no row either. */
      public static Action of(String rule) {
        return rule.equals("RESTRICT") ? NO_ACTION : valueOf(rule.replace(' ', '_'));
      }

      public String sql() {
        return name().replace('_', ' ');
      }
    }

    /** In any letter case. */
    public boolean links(List<String> from, List<String> to) {
      return String.join("\0", columns).equalsIgnoreCase(String.join("\0", from))
          && String.join("\0", parentColumns).equalsIgnoreCase(String.join("\0", to));
    }

    public boolean actsLike(ForeignKey other) {
      return links(other.columns, other.parentColumns)
          && onDelete == other.onDelete
          && onUpdate == other.onUpdate;
    }

    /** Whether a change of the parent changes rows of this table. */
    public boolean acts() {
      return onDelete != Action.NO_ACTION || onUpdate != Action.NO_ACTION;
    }
  }

  /** What the trail knows of a table: its columns and its key. */
  public static Table of(TableDefinition table) {
    return new Table(
        table.name(),
        table.engine(),
        table.columns().stream()
            .map(c -> new Field(c, table.key().contains(c.name()), ""))
            .toList(),
        table.key().isEmpty()
            ? List.of()
            : List.of(Index.on("primary", Index.Role.PRIMARY, table.key())),
        List.of(),
        true);
  }

  /**
   * The tables without some of their columns, and without the indexes and keys that have those. A
   * key whose cascades are not logged stays, since no target can do without it.
   */
  public static List<Table> allWithout(List<Table> shapes, Map<TableName, Set<String>> hidden) {
    BiPredicate<TableName, List<String>> shown =
        (table, columns) -> Collections.disjoint(hidden.getOrDefault(table, Set.of()), columns);
    return shapes.stream()
        .map(
            shape ->
                new Table(
                    shape.name,
                    shape.engine,
                    shape.fields.stream()
                        .filter(field -> shown.test(shape.name, List.of(field.name())))
                        .toList(),
                    shape.indexes.stream()
                        .filter(index -> shown.test(shape.name, index.columns()))
                        .toList(),
                    shape.foreignKeys.stream()
                        .filter(
                            key ->
                                (key.acts() && !shape.logsCascades)
                                    || (shown.test(shape.name, key.columns())
                                        && shown.test(key.parent(), key.parentColumns())))
                        .toList(),
                    shape.logsCascades))
        .toList();
  }

  /** With one more index, at the end. */
  public Table with(Index index) {
    return new Table(
        name,
        engine,
        fields,
        Stream.concat(indexes.stream(), Stream.of(index)).toList(),
        foreignKeys,
        logsCascades);
  }

  public Table withLoggedCascades() {
    return new Table(name, engine, fields, indexes, foreignKeys, true);
  }
}
