package io.strait.config.command;

import io.strait.config.names.Groups;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** SEND. Most of its requests are other commands by another name. */
public final class SendCommands {
  public record HandleCollisions(Groups processes, boolean on)
      implements Command.ForOperators, Command.Repeatable {}

  /** Writes the counts so far to the report. */
  public record Report(Groups processes) implements Command.ForOperators {}

  /** Ends a suspension that EVENTACTIONS has asked for. */
  public record Resume(Groups processes) implements Command.ForOperators {}

  /**
   * Lists an extract's open transactions, the oldest first.
   *
   * @param xid null for all
   */
  public record ShowTransactions(
      Groups processes, @Nullable String xid, int count, Duration olderThan)
      implements Command.Reads {}

  /**
   * Has an extract give up an open transaction. Unless it is confirmed, it only says what would be
   * lost.
   */
  public record SkipTransaction(Groups processes, String xid, boolean confirmed)
      implements Command.ForOperators {}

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
              "SKIPTRANS",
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
          .refusing("FORCETRANS", "TRANLOGOPTIONS");

  private SendCommands() {}

  static void define(CommandTable table) {
    table.add(
        "SEND",
        Commands.GROUPS + ", request",
        "Asks for STATUS, STATS, GETLAG, REPORT, STOP, FORCESTOP, RESUME, SHOWTRANS, SKIPTRANS or [NO]HANDLECOLLISIONS",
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
    } else if (request.equals("SHOWTRANS")) {
      return showTransactions(in, groups);
    } else if (request.equals("SKIPTRANS")) {
      return skipTransaction(in, groups);
    }
    String options = in.take(c -> c != '\n' && c != '\r' && c != ';');
    return switch (request) {
      case "STATUS" -> CommandParser.parse("INFO " + named + ", DETAIL");
      case "STATS" -> CommandParser.parse("STATS " + named + options);
      case "GETLAG", "LOGEND" -> CommandParser.parse("LAG " + named);
      case "STOP", "FORCESTOP" -> new ProcessCommands.Stop(groups, request.equals("FORCESTOP"));
      case "RESUME" -> new Resume(groups);
      case "REPORT" -> new Report(groups);

      case "GETPARAMINFO" -> new Moot(groups, "runs with the file that VIEW PARAMS shows");
      default -> new Moot(groups, "has no use for " + request + ", which changes nothing here");
    };
  }

  private static Command showTransactions(Cursor in, Groups groups) {
    String xid = in.hasMore() && Character.isDigit(in.peek()) ? xid(in) : null;
    int count = Integer.MAX_VALUE;
    Duration olderThan = Duration.ZERO;
    while (in.hasMore()) {
      switch (Options.of("COUNT", "DURATION", "TABULAR", "ALL")
          .refusing("FILE", "DETAIL")
          .next(in)) {
        case "COUNT" -> count = (int) Values.number(in, "a count", 1, Integer.MAX_VALUE);
        case "DURATION" -> olderThan = Values.interval(in);
        default -> {}
      }
    }
    return new ShowTransactions(groups, xid, count, olderThan);
  }

  private static Command skipTransaction(Cursor in, Groups groups) {
    String xid = xid(in);
    boolean confirmed = false;
    while (in.hasMore()) {
      if (Options.of("FORCE", "THREAD").next(in).equals("FORCE")) {
        confirmed = true;
      } else {
        long unused = Values.number(in, "a thread", 1, 9999); // an XID is unique across them
      }
    }
    return new SkipTransaction(groups, xid, confirmed);
  }

  private static String xid(Cursor in) {
    int start = in.nextOffset();
    String xid = in.take(c -> c == '.' || (c >= '0' && c <= '9'));
    if (!xid.matches("\\d+\\.\\d+\\.\\d+")) {
      throw in.error(start, "give the XID as SHOWTRANS lists it, such as 5.17.27634");
    }
    return xid;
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
