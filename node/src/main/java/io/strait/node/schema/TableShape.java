package io.strait.node.schema;

import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;

/**
 * A source's table, in terms from which a target of any engine can create one.
 *
 * @param engine as in {@link TableDefinition#engine}: whose types and attributes these are
 * @param indexes those on plain columns and over all rows, with the primary key first
 */
public record TableShape(
    TableName name,
    String engine,
    List<Field> fields,
    List<Index> indexes,
    List<ForeignKey> foreignKeys) {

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

    /** Whether a change of the parent changes rows of this table. */
    public boolean acts() {
      return onDelete != Action.NO_ACTION || onUpdate != Action.NO_ACTION;
    }
  }

  public Optional<Field> field(String column) {
    return fields.stream().filter(field -> field.name().equals(column)).findFirst();
  }
}
