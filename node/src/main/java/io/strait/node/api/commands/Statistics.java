package io.strait.node.api.commands;

import io.strait.config.api.Reply;
import io.strait.config.api.StatsPeriod;
import io.strait.config.command.WatchCommands;
import io.strait.config.names.NamePattern;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.ProcessCommand;
import io.strait.node.cluster.process.TableCounts;
import io.strait.persistence.change.Tally;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** STATS. */
final class Statistics {
  private static final Set<Tally.Kind> WITH_FIELDS =
      EnumSet.of(
          Tally.Kind.LOADED,
          Tally.Kind.INSERTS,
          Tally.Kind.UPDATES,
          Tally.Kind.DELETES,
          Tally.Kind.TRUNCATES);

  private final Incarnation.Joined node;

  Statistics(Incarnation.Joined node) {
    this.node = node;
  }

  void register(Handlers handlers) {
    handlers.on(WatchCommands.Stats.class, (stats, context) -> run(stats));
  }

  private Reply run(WatchCommands.Stats asked) {
    List<Group> groups = node.services().catalog().read().select(asked.processes());
    if (asked.resets()) {
      groups.forEach(node.processes()::resetStats);
    }
    return new Reply.Statistics(
        groups.stream()
            .flatMap(
                group -> asked.periods().stream().map(period -> of(group, period, asked.tables())))
            .toList());
  }

  private Reply.ProcessStats of(Group group, StatsPeriod period, NamePattern tables) {
    ProcessCommand.Stats stats = node.processes().stats(group, period);
    return new Reply.ProcessStats(
        group.name(),
        Instant.ofEpochMilli(Math.max(group.addedAt(), stats.since()))
            .truncatedTo(ChronoUnit.SECONDS)
            .toString(),
        stats.transactions(),
        stats.tables().stream()
            .filter(counts -> tables.matches(counts.table().replace("\"", "")))
            .map(Statistics::of)
            .toList(),
        period);
  }

  private static Reply.TableStats of(TableCounts counts) {
    return new Reply.TableStats(
        counts.table(),
        counts.of(Tally.Kind.LOADED),
        counts.of(Tally.Kind.INSERTS),
        counts.of(Tally.Kind.UPDATES),
        counts.of(Tally.Kind.DELETES),
        counts.of(Tally.Kind.TRUNCATES),
        Stream.of(Tally.Kind.values())
            .filter(kind -> !WITH_FIELDS.contains(kind) && counts.of(kind) != 0)
            .map(kind -> new Reply.Count(name(kind), counts.of(kind)))
            .toList());
  }

  /** GoldenGate's word, where it has one. */
  private static String name(Tally.Kind kind) {
    return switch (kind) {
      case DISCARDED -> "discards";
      case IGNORED -> "ignores";
      default -> kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    };
  }
}
