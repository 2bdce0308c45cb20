package io.strait.node.replication.cutover;

import io.strait.node.support.fault.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What a cutover has changed on the target, what it has left out, and what the target refused. */
final class CutoverChanges {
  private static final int MOST_TRIES = 3;

  private final Consumer<String> progress;
  private final List<String> notes = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();

  CutoverChanges(Consumer<String> progress) {
    this.progress = progress;
  }

  /** One that the target refuses does not stop the others. */
  void attempt(Object subject, Runnable change) {
    refusalOf(subject, change)
        .ifPresent(reason -> refusals.add("The target refused " + subject + ". " + reason));
  }

  /** Empty if the target took the change. A deadlock with the replicat is worth another try. */
  Optional<String> refusalOf(Object subject, Runnable change) {
    progress.accept("Seeing to " + subject + ".");
    for (int tries = 1; ; tries++) {
      try {
        change.run();
        return Optional.empty();
      } catch (Fault fault) {
        if (fault.needsOperator()) {
          return Optional.of(fault.what().replaceFirst("^\\S+ answered: ", "Its answer: "));
        } else if (tries == MOST_TRIES) {
          throw fault;
        }
      }
    }
  }

  void note(String line) {
    notes.add(line);
  }

  List<String> notes() {
    return notes;
  }

  List<String> refusals() {
    return refusals;
  }
}
