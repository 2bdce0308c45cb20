package io.strait.persistence.change;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing that happened to a table, as facts and never as SQL. Values are in the text form of
 * their column's {@link DataType}. Those of one {@link Entry.Ddl} hold in their order, and each
 * names columns as they are called at its turn.
 */
public sealed interface Alteration {
  /** The columns that it tells something about. */
  default List<String> columns() {
    return List.of();
  }

  /** With the columns and key of the definition. All else about it follows as alterations. */
  record CreateTable() implements Alteration {}

  record DropTable() implements Alteration {}

  /** Also into another schema. */
  record RenameTable(TableName from, TableName to) implements Alteration {}

  /** The table has rows or values that the log does not carry, so it must be read afresh. */
  record Rewritten() implements Alteration {}

  /** What concerns a single column. */
  sealed interface OfColumn extends Alteration {
    String name();

    @Override
    default List<String> columns() {
      return List.of(name());
    }
  }

  /** {@code oldRows} is the value that the rows which are there already get; null for NULL. */
  record AddColumn(Column column, @Nullable String oldRows) implements OfColumn {
    @Override
    public String name() {
      return column.name();
    }
  }

  record DropColumn(String name) implements OfColumn {}

  record RenameColumn(String name, String to) implements OfColumn {
    @Override
    public List<String> columns() {
      return List.of(name, to);
    }
  }

  /** The values stay what they were, unless {@link Rewritten} is among the alterations. */
  record RetypeColumn(Column was, Column column) implements OfColumn {
    @Override
    public String name() {
      return column.name();
    }
  }

  /** {@code constant} is empty for the other kinds. */
  record SetDefault(String name, Kind kind, String constant) implements OfColumn {
    public enum Kind {
      NONE,
      CONSTANT,
      /** The time or the date of the insert. */
      NOW,
      /** Something that only the source can compute. */
      EXPRESSION
    }
  }

  record SetNotNull(String name, boolean notNull) implements OfColumn {}

  /** In the source engine's own terms. Null for that of the column's type. */
  record SetCollation(String name, @Nullable TableName collation) implements OfColumn {}

  /**
   * How a generated column is computed. It goes with the table or the column that is new.
   *
   * @param formula in the source engine's SQL; empty if no target could compute the same from it
   * @param replaces whether the column had another formula before
   * @param virtual whether a target should compute it when it is read, and not store it
   */
  record Generate(
      String name, List<Term> formula, List<String> inputs, boolean replaces, boolean virtual)
      implements OfColumn {
    public Generate(String name, List<Term> formula, List<String> inputs, boolean replaces) {
      this(name, formula, inputs, replaces, false);
    }

    @Override
    public List<String> columns() {
      return Stream.concat(Stream.of(name), inputs.stream()).toList();
    }
  }

  /** The primary key, in its own order; empty if the table has none from now on. */
  record SetKey(List<String> columns, boolean deferrable) implements Alteration {}

  /**
   * An index or a unique constraint.
   *
   * @param method as the source's engine calls it; {@code btree} is every engine's ordinary one
   * @param plain false if it has an expression, a predicate or other things that are not told here
   */
  record AddIndex(String name, boolean unique, String method, List<Part> parts, boolean plain)
      implements Alteration {
    public record Part(String column, boolean descending, boolean nullsFirst) {}

    @Override
    public List<String> columns() {
      return parts.stream().map(Part::column).toList();
    }
  }

  /** Of the index as it was, since the target's may go by another name. */
  record DropIndex(AddIndex index) implements Alteration {
    @Override
    public List<String> columns() {
      return index.columns();
    }
  }

  record RenameIndex(String name, String to) implements Alteration {}

  /**
   * Rows need no longer pass the table's or a domain's check of this name. A new one is not told.
   */
  record DropCheck(String name) implements Alteration {}

  /**
   * All labels, in order, of an enum that these columns have, alone or in arrays. It comes before
   * the table or column that first needs the type, and again when labels are added.
   */
  record SetLabels(TableName type, List<String> labels, List<String> columns)
      implements Alteration {}

  /** Every value that had the label has the new one, with no change in the log. */
  record RenameLabel(TableName type, String label, String to, List<String> columns)
      implements Alteration {}

  /** A type that these columns have goes by another name, or is in another schema. */
  record RenameType(TableName from, TableName to, List<String> columns) implements Alteration {}

  /**
   * A type that these columns are about to have, other than an enum.
   *
   * @param extension that brings it; empty for a composite type, which has the attributes
   */
  record CreateType(TableName type, String extension, List<Column> attributes, List<String> columns)
      implements Alteration {}

  /**
   * A foreign key whose actions the source does not log, so that a target has to have it too.
   *
   * @param onDelete as SQL words it, such as {@code SET NULL}
   * @param exists false once the table no longer has it
   */
  record SetForeignKey(
      String name,
      List<String> columns,
      TableName parent,
      List<String> parentColumns,
      String onDelete,
      String onUpdate,
      boolean exists)
      implements Alteration {
    public SetForeignKey dropped() {
      return new SetForeignKey(name, columns, parent, parentColumns, onDelete, onUpdate, false);
    }

    public SetForeignKey referringTo(TableName other) {
      return new SetForeignKey(name, columns, other, parentColumns, onDelete, onUpdate, exists);
    }
  }

  /** An attribute is added, dropped or renamed, in a composite type that these columns have. */
  record OfAttribute(TableName type, OfColumn attribute, List<String> columns)
      implements Alteration {}

  /**
   * Of a new table that holds no rows itself, only partitions.
   *
   * @param columns empty if it is partitioned by an expression
   */
  record PartitionBy(Strategy strategy, List<String> columns) implements Alteration {
    public enum Strategy {
      LIST,
      RANGE,
      HASH
    }
  }

  /** The table's rows are its parent's too from here on. */
  record Attach(TableName parent, PartitionBound bound) implements Alteration {}

  /** The table begins or ceases to inherit from another, of which it is no partition. */
  record Inherit(TableName parent, boolean inherits) implements Alteration {}

  /** Whether only the table's policies say who sees its rows. They themselves are not told. */
  record SetRowSecurity(boolean enabled) implements Alteration {}

  /** The table's rows are no longer its parent's. */
  record Detach(TableName parent) implements Alteration {}
}
