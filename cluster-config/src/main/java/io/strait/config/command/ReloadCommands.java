package io.strait.config.command;

import io.strait.config.names.NameReader;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;

/** The command that loads tables afresh. */
public final class ReloadCommands {
  /** The pattern is the text of one {@link TablePattern}. FORCE also takes a two-way table. */
  public record Reload(String replicat, String pattern, boolean force) implements Command {}

  private static final Options TABLE = Options.of("TABLE");
  private static final Options FORCE = Options.of("FORCE");

  private ReloadCommands() {}

  static void define(CommandTable table) {
    table.add(
        "RELOAD",
        "[REPLICAT] name, TABLE pattern [, FORCE]",
        "Loads those source tables afresh, while the others flow",
        ReloadCommands::reload);
  }

  private static Command reload(Cursor in) {
    NameReader.type(in, TABLE);
    String name = NameReader.process(in);
    TABLE.next(in);
    int start = in.nextOffset();
    TablePatterns.read(in);
    String pattern = in.source().text().substring(start, in.offset());
    boolean force = in.hasMore();
    if (force) {
      FORCE.next(in);
    }
    return new Reload(name, pattern, force);
  }
}
