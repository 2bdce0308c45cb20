package io.strait.node.spi.value;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An interval or a time of day. A day counts as 24 hours, as it does when PostgreSQL compares. */
public record Span(long months, BigDecimal seconds) {
  private static final String CLOCK = "(\\d{1,10}):(\\d\\d?)(?::(\\d\\d?(?:\\.\\d{1,30})?))?";

  private static final Pattern SHARED =
      Pattern.compile(
          "(?:([+-]?\\d{1,9}) years? ?)?(?:([+-]?\\d{1,9}) mons? ?)?(?:([+-]?\\d{1,10}) days? ?)?"
              + "(?:([+-]?)"
              + CLOCK
              + ")?");

  /** The SQL standard's two forms, in which Oracle shows its intervals. */
  private static final Pattern STANDARD =
      Pattern.compile("([+-]?)(?:(\\d{1,9})-(\\d\\d?)|(\\d{1,9}) " + CLOCK + ")");

  private static final long DAY = 86_400;

  public static Span parse(String text, int scale) {
    Matcher shared = SHARED.matcher(text);
    Matcher standard = STANDARD.matcher(text);
    long months;
    BigDecimal seconds;
    if (!text.isEmpty() && shared.matches()) {
      months = number(shared, 1) * 12 + number(shared, 2);
      BigDecimal clock = clock(shared, 5);
      seconds =
          BigDecimal.valueOf(number(shared, 3) * DAY)
              .add("-".equals(shared.group(4)) ? clock.negate() : clock);
    } else if (standard.matches()) {
      int sign = standard.group(1).equals("-") ? -1 : 1;
      months = sign * (number(standard, 2) * 12 + number(standard, 3));
      seconds =
          BigDecimal.valueOf(number(standard, 4) * DAY)
              .add(clock(standard, 5))
              .multiply(BigDecimal.valueOf(sign));
    } else {
      throw new Misfit("it is no time or interval");
    }
    if (seconds.stripTrailingZeros().scale() > scale) {
      throw new Misfit("its seconds would be rounded");
    }
    return new Span(months, seconds.stripTrailingZeros());
  }

  /** One text for all spellings of a span. Any other text stays as it is. */
  public static String canonical(String text) {
    try {
      Span span = parse(text, Integer.MAX_VALUE);
      return span.months + " " + span.seconds;
    } catch (Misfit noSpan) {
      return text;
    }
  }

  /** {@code -838:59:59.5}, if it has no months and fewer hours than this. */
  public String asHours(long hours) {
    if (months != 0 || wholeSeconds() / 3600 >= hours) {
      throw Numbers.outOfRange();
    }
    return (seconds.signum() < 0 ? "-" : "") + clock(wholeSeconds());
  }

  public String asTimeOfDay() {
    if (seconds.signum() < 0) {
      throw Numbers.outOfRange();
    }
    return asHours(24);
  }

  /** {@code -3 04:05:06.5}. */
  public String asDays() {
    if (months != 0) {
      throw new Misfit("it has months, which the column has not");
    }
    return (seconds.signum() < 0 ? "-" : "")
        + wholeSeconds() / DAY
        + " "
        + clock(wholeSeconds() % DAY);
  }

  /** {@code -1-2}. */
  public String asYears() {
    if (seconds.signum() != 0) {
      throw new Misfit("it has days or a time, which the column has not");
    }
    return (months < 0 ? "-" : "") + Math.abs(months) / 12 + "-" + Math.abs(months) % 12;
  }

  /** The shared text form. */
  @Override
  public String toString() {
    return (months == 0 ? "" : months + " mons ")
        + (seconds.signum() < 0 ? "-" : "")
        + clock(wholeSeconds());
  }

  private long wholeSeconds() {
    return seconds.abs().longValue();
  }

  private String clock(long whole) {
    String fraction = seconds.abs().remainder(BigDecimal.ONE).stripTrailingZeros().toPlainString();
    return String.format(Locale.ROOT, "%02d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60)
        + fraction.substring(1);
  }

  private static BigDecimal clock(Matcher parts, int hours) {
    return BigDecimal.valueOf(number(parts, hours) * 3600 + number(parts, hours + 1) * 60)
        .add(new BigDecimal(requireNonNullElse(parts.group(hours + 2), "0")));
  }

  private static long number(Matcher parts, int group) {
    return Long.parseLong(requireNonNullElse(parts.group(group), "0"));
  }
}
