package io.strait.node.replication.transform.expression;

import io.strait.config.expression.DatePattern;
import io.strait.config.expression.DatePattern.Descriptor;
import io.strait.config.expression.DatePattern.Piece;
import io.strait.persistence.change.DataType.Kind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.temporal.ChronoField;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** The parts of one date, gathered from the inputs of {@code @DATE}. A later input wins. */
final class DateFields {
  /** A year of two digits and no century is from 1950 to 2049. */
  private static final int FIRST_YEAR_OF_WINDOW = 50;

  /** For inputs with no year; a leap year, so that any day and month can be reformatted. */
  private static final int ANY_YEAR = 2000;

  private static final int LAST_YEAR = 9999;
  private static final List<Descriptor> ALL =
      List.of(
          Descriptor.YYYY,
          Descriptor.MM,
          Descriptor.DD,
          Descriptor.HH,
          Descriptor.MI,
          Descriptor.SS,
          Descriptor.F);

  private final Map<Descriptor, Integer> fields = new EnumMap<>(Descriptor.class);

  /** The value of a descriptor that is a part of a date. F is in nanoseconds. */
  static int part(Descriptor descriptor, LocalDateTime moment) {
    return switch (descriptor) {
      case YYYY -> moment.getYear();
      case YY -> moment.getYear() % 100;
      case CC -> moment.getYear() / 100;
      case MM, MMM -> moment.getMonthValue();
      case DD -> moment.getDayOfMonth();
      case DDD -> moment.getDayOfYear();
      case DOW0 -> moment.getDayOfWeek().getValue() % 7;
      case DOW1 -> moment.getDayOfWeek().getValue() % 7 + 1;
      case HH -> moment.getHour();
      case MI -> moment.getMinute();
      case SS -> moment.getSecond();
      case F -> moment.get(ChronoField.NANO_OF_SECOND);
      default -> throw new IllegalArgumentException(descriptor + " is not a part of a date");
    };
  }

  void add(DatePattern pattern, Value value) {
    Descriptor first = pattern.pieces().get(0).descriptor();
    if (first.isCount()) {
      LocalDateTime moment =
          Moments.hasDate(value.kind()) ? Moments.read(value) : DateCounts.of(first).read(value);
      ALL.forEach(descriptor -> set(descriptor, part(descriptor, moment)));
    } else if (Moments.hasDate(value.kind())) {
      copy(pattern, Moments.read(value));
    } else if (value.kind() == Kind.TIME) {
      copy(pattern, Moments.read(Value.of(ANY_YEAR + "-01-01 " + value.text())));
    } else {
      read(pattern, value);
    }
  }

  LocalDateTime moment() {
    int twoDigits = fields.getOrDefault(Descriptor.YY, ANY_YEAR % 100);
    int century = fields.getOrDefault(Descriptor.CC, twoDigits < FIRST_YEAR_OF_WINDOW ? 20 : 19);
    int year = fields.getOrDefault(Descriptor.YYYY, century * 100 + twoDigits);
    if (year < 1 || year > LAST_YEAR) {
      throw new InvalidValue("@DATE takes the years from 1 to " + LAST_YEAR + ", not " + year);
    }
    try {
      Integer dayOfYear = fields.get(Descriptor.DDD);
      LocalDate date =
          dayOfYear != null
              ? LocalDate.ofYearDay(year, dayOfYear)
              : LocalDate.of(
                  year,
                  fields.getOrDefault(Descriptor.MM, 1),
                  fields.getOrDefault(Descriptor.DD, 1));
      return date.atTime(
          fields.getOrDefault(Descriptor.HH, 0),
          fields.getOrDefault(Descriptor.MI, 0),
          fields.getOrDefault(Descriptor.SS, 0),
          fields.getOrDefault(Descriptor.F, 0));
    } catch (DateTimeException outOfRange) {
      throw new InvalidValue(
          "@DATE was given what is not in the calendar: " + outOfRange.getMessage());
    }
  }

  /** A column that is a date has no layout; its format says only which parts to take. */
  private void copy(DatePattern pattern, LocalDateTime moment) {
    for (Piece piece : pattern.pieces()) {
      Descriptor descriptor =
          piece.descriptor() == Descriptor.YY ? Descriptor.YYYY : piece.descriptor();
      if (descriptor != Descriptor.LITERAL) {
        set(descriptor, part(descriptor, moment));
      }
    }
  }

  private void read(DatePattern pattern, Value value) {
    List<Piece> pieces = pattern.pieces();
    String text = value.characters().strip();
    if (value.kind().isNumber()) {
      // A number has lost its leading zeros.
      int width = pieces.stream().mapToInt(piece -> piece.text().length()).sum();
      text = StringUtils.leftPad(value.number().stripTrailingZeros().toPlainString(), width, '0');
    }
    int at = 0;
    for (int i = 0; i < pieces.size() && at >= 0; i++) {
      Descriptor next = i + 1 < pieces.size() ? pieces.get(i + 1).descriptor() : Descriptor.LITERAL;
      boolean separator = pieces.get(i).descriptor() == Descriptor.LITERAL;
      if (at == text.length()
          && at > 0
          && separator
          && (next == Descriptor.HH || next == Descriptor.SS || next == Descriptor.F)) {
        return;
      }
      boolean delimited =
          next == Descriptor.LITERAL
              && (i == 0 || pieces.get(i - 1).descriptor() == Descriptor.LITERAL);
      at = read(pieces.get(i), delimited, text, at);
    }
    if (at < 0 || digitsEnd(text, at, 1) > at) {
      throw new InvalidValue(value, "does not fit the date format " + pattern);
    }
  }

  /** Where the text goes on, or -1. A part between separators may lack its leading zero. */
  private int read(Piece piece, boolean delimited, String text, int at) {
    Descriptor descriptor = piece.descriptor();
    int width = piece.text().length();
    if (descriptor == Descriptor.LITERAL) {
      boolean fits =
          text.startsWith(piece.text(), at)
              || (at < text.length()
                  && separates(text.charAt(at))
                  && separates(piece.text().charAt(0)));
      return fits ? at + 1 : -1;
    }
    if (descriptor == Descriptor.MMM) {
      for (Month month : Month.values()) {
        if (text.regionMatches(true, at, month.name(), 0, width)) {
          set(descriptor, month.getValue());
          return at + width;
        }
      }
      return -1;
    }
    boolean fraction = descriptor == Descriptor.F;
    int end = digitsEnd(text, at, fraction ? Moments.NANO_DIGITS : width);
    boolean mayBeShort = fraction || (delimited && descriptor != Descriptor.YYYY);
    if (end - at < (mayBeShort ? 1 : width)) {
      return -1;
    }
    String digits = text.substring(at, end);
    set(descriptor, fraction ? Moments.nanos(digits) : Integer.parseInt(digits));
    return end;
  }

  private void set(Descriptor descriptor, int value) {
    fields.put(descriptor == Descriptor.MMM ? Descriptor.MM : descriptor, value);
  }

  private static boolean separates(char c) {
    return c == 'T' || !Character.isLetterOrDigit(c);
  }

  private static int digitsEnd(String text, int from, int most) {
    int end = from;
    while (end < text.length()
        && end - from < most
        && text.charAt(end) >= '0'
        && text.charAt(end) <= '9') {
      end++;
    }
    return end;
  }
}
