package io.strait.node.connector.debezium;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Locale;

/** Java's values in the text forms of {@link DataType.Kind}. */
public final class Texts {
  private static final DateTimeFormatter CLOCK =
      new DateTimeFormatterBuilder()
          .appendPattern("HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .toFormatter(Locale.ROOT);

  public static String of(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? "t" : "f";
    } else if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof LocalTime time) {
      return CLOCK.format(time);
    } else if (value instanceof LocalDateTime moment) {
      return moment(moment, "");
    } else if (value instanceof OffsetDateTime instant) {
      return moment(instant.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime(), "+00");
    } else if (value instanceof String || value instanceof Number || value instanceof LocalDate) {
      return value.toString();
    }
    throw new IllegalArgumentException("a " + value.getClass().getName() + " has no text form");
  }

  private static String moment(LocalDateTime moment, String zone) {
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d %s%s%s",
        moment.get(ChronoField.YEAR_OF_ERA),
        moment.getMonthValue(),
        moment.getDayOfMonth(),
        CLOCK.format(moment),
        zone,
        moment.getYear() < 1 ? " BC" : "");
  }

  private Texts() {}
}
