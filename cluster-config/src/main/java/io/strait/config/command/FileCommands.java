package io.strait.config.command;

import io.strait.config.InputException;
import io.strait.config.api.FileKeys;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The commands about parameter files. A name is one of {@link FileKeys}. */
public final class FileCommands {
  /** The client reads the path and sends the files. */
  public record ImportParams(String path, @Nullable String connection, boolean replaces)
      implements Command.Local {}

  /** The node answers with the files; the client writes them to the folder. */
  public record ExportParams(String folder) implements Command.Reads {}

  public record ViewParams(String name, @Nullable Integer version) implements Command.Reads {}

  public record EditParams(String name) implements Command.Local {}

  public record ListParams() implements Command.Reads {}

  /** The comma is optional, and a path may hold blanks. */
  private static final Pattern LAST_OPTION =
      Pattern.compile(
          "(?i)\\h+(CONNECTION\\h+\\S+(\\h+REPLACE)?|REPLACE(\\h+CONNECTION\\h+\\S+)?)$");

  private FileCommands() {}

  static void define(CommandTable table) {
    table.add(
        "IMPORT PARAMS",
        "file-or-folder [, CONNECTION name] [, REPLACE]",
        "Checks parameter files, and stores them in the cluster with the files that they name",
        FileCommands::importParams);
    table.add(
        "EXPORT PARAMS",
        "[folder]",
        "Writes the stored files to a folder, or to dirprm",
        in -> new ExportParams(in.hasMore() ? Values.fileName(in, "a folder") : "dirprm"));
    table.add(
        "EDIT PARAMS",
        "name",
        "Opens a stored file, or a new one, in your editor",
        in -> new EditParams(name(in)));
    table.add(
        "EDIT GLOBALS",
        "",
        "Opens the stored GLOBALS in your editor",
        in -> new EditParams(FileKeys.GLOBALS));
    table.add(
        "VIEW PARAMS", "name [, VERSION n]", "Prints a stored file", FileCommands::viewParams);
    table.add("LIST PARAMS", "", "Lists the stored files", in -> new ListParams());
  }

  private static Command importParams(Cursor in) {
    int start = in.nextOffset();
    boolean quoted = Characters.isQuote(in.peek());
    String path = Values.fileName(in, "a file or folder");
    Matcher option = LAST_OPTION.matcher(path);
    if (!quoted && option.find()) {
      path = path.substring(0, option.start());
      in.moveTo(start + path.length());
    }
    boolean replaces = in.accept("REPLACE");
    String connection = in.accept("CONNECTION") ? NameReader.connection(in) : null;
    return new ImportParams(path, connection, replaces || in.accept("REPLACE"));
  }

  private static Command viewParams(Cursor in) {
    String name = name(in);
    if (!in.hasMore()) {
      return new ViewParams(name, null);
    }
    in.keyword(List.of("VERSION"));
    return new ViewParams(name, (int) Values.number(in, "a version", 1, Integer.MAX_VALUE));
  }

  private static String name(Cursor in) {
    int start = in.nextOffset();
    String word = Values.word(in, "a process name, MGR or a file");
    try {
      return FileKeys.typed(word);
    } catch (InputException wrong) {
      throw in.error(start, String.valueOf(wrong.getMessage()));
    }
  }
}
