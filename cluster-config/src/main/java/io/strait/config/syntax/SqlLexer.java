package io.strait.config.syntax;

import io.strait.config.InputException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts a user's SQL into tokens as one engine does. Blanks and comments lie between them. */
public final class SqlLexer {
  public enum Flavor {
    POSTGRESQL,
    MYSQL,
    ORACLE,
    SQL_SERVER
  }

  public enum Kind {
    WORD,
    QUOTED_NAME,
    TEXT,
    NUMBER,
    SYMBOL
  }

  /** From {@code start} up to {@code end}. The text is as written, with its quotes. */
  public record Token(Kind kind, int start, int end, String text) {
    /** Whether it is this keyword, in any letter case, or this symbol. */
    public boolean is(String spelling) {
      return text.equalsIgnoreCase(spelling);
    }

    public boolean isName() {
      return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** Without its quotes. */
    public String bare() {
      if (kind != Kind.QUOTED_NAME && kind != Kind.TEXT) {
        return text;
      }
      String quote = text.substring(text.length() - 1);
      return text.substring(1, text.length() - 1).replace(quote + quote, quote);
    }
  }

  /** A quote or a comment that the text does not close. */
  static final class Unclosed extends RuntimeException {
    private Unclosed() {
      super("a quote or a comment is never closed", null, false, false);
    }
  }

  private static final Pattern DOLLAR_QUOTE =
      Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\p{N}_]*+)?\\$");
  private static final Pattern ORACLE_QUOTE = Pattern.compile("(?i)n?q'\\S");

  private final String text;
  private final Flavor flavor;
  private int at;

  public SqlLexer(String text, int from, Flavor flavor) {
    this.text = text;
    this.flavor = flavor;
    at = from;
  }

  /** For an engine that Strait does not know. Oracle's quotes and comments are the standard's. */
  public static List<Token> standard(String text) {
    return all(text, Flavor.ORACLE);
  }

  public static List<Token> all(String text, Flavor flavor) {
    var lexer = new SqlLexer(text, 0, flavor);
    try {
      return Stream.generate(lexer::next).takeWhile(Objects::nonNull).toList();
    } catch (Unclosed unclosed) {
      throw new InputException(
          "to this database the SQL has a quote or a comment that is never closed; close it");
    }
  }

  /** Null at the end of the text. */
  public @Nullable Token next() {
    skipBetween();
    if (at == text.length()) {
      return null;
    }
    int start = at;
    Kind kind = take();
    return new Token(kind, start, at, text.substring(start, at));
  }

  private Kind take() {
    char first = text.charAt(at);
    boolean mysql = flavor == Flavor.MYSQL;
    if (first == '\'' || (first == '"' && mysql)) {
      passQuoted(first, mysql);
      return Kind.TEXT;
    } else if (first == '"'
        || (first == '`' && mysql)
        || (first == '[' && flavor == Flavor.SQL_SERVER)) {
      passQuoted(first == '[' ? ']' : first, false);
      return Kind.QUOTED_NAME;
    } else if (passSpecialText(first)) {
      return Kind.TEXT;
    } else if (inWord(first) && first != '#') {
      while (at < text.length() && inWord(text.charAt(at))) {
        at++;
      }
      return Character.isDigit(first) ? Kind.NUMBER : Kind.WORD;
    } else if (isRunByMySql()) {
      passThrough("*/", 2);
    } else {
      at += text.startsWith("::", at) ? 2 : 1;
    }
    return Kind.SYMBOL;
  }

  private boolean passSpecialText(char first) {
    if (flavor == Flavor.POSTGRESQL && text.regionMatches(true, at, "e'", 0, 2)) {
      at++;
      passQuoted('\'', true);
      return true;
    }
    boolean dollars = flavor == Flavor.POSTGRESQL && first == '$';
    if (!dollars && flavor != Flavor.ORACLE) {
      return false;
    }
    Matcher opening =
        (dollars ? DOLLAR_QUOTE : ORACLE_QUOTE).matcher(text).region(at, text.length());
    if (!opening.lookingAt()) {
      return false;
    }
    char mark = text.charAt(opening.end() - 1);
    int pair = "([{<".indexOf(mark);
    passThrough(
        dollars ? opening.group() : (pair < 0 ? mark : ")]}>".charAt(pair)) + "'",
        opening.end() - at);
    return true;
  }

  private boolean inWord(char c) {
    return Character.isLetterOrDigit(c)
        || c == '_'
        || c == '$'
        || c >= 0x80
        || (c == '#' && (flavor == Flavor.ORACLE || flavor == Flavor.SQL_SERVER));
  }

  private void passQuoted(char closing, boolean backslashes) {
    at++;
    while (at < text.length()) {
      char c = text.charAt(at++);
      if (c == closing && (at == text.length() || text.charAt(at) != closing)) {
        return;
      } else if (c == closing || (c == '\\' && backslashes)) {
        at++;
      }
    }
    throw new Unclosed();
  }

  private void passThrough(String closing, int openingLength) {
    int found = text.indexOf(closing, at + openingLength);
    if (found < 0) {
      throw new Unclosed();
    }
    at = found + closing.length();
  }

  private void skipBetween() {
    while (at < text.length()) {
      if (Character.isWhitespace(text.charAt(at))) {
        at++;
      } else if (beginsLineComment()) {
        while (at < text.length() && !Characters.endsLine(text.charAt(at))) {
          at++;
        }
      } else if (text.startsWith("/*", at) && !isRunByMySql()) {
        passComment();
      } else {
        return;
      }
    }
  }

  /** To MySQL, {@code 1--1} is 2. */
  private boolean beginsLineComment() {
    boolean dashes = text.startsWith("--", at);
    return flavor != Flavor.MYSQL
        ? dashes
        : text.charAt(at) == '#'
            || (dashes && (at + 2 == text.length() || text.charAt(at + 2) <= ' '));
  }

  private boolean isRunByMySql() {
    return flavor == Flavor.MYSQL && (text.startsWith("/*!", at) || text.startsWith("/*M!", at));
  }

  private void passComment() {
    boolean nests = flavor == Flavor.POSTGRESQL || flavor == Flavor.SQL_SERVER;
    at += 2;
    for (int depth = 1; depth > 0; ) {
      if (at >= text.length()) {
        throw new Unclosed();
      }
      int step = text.startsWith("*/", at) ? -1 : nests && text.startsWith("/*", at) ? 1 : 0;
      depth += step;
      at += step == 0 ? 1 : 2;
    }
  }
}
