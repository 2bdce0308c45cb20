package io.strait.config.command;

import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The command that makes a target the application's database. */
public final class CutoverCommands {
  /**
   * CUTOVER.
   *
   * @param reverse names the pipeline that is to lead back; null for none
   * @param quiet for how long the source must have been left alone before anything is compared
   * @param force whether it goes on without the objects that cannot be carried
   * @param prepares PREPARE: it does only what can be done while the application runs
   * @param verifies VERIFY: it compares all rows again, also those that PREPARE has compared
   */
  public record Cutover(
      String replicat,
      @Nullable String reverse,
      Duration quiet,
      boolean force,
      boolean prepares,
      boolean verifies)
      implements VerifyCommands.Followed {}

  /** With {@code sql}, as a script. Definitions can hold values, which are not for viewers. */
  public record CompareSchema(String replicat, boolean sql) implements Command.ReadsRows {}

  private static final Options OPTIONS =
      Options.of("REVERSE", "QUIET", "FORCE", "PREPARE", "VERIFY");
  private static final Options SQL = Options.of("SQL");

  private CutoverCommands() {}

  static void define(CommandTable table) {
    table.add(
        "CUTOVER",
        "[REPLICAT] name [, PREPARE] [, REVERSE pipeline] [, QUIET seconds] [, VERIFY] [, FORCE]",
        "Once the source is quiet: drains, verifies, completes the schema, sets sequences, and stops",
        CutoverCommands::cutover);
    table.add(
        "COMPARE SCHEMA",
        "name [, SQL]",
        "Lists what the target lacks of the source's schema, or has otherwise",
        in -> {
          NameReader.type(in, SQL);
          return new CompareSchema(NameReader.process(in), !Flags.read(in, SQL).isEmpty());
        });
  }

  private static Command cutover(Cursor in) {
    NameReader.type(in, OPTIONS);
    String name = NameReader.process(in);
    String reverse = null;
    Set<String> flags = new HashSet<>();
    Duration quiet = Duration.ofSeconds(2);
    while (in.hasMore()) {
      String option = OPTIONS.next(in);
      switch (option) {
        case "REVERSE" -> reverse = NameReader.process(in);
        case "QUIET" -> quiet = Values.duration(in, ChronoUnit.SECONDS, 0);
        default -> flags.add(option);
      }
    }
    return new Cutover(
        name,
        reverse,
        quiet,
        flags.contains("FORCE"),
        flags.contains("PREPARE"),
        flags.contains("VERIFY"));
  }
}
