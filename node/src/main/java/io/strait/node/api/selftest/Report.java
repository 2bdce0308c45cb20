package io.strait.node.api.selftest;

import java.io.PrintStream;
import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;

/** Prints each result as it is known. It is made to be sent in, so it has no URL. */
final class Report {
  private static final String LINE = "%-8s%s%n";
  private static final int WIDTH = 100;

  /** Any but the examples that remedies give. */
  private static final Pattern URL =
      Pattern.compile("(jdbc:\\w+:)(?!\\S*//host:|[,.]?(?:\\s|$))\\S+");

  private final PrintStream out;

  private final long began = System.nanoTime();
  private long lastResultAt = began;
  private int passed;
  private int failed;
  private int notRun;
  private volatile boolean isInterrupted;

  Report(PrintStream out) {
    this.out = out;
  }

  void say(String text) {
    out.println(withoutPlaces(text));
  }

  /** A heading, and its items over as many lines as they need. */
  void list(String heading, Collection<String> items) {
    StringBuilder line = new StringBuilder(heading + ":");
    for (String item : items) {
      if (line.length() + item.length() > WIDTH) {
        say(line.toString());
        line = new StringBuilder(" ");
      }
      line.append(' ').append(item).append(';');
    }
    if (!items.isEmpty()) {
      say(line.substring(0, line.length() - 1));
    }
  }

  void pass(String check, String detail) {
    passed++;
    out.printf(LINE, "ok", check + ": " + detail + " (" + secondsSince(lastResultAt) + ")");
    lastResultAt = System.nanoTime();
  }

  /** An interruption makes the check that is under way fail, which says nothing of Strait. */
  void fail(String check, String why) {
    if (!isInterrupted) {
      failAnyway(check, why);
    }
  }

  void failAnyway(String check, String why) {
    failed++;
    explain("FAILED", check, why);
  }

  void skip(String check, String why) {
    if (!isInterrupted) {
      notRun++;
      explain("not run", check, why);
    }
  }

  void interrupt() {
    isInterrupted = true;
  }

  boolean isInterrupted() {
    return isInterrupted;
  }

  boolean hasPassed() {
    return failed + notRun == 0 && !isInterrupted;
  }

  void conclude() {
    say(
        (isInterrupted ? "INTERRUPTED" : hasPassed() ? "PASSED" : "FAILED")
            + ": "
            + passed
            + " ok, "
            + failed
            + " failed, "
            + notRun
            + " not run, in "
            + secondsSince(began)
            + ".");
  }

  private void explain(String outcome, String check, String why) {
    out.printf(LINE, outcome, check);
    withoutPlaces(why).lines().forEach(line -> out.printf(LINE, "", "  " + line));
    lastResultAt = System.nanoTime();
  }

  private static String withoutPlaces(String text) {
    return URL.matcher(text).replaceAll("$1...");
  }

  private static String secondsSince(long nanos) {
    return String.format(Locale.ROOT, "%.1f s", (System.nanoTime() - nanos) / 1e9);
  }
}
