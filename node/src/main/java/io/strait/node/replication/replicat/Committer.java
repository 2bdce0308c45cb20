package io.strait.node.replication.replicat;

import io.strait.node.replication.apply.ApplyPaths;
import io.strait.node.replication.apply.Diversion;
import io.strait.node.replication.apply.Step;
import io.strait.node.replication.apply.StepResults;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.Target;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Discard;
import io.strait.persistence.change.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Applies source transactions to the target, several in one target transaction.
 *
 * <p>Invariant: when it throws, every transaction before the failing one is committed, and nothing
 * of that one or after it.
 */
public final class Committer {
  /** So few steps are quicker to apply in order than to halve again. */
  private static final int FEW_STEPS = 256;

  /** A source transaction, or the mere passing of an event, with the checkpoint after it. */
  public record Transaction(long csn, long commitMicros, List<Step> steps, Checkpoint after) {}

  /** Told of each commit. */
  public interface Listener {
    /** What is to be stored with this checkpoint. */
    List<TableState> learntBefore(Checkpoint checkpoint);

    /** All is written, and is about to be committed. */
    default void beforeCommit(Transaction last, Tally applied) {}

    void committed(Transaction last, Tally applied);

    /** The fault for a step that the target has refused, just after the rollback. */
    default Fault explain(ApplyPaths.Stopped stopped, long csn) {
      return stopped.asFault();
    }
  }

  private final Target target;
  private final Listener listener;
  private final Consumer<List<Discard>> discards;
  private StepResults ofParts = new StepResults();

  public Committer(Target target, Listener listener, Consumer<List<Discard>> discards) {
    this.target = target;
    this.listener = listener;
    this.discards = discards;
  }

  /** Tries the tuned path, and halves a group that it cannot take until the ordered path can. */
  public void apply(List<Transaction> group) {
    if (group.isEmpty()) {
      return;
    }
    List<Step> steps = new ArrayList<>();
    group.forEach(transaction -> steps.addAll(transaction.steps()));
    Transaction last = group.get(group.size() - 1);
    long transactions = group.stream().filter(each -> !each.steps().isEmpty()).count();
    boolean needOrder = ApplyPaths.needOrder(steps);
    if (!needOrder) {
      try {
        commit(last, ApplyPaths.tuned(target, steps), transactions);
        return;
      } catch (Rejection rejection) {
        undoAll();
      }
    }
    if (needOrder || group.size() == 1 || steps.size() <= FEW_STEPS) {
      StepResults ledger = new StepResults();
      try {
        ledger = ApplyPaths.ordered(target, steps);
        commit(last, ledger, transactions);
        return;
      } catch (ApplyPaths.Stopped | Rejection | Diversion failure) {
        if (group.size() == 1) {
          throw stopAt(failure, last.csn(), ledger);
        }
        undoAll();
      }
    }
    apply(group.subList(0, group.size() / 2));
    apply(group.subList(group.size() / 2, group.size()));
  }

  /** Writes a part of a transaction. The earlier parts stay written. */
  public void writePart(long csn, List<Step> steps) {
    if (steps.isEmpty()) {
      return;
    }
    try {
      ofParts.add(ApplyPaths.either(target, steps));
    } catch (ApplyPaths.Stopped | Diversion failure) {
      throw stopAt(failure, csn, ofParts);
    }
    ofParts.handOver(discards);
  }

  public void commitParts(Transaction whole) {
    try {
      commit(whole, ofParts, 1);
    } catch (Rejection rejection) {
      throw stopAt(rejection, whole.csn(), ofParts);
    }
    ofParts = new StepResults();
  }

  void dropParts() {
    target.rollback();
    ofParts = new StepResults();
  }

  private void commit(Transaction last, StepResults ledger, long transactions) {
    ledger.handOver(discards);
    ledger.tally().addTransactions(transactions);
    listener.beforeCommit(last, ledger.tally());
    target.commit(last.after(), listener.learntBefore(last.after()));
    listener.committed(last, ledger.tally());
  }

  private void undoAll() {
    target.rollback();
    target.checkWritersStillFit();
  }

  private RuntimeException stopAt(RuntimeException failure, long csn, StepResults written) {
    undoAll();
    if (failure instanceof Diversion diversion) {
      return diversion.placed();
    }
    if (failure instanceof ApplyPaths.Stopped stopped) {
      return listener.explain(stopped, csn).at(Diversion.where(csn));
    }
    Fault fault =
        new Fault(
                Code.TARGET_REJECTED_ROW,
                Fault.sentence("The target refused to commit: " + failure.getMessage()),
                "Fix the target, then START the replicat.")
            .at(Diversion.where(csn));
    return written
        .lastCause()
        .flatMap(cause -> cause.feed().handling().atCommit((Rejection) failure, cause, () -> fault))
        .<RuntimeException>map(Diversion::placed)
        .orElse(fault);
  }
}
