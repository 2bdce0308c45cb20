package io.strait.config.command;

import io.strait.config.names.NameReader;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;

/** The command that loads tables afresh. */
public final class ReloadCommands {
  /** The pattern is the text of one {@link TablePattern}. */
  public record Reload(String replicat, String pattern) implements Command {}

  private static final Options TABLE = Options.of("TABLE");

  private ReloadCommands() {}

  static void define(CommandTable table) {
    table.add(
        "RELOAD",
        "[REPLICAT] name, TABLE pattern",
        "Loads those source tables afresh, while the others flow",
        ReloadCommands::reload);
  }

  private static Command reload(Cursor in) {
    NameReader.type(in, TABLE);
    String name = NameReader.process(in);
    TABLE.next(in);
    int start = in.nextOffset();
    TablePatterns.read(in);
    return new Reload(name, in.source().text().substring(start, in.offset()));
  }
}
