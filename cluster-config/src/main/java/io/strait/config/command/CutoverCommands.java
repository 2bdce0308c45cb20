package io.strait.config.command;

import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import org.jspecify.annotations.Nullable;

/** The command that makes a target the application's database. */
public final class CutoverCommands {
  /**
   * CUTOVER.
   *
   * @param reverse names the pipeline that is to lead back; null for none
   * @param force whether it goes on without a foreign key or a counter that the target refuses
   */
  public record Cutover(String replicat, @Nullable String reverse, boolean force)
      implements VerifyCommands.Followed {}

  private static final Options OPTIONS = Options.of("REVERSE", "FORCE");

  private CutoverCommands() {}

  static void define(CommandTable table) {
    table.add(
        "CUTOVER",
        "[REPLICAT] name [, REVERSE pipeline] [, FORCE]",
        "Once the source is quiet: drains, verifies, sets sequences, adds foreign keys, and stops",
        CutoverCommands::cutover);
  }

  private static Command cutover(Cursor in) {
    NameReader.type(in, OPTIONS);
    String name = NameReader.process(in);
    String reverse = null;
    boolean force = false;
    while (in.hasMore()) {
      if (OPTIONS.next(in).equals("FORCE")) {
        force = true;
      } else {
        reverse = NameReader.process(in);
      }
    }
    return new Cutover(name, reverse, force);
  }
}
