package io.strait.node.apply;

import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The two ways to apply steps. The ordered path is the reference: the tuned one has the same effect
 * or throws a {@link Rejection}.
 */
final class Paths {
  /** The step at which the ordered path stopped. */
  static final class Stopped extends RuntimeException {
    private final Step step;
    private final Rejection rejection;

    Stopped(Step step, Rejection rejection) {
      super(rejection.getMessage(), null, false, false);
      this.step = step;
      this.rejection = rejection;
    }

    /** The transaction must have been rolled back. */
    Fault asFault() {
      if (step instanceof Step.Change change) {
        return rejection.asFault(change.writer(), change.change());
      }
      return new Fault(
          Code.TARGET_REJECTED_ROW,
          Fault.sentence(
              "The truncate of "
                  + ((Step.Truncate) step).tables()
                  + " was refused: "
                  + getMessage()),
          "Mend the target, then START the replicat.");
    }
  }

  static void tuned(Target target, List<Step> steps) {
    Map<TableName, NetChanges> pending = new LinkedHashMap<>();
    NetChanges last = null;
    for (Step step : steps) {
      if (step instanceof Step.Change change && !change.writer().needsOrder()) {
        if (last == null || last.writer() != change.writer()) {
          last = pendingFor(change.writer(), pending);
        }
        last.add(change.change());
        continue;
      }
      // A trigger can read any table, so it must find all that came before.
      pending.values().forEach(NetChanges::write);
      pending.clear();
      last = null;
      applyOne(target, step);
    }
    pending.values().forEach(NetChanges::write);
  }

  static void ordered(Target target, List<Step> steps) {
    for (Step step : steps) {
      try {
        applyOne(target, step);
      } catch (Rejection rejection) {
        throw new Stopped(step, rejection);
      }
    }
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

  private static void applyOne(Target target, Step step) {
    if (!(step instanceof Step.Change each)) {
      target.truncate(((Step.Truncate) step).tables());
      return;
    }
    TableWriter writer = each.writer();
    Entry.RowChange change = each.change();
    boolean found =
        switch (change.operation()) {
          case INSERT -> {
            writer.insert(List.of(change.result()));
            yield true;
          }
          case DELETE -> writer.delete(List.of(change.identity())) == 1;
          case UPDATE -> writer.update(List.of(asUpdate(writer, change))) == 1;
        };
    if (!found) {
      throw new Rejection(Code.TARGET_ROW_MISSING, "no row matches");
    }
  }

  private static TableWriter.Update asUpdate(TableWriter writer, Entry.RowChange change) {
    Row key = change.identity().select(writer.matchColumns());
    boolean moved = !change.result().select(writer.matchColumns()).filledFrom(key).equals(key);
    return new TableWriter.Update(change.identity(), change.result(), moved);
  }

  private Paths() {}
}
