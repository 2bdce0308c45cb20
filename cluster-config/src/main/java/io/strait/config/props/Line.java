package io.strait.config.props;

import io.strait.config.InputException;
import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Source;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One key and its value, in the syntax of Java's properties. The value is trimmed, unless it is
 * written as {@code CDATA[…]}.
 */
record Line(Source source, int offset, int valueOffset, String key, String value) {
  private static final Pattern CDATA = Pattern.compile("(?is)CDATA\\[(.*)]");

  static List<Line> read(Source source) {
    String text = source.text();
    List<Line> lines = new ArrayList<>();
    for (int start = 0; start < text.length(); start++) {
      char first = text.charAt(start);
      if (!Characters.isSpace(first)) {
        boolean comment = first == '#' || first == '!';
        int end = end(text, start, !comment);
        if (!comment) {
          lines.add(of(source, start, end));
        }
        start = end;
      }
    }
    return lines;
  }

  private static int end(String text, int start, boolean continues) {
    int at = start;
    for (; at < text.length() && !Characters.endsLine(text.charAt(at)); at++) {
      if (continues && text.charAt(at) == '\\') {
        at += text.startsWith("\r\n", at + 1) ? 2 : 1;
      }
    }
    return Math.min(at, text.length());
  }

  /** Java knows three blanks; the others that editors put in must not become part of the key. */
  private static Line of(Source source, int start, int end) {
    String text = source.text();
    int at = start;
    while (at < end && !Characters.isSpace(text.charAt(at)) && !separates(text.charAt(at))) {
      at++;
    }
    String key = text.substring(start, at);
    at = pastBlanks(text, at, end);
    int valueStart = at < end && separates(text.charAt(at)) ? pastBlanks(text, at + 1, end) : at;
    var unescaped = new Properties();
    try {
      unescaped.load(new StringReader("value=" + text.substring(valueStart, end)));
    } catch (IOException | IllegalArgumentException malformed) {
      throw source.error(
          valueStart, "\\u needs four hexadecimal digits; write a backslash as \\\\");
    }
    String value = unescaped.getProperty("value");
    int last = value.length();
    while (last > 0 && Characters.isSpace(value.charAt(last - 1))) {
      last--;
    }
    Matcher kept = CDATA.matcher(value.substring(0, last));
    return new Line(
        source, start, valueStart, key, kept.matches() ? kept.group(1) : value.substring(0, last));
  }

  private static boolean separates(char c) {
    return c == '=' || c == ':';
  }

  private static int pastBlanks(String text, int from, int end) {
    int at = from;
    while (at < end && Characters.isBlank(text.charAt(at))) {
      at++;
    }
    return at;
  }

  boolean is(String name) {
    return key.equalsIgnoreCase(name);
  }

  boolean startsWith(String prefix) {
    return key.regionMatches(true, 0, prefix, 0, prefix.length());
  }

  InputException error(String causeAndRemedy) {
    return source.error(offset, causeAndRemedy);
  }

  /** The value is not shown, since a password may have been typed on the wrong line. */
  InputException expected(String what) {
    boolean comment = value.matches("(?s).*\\s[#!].*");
    return source.error(
        valueOffset,
        key + " takes " + what + (comment ? "; a comment needs a line of its own" : ""));
  }

  @Override
  public String toString() {
    return key;
  }
}
