package io.strait.config.command;

import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The command that makes a target the application's database. */
public final class CutoverCommands {
  /**
   * CUTOVER.
   *
   * @param reverse names the pipeline that is to lead back; null for none
   * @param quiet for how long the source must have been left alone before anything is compared
   * @param force whether it goes on without a foreign key or a counter that the target refuses
   */
  public record Cutover(String replicat, @Nullable String reverse, Duration quiet, boolean force)
      implements VerifyCommands.Followed {}

  private static final Options OPTIONS = Options.of("REVERSE", "QUIET", "FORCE");

  private CutoverCommands() {}

  static void define(CommandTable table) {
    table.add(
        "CUTOVER",
        "[REPLICAT] name [, REVERSE pipeline] [, QUIET seconds] [, FORCE]",
        "Once the source is quiet: drains, verifies, sets sequences, adds foreign keys, and stops",
        CutoverCommands::cutover);
  }

  private static Command cutover(Cursor in) {
    NameReader.type(in, OPTIONS);
    String name = NameReader.process(in);
    String reverse = null;
    boolean force = false;
    Duration quiet = Duration.ofSeconds(2);
    while (in.hasMore()) {
      switch (OPTIONS.next(in)) {
        case "REVERSE" -> reverse = NameReader.process(in);
        case "QUIET" -> quiet = Values.duration(in, ChronoUnit.SECONDS, 0);
        default -> force = true;
      }
    }
    return new Cutover(name, reverse, quiet, force);
  }
}
