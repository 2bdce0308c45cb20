package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import java.util.ArrayList;
import java.util.List;

/** What a command did to each of several things. One that fails does not stop the others. */
final class Results {
  private final List<String> lines = new ArrayList<>();
  private boolean failed;

  static Reply of(String line) {
    return new Reply.Messages(List.of(line));
  }

  void say(String line) {
    lines.add(line);
  }

  void fail(String line) {
    lines.add(line);
    failed = true;
  }

  /** Runs the action for one process, and notes why if it cannot be done. */
  void attempt(Group group, String verb, Runnable action) {
    try {
      action.run();
    } catch (InputException | Fault refused) {
      fail(group + " was not " + verb + ": " + refused.getMessage());
    }
  }

  /** Notes what is only advice. Fails, listing all of them, if any finding blocks. */
  void weigh(String where, List<Finding> findings) {
    for (Finding finding : findings) {
      String text =
          Fault.sentence(finding.what()) + "\n    " + finding.fix().replace("\n", "\n    ");
      if (finding.blocking()) {
        fail("On the " + where + ": " + text);
      } else {
        say("Advice for the " + where + ": " + text);
      }
    }
  }

  boolean hasFailed() {
    return failed;
  }

  Reply reply() {
    return failed
        ? new Reply.Failure(String.join("\n", lines))
        : new Reply.Messages(lines.isEmpty() ? List.of("No process matches.") : lines);
  }
}
