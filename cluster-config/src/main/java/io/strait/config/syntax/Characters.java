package io.strait.config.syntax;

/** The classes of character that parameter files and commands share. */
public final class Characters {
  private Characters() {}

  public static boolean endsLine(char c) {
    return c == '\n' || c == '\r';
  }

  /** Also what editors and web pages add unseen: a no-break space, a byte-order mark, Ctrl-Z. */
  public static boolean isBlank(char c) {
    return !endsLine(c)
        && (Character.isWhitespace(c)
            || Character.isSpaceChar(c)
            || c == '\uFEFF'
            || c == '\u200B'
            || c == '\u001A');
  }

  public static boolean isSpace(char c) {
    return endsLine(c) || isBlank(c);
  }

  public static boolean isQuote(char c) {
    return c == '\'' || c == '"';
  }

  /** The quotes that word processors put in place of straight ones. */
  public static boolean isCurlyQuote(char c) {
    return c >= '\u2018' && c <= '\u201F';
  }

  /** Part of a keyword, a number, a host or the name of a process or connection. */
  public static boolean inWord(char c) {
    return !isSpace(c) && !isQuote(c) && ",;()!&=".indexOf(c) < 0;
  }

  /** Part of an unquoted schema or table name. */
  public static boolean inIdentifier(char c) {
    if (c < 0x80) {
      return Character.isLetterOrDigit(c) || "_$#@-*?".indexOf(c) >= 0;
    }
    return !isSpace(c)
        && !isCurlyQuote(c)
        && !Character.isISOControl(c)
        && Character.getType(c) != Character.FORMAT;
  }
}
