package io.strait.config.command;

import io.strait.config.names.NameReader;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;

/** The commands about file targets. */
public final class DeliveryCommands {
  /** The pattern is the text of one {@link TablePattern}, for the target's names. */
  public record ViewHive(String replicat, String pattern) implements Command.Reads {}

  private static final Options TABLE = Options.of("TABLE");

  private DeliveryCommands() {}

  static void define(CommandTable table) {
    table.add(
        "VIEW HIVE",
        "replicat [, TABLE pattern]",
        "Prints Hive's CREATE EXTERNAL TABLE for the files of each table",
        DeliveryCommands::viewHive);
  }

  private static Command viewHive(Cursor in) {
    String name = NameReader.process(in);
    if (!in.hasMore()) {
      return new ViewHive(name, "*.*");
    }
    TABLE.next(in);
    int start = in.nextOffset();
    TablePatterns.read(in);
    return new ViewHive(name, in.source().text().substring(start, in.offset()));
  }
}
