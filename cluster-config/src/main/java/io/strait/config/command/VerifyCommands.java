package io.strait.config.command;

import io.strait.config.names.NameReader;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.util.ArrayList;
import java.util.List;

/** The commands that prove a copy. */
public final class VerifyCommands {
  /** One that takes a while, and answers with a {@code Verification} until it has ended. */
  public interface Followed extends Command {
    String replicat();
  }

  /** With no pattern it takes every table. */
  public record Verify(String replicat, List<TablePattern> tables)
      implements Followed, Command.ReadsRows {}

  public record Repair(String replicat, List<TablePattern> tables) implements Followed {}

  /** Only who began it knows the id. */
  public record Follow(String id) implements Command.Reads {}

  private static final Options OPTIONS = Options.of("TABLE", "REPAIR", "FOLLOW");

  private VerifyCommands() {}

  static void define(CommandTable table) {
    table.add(
        "VERIFY",
        "[REPLICAT] name [, TABLE pattern] [, REPAIR] [, FOLLOW id]",
        "Compares the target with the source while both change, and with REPAIR fixes it",
        VerifyCommands::verify);
  }

  private static Command verify(Cursor in) {
    NameReader.type(in, OPTIONS);
    String name = NameReader.process(in);
    List<TablePattern> tables = new ArrayList<>();
    boolean repairs = false;
    while (in.hasMore()) {
      switch (OPTIONS.next(in)) {
        case "TABLE" -> tables.add(TablePatterns.read(in));
        case "REPAIR" -> repairs = true;
        default -> {
          return new Follow(Values.word(in, "an id"));
        }
      }
    }
    return repairs ? new Repair(name, tables) : new Verify(name, tables);
  }
}
