package io.strait.config.command;

import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Reads the commands about parameter files, and HELP. */
final class FileCommands {
  private FileCommands() {}

  static Command importParams(Cursor in) {
    String path = Values.fileName(in, "a file or folder");
    Options.of().refusing("CONNECTION").rejectRefused(in);
    return new Command.ImportParams(path);
  }

  static Command exportParams(Cursor in) {
    return new Command.ExportParams(in.hasMore() ? Values.fileName(in, "a folder") : "dirprm");
  }

  static Command viewParams(Cursor in) {
    String name = NameReader.paramFile(in);
    if (!in.hasMore()) {
      return new Command.ViewParams(name, null);
    }
    in.keyword(List.of("VERSION"));
    return new Command.ViewParams(name, (int) Values.number(in, "a version", 1, Integer.MAX_VALUE));
  }

  /** The topic is its words in upper case, with one blank between them. */
  static Command help(Cursor in) {
    var topic = new StringJoiner(" ");
    while (in.hasMore()) {
      topic.add(Values.word(in, "a command or parameter").toUpperCase(Locale.ROOT));
    }
    return new Command.Help(topic.length() == 0 ? null : topic.toString());
  }
}
