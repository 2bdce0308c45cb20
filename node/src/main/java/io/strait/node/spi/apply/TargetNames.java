package io.strait.node.spi.apply;

import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;

/** The tables that a target has. */
public interface TargetNames {
  boolean exists(TableName table);

  /** The tables whose names differ from this one at most in letter case. */
  List<TableName> spelledLike(TableName table);

  /** A table that exists, as the target's catalog spells it. */
  default TableName stored(TableName table) {
    List<TableName> alike = spelledLike(table);
    return alike.size() == 1 && exists(table) ? alike.get(0) : table;
  }

  /** The schemas whose names differ from this one at most in letter case. */
  default List<String> schemasSpelledLike(String schema) {
    return List.of();
  }

  /** The name of a table or a schema, or its substitute if the target cannot take it. */
  default String fitted(String name) {
    return name;
  }

  /** A name in the letter case that the target gives to one without quotes. */
  default String folded(String name) {
    return name;
  }

  /** The partition of this name, at any depth below a table. */
  Optional<TableName> partitionOf(TableName parent, String name);
}
