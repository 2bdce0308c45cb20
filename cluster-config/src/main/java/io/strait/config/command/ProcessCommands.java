package io.strait.config.command;

import io.strait.config.names.Groups;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The commands that run and delete processes. */
public final class ProcessCommands {
  /** Forced by {@code FORCE}: an extract is deleted even if its source cannot be reached. */
  public record Delete(Groups processes, boolean force) implements Command {}

  public record Start(Groups processes) implements Command.ForOperators, Command.Repeatable {}

  public record Stop(Groups processes) implements Command.ForOperators, Command.Repeatable {}

  public record Wait(String name, @Nullable Duration timeout) implements Command.Waits {}

  private static final Options NONE = Options.of();
  private static final Options START =
      NONE.refusing("ATCSN", "AFTERCSN", "SKIPTRANSACTION", "NOFILTERDUPTRANSACTIONS");
  private static final Options DELETE = Options.of("FORCE");
  private static final Options WAIT = Options.of("TIMEOUT");

  private ProcessCommands() {}

  static void define(CommandTable table) {
    table.add(
        "DELETE",
        Commands.GROUPS + " [, FORCE]",
        "Deletes processes; with FORCE, even an extract whose source cannot be reached",
        ProcessCommands::delete);
    table.add("START", Commands.GROUPS, "Starts processes", ProcessCommands::start);
    table.add(
        "STOP",
        Commands.GROUPS,
        "Stops processes, once the batch in hand is done",
        ProcessCommands::stop);
    table.add(
        "WAIT",
        "name [, TIMEOUT seconds]",
        "Returns when all that the source has committed has passed the process",
        ProcessCommands::await);
    table.refuse("use STOP", "KILL");
    table.refuse("use INFO, LAG or STATS", "SEND");
  }

  private static Command start(Cursor in) {
    Groups groups = NameReader.groups(in, START);
    START.rejectRefused(in);
    return new Start(groups);
  }

  private static Command stop(Cursor in) {
    return new Stop(NameReader.groups(in, NONE));
  }

  private static Command delete(Cursor in) {
    Groups groups = NameReader.groups(in, DELETE);
    return new Delete(groups, !Flags.read(in, DELETE).isEmpty());
  }

  private static Command await(Cursor in) {
    NameReader.type(in, WAIT);
    String name = NameReader.process(in);
    if (!in.hasMore()) {
      return new Wait(name, null);
    }
    WAIT.next(in);
    Duration timeout = Values.duration(in, ChronoUnit.SECONDS, 1);
    in.accept("SECONDS");
    return new Wait(name, timeout);
  }
}
