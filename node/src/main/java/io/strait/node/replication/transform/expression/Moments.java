package io.strait.node.replication.transform.expression;

import io.strait.persistence.change.DataType.Kind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads dates and times from their text. One with no offset is in UTC, on every node. */
final class Moments {
  static final LocalDateTime EPOCH = LocalDateTime.of(1970, 1, 1, 0, 0);
  static final int NANO_DIGITS = 9;

  /** ISO's form, and GoldenGate's with a colon before the hour. */
  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4,7})-(\\d\\d)-(\\d\\d)(?:[ T:](\\d\\d):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?"
              + " ?(Z|[+-]\\d\\d(?::?\\d\\d){0,2})?)?( BC)?");

  private static final Pattern SPAN =
      Pattern.compile(
          "(?:([+-]?\\d{1,18}) years? ?)?(?:([+-]?\\d{1,18}) mons? ?)?(?:([+-]?\\d{1,18}) days? ?)?"
              + "(?:([+-])?(\\d{1,18}):(\\d\\d)(?::(\\d\\d(?:\\.\\d{1,9})?))?)?");
  private static final Pattern ZERO_DATE = Pattern.compile("\\d{4}-(00-|\\d\\d-00)");
  private static final DateTimeFormatter TO_THE_MICROSECOND =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  private Moments() {}

  static boolean hasDate(Kind kind) {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
  }

  /** Whether it is a date with no month or no day, as MySQL allows. */
  static boolean isZeroDate(Value value) {
    return hasDate(value.kind()) && ZERO_DATE.matcher(value.text()).lookingAt();
  }

  /** 1 for infinity, -1 for -infinity, and 0 for any other value. */
  static int beyondFinite(Value value) {
    return value.text().equals("infinity") ? 1 : value.text().equals("-infinity") ? -1 : 0;
  }

  static LocalDateTime read(Value value) {
    Matcher parts = MOMENT.matcher(value.text().strip());
    if (!parts.matches()) {
      throw new InvalidValue(value, "is not a date as YYYY-MM-DD HH:MI:SS.FFFFFF; use @DATE");
    }
    try {
      int year = whole(parts.group(1));
      String fraction = parts.group(7);
      String offset = parts.group(8);
      return LocalDateTime.of(
              parts.group(9) == null ? year : 1 - year,
              whole(parts.group(2)),
              whole(parts.group(3)),
              whole(parts.group(4)),
              whole(parts.group(5)),
              whole(parts.group(6)),
              fraction == null ? 0 : nanos(fraction))
          .minusSeconds(offset == null ? 0 : ZoneOffset.of(offset).getTotalSeconds());
    } catch (DateTimeException outOfRange) {
      throw new InvalidValue(value, "is not in the calendar");
    }
  }

  /** Of a time or an interval. As in PostgreSQL's comparisons, a month has 30 days. */
  static BigDecimal seconds(Value value) {
    Matcher parts = SPAN.matcher(value.text().strip());
    if (value.text().isBlank() || !parts.matches()) {
      throw new InvalidValue(value, "is not a time as HH:MI:SS");
    }
    BigDecimal days =
        times(parts.group(1), 360).add(times(parts.group(2), 30)).add(times(parts.group(3), 1));
    BigDecimal clock =
        times(parts.group(5), 3600).add(times(parts.group(6), 60)).add(times(parts.group(7), 1));
    return days.multiply(BigDecimal.valueOf(86_400))
        .add("-".equals(parts.group(4)) ? clock.negate() : clock);
  }

  /** The digits after a second's point, as nanoseconds. */
  static int nanos(String fraction) {
    return Integer.parseInt(StringUtils.rightPad(fraction, NANO_DIGITS, '0'));
  }

  static long nowMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  static Value clock(long micros) {
    return Value.of(
            TO_THE_MICROSECOND.format(EPOCH.plus(micros, ChronoUnit.MICROS)), Kind.TIMESTAMP)
        .approximately();
  }

  /** In the text form of a kind that has a date, or of TIME. */
  static Value write(LocalDateTime moment, Kind kind) {
    String time = DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
    if (kind == Kind.TIME) {
      return Value.of(time, kind);
    }
    int year = moment.getYear();
    String date =
        padded(year > 0 ? year : 1 - year, 4)
            + "-"
            + padded(moment.getMonthValue(), 2)
            + "-"
            + padded(moment.getDayOfMonth(), 2);
    return Value.of(
        date
            + (kind == Kind.DATE ? "" : " " + time)
            + (kind == Kind.INSTANT ? "+00" : "")
            + (year > 0 ? "" : " BC"),
        kind);
  }

  static String padded(int number, int width) {
    return StringUtils.leftPad(Integer.toString(number), width, '0');
  }

  private static int whole(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static BigDecimal times(@Nullable String digits, int factor) {
    return digits == null
        ? BigDecimal.ZERO
        : new BigDecimal(digits).multiply(BigDecimal.valueOf(factor));
  }
}
