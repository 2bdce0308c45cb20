package io.strait.node.cluster.process;

import io.strait.node.support.run.Progress;
import io.strait.persistence.change.Tally;
import io.strait.persistence.format.Wire;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a process's events come to.
 *
 * <p>Stopped, running or abended goes to running on Started and to stopped on Stopped. Only running
 * goes to abended.
 *
 * @param order the number of the last order that it took
 * @param error why it abended, sealed as the journal's texts are; null unless it has
 * @param baselines the counts as they stood when each period of STATS began, by its name
 * @param counted how far the counts reach
 */
public record ProcessState(
    long order,
    boolean started,
    @Nullable String error,
    Progress progress,
    long transactions,
    long changes,
    Map<String, TableCounts> tables,
    long reloadTaken,
    long discards,
    long abends,
    Map<String, ProcessCommand.Stats> baselines,
    Map<String, Progress> counted)
    implements Wire {

  static final ProcessState NEW =
      new ProcessState(0, false, null, Progress.NONE, 0, 0, Map.of(), 0, 0, 0, Map.of(), Map.of());

  boolean shouldRun() {
    return started && error == null;
  }

  Totals totals() {
    return new Totals(transactions, changes, discards, abends);
  }

  ProcessState after(ProcessEvent event) {
    if (event instanceof ProcessEvent.Started start) {
      return withCountsKept(start.order(), true, null, reloadTaken, abends);
    } else if (event instanceof ProcessEvent.Stopped stop) {
      return withCountsKept(stop.order(), false, null, reloadTaken, abends);
    } else if (event instanceof ProcessEvent.Abended abend) {
      return withCountsKept(order, started, abend.error(), reloadTaken, abends + 1);
    } else if (event instanceof ProcessEvent.TookReload took) {
      return withCountsKept(order, started, error, took.id(), abends);
    }
    ProcessEvent.Advanced advance = (ProcessEvent.Advanced) event;
    Map<String, TableCounts> sums = new TreeMap<>(tables);
    advance.tables().forEach(more -> sums.merge(more.table(), more, TableCounts::plus));
    return new ProcessState(
        order,
        started,
        error,
        advance.to(),
        transactions + advance.transactions(),
        changes + advance.tables().stream().mapToLong(TableCounts::changes).sum(),
        sums,
        reloadTaken,
        discards + advance.tables().stream().mapToLong(more -> more.of(Tally.Kind.DISCARDED)).sum(),
        abends,
        baselinesFor(advance.periods()),
        advance.counted());
  }

  /** With a new one for each of these periods that has begun since. */
  Map<String, ProcessCommand.Stats> baselinesFor(Map<String, Long> periods) {
    Map<String, ProcessCommand.Stats> all = new TreeMap<>(baselines);
    periods.forEach(
        (period, began) ->
            all.compute(
                period,
                (same, earlier) ->
                    earlier != null && earlier.since() >= began
                        ? earlier
                        : new ProcessCommand.Stats(
                            transactions, List.copyOf(tables.values()), false, began)));
    return all;
  }

  private ProcessState withCountsKept(
      long order, boolean started, @Nullable String error, long reloadTaken, long abends) {
    return new ProcessState(
        order,
        started,
        error,
        progress,
        transactions,
        changes,
        tables,
        reloadTaken,
        discards,
        abends,
        baselines,
        counted);
  }
}
