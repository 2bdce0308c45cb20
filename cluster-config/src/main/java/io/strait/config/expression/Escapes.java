package io.strait.config.expression;

import io.strait.config.InputException;
import java.nio.charset.StandardCharsets;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The escapes in a literal: hexadecimal, Unicode, octal, and a doubled backslash. */
final class Escapes {
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:\\\\|x\\p{XDigit}{2}|u\\p{XDigit}{4}|[0-3][0-7]{2})");

  private Escapes() {}

  /** Any other backslash stands for itself. */
  static String resolve(String literal) {
    String text = ESCAPE.matcher(literal).replaceAll(e -> Matcher.quoteReplacement(meaning(e)));
    if (!StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
      throw new InputException("this text holds half of a surrogate pair; add the other half");
    }
    return text;
  }

  private static String meaning(MatchResult match) {
    String escape = match.group();
    return switch (escape.charAt(1)) {
      case '\\' -> "\\";
      case 'x', 'u' -> Character.toString(Integer.parseInt(escape.substring(2), 16));
      default -> Character.toString(Integer.parseInt(escape.substring(1), 8));
    };
  }
}
