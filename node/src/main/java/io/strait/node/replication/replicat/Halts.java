package io.strait.node.replication.replicat;

import java.util.Optional;

/**
 * Remembers that an event is to halt a replicat after a transaction.
 *
 * <p>Invariant: that is stored before the transaction commits, and holds until the operator has
 * answered it. So a failover neither passes the event, nor halts at it again after a START or
 * RESUME.
 */
public interface Halts {
  /** For a replicat with no EVENTACTIONS. */
  Halts NONE =
      new Halts() {
        @Override
        public void expect(Halt halt) {
          throw new IllegalStateException("this replicat has no events");
        }

        @Override
        public Optional<Halt> expected() {
          return Optional.empty();
        }
      };

  /** {@code csn} is the commit number of the event's transaction, and {@code why} a sentence. */
  record Halt(String capture, long csn, boolean suspends, String why) {
    public boolean isDueAt(String reachedCapture, long reachedCsn) {
      return capture.equals(reachedCapture) && reachedCsn > csn;
    }
  }

  void expect(Halt halt);

  Optional<Halt> expected();
}
