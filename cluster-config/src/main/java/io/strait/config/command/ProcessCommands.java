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

  /**
   * A START that skips changes.
   *
   * @param skips SKIPTRANSACTION
   * @param fromCsn the lowest commit number to apply
   */
  public record StartPast(Groups processes, boolean skips, long fromCsn) implements Command {}

  /** An abrupt one does not wait for the batch in hand. */
  public record Stop(Groups processes, boolean abrupt)
      implements Command.ForOperators, Command.Repeatable {}

  /** With {@code arrived}, it covers only what another site has sent so far. */
  public record Wait(String name, @Nullable Duration timeout, boolean arrived)
      implements Command.Waits {}

  private static final Options NONE = Options.of();
  private static final Options START =
      Options.of(
          "ATCSN",
          "AFTERCSN",
          "SKIPTRANSACTION",
          "FILTERDUPTRANSACTIONS",
          "NOFILTERDUPTRANSACTIONS");
  private static final Options DELETE = Options.of("FORCE");
  private static final Options WAIT = Options.of("TIMEOUT");
  private static final Options WAIT_FOR_PROCESS = Options.of("TIMEOUT", "ARRIVED");

  private ProcessCommands() {}

  static void define(CommandTable table) {
    table.add(
        "DELETE",
        Commands.GROUPS + " [, FORCE]",
        "Deletes processes; with FORCE, even an extract whose source cannot be reached",
        ProcessCommands::delete);
    table.add(
        "START",
        Commands.GROUPS + " [, SKIPTRANSACTION|ATCSN n|AFTERCSN n]",
        "Starts processes; a replicat can skip a transaction, or all before a commit",
        ProcessCommands::start);
    table.add(
        "STOP",
        Commands.GROUPS + " [!]",
        "Stops processes, once the batch in hand is done; with !, at once",
        in -> new Stop(NameReader.groups(in, NONE), !in.hasMore() && in.accept('!')));
    table.add(
        "KILL",
        Commands.GROUPS,
        "Stops processes at once; what they had not committed is done again at the next START",
        in -> new Stop(NameReader.groups(in, NONE), true));
    table.add(
        "WAIT",
        "name [, TIMEOUT seconds] [, ARRIVED]",
        "Returns when all that the source has committed has passed the process, or a task has ended",
        ProcessCommands::await);
    SendCommands.define(table);
  }

  private static Command start(Cursor in) {
    Groups groups = NameReader.groups(in, START);
    Command command = new Start(groups);
    while (in.hasMore()) {
      int at = in.offset();
      String option = START.next(in);
      if (option.endsWith("DUPTRANSACTIONS")) {
        continue;
      } else if (command instanceof StartPast) {
        throw in.error(at, "give only one of SKIPTRANSACTION, ATCSN and AFTERCSN");
      }
      command =
          switch (option) {
            case "ATCSN" -> new StartPast(groups, false, Positions.csn(in));
            case "AFTERCSN" -> new StartPast(groups, false, Positions.csn(in) + 1);
            default -> new StartPast(groups, true, 0);
          };
    }
    return command;
  }

  private static Command delete(Cursor in) {
    Groups groups = NameReader.groups(in, DELETE);
    return new Delete(groups, !Flags.read(in, DELETE).isEmpty());
  }

  private static Command await(Cursor in) {
    NameReader.type(in, WAIT_FOR_PROCESS);
    String name = NameReader.process(in);
    Duration timeout = null;
    boolean arrived = false;
    while (in.hasMore()) {
      if (WAIT_FOR_PROCESS.next(in).equals("ARRIVED")) {
        arrived = true;
      } else {
        timeout = seconds(in);
      }
    }
    return new Wait(name, timeout, arrived);
  }

  static @Nullable Duration timeout(Cursor in) {
    if (!in.hasMore()) {
      return null;
    }
    WAIT.next(in);
    return seconds(in);
  }

  private static Duration seconds(Cursor in) {
    Duration timeout = Values.duration(in, ChronoUnit.SECONDS, 1);
    in.accept("SECONDS");
    return timeout;
  }
}
