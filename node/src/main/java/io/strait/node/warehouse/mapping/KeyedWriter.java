package io.strait.node.warehouse.mapping;

import io.strait.persistence.store.RunStore.Counts;

/** A strategy that finds the target's rows by their key. */
interface KeyedWriter {
  Deletions deletions();

  /** Marks the rows that only this strategy cannot write, after all other checks. */
  default void check() {}

  Counts write(ErrorTable errors);
}
