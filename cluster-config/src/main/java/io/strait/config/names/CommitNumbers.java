package io.strait.config.names;

import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Commit numbers as Strait prints them, and as SQL Server, MySQL and MariaDB name a commit. */
public final class CommitNumbers {
  /** Two halves in hexadecimal, as in {@code 16/B374D848}. */
  public static final Pattern HALVES =
      Pattern.compile("([0-7]?\\p{XDigit}{1,7})/(\\p{XDigit}{1,8})");

  /** MariaDB's last GTID of each domain, or MySQL's set of all that were executed. */
  private static final Pattern GTIDS =
      Pattern.compile(
          "(?:(?:\\d{1,10}-\\d{1,10}-\\d{1,13}|\\p{XDigit}{8}-[\\p{XDigit}-]{27}(?::\\d{1,13}(?:-\\d{1,13})?){1,20}+)(?:,(?=.)|$)){1,200}+");

  private static final long PER_GTID = 1000;

  /** On MySQL and MariaDB, each move of an extract adds this to its later commit numbers. */
  public static final long ERA = 1_000_000_000_000_000L;

  /** Empty for any other text, also for a decimal number. */
  public static OptionalLong parse(String text) {
    Matcher halves = HALVES.matcher(text);
    if (GTIDS.matcher(text).matches()) {
      return ofGtids(text);
    }
    return halves.matches()
        ? OptionalLong.of(
            Long.parseLong(halves.group(1), 16) << 32 | Long.parseLong(halves.group(2), 16))
        : Lsn.parse(text);
  }

  /** That of the last of these transactions: a thousand times their count. */
  private static OptionalLong ofGtids(String text) {
    long count = 0;
    for (String part : text.split(",", -1)) {
      String[] ranges = part.split(":", -1);
      count += ranges.length == 1 ? Long.parseLong(part.substring(part.lastIndexOf('-') + 1)) : 0;
      for (int i = 1; i < ranges.length; i++) {
        String[] ends = ranges[i].split("-", -1);
        count += Long.parseLong(ends[ends.length - 1]) - Long.parseLong(ends[0]) + 1;
      }
    }
    return count < 0 || count > Long.MAX_VALUE / PER_GTID
        ? OptionalLong.empty()
        : OptionalLong.of(count * PER_GTID);
  }

  /** Whether the engine that a trail names so has its commit numbers from GTIDs. */
  public static boolean countGtidsOf(String engine) {
    return engine.equals("mysql");
  }

  /**
   * Of such an engine: what a position would be with all the moves that precede this commit. Empty
   * if it counts them already.
   */
  public static OptionalLong movedLike(long csn, long position) {
    return position / ERA < csn / ERA
        ? OptionalLong.of(csn / ERA * ERA + position % ERA)
        : OptionalLong.empty();
  }

  private CommitNumbers() {}
}
