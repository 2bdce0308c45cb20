package io.strait.config.api;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The history of runs, the oldest first. A load plan's steps follow its run. */
public record Runs(List<Run> runs) implements Reply.Worded {
  /**
   * One run.
   *
   * @param step the step of a load plan's run; null for a run of its own
   * @param status RUNNING, DONE, FAILED or STOPPED
   * @param started in ISO 8601
   * @param millis so far, if it is running
   */
  public record Run(
      String id,
      String name,
      @Nullable String step,
      String status,
      String started,
      long millis,
      long inserted,
      long updated,
      long deleted,
      long rejected,
      @Nullable String error) {}

  private static final String LINE = "%-20s  %-24s  %-7s  %10s  %10s  %10s  %10s  %10s";

  @Override
  public String asText() {
    if (runs.isEmpty()) {
      return "No runs.";
    }
    var text = new StringJoiner("\n");
    text.add(
        LINE.formatted(
            "Started", "Name", "Status", "Seconds", "Inserted", "Updated", "Deleted", "Rejected"));
    for (Run run : runs) {
      text.add(
          LINE.formatted(
              run.started(),
              run.step() == null ? run.name() : "  " + run.step(),
              run.status(),
              String.format(Locale.ROOT, "%.1f", run.millis() / 1000.0),
              run.inserted(),
              run.updated(),
              run.deleted(),
              run.rejected()));
      if (run.error() != null) {
        text.add("    " + run.error());
      }
    }
    return text.toString();
  }
}
