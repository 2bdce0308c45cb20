package io.strait.config.command;

import static java.util.Objects.requireNonNull;

import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import io.strait.config.syntax.Spelling;
import java.util.List;

/** Reads one command. Any text gives a command, or an {@link InputException} with its place. */
public final class CommandParser {
  public static final int MAX_CHARS = 64 << 10;

  private CommandParser() {}

  public static Command parse(String line) {
    return parse(new Source("command", 1, line));
  }

  /** For a command from a script, whose errors name the script's line. */
  public static Command parse(Source source) {
    if (source.text().length() > MAX_CHARS) {
      throw source.error(0, "a command has at most " + MAX_CHARS + " characters; shorten it");
    }
    var in = new Cursor(source);
    if (!in.nextStatement()) {
      throw in.expected("a command", "HELP lists them");
    }
    Command command = form(in).reader.apply(in);
    if (!in.hasMore()) {
      in.accept('!'); // GGSCI's "do not ask"; nothing here asks
    }
    in.endStatement();
    if (in.nextStatement()) {
      throw in.error(in.offset(), "a second command begins here; give each its own line");
    }
    return command;
  }

  /** Whether the text holds more than blanks and comments. */
  public static boolean holdsCommand(String text) {
    return new Cursor(new Source("command", 1, text)).nextStatement();
  }

  /** Takes the command's keywords: two if the table has the pair, otherwise one. */
  private static CommandForm form(Cursor in) {
    int start = in.offset();
    if (in.accept('!')) {
      return requireNonNull(Commands.find("!"));
    }
    String verb = Commands.verb(in.peekKeyword());
    in.take(Characters::inWord);
    rejectRefused(in, start, verb);
    CommandForm single = Commands.find(verb);
    int subjectAt = in.nextOffset();
    String pair = verb + " " + Commands.subject(in.peekKeyword());
    in.take(Characters::inWord);
    in.skipBlanks();
    // "DELETE connection, FORCE" is about a process of that name.
    boolean mayBeProcess =
        single != null
            && !verb.equals("VIEW")
            && !pair.endsWith(" MANAGER")
            && !pair.endsWith(" CREDENTIALSTORE");
    if (!mayBeProcess || in.peek() != ',') {

      rejectRefused(in, start, pair);
      CommandForm form = Commands.find(pair);
      if (form != null) {
        return form;
      }
    }
    List<String> subjects = Commands.subjects(verb);
    in.moveTo(subjectAt);
    if (single != null) {
      return single;
    }
    if (!subjects.isEmpty()) {
      throw in.expected(
          Spelling.alternatives(subjects),
          Spelling.suggest(in.peekKeyword(), subjects, "HELP " + verb + " describes them"));
    }
    in.moveTo(start);
    throw in.expected(
        "a command",
        verb.startsWith("#")
            ? "a comment begins with --"
            : Spelling.suggest(verb, Commands.verbs(), "HELP lists them"));
  }

  private static void rejectRefused(Cursor in, int start, String name) {
    String remedy = Commands.refused().get(name);
    if (remedy != null) {
      throw in.error(start, name + " is not supported; " + remedy);
    }
  }
}
