package io.strait.config.command;

import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The commands of the shell itself. */
public final class ClientCommands {
  public record Obey(String path) implements Command.Local {}

  public record Help(@Nullable String topic) implements Command.Local {}

  public record Exit() implements Command.Local {}

  private ClientCommands() {}

  static void define(CommandTable table) {
    table.add(
        "OBEY",
        "file",
        "Runs a file of commands; goes on after a failure, and fails at the end",
        in -> new Obey(Values.fileName(in, "a file")));
    table.add(
        "HELP",
        "[command|parameter|PARAMETERS]",
        "Describes commands and parameters",
        ClientCommands::help);
    table.add("EXIT", "", "Ends the shell or the script", in -> new Exit());

    table.refuse("run the program from your own shell", "SHELL", "SH");
  }

  /** The topic is its words in upper case, with one blank between them. */
  private static Command help(Cursor in) {
    var topic = new StringJoiner(" ");
    while (in.hasMore()) {
      topic.add(Values.word(in, "a command or parameter").toUpperCase(Locale.ROOT));
    }
    return new Help(topic.length() == 0 ? null : topic.toString());
  }
}
