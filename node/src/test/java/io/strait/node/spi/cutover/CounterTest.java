package io.strait.node.spi.cutover;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CounterTest {
  @ParameterizedTest
  @CsvSource({
    "1, 8, 3, 9",
    "2, 8, 5, 9",
    "2, 9, 5, 11",
    "10, 2, 41, 11",
    "-1, -4, 0, -5",
    "-2, -8, -1, -9",
    "-2, -9, -1, -11",
    "-10, 25, 3, 23"
  })
  void aCounterPassesAValueWithinItsOwnSeries(
      long step, BigInteger value, BigInteger member, BigInteger next) {
    assertThat(Counter.Range.unbounded(step).beyond(value, member)).isEqualTo(next);
  }
}
