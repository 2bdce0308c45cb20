package io.strait.node.cluster.process;

import io.strait.config.api.StatsPeriod;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The periods of STATS. Each has the counts since its baseline; days and hours are the node's. */
final class Periods {
  /** When the day and the hour began. */
  static Map<String, Long> at(ZonedDateTime now) {
    return Map.of(
        StatsPeriod.DAILY.name(),
            now.toLocalDate().atStartOfDay(now.getZone()).toInstant().toEpochMilli(),
        StatsPeriod.HOURLY.name(), now.truncatedTo(ChronoUnit.HOURS).toInstant().toEpochMilli());
  }

  static Map<String, Long> now() {
    return at(ZonedDateTime.now(ZoneId.systemDefault()));
  }

  /** The event by which LATEST begins anew. */
  static ProcessEvent reset(ProcessState state) {
    ProcessCommand.Stats earlier = state.baselines().get(StatsPeriod.LATEST.name());
    long began = Math.max(System.currentTimeMillis(), earlier == null ? 0 : earlier.since() + 1);
    return new ProcessEvent.Advanced(
        state.progress(), 0, List.of(), Map.of(StatsPeriod.LATEST.name(), began), state.counted());
  }

  /** In the order of the tables' names. {@code running} are the periods that are under way. */
  static ProcessCommand.Stats counts(ProcessState state, String period, Map<String, Long> running) {
    ProcessCommand.Stats baseline =
        state
            .baselinesFor(running)
            .getOrDefault(period, new ProcessCommand.Stats(0, List.of(), false, 0));
    Map<String, TableCounts> tables = new TreeMap<>(state.tables());
    baseline
        .tables()
        .forEach(earlier -> tables.merge(earlier.table(), earlier, TableCounts::minus));
    tables.values().removeIf(table -> baseline.since() > 0 && table.counts().isEmpty());
    return new ProcessCommand.Stats(
        state.transactions() - baseline.transactions(),
        List.copyOf(tables.values()),
        false,
        baseline.since());
  }

  private Periods() {}
}
