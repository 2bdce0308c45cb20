package io.strait.config.command;

import io.strait.config.InputException;
import io.strait.config.access.Role;
import io.strait.config.api.StatsPeriod;
import io.strait.config.names.Groups;
import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.names.Names;
import io.strait.config.names.TablePattern;
import io.strait.config.params.Library;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Spelling;
import io.strait.config.syntax.Values;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The commands that watch processes. */
public final class WatchCommands {
  public record Info(Groups processes, boolean detail, boolean tasksOnly) implements Command.Reads {
    public Info(Groups processes, boolean detail) {
      this(processes, detail, false);
    }
  }

  public record Lag(Groups processes) implements Command.Reads {}

  /**
   * The counts of processes.
   *
   * @param tables matched against {@code schema.table}
   * @param totalsOnly whether those tables are shown as one
   * @param per REPORTRATE's unit
   * @param resets whether LATEST begins anew, before anything is shown
   */
  public record Stats(
      Groups processes,
      NamePattern tables,
      boolean totalsOnly,
      @Nullable ChronoUnit per,
      Set<StatsPeriod> periods,
      boolean resets)
      implements Command.Repeatable {
    @Override
    public Role leastRole() {
      return resets ? Role.OPERATOR : Role.VIEWER;
    }
  }

  /** The report of a process, or of the coordinator under the name {@code mgr}. */
  public record ViewReport(String name) implements Command.Reads {}

  /** The latest lines of all reports. */
  public record ViewEvents(int lines) implements Command.Reads {}

  /** One page of the records after a number; or, unless {@code last} is 0, of the latest. */
  public record ViewDiscard(String name, long after, int last) implements Command.ReadsRows {}

  public record PurgeDiscard(String name, long through) implements Command {}

  private static final int MOST_LINES = 100_000;
  private static final Options NONE = Options.of();
  private static final Options INFO =
      Options.of("DETAIL", "SHOWCH", "ALLPROCESSES", "TASKS", "CONTAINERS", "UPGRADE", "DEBUG");
  private static final Options LAG = Options.of("GLOBAL");
  private static final Options STATS =
      Options.of(
          "TOTAL",
          "TABLE",
          "TOTALSONLY",
          "REPORTRATE",
          "DAILY",
          "HOURLY",
          "LATEST",
          "RESET",
          "DDLONLY",
          "REPORTCDR",
          "REPORTDETAIL",
          "NOREPORTDETAIL",
          "REPORTFETCH",
          "NOREPORTFETCH",
          "REPORTCHARCONV");
  private static final Options DISCARD = Options.of("LAST", "AFTER");

  private WatchCommands() {}

  static void define(CommandTable table) {
    table.add(
        "INFO",
        "ALL|" + Commands.GROUPS + " [, DETAIL] [, TASKS]",
        "Shows processes",
        WatchCommands::info);
    table.add(
        "LAG",
        Commands.GROUPS,
        "Shows how far processes are behind the source",
        WatchCommands::lag);
    table.add(
        "STATS",
        Commands.GROUPS
            + " [, TOTAL|DAILY|HOURLY|LATEST|RESET]... [, TABLE|TOTALSONLY schema.table] [, REPORTRATE HR|MIN|SEC]",
        "Shows the changes, discards and collisions counted for each table",
        WatchCommands::stats);
    table.add(
        "VIEW REPORT",
        "name|MGR",
        "Prints the report of a process, or of the coordinator",
        in -> new ViewReport(subject(in, NONE)));
    table.add("VIEW GGSEVT", "[LAST n]", "Prints the cluster's event log", WatchCommands::events);
    table.add(
        "VIEW DISCARD",
        "name [, LAST n|AFTER n]",
        "Prints the records that a process has discarded",
        WatchCommands::discards);
    table.add(
        "VIEW",
        "name.rpt|name.dsc|ggserr.log",
        "Prints one of those, under the name of GoldenGate's file",
        WatchCommands::file);
    table.add(
        "PURGE DISCARD",
        "name [, THROUGH n]",
        "Deletes the records that a process has discarded",
        WatchCommands::purge);
  }

  private static Command info(Cursor in) {
    Groups groups = groupsOrAll(in, INFO);
    var flags = new HashSet<String>();
    while (in.hasMore()) {
      String flag = INFO.next(in);
      flags.add(flag);
      if (flag.equals("SHOWCH") && in.hasMore() && Character.isDigit(in.peek())) {
        Values.number(in, "a number of checkpoints", 0, MOST_LINES);
      }
    }
    return new Info(
        groups, flags.contains("DETAIL") || flags.contains("SHOWCH"), flags.contains("TASKS"));
  }

  private static Command lag(Cursor in) {
    Groups groups = groupsOrAll(in, LAG);
    Flags.read(in, LAG);
    return new Lag(groups);
  }

  private static Command stats(Cursor in) {
    Groups groups = groupsOrAll(in, STATS);
    NamePattern tables = NamePattern.ANY;
    boolean totalsOnly = false;
    boolean resets = false;
    Set<StatsPeriod> periods = EnumSet.noneOf(StatsPeriod.class);
    ChronoUnit per = null;
    while (in.hasMore()) {
      String option = STATS.next(in);
      switch (option) {
        case "TABLE", "TOTALSONLY" -> {
          totalsOnly |= option.equals("TOTALSONLY");
          tables = tables(in, tables);
        }
        case "REPORTRATE" -> per = unit(in);
        case "TOTAL", "DAILY", "HOURLY", "LATEST" -> periods.add(StatsPeriod.valueOf(option));
        case "RESET" -> resets = true;
        default -> {}
      }
    }
    if (periods.isEmpty()) {
      periods.add(resets ? StatsPeriod.LATEST : StatsPeriod.TOTAL);
    }
    return new Stats(groups, tables, totalsOnly, per, periods, resets);
  }

  private static NamePattern tables(Cursor in, NamePattern otherwise) {
    if (!in.hasMore() || STATS.knows(in.peekKeyword())) {
      return otherwise;
    }
    TablePattern tables = LoginCommands.tables(in);
    return new NamePattern(tables.schema().text() + "." + tables.table().text(), false);
  }

  private static ChronoUnit unit(Cursor in) {
    return switch (in.keyword(List.of("HR", "MIN", "SEC"))) {
      case "HR" -> ChronoUnit.HOURS;
      case "MIN" -> ChronoUnit.MINUTES;
      default -> ChronoUnit.SECONDS;
    };
  }

  private static Command file(Cursor in) {
    in.hasMore();
    String file = Library.baseName(in.peekKeyword());
    if (file.endsWith(".rpt")) {
      return new ViewReport(subject(in, NONE));
    } else if (file.endsWith(".dsc")) {
      return discards(in);
    } else if (file.equals("ggserr.log")) {
      Values.word(in, "a file");
      return events(in);
    }
    List<String> subjects = Commands.subjects("VIEW");
    throw in.expected(
        Spelling.alternatives(subjects),
        Spelling.suggest(in.peekKeyword(), subjects, "HELP VIEW describes them"));
  }

  private static Command events(Cursor in) {
    return new ViewEvents(
        in.accept("LAST") ? (int) Values.number(in, "a number of lines", 1, MOST_LINES) : 1000);
  }

  private static Command discards(Cursor in) {
    String name = subject(in, DISCARD);
    if (!in.hasMore()) {
      return new ViewDiscard(name, 0, 0);
    }
    return DISCARD.next(in).equals("LAST")
        ? new ViewDiscard(
            name, 0, (int) Values.number(in, "a number of records", 1, Integer.MAX_VALUE))
        : new ViewDiscard(name, recordNumber(in), 0);
  }

  private static Command purge(Cursor in) {
    return new PurgeDiscard(
        subject(in, Options.of("THROUGH")),
        in.accept("THROUGH") ? recordNumber(in) : Long.MAX_VALUE);
  }

  private static long recordNumber(Cursor in) {
    return Values.number(in, "a record's number", 0, 999_999_999_999_999_999L);
  }

  /** A process or MGR, also as the file in which GoldenGate kept its report or its discards. */
  private static String subject(Cursor in, Options following) {
    NameReader.type(in, following);
    int start = in.nextOffset();
    String name =
        Names.stem(Values.word(in, "a process name or MGR")).replaceFirst("\\.(rpt|dsc)$", "");
    try {
      return Names.paramFile(name);
    } catch (InputException wrong) {
      throw in.error(start, String.valueOf(wrong.getMessage()));
    }
  }

  private static Groups groupsOrAll(Cursor in, Options following) {
    return in.hasMore() ? NameReader.groups(in, following) : Groups.ALL;
  }
}
