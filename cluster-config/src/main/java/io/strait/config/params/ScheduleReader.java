package io.strait.config.params;

import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Reads what follows SCHEDULE. */
final class ScheduleReader {
  private static final Options OPTIONS = Options.of("ON", "TIMEZONE");

  private ScheduleReader() {}

  static Schedule read(Cursor in) {
    boolean every = in.keyword(List.of("EVERY", "AT")).equals("EVERY");
    int start = in.nextOffset();
    if (every) {
      Duration period = Values.interval(in);
      if (period.isZero()) {
        throw in.error(start, "the period is at least 1 second; change it");
      }
      return new Schedule.Every(period);
    }
    LocalTime time = timeOfDay(in);
    Set<DayOfWeek> weekdays = EnumSet.noneOf(DayOfWeek.class);
    Set<Integer> monthDays = new TreeSet<>();
    ZoneId zone = ZoneOffset.UTC;
    while (in.hasMore()) {
      if (OPTIONS.next(in).equals("TIMEZONE")) {
        zone = zone(in);
        continue;
      }
      do {
        if (in.hasMore() && Character.isDigit(in.peek())) {
          monthDays.add((int) Values.number(in, "a day of the month", 1, 31));
        } else {
          weekdays.add(weekday(in));
        }
      } while (in.hasMore() && !OPTIONS.knows(in.peekKeyword()));
    }
    return new Schedule.At(time, weekdays, monthDays, zone);
  }

  static LocalTime timeOfDay(Cursor in) {
    int start = in.nextOffset();
    String time = Values.word(in, "a time of day");
    if (!time.matches("([01]?[0-9]|2[0-3]):[0-5][0-9]")) {
      throw in.error(start, "this is no time of day; write one from 00:00 to 23:59");
    }
    return LocalTime.parse(time.length() == 4 ? "0" + time : time);
  }

  static DayOfWeek weekday(Cursor in) {
    for (DayOfWeek day : DayOfWeek.values()) {
      if (in.accept(day.name()) || in.accept(day.name().substring(0, 3))) {
        return day;
      }
    }
    throw in.expected("a day", "write MON to SUN, or 1 to 31");
  }

  private static ZoneId zone(Cursor in) {
    int start = in.nextOffset();
    String name = Values.word(in, "a time zone");
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(name::equalsIgnoreCase)
              .findFirst()
              .orElse(name));
    } catch (DateTimeException unknown) {
      throw in.error(start, "there is no such time zone; write one such as Europe/Paris or UTC");
    }
  }
}
