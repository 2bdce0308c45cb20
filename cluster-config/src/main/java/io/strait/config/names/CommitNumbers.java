package io.strait.config.names;

import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Commit numbers as Strait prints them, and as SQL Server does. */
public final class CommitNumbers {
  /** Two halves in hexadecimal, as in {@code 16/B374D848}. */
  public static final Pattern HALVES =
      Pattern.compile("([0-7]?\\p{XDigit}{1,7})/(\\p{XDigit}{1,8})");

  /** Empty for any other text, also for a decimal number. */
  public static OptionalLong parse(String text) {
    Matcher halves = HALVES.matcher(text);
    return halves.matches()
        ? OptionalLong.of(
            Long.parseLong(halves.group(1), 16) << 32 | Long.parseLong(halves.group(2), 16))
        : Lsn.parse(text);
  }

  private CommitNumbers() {}
}
