package io.strait.node.connector.jdbc.types;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.spi.value.Misfit;
import io.strait.node.spi.value.Numbers;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Dates and timestamps stay text, so that no calendar, time zone or driver gets to adjust them, and
 * what only MySQL takes for a date passes too.
 */
public final class Moments {
  private static final int DATE_LENGTH = "0000-00-00".length();
  private static final int WHOLE_SECONDS_LENGTH = "0000-00-00 00:00:00".length();

  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)(?:[ T:](\\d\\d:\\d\\d)(:\\d\\d)?(?:\\.(\\d{0,30}?)0*)?"
              + " ?(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");

  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  /** {@code 2021-03-14 02:30:00.5}: in UTC if the text has a zone, with no zero at the end. */
  static String timestamp(String text, int scale) {
    Matcher parts = partsOf(text, scale);
    String zone = parts.group(5);
    return (zone == null || zone.equals("+00") ? seconds(parts) : inUtc(seconds(parts), zone))
        + fraction(parts);
  }

  /** {@code 2021-03-14 02:30:00.5-05:00}. A text with no zone is in UTC. */
  static String withOffset(String text, int scale) {
    Matcher parts = partsOf(text, scale);
    try {
      String offset = ZoneOffset.of(requireNonNullElse(parts.group(5), "Z")).getId();
      return seconds(parts) + fraction(parts) + offset.replace("Z", "+00:00");
    } catch (DateTimeException e) {
      throw new Misfit("it is no moment of the calendar");
    }
  }

  private static Matcher partsOf(String text, int scale) {
    Matcher parts = MOMENT.matcher(text.strip());
    if (!parts.matches()) {
      throw new Misfit("it is no date from the years 0 to 9999");
    } else if (requireNonNullElse(parts.group(4), "").length() > scale) {
      throw new Misfit("its seconds would be rounded");
    }
    return parts;
  }

  private static String seconds(Matcher parts) {
    return parts.group(1)
        + " "
        + requireNonNullElse(parts.group(2), "00:00")
        + requireNonNullElse(parts.group(3), ":00");
  }

  private static String fraction(Matcher parts) {
    String digits = requireNonNullElse(parts.group(4), "");
    return digits.isEmpty() ? "" : "." + digits;
  }

  /** The same for a source's own wall clock, which nearly always has that form already. */
  static String wallClock(String text, int scale) {
    int fraction = text.length() - WHOLE_SECONDS_LENGTH - 1;
    char last = text.isEmpty() ? ' ' : text.charAt(text.length() - 1);
    boolean ready =
        (fraction == -1 || (fraction > 0 && fraction <= scale && last > '0' && last <= '9'))
            && text.charAt(4) == '-';
    return ready ? text : timestamp(text, scale);
  }

  static String date(String text) {
    String moment = timestamp(text, 0);
    if (!moment.endsWith(" 00:00:00")) {
      throw new Misfit("its time of day would be cut");
    }
    return moment.substring(0, DATE_LENGTH);
  }

  /** Refuses what is not a day of the calendar, or lies outside these days. */
  public static String realDay(String moment, String first, String last) {
    String day = moment.substring(0, DATE_LENGTH);
    try {
      LocalDate unused = LocalDate.parse(day);
    } catch (DateTimeException e) {
      throw new Misfit("it is no day of the calendar");
    }
    if (day.compareTo(first) < 0 || day.compareTo(last) > 0) {
      throw Numbers.outOfRange();
    }
    return moment;
  }

  private static String inUtc(String seconds, String zone) {
    try {
      LocalDateTime utc =
          LocalDateTime.parse(seconds.replace(' ', 'T'))
              .minusSeconds(ZoneOffset.of(zone).getTotalSeconds());
      if (utc.getYear() < 0 || utc.getYear() > 9999) {
        throw Numbers.outOfRange();
      }
      return SECONDS.format(utc);
    } catch (DateTimeException e) {
      throw new Misfit("it is no moment of the calendar");
    }
  }

  private Moments() {}
}
