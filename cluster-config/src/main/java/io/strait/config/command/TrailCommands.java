package io.strait.config.command;

import io.strait.config.access.Role;
import io.strait.config.names.NameReader;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import org.jspecify.annotations.Nullable;

/** The commands that look into trails, carry them between clusters, and describe tables. */
public final class TrailCommands {
  /** From this record of this event on; event 0 is the first that the trail has. */
  public record ViewTrail(
      String trail,
      long event,
      int record,
      @Nullable TablePattern tables,
      int count,
      boolean values)
      implements Command.Repeatable {
    @Override
    public Role leastRole() {
      return values ? Role.OPERATOR : Role.VIEWER;
    }
  }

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
  private static final Options VIEW = Options.of("EXTSEQNO", "EXTRBA", "TABLE", "COUNT", "NODATA");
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
        "trail [, EXTSEQNO n] [, EXTRBA n] [, TABLE pattern] [, COUNT n] [, NODATA]",
        "Lists a trail's records, one by one",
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
    TablePattern tables = null;
    int count = DEFAULT_COUNT;
    boolean values = true;
    while (in.hasMore()) {
      switch (VIEW.next(in)) {
        case "EXTSEQNO" -> event = Positions.event(in);
        case "EXTRBA" -> record = Positions.record(in);
        case "TABLE" -> tables = TablePatterns.read(in);
        case "COUNT" -> count = (int) Values.number(in, "a count", 1, LARGEST_COUNT);
        default -> values = false;
      }
    }
    return new ViewTrail(trail, event, record, tables, count, values);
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
