package io.strait.cli.replicate;

import io.strait.cli.io.CliException;
import io.strait.cli.io.TextFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the options in {@code @file}, which are written as they would be typed in a shell. */
final class OptionFiles {
  private static final String QUOTED = "'[^']*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"";
  private static final Pattern PIECE =
      Pattern.compile(
          "(?s)(?<between>[\\h\\v\\uFEFF]++|\\\\\\h*+(?:\\R|\\z)|#\\V*+)|(?:"
              + QUOTED
              + "|[^\\h\\v'\"])++");
  private static final Pattern IN_QUOTES = Pattern.compile("(?s)" + QUOTED);

  static List<String> expand(List<String> args, Map<String, String> env) {
    return args.stream()
        .flatMap(
            arg ->
                arg.startsWith("@")
                    ? words(TextFiles.read(TextFiles.path(arg.substring(1), env)), arg.substring(1))
                        .stream()
                    : Stream.of(arg))
        .toList();
  }

  static List<String> words(String text, String file) {
    List<String> words = new ArrayList<>();
    Matcher piece = PIECE.matcher(text);
    for (int at = 0; at < text.length(); at = piece.end()) {
      if (!piece.region(at, text.length()).lookingAt()) {
        throw CliException.usage(
            file
                + ", line "
                + text.substring(0, at + 1).lines().count()
                + ": a quote is never closed; close it");
      } else if (piece.group("between") == null) {
        words.add(
            IN_QUOTES
                .matcher(piece.group())
                .replaceAll(quoted -> Matcher.quoteReplacement(unquoted(quoted.group()))));
      }
    }
    return words;
  }

  private static String unquoted(String quoted) {
    String inner = quoted.substring(1, quoted.length() - 1);
    return quoted.startsWith("'") ? inner : inner.replaceAll("\\\\([\"\\\\])", "$1");
  }

  private OptionFiles() {}
}
