package io.strait.cli.view;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers as people read them, the same in every locale. */
public final class Amounts {
  private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private Amounts() {}

  public static String count(long count) {
    var digits = new StringBuilder(Long.toString(count));
    for (int at = digits.length() - 3; at > (count < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** {@code 01:02:03.004}: GoldenGate's form, with milliseconds. */
  static @Nullable String lag(@Nullable Long millis) {
    if (millis == null) {
      return null;
    }
    Duration lag = Duration.ofMillis(Math.max(0, millis));
    return String.format(
        Locale.ROOT,
        "%02d:%02d:%02d.%03d",
        lag.toHours(),
        lag.toMinutesPart(),
        lag.toSecondsPart(),
        lag.toMillisPart());
  }

  /** {@code 01:02:03}. */
  static @Nullable String age(@Nullable Long millis) {
    String lag = lag(millis);
    return lag == null ? null : lag.substring(0, lag.lastIndexOf('.'));
  }

  static String bytes(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
    return String.format(
        Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, power), UNITS.get(power - 1));
  }
}
