package io.strait.node.replication.apply;

import io.strait.node.support.run.Discard;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import io.strait.persistence.change.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What has come of the steps since the last commit. It counts only once they are committed. */
public final class StepResults {
  private final Tally tally = new Tally();
  private final List<Discard> discards = new ArrayList<>();
  private Step.@Nullable Cause lastCause;

  void applied(Step.Change step) {
    count(step.writer().table(), step.change().operation());
    if (step.cause() != null) {
      lastCause = step.cause();
    }
  }

  void count(TableName table, Entry.Operation operation) {
    tally.count(table, operation);
  }

  void count(TableName table, Tally.Kind kind) {
    tally.add(table, kind, 1);
  }

  void keep(Discard discard) {
    discards.add(discard);
  }

  public void add(StepResults later) {
    tally.add(later.tally);
    discards.addAll(later.discards);
    lastCause = later.lastCause == null ? lastCause : later.lastCause;
  }

  public Tally tally() {
    return tally;
  }

  /** Whose REPERROR rules hold for an error at the commit. */
  public Optional<Step.Cause> lastCause() {
    return Optional.ofNullable(lastCause);
  }

  public void handOver(Consumer<List<Discard>> store) {
    if (!discards.isEmpty()) {
      store.accept(List.copyOf(discards));
      discards.clear();
    }
  }
}
