package io.strait.config.command;

import io.strait.config.names.Groups;
import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The commands that add processes and trails, and position them. */
public final class SetupCommands {
  /** Captures a database's log, from now on unless a position is given. */
  public record AddExtract(String name, @Nullable Begin begin) implements Command {}

  /** {@code ADD EXTRACT name, SOURCEISTABLE}. */
  public record AddExtractTask(String name) implements Command {}

  /** {@code ADD EXTRACT name, EXTTRAILSOURCE trail}. */
  public record AddPump(String name, String trail, @Nullable Begin begin) implements Command {}

  public record AddReplicat(String name, String trail, @Nullable Begin begin) implements Command {}

  /** {@code ADD REPLICAT name, SPECIALRUN}. Its parameters or an RMTTASK can give the trail. */
  public record AddReplicatTask(String name, @Nullable String trail) implements Command {}

  /** {@code ADD EXTTRAIL}, or {@code ADD RMTTRAIL} when remote. */
  public record AddTrail(String trail, String writer, boolean remote) implements Command {}

  public record DeleteTrail(NamePattern trails) implements Command {}

  /** {@code ALTER}. With no position, its options are ones that change nothing here. */
  public record Reposition(Groups processes, @Nullable String trail, @Nullable Begin begin)
      implements Command {}

  private static final String BEGIN = "BEGIN NOW|BEGIN time|EXTSEQNO n [, EXTRBA n]";
  private static final String IN_A_LOG = "|SCN n|LSN n|GTIDSET gtids|LOGNUM file [, LOGPOS n]";
  private static final Options TRAIL = Options.of("EXTRACT", "EXT", "MEGABYTES", "SEQNO");

  private SetupCommands() {}

  static void define(CommandTable table) {
    table.add(
        "ADD EXTRACT",
        "name, TRANLOG|SOURCEISTABLE|EXTTRAILSOURCE trail [, " + BEGIN + IN_A_LOG + "]",
        "Adds an extract, which captures a log, a task that reads tables, or a pump",
        SetupCommands::addExtract);
    table.add(
        "ADD REPLICAT",
        "name, SPECIALRUN|EXTTRAIL trail [, " + BEGIN + "]",
        "Adds a replicat, which applies a trail, or a task that applies a load",
        SetupCommands::addReplicat);
    table.add(
        "ALTER",
        Commands.GROUPS + ", " + BEGIN + IN_A_LOG,
        "Moves a stopped process, and says what that skips or repeats",
        SetupCommands::reposition);
    for (String trail : List.of("EXTTRAIL", "RMTTRAIL")) {
      boolean remote = trail.equals("RMTTRAIL");
      for (String verb : List.of("ADD ", "ALTER ")) {
        table.add(
            verb + trail,
            "trail, EXTRACT name",
            "Gives an extract a trail" + (remote ? " at its RMTHOST" : ""),
            in -> addTrail(in, remote));
      }
      table.add("DELETE " + trail, "pattern", "Deletes trails", SetupCommands::deleteTrail);
    }
  }

  private static Command addExtract(Cursor in) {
    String name = NameReader.process(in);
    int optionsAt = in.nextOffset();
    var given = new SetupOptions(in, SetupOptions.EXTRACT, name);
    if (Collections.frequency(List.of(given.tranlog, given.task, given.trail != null), true) != 1) {
      throw in.error(
          optionsAt,
          "an extract has one source; give TRANLOG for a database's log, SOURCEISTABLE for its"
              + " tables, or EXTTRAILSOURCE trail");
    }
    if (given.trail != null) {
      return new AddPump(name, given.trail, given.begin);
    }

    return given.task ? new AddExtractTask(name) : new AddExtract(name, given.begin);
  }

  private static Command addReplicat(Cursor in) {
    String name = NameReader.process(in);
    var given = new SetupOptions(in, SetupOptions.REPLICAT, name);
    if (given.task && given.begin != null) {
      throw in.error(given.beginAt, "a SPECIALRUN replicat takes no position; leave it out");
    } else if (given.task) {
      return new AddReplicatTask(name, given.trail);
    } else if (given.trail == null) {
      throw in.expected("EXTTRAIL", "name the trail to read, as in EXTTRAIL ./dirdat/aa");
    }
    return new AddReplicat(name, given.trail, given.begin);
  }

  private static Command addTrail(Cursor in, boolean remote) {
    String trail = NameReader.trail(in);
    String writer = writer(in);
    if (writer == null) {
      throw in.expected("EXTRACT", "name the extract that writes the trail");
    }
    return new AddTrail(trail, writer, remote);
  }

  private static Command deleteTrail(Cursor in) {
    var delete = new DeleteTrail(NameReader.trails(in));
    writer(in);
    return delete;
  }

  private static @Nullable String writer(Cursor in) {
    String writer = null;
    while (in.hasMore()) {
      if (TRAIL.next(in).startsWith("EXT")) {
        writer = NameReader.process(in);
      } else {
        Values.number(in, "a number", 0, Integer.MAX_VALUE);
      }
    }
    return writer;
  }

  private static Command reposition(Cursor in) {
    Groups groups = NameReader.groups(in, SetupOptions.ALTER);
    if (!in.hasMore()) {
      throw in.expected("a position", "add BEGIN NOW or EXTSEQNO n");
    }
    var given =
        new SetupOptions(in, SetupOptions.ALTER, groups.name().text().toLowerCase(Locale.ROOT));
    return new Reposition(groups, given.trail, given.begin);
  }
}
