package io.strait.config.command;

import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import java.util.Set;
import java.util.TreeSet;

/** The commands that only load plans have. They share RUN and VIEW RUNS with mappings. */
public final class PlanCommands {
  public record Add(String name) implements Command {}

  /** It restarts once for each id of a request, so the client may send it again. */
  public record Restart(String name, Set<String> skipped, boolean fromStart)
      implements Command.ForOperators, Command.Repeatable {}

  private static final Options RESTART = Options.of("SKIP", "FROMSTART");

  private PlanCommands() {}

  static void define(CommandTable table) {
    table.add("ADD PLAN", "name", "Registers a load plan", in -> new Add(NameReader.process(in)));
    table.add(
        "RESTART PLAN",
        "name [, SKIP step ... | FROMSTART]",
        "Goes on with a plan's last run from where it failed or was stopped, and waits for its end",
        PlanCommands::restart);
  }

  private static Command restart(Cursor in) {
    String name = NameReader.process(in);
    Set<String> skipped = new TreeSet<>();
    if (in.hasMore()) {
      if (RESTART.next(in).equals("FROMSTART")) {
        return new Restart(name, skipped, true);
      }
      do {
        skipped.add(NameReader.step(in));
      } while (in.hasMore());
    }
    return new Restart(name, skipped, false);
  }
}
