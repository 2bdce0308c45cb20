package io.strait.config.syntax;

import static io.strait.config.syntax.Characters.isCurlyQuote;
import static io.strait.config.syntax.Characters.isQuote;
import static io.strait.config.syntax.Characters.isSpace;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/**
 * Reads the values that follow keywords. Any text may be quoted; the kinds differ in where unquoted
 * text ends. Each takes the words for its error, such as "a port".
 */
public final class Values {
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private Values() {}

  /** A name or a host. */
  public static String word(Cursor in, String what) {
    return startsQuoted(in, what) ? in.quoted() : present(in, in.take(Characters::inWord), what);
  }

  public static long number(Cursor in, String what, long min, long max) {
    int start = in.nextOffset();
    String digits = in.take(Characters::inWord);
    if (digits.matches("[0-9]{1,18}")) {
      long value = Long.parseLong(digits);
      if (value >= min && value <= max) {
        return value;
      }
    }
    in.moveTo(start);
    throw in.expected(what, "give a whole number from " + min + " to " + max);
  }

  /** A count of units, up to a century. */
  public static Duration duration(Cursor in, ChronoUnit unit, long min) {
    String what = "a number of " + unit.name().toLowerCase(Locale.ROOT);
    return Duration.of(number(in, what, min, LONGEST.dividedBy(unit.getDuration())), unit);
  }

  /** A count and its unit, which may be cut short: {@code 5 MINS}. */
  public static Duration interval(Cursor in) {
    long count = number(in, "a count", 0, 1_000_000);
    String word =
        in.keyword(
            List.of(
                "SECONDS", "MINUTES", "HOURS", "DAYS", "SECOND", "SECS", "SEC", "S", "MINUTE",
                "MINS", "MIN", "HOUR", "DAY"));
    return Duration.of(
        count,
        switch (word.charAt(0)) {
          case 'S' -> ChronoUnit.SECONDS;
          case 'M' -> ChronoUnit.MINUTES;
          case 'H' -> ChronoUnit.HOURS;
          default -> ChronoUnit.DAYS;
        });
  }

  /** A replicat's tag, as lower-case hex digits in pairs. */
  public static String tag(Cursor in) {
    int start = in.nextOffset();
    String digits = word(in, "a tag").toLowerCase(Locale.ROOT);
    if (!digits.matches("[0-9a-f]{1,32}")) {
      throw in.error(start, "a tag is 1 to 32 hexadecimal digits; write one such as 01");
    }
    return digits.length() % 2 == 0 ? digits : "0" + digits;
  }

  /** A path in a parameter file. Backslashes are plain, and so is {@code --} in a folder's name. */
  public static String path(Cursor in, String what) {
    if (startsQuoted(in, what)) {
      return in.quoted();
    }
    int start = in.offset();
    int end = start;
    int comment = -1;
    for (char c = in.peek(); !endsValue(in, end) && c != ',' && c != ';'; c = in.charAt(++end)) {
      if (c == '/' || c == '\\') {
        comment = -1;
      } else if (comment < 0 && in.startsComment(end)) {
        comment = end;
      }
    }
    end = comment < 0 ? end : comment;
    return taken(in, in.charAt(end - 1) == '!' ? end - 1 : end, what);
  }

  /**
   * A URL, a user or a password: all up to a blank, {@code --} and {@code !} included. A comma or a
   * semicolon belongs to it unless it is the last character, or a comma before an option.
   */
  public static String raw(Cursor in, String what) {
    if (startsQuoted(in, what)) {
      return in.quoted();
    }
    int end = in.offset();
    while (!endsValue(in, end) && !separates(in, end)) {
      end++;
    }
    return taken(in, end, what);
  }

  /** A file of the client's, last in its command. It may hold blanks, as a shell drops quotes. */
  public static String fileName(Cursor in, String what) {
    if (startsQuoted(in, what)) {
      return in.quoted();
    }
    int start = in.offset();
    int end;
    do {
      raw(in, what);
      end = in.offset();
      in.skipBlanks();
    } while (in.peek() != ',' && in.hasMore());
    return in.source().text().substring(start, end);
  }

  private static boolean startsQuoted(Cursor in, String what) {
    if (!in.hasMore() || isCurlyQuote(in.peek())) {
      throw in.expected(what, "add it");
    }
    return isQuote(in.peek());
  }

  private static boolean endsValue(Cursor in, int offset) {
    return isSpace(in.charAt(offset)) || in.continues(offset);
  }

  private static boolean separates(Cursor in, int offset) {
    char c = in.charAt(offset);
    int next = offset + 1;
    while (c == ',' && Character.isLetter(in.charAt(next))) {
      next++;
    }
    boolean beforeOption = next > offset + 1 && Characters.isBlank(in.charAt(next));
    return (c == ',' || c == ';') && (beforeOption || endsValue(in, offset + 1));
  }

  private static String taken(Cursor in, int end, String what) {
    String value = in.source().text().substring(in.offset(), Math.max(in.offset(), end));
    in.moveTo(in.offset() + value.length());
    return present(in, value, what);
  }

  private static String present(Cursor in, String value, String what) {
    if (value.isEmpty()) {
      throw in.expected(what, "correct it");
    }
    return value;
  }

  /** A login's user, which may hold {@code @ : / #} but no comma. */
  public static String user(Cursor in) {
    if (startsQuoted(in, "a user")) {
      return in.quoted();
    }
    int end = in.offset();
    while (!endsValue(in, end) && in.charAt(end) != ',' && !separates(in, end)) {
      end++;
    }
    return taken(in, end, "a user");
  }
}
