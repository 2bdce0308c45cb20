package io.strait.cli.replicate;

import io.strait.cli.io.CliException;
import io.strait.cli.io.TextFiles;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Fetches a password from where no process list and no shell history shows it. */
final class Passwords {
  /** The place is {@code env:NAME}, {@code file:PATH} or {@code prompt}. */
  @SuppressWarnings("SystemConsoleNull") // the launcher picks the console that is null for a pipe
  static String read(String option, String place, Map<String, String> env) {
    String[] parts = place.split(":", 2);
    String kind = parts[0].toLowerCase(Locale.ROOT);
    if (parts.length == 2 && kind.equals("env")) {
      return Optional.ofNullable(env.get(parts[1]))
          .orElseThrow(
              () ->
                  CliException.usage(
                      option
                          + " names the variable "
                          + parts[1]
                          + ", which is not set; export it"));
    } else if (parts.length == 2 && kind.equals("file")) {
      List<String> lines =
          TextFiles.read(TextFiles.path(parts[1], env))
              .lines()
              .filter(line -> !line.isBlank())
              .toList();
      if (lines.size() != 1) {
        throw CliException.usage(
            parts[1] + " has " + lines.size() + " lines; put only the password there");
      }
      return lines.get(0);
    } else if (!place.equalsIgnoreCase("prompt")) {
      throw CliException.usage(
          option + " takes env:NAME, file:PATH or prompt, and never the password itself");
    }
    char[] typed = System.console() == null ? null : System.console().readPassword("%s: ", option);
    if (typed == null) {
      throw CliException.usage(option + " prompt needs a terminal; use env:NAME or file:PATH");
    }
    return new String(typed);
  }

  private Passwords() {}
}
