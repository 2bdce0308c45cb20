package io.strait.config.command;

import io.strait.config.command.Command.Begin;
import io.strait.config.names.Groups;
import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import org.jspecify.annotations.Nullable;

/** Reads the commands that add processes and trails, and position them. */
final class SetupCommands {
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

  static Command addExtract(Cursor in) {
    String name = NameReader.process(in);
    int optionsAt = in.nextOffset();
    var given = new Given(in, EXTRACT);
    if (given.tranlog == (given.trail != null)) {
      throw in.error(
          optionsAt,
          "an extract has one source; give TRANLOG for a database, or EXTTRAILSOURCE trail");
    }
    if (given.trail != null) {
      return new Command.AddPump(name, given.trail, given.begin);
    }
    if (given.begin instanceof Begin.AtEvent) {
      throw in.error(given.beginAt, "capture from a database's log begins now; write BEGIN NOW");
    }
    return new Command.AddExtract(name);
  }

  static Command addReplicat(Cursor in) {
    String name = NameReader.process(in);
    var given = new Given(in, REPLICAT);
    if (given.trail == null) {
      throw in.expected("EXTTRAIL", "name the trail to read, as in EXTTRAIL ./dirdat/aa");
    }
    return new Command.AddReplicat(name, given.trail, given.begin);
  }

  static Command addTrail(Cursor in, boolean remote) {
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
    return new Command.AddTrail(trail, writer, remote);
  }

  static Command reposition(Cursor in) {
    Groups.Type type = NameReader.type(in, POSITION);
    var process = new Groups(type, new NamePattern(NameReader.process(in), false));
    Begin begin = new Given(in, POSITION).begin;
    if (begin == null) {
      throw in.expected("a position", "add BEGIN NOW or EXTSEQNO n");
    }
    return new Command.Reposition(process, begin);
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
