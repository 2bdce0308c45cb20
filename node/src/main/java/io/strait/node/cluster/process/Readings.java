package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.api.StatsPeriod;
import io.strait.node.support.run.Gauge;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Progress;
import io.strait.persistence.change.Tally;
import io.strait.persistence.journal.TextSeal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a process's stored state and its worker's gauge say together. */
final class Readings {
  private static final int TABLES_PER_ANSWER = 2000;

  /** What the worker has done since the last such events. */
  static List<ProcessEvent> advances(ProcessState state, @Nullable Worker worker) {
    if (worker == null) {
      return List.of();
    }
    Progress progress = requireNonNullElse(worker.gauge().read().progress(), state.progress());
    Gauge.Collected counts = worker.gauge().collect();
    Tally tally = counts.tally();
    List<ProcessEvent> events = new ArrayList<>();
    if (!progress.equals(state.progress())
        || !tally.tables().isEmpty()
        || tally.transactions() > 0) {
      events.add(
          new ProcessEvent.Advanced(
              progress,
              tally.transactions(),
              TableCounts.of(tally),
              Periods.now(),
              counts.counted()));
    }
    if (worker.gauge().reloadTaken() > state.reloadTaken()) {
      events.add(new ProcessEvent.TookReload(worker.gauge().reloadTaken()));
    }
    return events;
  }

  static ProcessReport report(
      String entityId, String node, ProcessState state, @Nullable Worker worker, TextSeal texts) {
    if (worker == null) {
      Phase phase =
          state.error() != null ? Phase.ABENDED : state.started() ? Phase.STARTING : Phase.STOPPED;
      return new ProcessReport(
          entityId,
          state.order(),
          phase,
          null,
          state.error() == null ? null : texts.open(state.error()),
          state.progress(),
          null,
          state.changes(),
          state.reloadTaken(),
          state.totals());
    }
    // First, so that a reload is never seen as taken beside the phase from before it.
    long reloadTaken = worker.gauge().reloadTaken();
    Gauge.Reading now = worker.gauge().read();
    return new ProcessReport(
        entityId,
        worker.order(),
        now.phase(),
        node,
        now.error(),
        requireNonNullElse(now.progress(), state.progress()),
        now.load(),
        state.changes() + now.uncollectedChanges(),
        reloadTaken,
        state.totals());
  }

  /** A page of the counts. */
  static ProcessCommand.Stats stats(ProcessState state, ProcessCommand.GetStats asked) {
    ProcessCommand.Stats all =
        Periods.counts(
            state, requireNonNullElse(asked.period(), StatsPeriod.TOTAL.name()), Periods.now());
    List<TableCounts> rest =
        all.tables().stream().filter(each -> each.table().compareTo(asked.after()) > 0).toList();
    List<TableCounts> page = rest.subList(0, Math.min(rest.size(), TABLES_PER_ANSWER));
    return new ProcessCommand.Stats(
        all.transactions(), page, page.size() < rest.size(), all.since());
  }

  private Readings() {}
}
