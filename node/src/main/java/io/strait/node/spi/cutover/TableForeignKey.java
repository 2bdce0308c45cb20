package io.strait.node.spi.cutover;

import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.persistence.change.TableName;
import java.util.Optional;

/**
 * A foreign key of a table.
 *
 * @param options from PostgreSQL, all that follows the referenced columns in its definition
 */
public record TableForeignKey(TableName child, ForeignKey key, Optional<String> options) {
  public boolean joinsLike(TableForeignKey other) {
    return child.equals(other.child)
        && key.parent().equals(other.key.parent())
        && key.links(other.key.columns(), other.key.parentColumns());
  }

  public TableForeignKey named(String name) {
    return new TableForeignKey(
        child,
        new ForeignKey(
            name, key.columns(), key.parent(), key.parentColumns(), key.onDelete(), key.onUpdate()),
        options);
  }

  /** In standard SQL. Oracle has no words for the default. */
  public String actions() {
    return (key.onDelete() == ForeignKey.Action.NO_ACTION
            ? ""
            : " on delete " + key.onDelete().sql())
        + (key.onUpdate() == ForeignKey.Action.NO_ACTION
            ? ""
            : " on update " + key.onUpdate().sql());
  }

  @Override
  public String toString() {
    return "foreign key " + TableName.readable(key.name()) + " of " + child;
  }
}
