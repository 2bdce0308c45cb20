package io.strait.node.replication.transform.expression;

import io.strait.config.expression.DatePattern.Descriptor;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;

/**
 * A date format that is one number.
 *
 * @param micros the length of its unit
 * @param atEpoch its value at the start of 1970
 */
record DateCounts(long micros, long atEpoch) {
  static final long JULIAN_MICROS_AT_EPOCH = 210_866_760_000_000_000L;
  private static final long DAY = 86_400_000_000L;

  static DateCounts of(Descriptor descriptor) {
    return switch (descriptor) {
      case JTS, JTSGMT, JTSLCT -> new DateCounts(1, JULIAN_MICROS_AT_EPOCH);
      case JUL -> new DateCounts(DAY, 2_440_588);
      // Hundredths of a second from the last day of 1974, 1,825 days into the epoch.
      case TTS -> new DateCounts(10_000, -1825 * (DAY / 10_000));
      case C, CDATA -> new DateCounts(1_000_000, 0);
      default -> throw new IllegalArgumentException(descriptor + " is not a count");
    };
  }

  LocalDateTime read(Value count) {
    BigDecimal sinceEpoch =
        count.number().subtract(BigDecimal.valueOf(atEpoch)).multiply(BigDecimal.valueOf(micros));
    try {
      return Moments.EPOCH.plus(
          sinceEpoch.setScale(0, RoundingMode.FLOOR).longValueExact(), ChronoUnit.MICROS);
    } catch (ArithmeticException outOfRange) {
      throw new InvalidValue(count, "is not in the calendar");
    }
  }

  /** The year has four digits, so that nothing overflows. */
  long write(LocalDateTime moment) {
    long sinceEpoch =
        ChronoUnit.MICROS.between(Moments.EPOCH, moment.truncatedTo(ChronoUnit.MICROS));
    return Math.floorDiv(sinceEpoch, micros) + atEpoch;
  }
}
