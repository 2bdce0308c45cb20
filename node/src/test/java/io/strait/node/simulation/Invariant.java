package io.strait.node.simulation;

/** What must hold after every step of a simulation. */
enum Invariant {
  /** No inserted row is on the target more often than it was inserted, even during a load. */
  EACH_CHANGE_ONCE,

  /** The loaded tables together are in a state that the source had at a commit. */
  ONLY_COMMITTED_STATES,

  /** That commit is the one at the checkpoint. */
  CHECKPOINT_MATCHES_ROWS,

  /** A replicat reports no event that the target lacks, since the trail is purged by that. */
  PROGRESS_IS_DURABLE,

  /** The source is told to release only what the trail has stored. */
  LOG_KEPT_UNTIL_STORED,

  /** A replicat's commit changes no row that came from another source. */
  OTHER_WRITERS_ROWS_STAY,

  /** A process stops only after a restore has lost changes, and then says that they are missing. */
  STOPS_ONLY_AT_A_LOSS,

  /** Once the faults cease, the target comes to equal its sources, unless a process has stopped. */
  EQUAL_IN_THE_END;

  static final class Violation extends AssertionError {
    final Invariant invariant;

    private Violation(Invariant invariant, String how) {
      super(invariant + ": " + how);
      this.invariant = invariant;
    }
  }

  Violation violated(String how) {
    return new Violation(this, how);
  }
}
