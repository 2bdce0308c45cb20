package io.strait.node.spi.table;

import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table of a source or a target, in terms that every connector understands.
 *
 * @param engine as in {@link TableDefinition#engine}: whose types and attributes these are
 * @param indexes those on plain columns and over all rows, with the primary key first
 * @param references its foreign keys and, of a table that is written, those that refer to it
 * @param checks read only for a mapping, which tests rows against them
 * @param logsCascades whether the source logs the rows that its foreign keys change
 */
public record Table(
    TableName name,
    String engine,
    List<Field> fields,
    List<Index> indexes,
    List<Reference> references,
    List<Check> checks,
    boolean logsCascades) {

  public Table(
      TableName name,
      String engine,
      List<Field> fields,
      List<Index> indexes,
      List<ForeignKey> foreignKeys,
      boolean logsCascades) {
    this(
        name,
        engine,
        fields,
        indexes,
        foreignKeys.stream().map(key -> new Reference(name, key)).toList(),
        List.of(),
        logsCascades);
  }

  /**
   * A column.
   *
   * @param column as the trail describes it
   * @param declared its type as a new column would declare it, with its collation
   * @param defaulted whether it is not NULL when an insert leaves it out
   * @param attributes what follows the type and NOT NULL in the source's own SQL: a default, an
   *     auto-increment, a generating expression. Only the same engine takes them over.
   */
  public record Field(
      Column column, String declared, boolean notNull, boolean defaulted, String attributes) {
    /** Of a source, whose name for the type is all that the same engine needs to create it. */
    public Field(Column column, boolean notNull, String attributes) {
      this(column, column.typeName(), notNull, false, attributes);
    }

    /** Of a work table, for which only the declaration matters. */
    public static Field of(String name, String declared) {
      DataType unknown = DataType.of(DataType.Kind.OTHER);
      return new Field(new Column(name, unknown, 0, -1, declared, false, false), false, "");
    }

    public static List<String> names(List<Field> fields) {
      return fields.stream().map(Field::name).toList();
    }

    public String name() {
      return column.name();
    }

    public boolean generated() {
      return column.generated();
    }

    /** Whether an insert that leaves it out stores a date that no calendar has. */
    public boolean defaultsToZeroDate() {
      return attributes.contains("DEFAULT '0000-00-00");
    }
  }

  public record Index(String name, Role role, List<Part> parts) {
    public enum Role {
      PRIMARY,
      UNIQUE,
      PLAIN;

      public static Role of(boolean primary, boolean unique) {
        return primary ? PRIMARY : unique ? UNIQUE : PLAIN;
      }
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

    public ForeignKey named(String other) {
      return new ForeignKey(other, columns, parent, parentColumns, onDelete, onUpdate);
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

  /** A foreign key, with the table that has it. */
  public record Reference(TableName child, ForeignKey key) {
    public boolean isToItself() {
      return child.equals(key.parent());
    }

    /** Whether a delete of the parent's row changes the child's. */
    public boolean actsOnDelete() {
      return key.onDelete() != ForeignKey.Action.NO_ACTION;
    }
  }

  /** A CHECK constraint, with its condition in the engine's SQL. */
  public record Check(String name, String condition) {}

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
                    shape.foreignKeys().stream()
                        .filter(
                            key ->
                                (key.acts() && !shape.logsCascades)
                                    || (shown.test(shape.name, key.columns())
                                        && shown.test(key.parent(), key.parentColumns())))
                        .toList(),
                    shape.logsCascades))
        .toList();
  }

  public List<Column> columns() {
    return fields.stream().map(Field::column).toList();
  }

  /** By its exact name, or else the only one that stands for it. */
  public Optional<Field> field(String wanted) {
    List<String> names = Field.names(fields);
    return SubstituteNames.find(wanted, names).map(found -> fields.get(names.indexOf(found)));
  }

  /** The columns that are not NULL when an insert leaves them out. */
  public Set<String> defaulted() {
    return fields.stream().filter(Field::defaulted).map(Field::name).collect(Collectors.toSet());
  }

  public List<Index> uniqueIndexes() {
    return indexes.stream().filter(index -> index.role() != Index.Role.PLAIN).toList();
  }

  /** The columns of its primary key, or else of a unique key with no NULLs; empty for none. */
  public List<String> key() {
    return uniqueIndexes().stream()
        .map(Index::columns)
        .filter(key -> key.stream().allMatch(c -> field(c).filter(Field::notNull).isPresent()))
        .findFirst()
        .orElse(List.of());
  }

  public List<ForeignKey> foreignKeys() {
    return outgoing().stream().map(Reference::key).toList();
  }

  /** The keys by which the source changes its rows without logging that. */
  public List<ForeignKey> unloggedCascades() {
    return logsCascades ? List.of() : foreignKeys().stream().filter(ForeignKey::acts).toList();
  }

  public List<Reference> outgoing() {
    return references.stream().filter(each -> each.child().equals(name)).toList();
  }

  public List<Reference> incoming() {
    return references.stream().filter(each -> each.key().parent().equals(name)).toList();
  }

  /** With one more index, at the end. */
  public Table with(Index index) {
    return new Table(
        name,
        engine,
        fields,
        Stream.concat(indexes.stream(), Stream.of(index)).toList(),
        references,
        checks,
        logsCascades);
  }

  public Table with(List<Field> others) {
    return new Table(name, engine, others, indexes, references, checks, logsCascades);
  }

  /** With only those of its foreign keys whose parent's columns pass a test. */
  public Table referringOnlyTo(BiPredicate<TableName, List<String>> parents) {
    return new Table(
        name,
        engine,
        fields,
        indexes,
        outgoing().stream()
            .filter(each -> parents.test(each.key().parent(), each.key().parentColumns()))
            .toList(),
        checks,
        logsCascades);
  }

  public Table withLoggedCascades() {
    return new Table(name, engine, fields, indexes, references, checks, true);
  }
}
