package io.strait.node.api.commands;

import static java.util.stream.Collectors.joining;

import io.strait.config.api.Discards;
import io.strait.config.api.Reply;
import io.strait.config.command.WatchCommands;
import io.strait.config.names.Names;
import io.strait.node.cluster.process.Services;
import io.strait.node.support.fault.Words;
import io.strait.persistence.store.DiscardStore;
import io.strait.persistence.store.Reports;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Reports, the event log and discards. Those of a deleted process stay. */
final class Logs {
  private static final int PAGE_RECORDS = 5000;
  private static final int PAGE_CHARS = 4 << 20;

  private final Services services;
  private final Reports reports;
  private final DiscardStore discards;

  Logs(Services services) {
    this.services = services;
    reports = new Reports(services.journal());
    discards = new DiscardStore(services.journal());
  }

  void register(Handlers handlers) {
    handlers.on(WatchCommands.ViewReport.class, (view, context) -> report(view.name()));
    handlers.on(WatchCommands.ViewEvents.class, (view, context) -> events(view.lines()));
    handlers.on(WatchCommands.ViewDiscard.class, (view, context) -> discards(view));
    handlers.on(
        WatchCommands.PurgeDiscard.class, (purge, context) -> purge(purge.name(), purge.through()));
  }

  private Reply report(String name) {
    List<Reports.Line> lines = reports.read(name);
    if (lines.isEmpty() && !name.equals(Names.MANAGER)) {
      services.catalog().read().group(name);
    }
    return new Reply.Text(
        lines.stream().map(line -> time(line.at()) + "  " + line.text() + "\n").collect(joining()));
  }

  private Reply events(int lines) {
    return new Reply.Text(
        reports.latest(lines).stream()
            .map(line -> time(line.at()) + "  " + line.subject() + ": " + line.text() + "\n")
            .collect(joining()));
  }

  private Reply discards(WatchCommands.ViewDiscard view) {
    String name = view.name();
    long total = total(name);
    long after = view.last() == 0 ? view.after() : discards.lineBeforeLatest(name, view.last());
    List<Discards.Item> page =
        discards.after(name, after, PAGE_RECORDS, PAGE_CHARS).stream()
            .map(each -> new Discards.Item(each.line(), time(each.at()), each.text()))
            .toList();
    boolean more =
        !page.isEmpty() && page.get(page.size() - 1).number() < discards.lineBeforeLatest(name, 0);
    return new Discards(name, total, page, more);
  }

  private Reply purge(String name, long through) {
    total(name);
    String line = Words.count(discards.purge(name, through), "discarded record") + " deleted.";
    services.report(name, line);
    return Results.of(line);
  }

  /** Fails for a name that no process has had. */
  private long total(String name) {
    long total = discards.total(name).records();
    if (total == 0 && reports.read(name).isEmpty()) {
      services.catalog().read().group(name);
    }
    return total;
  }

  private static String time(Instant at) {
    return at.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
