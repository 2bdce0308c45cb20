package io.strait.node.spi.value;

import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Instants that keep the offset with which they were written: {@code 2021-11-07 01:30:00-05:00}.
 * The trail has them so. A target of the same engine gets them so, and any other in UTC.
 */
public final class Offsets {
  /** The standard's type, and Microsoft's name for it. */
  private static final Pattern KEEPING =
      Pattern.compile("(?i)timestamp.* with time zone|datetimeoffset.*");

  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d) (\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?)([+-]\\d\\d:\\d\\d)( BC)?");
  private static final DateTimeFormatter TEXT =
      new DateTimeFormatterBuilder()
          .appendValue(ChronoField.YEAR_OF_ERA, 4, 9, java.time.format.SignStyle.NORMAL)
          .appendPattern("-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .appendOffset("+HH:MM", "+00")
          .toFormatter(Locale.ROOT);

  /** The type of that name which travels in binary form has only the instant. */
  public static boolean areKeptBy(Column column) {
    return column.type().kind() == DataType.Kind.INSTANT
        && BinaryType.of(column.typeId()).isEmpty()
        && KEEPING.matcher(column.typeName()).matches();
  }

  public static String text(OffsetDateTime instant) {
    return TEXT.format(instant) + (instant.getYear() < 1 ? " BC" : "");
  }

  /** Any other text stays as it is. */
  public static String inUtc(String text) {
    if (text.endsWith("+00")) {
      return text;
    }
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()) {
      return text;
    }
    int year = Integer.parseInt(parts.group(1));
    try {
      LocalDate day =
          LocalDate.of(
              parts.group(6) == null ? year : 1 - year,
              Integer.parseInt(parts.group(2)),
              Integer.parseInt(parts.group(3)));
      return text(
          OffsetDateTime.of(day, LocalTime.parse(parts.group(4)), ZoneOffset.of(parts.group(5)))
              .withOffsetSameInstant(ZoneOffset.UTC));
    } catch (java.time.DateTimeException noMoment) {
      return text;
    }
  }

  private Offsets() {}
}
