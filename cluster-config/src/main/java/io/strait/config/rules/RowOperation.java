package io.strait.config.rules;

import java.util.Set;

/** What happened to a row. */
public enum RowOperation {
  INSERT,
  UPDATE,
  DELETE;

  public static final Set<RowOperation> ALL = Set.of(values());
}
