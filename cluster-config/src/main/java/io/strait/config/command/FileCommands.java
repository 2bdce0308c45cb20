package io.strait.config.command;

import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands about parameter files. */
public final class FileCommands {
  /** The client reads the path and sends the files with the command. */
  public record ImportParams(String path) implements Command.Local {}

  /** The node answers with the files; the client writes them to the folder. */
  public record ExportParams(String folder) implements Command.Reads {}

  public record ViewParams(String name, @Nullable Integer version) implements Command.Reads {}

  public record EditParams(String name) implements Command.Local {}

  private FileCommands() {}

  static void define(CommandTable table) {
    table.add(
        "IMPORT PARAMS",
        "file-or-folder",
        "Checks parameter files, and stores them in the cluster",
        FileCommands::importParams);
    table.add(
        "EXPORT PARAMS",
        "[folder]",
        "Writes the stored parameter files to a folder, or to dirprm",
        FileCommands::exportParams);
    table.add(
        "EDIT PARAMS",
        "name",
        "Opens a stored parameter file, or a new one, in your editor",
        in -> new EditParams(NameReader.paramFile(in)));
    table.add(
        "VIEW PARAMS",
        "name [, VERSION n]",
        "Prints a stored parameter file",
        FileCommands::viewParams);
  }

  private static Command importParams(Cursor in) {
    String path = Values.fileName(in, "a file or folder");
    Options.of().refusing("CONNECTION").rejectRefused(in);
    return new ImportParams(path);
  }

  private static Command exportParams(Cursor in) {
    return new ExportParams(in.hasMore() ? Values.fileName(in, "a folder") : "dirprm");
  }

  private static Command viewParams(Cursor in) {
    String name = NameReader.paramFile(in);
    if (!in.hasMore()) {
      return new ViewParams(name, null);
    }
    in.keyword(List.of("VERSION"));
    return new ViewParams(name, (int) Values.number(in, "a version", 1, Integer.MAX_VALUE));
  }
}
