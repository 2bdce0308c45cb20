package io.strait.node.apply;

import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.Tally;
import java.util.ArrayList;
import java.util.List;

/**
 * Applies source transactions to the target, several in one target transaction.
 *
 * <p>Invariant: when it throws, every transaction before the failing one is committed, and nothing
 * of that one or after it.
 */
final class Committer {
  /** So few steps are quicker to apply in order than to halve again. */
  private static final int FEW_STEPS = 256;

  /** A source transaction, or the mere passing of an event, with the checkpoint after it. */
  record Transaction(long csn, long commitMicros, List<Step> steps, Checkpoint after) {}

  /** Told of each commit. */
  interface Listener {
    /** What is to be stored with this checkpoint. */
    List<TableState> learntBefore(Checkpoint checkpoint);

    void committed(Transaction last, Tally applied);
  }

  private final Target target;
  private final Listener listener;
  private Tally ofParts = new Tally();

  Committer(Target target, Listener listener) {
    this.target = target;
    this.listener = listener;
  }

  /** Tries the tuned path, and halves a group that it cannot take until the ordered path can. */
  void apply(List<Transaction> group) {
    if (group.isEmpty()) {
      return;
    }
    List<Step> steps = new ArrayList<>();
    group.forEach(transaction -> steps.addAll(transaction.steps()));
    Transaction last = group.get(group.size() - 1);
    try {
      Paths.tuned(target, steps);
      commit(last, tally(group));
      return;
    } catch (Rejection rejection) {
      undoAll();
    }
    if (group.size() == 1 || steps.size() <= FEW_STEPS) {
      try {
        Paths.ordered(target, steps);
        commit(last, tally(group));
        return;
      } catch (Paths.Stopped | Rejection failure) {
        if (group.size() == 1) {
          throw stopAt(failure, last.csn());
        }
        undoAll();
      }
    }
    apply(group.subList(0, group.size() / 2));
    apply(group.subList(group.size() / 2, group.size()));
  }

  /** Writes a part of a transaction that is too large to hold. The earlier parts stay written. */
  void writePart(long csn, List<Step> steps) {
    target.mark();
    try {
      Paths.tuned(target, steps);
    } catch (Rejection rejection) {
      target.undo();
      try {
        Paths.ordered(target, steps);
      } catch (Paths.Stopped stopped) {
        throw stopAt(stopped, csn);
      }
    }
    count(steps, ofParts);
  }

  void commitParts(Transaction whole) {
    ofParts.addTransactions(1);
    try {
      commit(whole, ofParts);
    } catch (Rejection rejection) {
      throw stopAt(rejection, whole.csn());
    }
    ofParts = new Tally();
  }

  void dropParts() {
    target.rollback();
    ofParts = new Tally();
  }

  static String where(long csn) {
    return "Source position " + Position.format(csn) + "; nothing of that transaction was applied.";
  }

  private void commit(Transaction last, Tally applied) {
    target.commit(last.after(), listener.learntBefore(last.after()));
    listener.committed(last, applied);
  }

  private void undoAll() {
    target.rollback();
    target.checkWritersStillFit();
  }

  private Fault stopAt(RuntimeException failure, long csn) {
    undoAll();
    Fault fault =
        failure instanceof Paths.Stopped stopped
            ? stopped.asFault()
            : new Fault(
                Code.TARGET_REJECTED_ROW,
                Fault.sentence("The target refused to commit: " + failure.getMessage()),
                "Mend the target, then START the replicat.");
    return fault.at(where(csn));
  }

  private static Tally tally(List<Transaction> group) {
    Tally tally = new Tally();
    for (Transaction transaction : group) {
      count(transaction.steps(), tally);
      tally.addTransactions(transaction.steps().isEmpty() ? 0 : 1);
    }
    return tally;
  }

  private static void count(List<Step> steps, Tally tally) {
    for (Step step : steps) {
      if (step instanceof Step.Change change) {
        tally.count(change.writer().table(), change.change().operation());
      } else {
        ((Step.Truncate) step).tables().forEach(table -> tally.add(table, Tally.Kind.TRUNCATES, 1));
      }
    }
  }
}
