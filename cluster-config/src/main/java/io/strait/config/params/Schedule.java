package io.strait.config.params;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Set;
import java.util.stream.Stream;

/** When a plan runs by itself. */
public sealed interface Schedule {
  /** The last of its times that is not after this one. */
  Instant latest(Instant now);

  /** At the multiples of the period since 1970, so every 15 minutes is on the quarter hours. */
  record Every(Duration period) implements Schedule {
    @Override
    public Instant latest(Instant now) {
      return Instant.ofEpochSecond(
          now.getEpochSecond() - now.getEpochSecond() % period.toSeconds());
    }
  }

  /**
   * Once on each day that is in either set, or on every day if both are empty. A time that the
   * clocks skip comes that much later.
   *
   * @param monthDays a day that a month lacks stands for its last
   */
  record At(LocalTime time, Set<DayOfWeek> weekdays, Set<Integer> monthDays, ZoneId zone)
      implements Schedule {
    @Override
    public Instant latest(Instant now) {
      return Stream.iterate(LocalDate.ofInstant(now, zone), day -> day.minusDays(1))
          .filter(this::isOn)
          .map(day -> day.atTime(time).atZone(zone).toInstant())
          .filter(due -> !due.isAfter(now))
          .findFirst()
          .orElseThrow();
    }

    private boolean isOn(LocalDate day) {
      return (weekdays.isEmpty() && monthDays.isEmpty())
          || weekdays.contains(day.getDayOfWeek())
          || monthDays.stream()
              .anyMatch(wanted -> Math.min(wanted, day.lengthOfMonth()) == day.getDayOfMonth());
    }
  }
}
