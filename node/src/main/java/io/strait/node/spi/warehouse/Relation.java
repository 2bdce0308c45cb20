package io.strait.node.spi.warehouse;

import io.strait.node.spi.value.Misfit;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;

/**
 * A table, as far as a mapping must know it.
 *
 * @param keys the unique ones over plain columns, the primary key first
 * @param references the foreign keys from and to it
 */
public record Relation(
    TableName name, List<Field> fields, List<Key> keys, List<Link> references, List<Rule> rules) {

  /**
   * A column.
   *
   * @param type as a new column would declare it, with its collation
   * @param generated whether it takes no value
   */
  public record Field(
      String name, String type, boolean notNull, boolean generated, boolean defaulted) {
    public static Field of(String name, String type) {
      return new Field(name, type, false, false, false);
    }

    /** For a value from another database. */
    public Fault refusal(Misfit misfit) {
      return new Fault(
          Code.VALUE_DOES_NOT_FIT,
          Fault.sentence(
              "A value does not fit column %s, which is %s: %s"
                  .formatted(name, type, misfit.getMessage())),
          "Cast or round it in the query, or change the column.");
    }
  }

  public record Key(String name, List<String> columns) {}

  /** A foreign key. {@code acts} if a delete of the parent's row changes the child's. */
  public record Link(
      String name,
      TableName child,
      List<String> columns,
      TableName parent,
      List<String> parentColumns,
      boolean acts) {
    public boolean isToItself() {
      return child.equals(parent);
    }
  }

  /** A CHECK constraint. */
  public record Rule(String name, String condition) {}

  /** By its exact name, or else the only one that differs in letter case. */
  public Optional<Field> field(String wanted) {
    List<Field> alike =
        fields.stream().filter(each -> each.name().equalsIgnoreCase(wanted)).toList();
    return alike.stream()
        .filter(each -> alike.size() == 1 || each.name().equals(wanted))
        .findFirst();
  }

  public List<Link> outgoing() {
    return references.stream().filter(link -> link.child().equals(name)).toList();
  }

  public List<Link> incoming() {
    return references.stream().filter(link -> link.parent().equals(name)).toList();
  }

  public static List<String> names(List<Field> fields) {
    return fields.stream().map(Field::name).toList();
  }
}
