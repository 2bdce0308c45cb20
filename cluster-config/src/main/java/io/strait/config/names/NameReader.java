package io.strait.config.names;

import io.strait.config.InputException;
import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Reads names from a statement, and gives a bad one's error its place. */
public final class NameReader {
  private static final int MOST_VARIABLES_CHARACTERS = 64 << 10;

  private static final Map<String, Groups.Type> TYPE_WORDS =
      Map.of(
          "EXTRACT",
          Groups.Type.EXTRACT,
          "EXT",
          Groups.Type.EXTRACT,
          "REPLICAT",
          Groups.Type.REPLICAT,
          "REP",
          Groups.Type.REPLICAT,
          "MAPPING",
          Groups.Type.MAPPING,
          "PLAN",
          Groups.Type.PLAN,
          "ER",
          Groups.Type.ANY);

  /** {@code name = value, ...} up to the end of the statement. */
  public static Map<String, String> variables(Cursor in) {
    Map<String, String> variables = new TreeMap<>();
    int first = in.offset();
    while (in.hasMore()) {
      int start = in.offset();
      String name = variable(in);
      in.skipBlanks();
      if (!in.accept('=')) {
        throw in.expected("=", "write name = 'value'");
      }
      if (variables.put(name, Values.raw(in, "a value")) != null) {
        throw in.error(start, "this variable is given twice; remove one");
      } else if (in.offset() - first > MOST_VARIABLES_CHARACTERS) {
        throw in.error(
            start, "the variables are longer than 64 KiB together; put such values in a table");
      }
    }
    return variables;
  }

  private NameReader() {}

  public static String process(Cursor in) {
    return at(in, in.nextOffset(), Values.word(in, "a process name"), Names::process);
  }

  /** Of a load plan, in lower case. */
  public static String step(Cursor in) {
    int start = in.nextOffset();
    String name = in.take(c -> c < 0x80 && (Character.isLetterOrDigit(c) || c == '_' || c == '-'));
    if (name.isEmpty() || name.length() > 64 || Characters.inWord(in.peek())) {
      in.moveTo(start);
      throw in.expected("a step's name", "write up to 64 letters, digits, _ or -");
    }
    return name.toLowerCase(Locale.ROOT);
  }

  /** In lower case. */
  public static String variable(Cursor in) {
    int start = in.nextOffset();
    String name = in.take(c -> Character.isLetterOrDigit(c) || c == '_');
    if (!name.matches("[A-Za-z][A-Za-z0-9_]{0,63}")) {
      in.moveTo(start);
      throw in.expected(
          "a variable's name", "begin with a letter, and go on with up to 63 letters, digits or _");
    }
    return name.toLowerCase(Locale.ROOT);
  }

  public static String connection(Cursor in) {
    return at(in, in.nextOffset(), Values.word(in, "a connection name"), Names::connection);
  }

  public static NamePattern connections(Cursor in) {
    return at(in, in.nextOffset(), Values.word(in, "a connection name"), Names::connectionPattern);
  }

  public static String token(Cursor in) {
    return at(in, in.nextOffset(), Values.word(in, "a token's name"), Names::token);
  }

  public static NamePattern tokens(Cursor in) {
    return at(in, in.nextOffset(), Values.word(in, "a token's name"), Names::tokenPattern);
  }

  public static String trail(Cursor in) {
    return at(in, in.nextOffset(), Values.path(in, "a trail"), Names::trail);
  }

  public static NamePattern trails(Cursor in) {
    return at(in, in.nextOffset(), Values.path(in, "a trail"), Names::trailPattern);
  }

  /** {@code [EXTRACT|REPLICAT|ER] pattern}, or {@code ALL}, before these options. */
  public static Groups groups(Cursor in, Options following) {
    Groups.Type type = type(in, following);
    if (in.accept("ALL")) {
      return new Groups(type, NamePattern.ANY);
    }
    int start = in.nextOffset();
    String pattern = Values.word(in, "a process name or *");
    return new Groups(type, at(in, start, pattern, Names::processPattern));
  }

  /**
   * Takes the optional type word. It is a process's name when no name follows it: at the end of the
   * statement, or before an option ({@code INFO ext DETAIL}, {@code INFO extract, DETAIL}).
   */
  public static Groups.Type type(Cursor in, Options following) {
    int start = in.nextOffset();
    String word = in.peekKeyword();
    Groups.Type type = TYPE_WORDS.get(word);
    if (type == null) {
      return Groups.Type.ANY;
    }
    in.accept(word);
    in.skipBlanks();
    boolean mayBeName = in.peek() == ',' || !word.equals(type.name());
    if (in.hasMore() && !(mayBeName && following.knows(in.peekKeyword()))) {
      return type;
    }
    in.moveTo(start);
    return Groups.Type.ANY;
  }

  private static <T> T at(Cursor in, int offset, String text, Function<String, T> rule) {
    try {
      return rule.apply(text);
    } catch (InputException broken) {
      throw in.error(offset, String.valueOf(broken.getMessage()));
    }
  }
}
