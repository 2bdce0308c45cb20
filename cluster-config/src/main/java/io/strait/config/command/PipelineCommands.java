package io.strait.config.command;

import io.strait.config.names.NameReader;
import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import java.util.ArrayList;
import java.util.List;

/** The commands that treat a pipeline as one thing. */
public final class PipelineCommands {
  /** The tables are added, or else dropped. */
  public record AlterPipeline(String name, boolean adds, List<TablePattern> tables)
      implements Command {}

  /** With {@code force}, also if a database cannot be reached. */
  public record DeletePipeline(String name, boolean force) implements Command {}

  private static final Options FORCE = Options.of("FORCE");

  private PipelineCommands() {}

  static void define(CommandTable table) {
    table.add(
        "ALTER PIPELINE",
        "name, ADD|DROP TABLES pattern [, pattern]...",
        "Changes a pipeline's tables, and keeps its other settings and edits",
        PipelineCommands::alter);
    table.add(
        "DELETE PIPELINE",
        "name [, FORCE]",
        "Stops and removes a pipeline's processes, trail, connections and files; its data stays",
        in -> new DeletePipeline(NameReader.process(in), !Flags.read(in, FORCE).isEmpty()));
  }

  private static Command alter(Cursor in) {
    String name = NameReader.process(in);
    boolean adds = in.keyword(List.of("ADD", "DROP")).equals("ADD");
    in.keyword(List.of("TABLES", "TABLE"));
    List<TablePattern> tables = new ArrayList<>();
    do {
      tables.add(TablePatterns.read(in));
    } while (in.hasMore());
    return new AlterPipeline(name, adds, tables);
  }
}
