package io.strait.node.cluster.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.support.run.Progress;
import java.util.List;
import java.util.Map;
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
  void countsAddUpAndDoNotReviveAnAbendedProcess() {
    ProcessEvent advance =
        new ProcessEvent.Advanced(
            new Progress("c", 9, 3, 0, 0),
            2,
            List.of(
                new TableCounts(
                    "s.t", Map.of("LOADED", 10L, "INSERTS", 1L, "UPDATES", 2L, "DELETES", 3L))));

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
