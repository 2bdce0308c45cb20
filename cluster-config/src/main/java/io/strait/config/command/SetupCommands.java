package io.strait.config.command;

import io.strait.config.names.Groups;
import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands that add processes and trails, and position them. */
public final class SetupCommands {
  /** Captures a database's log from now on. */
  public record AddExtract(String name) implements Command {}

  /** {@code ADD EXTRACT name, EXTTRAILSOURCE trail}. */
  public record AddPump(String name, String trail, @Nullable Begin begin) implements Command {}

  public record AddReplicat(String name, String trail, @Nullable Begin begin) implements Command {}

  /** {@code ADD EXTTRAIL}, or {@code ADD RMTTRAIL} when remote. */
  public record AddTrail(String trail, String writer, boolean remote) implements Command {}

  public record DeleteTrail(String trail) implements Command {}

  /** {@code ALTER name, BEGIN NOW | EXTSEQNO n}: moves a replicat or a pump in its trail. */
  public record Reposition(Groups process, Begin begin) implements Command {}

  /** Where a reader begins in its trail. */
  public sealed interface Begin {
    record Now() implements Begin {}

    record AtEvent(long event) implements Begin {}
  }

  private static final String BEGIN = "BEGIN NOW|EXTSEQNO n";
  private static final Options EXTRACT =
      Options.of(
              "TRANLOG", "INTEGRATED", "EXTTRAILSOURCE", "BEGIN", "EXTSEQNO", "EXTRBA", "THREADS")
          .refusing("SOURCEISTABLE", "EXTFILESOURCE", "SCN", "LSN", "PARAMS", "PASSIVE");
  private static final Options REPLICAT =
      Options.of("EXTTRAIL", "NODBCHECKPOINT", "INTEGRATED", "BEGIN", "EXTSEQNO", "EXTRBA")
          .refusing("SPECIALRUN", "EXTFILE", "CHECKPOINTTABLE", "PARAMS");
  private static final Options TRAIL = Options.of("EXTRACT", "EXT", "MEGABYTES");
  private static final Options POSITION =
      Options.of("BEGIN", "EXTSEQNO", "EXTRBA").refusing("TRANLOG", "SCN", "LSN", "ETROLLOVER");

  /** The options that ADD EXTRACT, ADD REPLICAT and ALTER share. */
  private static final class Given {
    boolean tranlog;
    @Nullable String trail;
    @Nullable Begin begin;
    int beginAt;

    Given(Cursor in, Options options) {
      while (in.hasMore()) {
        int start = in.offset();
        switch (options.next(in)) {
          case "TRANLOG" -> tranlog = true;
          case "EXTTRAIL", "EXTTRAILSOURCE" -> trail = NameReader.trail(in);
          case "BEGIN" -> position(in, start, now(in));
          case "EXTSEQNO" -> position(in, start, event(in));
          case "EXTRBA" -> noOffset(in, start);
          case "THREADS" -> Values.number(in, "a count", 1, 1000);
          default -> {}
        }
      }
    }

    private void position(Cursor in, int start, Begin given) {
      if (begin != null) {
        throw in.error(start, "the command gives two positions; keep one BEGIN or EXTSEQNO");
      }
      begin = given;
      beginAt = start;
    }
  }

  private SetupCommands() {}

  static void define(CommandTable table) {
    table.add(
        "ADD EXTRACT",
        "name, TRANLOG|EXTTRAILSOURCE trail [, " + BEGIN + "]",
        "Adds an extract, which captures from now on, or a pump, which reads a trail",
        SetupCommands::addExtract);
    table.add(
        "ADD EXTTRAIL",
        "trail, EXTRACT name [, MEGABYTES n]",
        "Gives an extract a trail",
        in -> addTrail(in, false));
    table.add(
        "ADD RMTTRAIL",
        "trail, EXTRACT name [, MEGABYTES n]",
        "Gives an extract a trail at its RMTHOST",
        in -> addTrail(in, true));
    table.add(
        "ADD REPLICAT",
        "name, EXTTRAIL trail [, NODBCHECKPOINT] [, " + BEGIN + "]",
        "Adds a replicat, which applies a trail",
        SetupCommands::addReplicat);
    table.add(
        "ALTER",
        "[EXTRACT|REPLICAT] name, " + BEGIN,
        "Moves a replicat or a pump in its trail",
        SetupCommands::reposition);
    for (String trail : List.of("EXTTRAIL", "RMTTRAIL")) {
      table.add(
          "DELETE " + trail,
          "trail",
          "Deletes a trail",
          in -> new DeleteTrail(NameReader.trail(in)));
    }
  }

  private static Command addExtract(Cursor in) {
    String name = NameReader.process(in);
    int optionsAt = in.nextOffset();
    var given = new Given(in, EXTRACT);
    if (given.tranlog == (given.trail != null)) {
      throw in.error(
          optionsAt,
          "an extract has one source; give TRANLOG for a database, or EXTTRAILSOURCE trail");
    }
    if (given.trail != null) {
      return new AddPump(name, given.trail, given.begin);
    }
    if (given.begin instanceof Begin.AtEvent) {
      throw in.error(given.beginAt, "capture from a database's log begins now; write BEGIN NOW");
    }
    return new AddExtract(name);
  }

  private static Command addReplicat(Cursor in) {
    String name = NameReader.process(in);
    var given = new Given(in, REPLICAT);
    if (given.trail == null) {
      throw in.expected("EXTTRAIL", "name the trail to read, as in EXTTRAIL ./dirdat/aa");
    }
    return new AddReplicat(name, given.trail, given.begin);
  }

  private static Command addTrail(Cursor in, boolean remote) {
    String trail = NameReader.trail(in);
    String writer = null;
    while (in.hasMore()) {
      if (TRAIL.next(in).equals("MEGABYTES")) {
        Values.number(in, "a size", 1, Integer.MAX_VALUE);
      } else {
        writer = NameReader.process(in);
      }
    }
    if (writer == null) {
      throw in.expected("EXTRACT", "name the extract that writes the trail");
    }
    return new AddTrail(trail, writer, remote);
  }

  private static Command reposition(Cursor in) {
    Groups.Type type = NameReader.type(in, POSITION);
    var process = new Groups(type, new NamePattern(NameReader.process(in), false));
    Begin begin = new Given(in, POSITION).begin;
    if (begin == null) {
      throw in.expected("a position", "add BEGIN NOW or EXTSEQNO n");
    }
    return new Reposition(process, begin);
  }

  private static Begin now(Cursor in) {
    if (!in.accept("NOW")) {
      throw in.expected("NOW", "a time is not supported, so write BEGIN NOW or EXTSEQNO n");
    }
    return new Begin.Now();
  }

  private static Begin event(Cursor in) {
    return new Begin.AtEvent(Values.number(in, "a trail event", 0, 999_999_999_999_999_999L));
  }

  private static void noOffset(Cursor in, int start) {
    if (!in.accept("0")) {
      throw in.error(start, "a position is a whole trail event; give EXTSEQNO alone, or EXTRBA 0");
    }
  }
}
