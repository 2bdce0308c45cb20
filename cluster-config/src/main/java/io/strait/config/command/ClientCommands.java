package io.strait.config.command;

import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The commands of the shell itself. */
public final class ClientCommands {
  public record Obey(String path) implements Command.Local {}

  /** The topic is its words in upper case, with one blank between them. */
  public record Help(@Nullable String topic) implements Command.Local {}

  public record Exit() implements Command.Local {}

  public record Shell(String line) implements Command.Local {}

  public record SetEditor(String program) implements Command.Local {}

  /** ADDSERVICE, or else DELETESERVICE. */
  public record Install(boolean adds) implements Command.Local {}

  public record OpenConsole() implements Command.Local {}

  public record Show() implements Command.Local {}

  public record History(int lines) implements Command.Local {}

  /** {@code !}, with a number, a negative one, how the command began, or nothing. */
  public record Again(String which) implements Command.Local {}

  /** One of GGSCI's that is accepted; the client says why it does nothing. */
  public record NoEffect(String name, String reason) implements Command.Local {}

  public static final int MOST_HISTORY = 1000;

  private ClientCommands() {}

  static void define(CommandTable table) {
    table.add(
        "OBEY",
        "file",
        "Runs a file of commands; goes on after a failure, and fails at the end",
        in -> new Obey(Values.fileName(in, "a file")));
    table.accept("OBEY files may always nest", "ALLOWNESTED", "NOALLOWNESTED");
    table.add(
        "HISTORY",
        "[n]",
        "Lists the latest commands of this shell or script",
        in ->
            new History(
                in.hasMore()
                    ? (int) Values.number(in, "a number of commands", 1, MOST_HISTORY)
                    : 10));
    table.add(
        "!",
        "[n|-n|text]",
        "Runs a command again: the last, one by its number, or the last that begins so",
        in -> new Again(in.hasMore() ? rest(in, "a command") : ""));
    table.add(
        "SHELL",
        "command",
        "Runs a program on the client's machine",
        in -> new Shell(rest(in, "a command")));
    table.add(
        "SET EDITOR",
        "program",
        "Chooses the editor of EDIT PARAMS",
        in -> new SetEditor(rest(in, "a program")));
    table.add(
        "INSTALL",
        "ADDSERVICE|DELETESERVICE",
        "Makes this machine's node a systemd service of your user, or ends that",
        in -> new Install(in.keyword(List.of("ADDSERVICE", "DELETESERVICE")).equals("ADDSERVICE")));
    table.add(
        "CONSOLE",
        "",
        "Prints a link that opens the web console, signed in",
        in -> new OpenConsole());
    table.add("SHOW", "[ALL]", "Shows the settings of this shell", ClientCommands::show);
    table.add(
        "HELP",
        "[command|parameter|@function|PARAMETERS|FUNCTIONS]",
        "Describes commands, parameters and functions",
        ClientCommands::help);
    table.add("INFO PARAMS", "parameter", "Describes a parameter", ClientCommands::help);
    table.add("EXIT", "", "Ends the shell or the script", in -> new Exit());
    table.refuse("use ! or the arrow keys", "FC");
  }

  private static Command show(Cursor in) {
    in.accept("ALL");
    return new Show();
  }

  private static Command help(Cursor in) {
    var topic = new StringJoiner(" ");
    while (in.hasMore()) {
      topic.add(Values.word(in, "a command or parameter").toUpperCase(Locale.ROOT));
    }
    return new Help(
        topic.length() == 0 || topic.toString().equals("ALL") ? null : topic.toString());
  }

  /** The rest of the line as it is, since {@code --} and {@code ;} mean other things to a shell. */
  private static String rest(Cursor in, String what) {
    if (!in.hasMore()) {
      throw in.expected(what, "add it");
    }
    String rest = in.source().text().substring(in.offset()).lines().findFirst().orElseThrow();
    in.moveTo(in.offset() + rest.length());
    return rest.strip();
  }
}
