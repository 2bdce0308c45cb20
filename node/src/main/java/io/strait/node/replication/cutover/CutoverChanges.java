package io.strait.node.replication.cutover;

import io.strait.node.support.fault.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What a cutover has changed on the target, what it has left out, and what the target refused. */
final class CutoverChanges {
  private final Consumer<String> progress;
  private final List<String> notes = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();

  CutoverChanges(Consumer<String> progress) {
    this.progress = progress;
  }

  /** Returns whether the target took the change. One that it refuses does not stop the others. */
  boolean attempt(Object subject, Runnable change) {
    progress.accept("Seeing to " + subject + ".");
    try {
      change.run();
      return true;
    } catch (Fault fault) {
      if (!fault.needsOperator()) {
        throw fault;
      }
      refusals.add("The target refused " + subject + ". " + fault.what());
      return false;
    }
  }

  void refuse(String line) {
    refusals.add(line);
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
