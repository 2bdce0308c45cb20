package io.strait.node.support.fault;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Locale;

/** Small pieces of messages. */
public final class Words {
  private static final int MOST_LISTED = 5;

  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s", number, number == 1 ? noun : plural(noun));
  }

  private static String plural(String noun) {
    return noun.replaceFirst("(?<=[^aeiou])y$", "ie").replaceFirst("x$", "xe") + "s";
  }

  /** "2 tables (a, b)"; of many, only the first few are named. */
  public static String some(Collection<?> items, String noun) {
    return count(items.size(), noun)
        + items.stream()
            .limit(MOST_LISTED)
            .map(String::valueOf)
            .collect(joining(", ", " (", items.size() > MOST_LISTED ? ", ...)" : ")"));
  }

  public static String size(long bytes) {
    return bytes >= 10L << 30
        ? (bytes >> 30) + " GiB"
        : bytes >= 1 << 20 ? (bytes >> 20) + " MiB" : (bytes >> 10) + " KiB";
  }

  private Words() {}
}
