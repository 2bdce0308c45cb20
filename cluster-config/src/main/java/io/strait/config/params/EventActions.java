package io.strait.config.params;

import io.strait.config.rules.EventRule.Action;
import io.strait.config.syntax.Cursor;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the EVENTACTIONS option of a replicat's MAP or TABLE. */
final class EventActions {
  private static final OptionTable OPTIONS =
      OptionTable.of("STOP FORCESTOP SUSPEND ABORT LOG IGNORE DISCARD")
          .unused("every commit has its checkpoint", "CHECKPOINT* CP* SYNC")
          .unused("STATS has the counts, and a trail has no files", "REPORT ROLLOVER")
          .unused("there is no trace file", "TRACE*")
          .refusing(
              "a node runs no program that a file names; use STOP, and run it from a script that waits for that",
              "SHELL")
          .refusing(
              "the event's own change would be applied without the rest of its transaction; remove it",
              "INCLUDEVENT INCLUDEEVENT");

  private EventActions() {}

  static Set<Action> read(Cursor in, Notes notes) {
    Set<Action> actions = EnumSet.noneOf(Action.class);
    Clauses.open(in);
    do {
      int start = in.nextOffset();
      String word = OPTIONS.next(in, notes);
      switch (word) {
        case "STOP", "FORCESTOP" -> actions.add(Action.STOP);
        case "SUSPEND", "ABORT", "DISCARD" -> actions.add(Action.valueOf(word));
        case "LOG" -> {
          actions.add(Action.LOG);
          oneOf(in, "INFO", "WARNING");
        }
        case "IGNORE" ->
            actions.add(
                oneOf(in, "RECORD", "TRANSACTION", "TRANS").startsWith("TRANS")
                    ? Action.IGNORE_TRANSACTION
                    : Action.IGNORE);
        default -> {}
      }
      if (actions.contains(Action.STOP) && actions.contains(Action.SUSPEND)) {
        throw in.error(start, "an event stops the replicat or suspends it; keep one of the two");
      }
    } while (Clauses.continues(in));
    return actions;
  }

  /** Empty if none of the words is next. */
  private static String oneOf(Cursor in, String... words) {
    return Stream.of(words).filter(in::accept).findFirst().orElse("");
  }
}
