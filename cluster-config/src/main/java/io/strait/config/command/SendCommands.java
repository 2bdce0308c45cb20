package io.strait.config.command;

import io.strait.config.names.Groups;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;

/** SEND. Most of its requests are other commands by another name. */
public final class SendCommands {
  public record HandleCollisions(Groups processes, boolean on)
      implements Command.ForOperators, Command.Repeatable {}

  /** Writes the counts so far to the report. */
  public record Report(Groups processes) implements Command.ForOperators {}

  /** Ends a suspension that EVENTACTIONS has asked for. */
  public record Resume(Groups processes) implements Command.ForOperators {}

  /** A request about something that Strait does not have. */
  public record Moot(Groups processes, String answer) implements Command.Reads {}

  private static final Options REQUESTS =
      Options.of(
              "STATUS",
              "STATS",
              "GETLAG",
              "REPORT",
              "STOP",
              "FORCESTOP",
              "RESUME",
              "HANDLECOLLISIONS",
              "NOHANDLECOLLISIONS",
              "SHOWTRANS",
              "LOGEND",
              "GETPARAMINFO",
              "ROLLOVER",
              "CACHEMGR",
              "BR",
              "GETTCPSTATS",
              "LOGSTATS",
              "TRACE",
              "TRACE2",
              "TRACEINIT",
              "DEPENDENCYINFO")
          .refusing("SKIPTRANS", "FORCETRANS", "TRANLOGOPTIONS");

  private SendCommands() {}

  static void define(CommandTable table) {
    table.add(
        "SEND",
        Commands.GROUPS + ", request",
        "Asks for STATUS, STATS, GETLAG, REPORT, STOP, FORCESTOP, RESUME or [NO]HANDLECOLLISIONS",
        SendCommands::send);
  }

  private static Command send(Cursor in) {
    Groups groups = NameReader.groups(in, REQUESTS);
    String named =
        (groups.type() == Groups.Type.ANY ? "ER" : groups.type())
            + " '"
            + groups.name().text()
            + "'";
    String request = REQUESTS.next(in);
    if (request.endsWith("HANDLECOLLISIONS")) {
      return handleCollisions(in, groups, !request.startsWith("NO"));
    }
    String options = in.take(c -> c != '\n' && c != '\r' && c != ';');
    return switch (request) {
      case "STATUS" -> CommandParser.parse("INFO " + named + ", DETAIL");
      case "STATS" -> CommandParser.parse("STATS " + named + options);
      case "GETLAG", "LOGEND" -> CommandParser.parse("LAG " + named);
      case "STOP", "FORCESTOP" -> new ProcessCommands.Stop(groups, request.equals("FORCESTOP"));
      case "RESUME" -> new Resume(groups);
      case "REPORT" -> new Report(groups);
      case "SHOWTRANS" ->
          new Moot(groups, "holds no open transaction: the source sends only committed ones");
      case "GETPARAMINFO" -> new Moot(groups, "runs with the file that VIEW PARAMS shows");
      default -> new Moot(groups, "has no use for " + request + ", which changes nothing here");
    };
  }

  private static Command handleCollisions(Cursor in, Groups groups, boolean on) {
    int start = in.nextOffset();
    if (in.hasMore() && !Values.path(in, "tables").matches("\\*(\\.\\*){0,2}")) {
      throw in.error(
          start, "SEND switches it for all tables; for some only, edit their MAPs and START again");
    }
    return new HandleCollisions(groups, on);
  }
}
