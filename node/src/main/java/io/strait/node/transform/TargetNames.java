package io.strait.node.transform;

import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;

/** The tables that a target has. */
public interface TargetNames {
  boolean exists(TableName table);

  /** The tables whose names differ from this one at most in letter case. */
  List<TableName> spelledLike(TableName table);

  /** The partition of this name, at any depth below a table. */
  Optional<TableName> partitionOf(TableName parent, String name);
}
