package io.strait.config.command;

import io.strait.config.access.Role;
import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The commands that look into trails, carry them between clusters, and describe tables. */
public final class TrailCommands {
  /**
   * From this record of this event on; event 0 is the first that the trail has.
   *
   * @param latest whether the count is of the last records, and not of the first
   */
  public record ViewTrail(
      String trail,
      long event,
      int record,
      Search search,
      int count,
      boolean latest,
      boolean values)
      implements Command.Repeatable {
    /** That a search finds a record tells its value, whether or not that is shown. */
    @Override
    public Role leastRole() {
      return values || search.value() != null ? Role.OPERATOR : Role.VIEWER;
    }
  }

  /** What a record must meet. The commit number and both times are inclusive bounds. */
  public record Search(
      long csn,
      Begin.@Nullable AtTime begin,
      Begin.@Nullable AtTime end,
      @Nullable TablePattern tables,
      @Nullable Value value) {}

  /** The text of a value, or with {@code partial} a part of it, in any column that matches. */
  public record Value(String text, boolean partial, NamePattern column) {}

  /** Event 0 is the first that is still needed. */
  public record ExportTrail(String trail, String file, long event, @Nullable String password)
      implements Command.Local {}

  /** With no trail, the file names it. */
  public record ImportTrail(@Nullable String trail, String file, @Nullable String password)
      implements Command.Local {}

  /** The definitions that a stored DEFGEN file asks for. */
  public record Defgen(String name) implements Command.ReadsRows {}

  private static final int DEFAULT_COUNT = 1000;
  private static final int LARGEST_COUNT = 100_000;
  private static final Options VIEW =
      Options.of(
          "EXTSEQNO",
          "EXTRBA",
          "CSN",
          "ATCSN",
          "SCN",
          "LSN",
          "BEGIN",
          "END",
          "TABLE",
          "VALUE",
          "CONTAINS",
          "COLUMN",
          "COUNT",
          "LAST",
          "NODATA");
  private static final Options EXPORT = Options.of("FILE", "EXTSEQNO", "PASSWORD");
  private static final Options IMPORT = Options.of("FILE", "PASSWORD");

  /** The options of EXPORT TRAIL and IMPORT TRAIL. */
  private record Transfer(String file, long event, @Nullable String password) {
    static Transfer read(Cursor in, Options options) {
      String file = null;
      String password = null;
      long event = 0;
      while (in.hasMore()) {
        switch (options.next(in)) {
          case "FILE" -> file = Values.path(in, "a file");
          case "EXTSEQNO" -> event = Positions.event(in);
          default -> password = Values.raw(in, "a password");
        }
      }
      if (file == null) {
        throw in.expected("FILE", "name the file, as in FILE /media/stick/aa.trail");
      }
      return new Transfer(file, event, password);
    }
  }

  private TrailCommands() {}

  static void define(CommandTable table) {
    table.add(
        "VIEW TRAIL",
        "trail [, EXTSEQNO n] [, EXTRBA n] [, CSN n] [, BEGIN time] [, END time] [, TABLE pattern] [, VALUE|CONTAINS text [, COLUMN name]] [, COUNT n|LAST n] [, NODATA]",
        "Lists or searches a trail's records",
        TrailCommands::view);
    table.add(
        "EXPORT TRAIL",
        "trail, FILE path [, EXTSEQNO n] [, PASSWORD p]",
        "Writes a trail, or what a pump has yet to send to one, to a file on this machine",
        TrailCommands::export);
    table.add(
        "IMPORT TRAIL",
        "[trail,] FILE path [, PASSWORD p]",
        "Adds the events of such a file that the trail lacks",
        TrailCommands::importFile);
    table.add(
        "DEFGEN",
        "name",
        "Shows the table definitions that a stored DEFGEN file asks for",
        in -> new Defgen(NameReader.process(in)));
  }

  private static Command view(Cursor in) {
    String trail = NameReader.trail(in);
    long event = 0;
    int record = 0;
    long csn = 0;
    Begin.AtTime begin = null;
    Begin.AtTime end = null;
    TablePattern tables = null;
    String text = null;
    NamePattern column = NamePattern.ANY;
    int count = DEFAULT_COUNT;
    Set<String> given = new HashSet<>();
    while (in.hasMore()) {
      int start = in.offset();
      String option = VIEW.next(in);
      if (!given.add(option)
          || given.containsAll(Set.of("VALUE", "CONTAINS"))
          || given.containsAll(Set.of("COUNT", "LAST"))) {
        throw in.error(start, option + " would replace an earlier option; keep one of the two");
      }
      switch (option) {
        case "EXTSEQNO" -> event = Positions.event(in);
        case "EXTRBA" -> record = Positions.record(in);
        case "CSN", "ATCSN", "SCN", "LSN" -> csn = Positions.csn(in);
        case "BEGIN" -> begin = Positions.clockTime(in);
        case "END" -> end = Positions.clockTime(in);
        case "TABLE" -> tables = TablePatterns.read(in);
        case "VALUE", "CONTAINS" -> text = Values.raw(in, "a value");
        case "COLUMN" -> column = LoginCommands.part(in);
        case "COUNT", "LAST" -> count = (int) Values.number(in, "a count", 1, LARGEST_COUNT);
        default -> {}
      }
    }
    if (text == null && given.contains("COLUMN")) {
      throw in.expected("VALUE or CONTAINS", "add what to look for in that column");
    }
    Value value = text == null ? null : new Value(text, given.contains("CONTAINS"), column);
    return new ViewTrail(
        trail,
        event,
        record,
        new Search(csn, begin, end, tables, value),
        count,
        given.contains("LAST"),
        !given.contains("NODATA"));
  }

  private static Command export(Cursor in) {
    String trail = NameReader.trail(in);
    Transfer given = Transfer.read(in, EXPORT);
    return new ExportTrail(trail, given.file(), given.event(), given.password());
  }

  private static Command importFile(Cursor in) {
    String trail = !in.hasMore() || IMPORT.knows(in.peekKeyword()) ? null : NameReader.trail(in);
    Transfer given = Transfer.read(in, IMPORT);
    return new ImportTrail(trail, given.file(), given.password());
  }
}
