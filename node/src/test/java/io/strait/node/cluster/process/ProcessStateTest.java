package io.strait.node.cluster.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.StatsPeriod;
import io.strait.node.support.run.Progress;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProcessStateTest {
  private static final ProcessState RUNNING = ProcessState.NEW.after(new ProcessEvent.Started(1));
  private static final ProcessState ABENDED = RUNNING.after(new ProcessEvent.Abended("why"));

  @Test
  void fromEveryStateAnOrderDecidesAndClearsTheError() {
    for (ProcessState state : List.of(ProcessState.NEW, RUNNING, ABENDED)) {
      assertThat(state.after(new ProcessEvent.Started(2)))
          .matches(ProcessState::shouldRun)
          .extracting(ProcessState::order)
          .isEqualTo(2L);
      assertThat(state.after(new ProcessEvent.Stopped(2)))
          .matches(next -> !next.shouldRun() && next.error() == null);
    }
  }

  @Test
  void aPeriodHasTheCountsSinceItBeganInTheNodesZone() {
    ZonedDateTime evening = ZonedDateTime.parse("2031-03-14T22:59:00+05:45[Asia/Kathmandu]");
    ProcessState state = inserted(inserted(RUNNING, evening, 1), evening.plusMinutes(2), 10);
    state = inserted(state.after(Periods.reset(state)), evening.plusMinutes(3), 100);

    assertThat(inserts(state, evening.plusMinutes(4))).containsExactly(111L, 111L, 110L, 100L);
    assertThat(inserts(state, evening.plusMinutes(62))).containsExactly(111L, 0L, 0L, 100L);
    assertThat(inserts(inserted(state, evening.plusDays(2), 1000), evening.plusDays(2)))
        .containsExactly(1111L, 1000L, 1000L, 1100L);
  }

  private static ProcessState inserted(ProcessState state, ZonedDateTime at, long rows) {
    return state.after(
        new ProcessEvent.Advanced(
            Progress.NONE,
            1,
            List.of(new TableCounts("s.t", Map.of("INSERTS", rows))),
            Periods.at(at),
            Map.of()));
  }

  private static List<Long> inserts(ProcessState state, ZonedDateTime at) {
    return Stream.of(StatsPeriod.values())
        .map(
            period ->
                Periods.counts(state, period.name(), Periods.at(at)).tables().stream()
                    .mapToLong(TableCounts::changes)
                    .sum())
        .toList();
  }

  @Test
  void countsAddUpAndDoNotReviveAnAbendedProcess() {
    ProcessEvent advance =
        new ProcessEvent.Advanced(
            new Progress("c", 9, 3, 0, 0),
            2,
            List.of(
                new TableCounts(
                    "s.t", Map.of("LOADED", 10L, "INSERTS", 1L, "UPDATES", 2L, "DELETES", 3L))),
            Map.of(),
            Map.of());

    ProcessState state = ABENDED.after(advance).after(advance);

    assertThat(state.shouldRun()).isFalse();
    assertThat(state.transactions()).isEqualTo(4);
    assertThat(state.changes()).isEqualTo(12);
    assertThat(state.tables())
        .containsEntry(
            "s.t",
            new TableCounts(
                "s.t", Map.of("LOADED", 20L, "INSERTS", 2L, "UPDATES", 4L, "DELETES", 6L)));
  }
}
