package io.strait.node.cluster.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.support.run.Progress;
import org.junit.jupiter.api.Test;

class LagTest {
  private static final long HOUR = 3_600_000;
  private static final long NOW = 100 * HOUR;

  private static Progress passed(long lag, long ago) {
    return new Progress("c", 1, 1, 1, lag, NOW - ago);
  }

  @Test
  void anExtractsLagGrowsOnceItFallsSilent() {
    assertThat(Lag.ofExtract(passed(4, 1500), 0, NOW)).isEqualTo(4);
    assertThat(Lag.ofExtract(passed(4, HOUR), 0, NOW)).isEqualTo(HOUR + 4);
    assertThat(Lag.ofExtract(Progress.NONE, NOW - HOUR, NOW)).isEqualTo(HOUR);
  }

  @Test
  void aReaderCountsTheTimeInItsTrailOnce() {
    assertThat(Lag.ofBusyReader(passed(HOUR, 10), NOW - HOUR, NOW)).isEqualTo(HOUR + 10);
    assertThat(Lag.ofBusyReader(passed(4, 9 * HOUR), NOW - HOUR, NOW)).isEqualTo(HOUR);
  }

  @Test
  void aReaderInheritsTheLagOfABacklogButNotOfYesterdays() {
    assertThat(Lag.ofBusyReader(passed(HOUR, 10), NOW - 5, NOW)).isEqualTo(HOUR + 5);
    assertThat(Lag.ofBusyReader(passed(HOUR, 24 * HOUR), NOW - 5, NOW)).isEqualTo(5);
  }
}
