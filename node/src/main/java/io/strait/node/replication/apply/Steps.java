package io.strait.node.replication.apply;

import io.strait.persistence.change.Place;

/** Takes the steps of the transaction, or the load, that is being routed. */
public interface Steps {
  void add(Step step);

  /**
   * Writes all steps so far, so that the target shows them. Those of this transaction stay
   * uncommitted.
   */
  void writeNow();

  /** Of the record that is being routed. */
  Place place();
}
