package io.strait.node.replication.apply;

import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The two ways to apply steps. The ordered path is the reference: the tuned one has the same effect
 * or throws a {@link Rejection}.
 */
public final class ApplyPaths {
  /** The step at which the ordered path stopped. */
  public static final class Stopped extends RuntimeException {
    private final Step step;
    private final Rejection rejection;

    Stopped(Step step, Rejection rejection) {
      super(rejection.getMessage(), null, false, false);
      this.step = step;
      this.rejection = rejection;
    }

    /** The transaction must have been rolled back. */
    public Fault asFault() {
      return step.explain(rejection);
    }

    /** The row that failed, unless the step was no row's. */
    public Optional<Entry.RowChange> change() {
      if (step instanceof Step.Change change) {
        return Optional.of(change.cause() == null ? change.change() : change.cause().change());
      } else if (step instanceof Step.Recorded recorded) {
        return Optional.of(recorded.change());
      }
      return step instanceof UnmappedChange unmapped
          ? Optional.of(unmapped.cause().change())
          : Optional.empty();
    }

    /** What REPERROR can call the error. */
    public String errorName() {
      return rejection.number() != 0
          ? Integer.toString(rejection.number())
          : rejection.names().stream().findFirst().orElse("DEFAULT");
    }
  }

  /**
   * Only for steps that do not {@link #needOrder}: it then sets no mark, so all of it can be
   * undone.
   */
  public static StepResults tuned(RowTarget target, List<Step> steps) {
    StepResults ledger = new StepResults();
    Map<TableName, NetChanges> pending = new LinkedHashMap<>();
    NetChanges last = null;
    for (Step step : steps) {
      if (step instanceof Step.Change change && !change.needsOrder()) {
        if (last == null || last.writer() != change.writer()) {
          last = pendingFor(change.writer(), pending);
        }
        last.add(change.change());
        ledger.applied(change);
        continue;
      }

      if (!(step instanceof Step.Note)) {
        // A trigger can read any table, so it must find all that came before.
        pending.values().forEach(NetChanges::write);
        pending.clear();
        last = null;
      }
      step.apply(target, ledger);
    }
    pending.values().forEach(NetChanges::write);
    return ledger;
  }

  public static StepResults ordered(RowTarget target, List<Step> steps) {
    StepResults ledger = new StepResults();
    for (Step step : steps) {
      try {
        step.apply(target, ledger);
      } catch (Rejection rejection) {
        throw new Stopped(step, rejection);
      }
    }
    return ledger;
  }

  /** Adds steps to a transaction that has had others, which stay if these must be tried again. */
  public static StepResults either(RowTarget target, List<Step> steps) {
    if (!needOrder(steps) && target.records().isEmpty()) {
      target.mark();
      try {
        return tuned(target, steps);
      } catch (Rejection rejection) {
        target.undo();
      }
    }
    return ordered(target, steps);
  }

  /** Whether it is known beforehand that the tuned path will not take them. */
  public static boolean needOrder(List<Step> steps) {
    for (Step step : steps) {
      if (step instanceof UnmappedChange
          || (step instanceof Step.Recorded recorded && recorded.cause() != null)
          || (step instanceof Step.Change change
              && change.cause() != null
              && change.needsOrder())) {
        return true;
      }
    }
    return false;
  }

  // Rows of two layouts cannot be merged, so a table's earlier changes go first.
  private static NetChanges pendingFor(TableWriter writer, Map<TableName, NetChanges> pending) {
    NetChanges net = pending.get(writer.table());
    if (net == null || net.writer() != writer) {
      if (net != null) {
        net.write();
      }
      net = new NetChanges(writer);
      pending.put(writer.table(), net);
    }
    return net;
  }

  private ApplyPaths() {}
}
