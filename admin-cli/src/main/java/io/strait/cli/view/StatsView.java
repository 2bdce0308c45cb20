package io.strait.cli.view;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.config.api.Reply;
import io.strait.config.api.StatsPeriod;
import io.strait.config.command.WatchCommands;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** STATS, in GoldenGate's words, which monitoring scripts look for. */
final class StatsView {
  private StatsView() {}

  static String of(List<Reply.ProcessStats> all, WatchCommands.Stats asked) {
    return all.isEmpty()
        ? ProcessViews.NONE
        : all.stream().map(stats -> process(stats, asked)).collect(joining("\n"));
  }

  private static String process(Reply.ProcessStats stats, WatchCommands.Stats asked) {
    var text =
        new StringBuilder(
            "Start of Statistics of "
                + stats.name()
                + ": "
                + Amounts.count(stats.transactions())
                + (stats.transactions() == 1 ? " transaction.\n\n" : " transactions.\n\n"));
    if (!asked.totalsOnly()) {
      stats
          .tables()
          .forEach(
              table ->
                  text.append(
                      block("Table " + Escapes.line(table.table()), List.of(table), stats, asked)));
    }
    if (asked.totalsOnly() || stats.tables().isEmpty()) {
      text.append(block("Cumulative totals for specified table(s)", stats.tables(), stats, asked));
    }
    return text + "End of Statistics.\n";
  }

  private static String block(
      String title,
      List<Reply.TableStats> tables,
      Reply.ProcessStats stats,
      WatchCommands.Stats asked) {
    var rows = new Table("", ">");
    ChronoUnit per = asked.per();
    double millis =
        Math.max(1, Duration.between(Instant.parse(stats.since()), Instant.now()).toMillis());
    counts(tables)
        .forEach(
            (name, count) -> {
              if (per == null) {
                rows.row("    Total " + name, Long.toString(count));
              } else {
                rows.row(
                    "    Total "
                        + name
                        + "/"
                        + per.name().toLowerCase(Locale.ROOT).replaceFirst("s$", ""),
                    String.format(
                        Locale.ROOT, "%.2f", count / millis * per.getDuration().toMillis()));
              }
            });
    String period = requireNonNullElse(stats.period(), StatsPeriod.TOTAL).name();
    return title
        + ":\n*** "
        + period.charAt(0)
        + period.substring(1).toLowerCase(Locale.ROOT)
        + " statistics since "
        + stats.since()
        + " ***\n"
        + rows
        + "\n";
  }

  /** GoldenGate's five are always there, and the others once they have happened. */
  private static Map<String, Long> counts(List<Reply.TableStats> tables) {
    Map<String, Long> counts = new LinkedHashMap<>();
    List.of("inserts", "updates", "deletes", "discards", "operations")
        .forEach(name -> counts.put(name, 0L));
    for (Reply.TableStats table : tables) {
      Stream.concat(
              Stream.of(
                  new Reply.Count("inserts", table.inserts()),
                  new Reply.Count("updates", table.updates()),
                  new Reply.Count("deletes", table.deletes()),
                  new Reply.Count("truncates", table.truncates()),
                  new Reply.Count(
                      "operations",
                      table.inserts() + table.updates() + table.deletes() + table.truncates()),
                  new Reply.Count("loaded", table.loaded())),
              table.others().stream())
          .filter(each -> each.count() != 0)
          .forEach(each -> counts.merge(each.name(), each.count(), Long::sum));
    }
    return counts;
  }
}
