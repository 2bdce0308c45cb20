package io.strait.config.command;

import io.strait.config.names.Groups;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import java.util.Set;

/** The commands that watch processes. */
public final class WatchCommands {
  public record Info(Groups processes, boolean detail) implements Command.Reads {}

  public record Lag(Groups processes) implements Command.Reads {}

  public record Stats(Groups processes) implements Command.Reads {}

  /** The report of a process, or of the coordinator under the name {@code mgr}. */
  public record ViewReport(String name) implements Command.Reads {}

  private static final Options NONE = Options.of();
  private static final Options INFO = Options.of("DETAIL", "SHOWCH", "ALLPROCESSES");
  private static final Options STATS = Options.of("TOTAL");

  private WatchCommands() {}

  static void define(CommandTable table) {
    table.add(
        "INFO", "ALL|" + Commands.GROUPS + " [, DETAIL]", "Shows processes", WatchCommands::info);
    table.add(
        "LAG",
        Commands.GROUPS,
        "Shows how far processes are behind the source",
        WatchCommands::lag);
    table.add(
        "STATS",
        Commands.GROUPS + " [, TOTAL]",
        "Shows the changes counted for each table",
        WatchCommands::stats);
    table.add(
        "VIEW REPORT",
        "name|MGR",
        "Prints the report of a process, or of the coordinator",
        WatchCommands::report);
  }

  private static Command info(Cursor in) {
    Groups groups = groupsOrAll(in, INFO);
    Set<String> flags = Flags.read(in, INFO);
    return new Info(groups, flags.contains("DETAIL") || flags.contains("SHOWCH"));
  }

  private static Command lag(Cursor in) {
    return new Lag(groupsOrAll(in, NONE));
  }

  private static Command stats(Cursor in) {
    Groups groups = groupsOrAll(in, STATS);
    Flags.read(in, STATS);
    return new Stats(groups);
  }

  private static Command report(Cursor in) {
    NameReader.type(in, NONE);
    return new ViewReport(NameReader.paramFile(in));
  }

  private static Groups groupsOrAll(Cursor in, Options following) {
    return in.hasMore() ? NameReader.groups(in, following) : Groups.ALL;
  }
}
