package io.strait.node.spi.selftest;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.strait.config.rules.Conversion;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * When two engines' texts are the same value. On purpose it shares no code with Strait's own
 * conversions, which are what is being tested.
 */
public enum ValueKind {
  TEXT,
  /** Text whose blanks at the end are padding. */
  PADDED,
  BYTES,
  /** Also a truth value, as 1 or 0. */
  NUMBER,
  FLOAT,
  DOUBLE,
  /** A date, with or without a time and an offset. */
  MOMENT,
  /** An interval, or a time of day. */
  SPAN,
  UUID,
  /**
   * A document, of which a server that parses it chooses the white space and the members' order.
   */
  JSON,
  /** Parsed too, and even one engine has several ways to print it. */
  XML;

  private static final String CLOCK =
      "(?<hours>\\d+):(?<minutes>\\d\\d):(?<seconds>\\d\\d(?:\\.\\d+)?)";
  private static final Pattern DATE =
      Pattern.compile(
          " ?(?<minus>-)?(?<year>\\d{4,})-(?<month>\\d\\d)-(?<day>\\d\\d)(?: (?<clock>[\\d:.]+))? ?(?<offset>[+-][\\d:]+)?(?<bc> BC)?");
  private static final Pattern SPAN_IN_WORDS =
      Pattern.compile(
          "(?:(?<years>[+-]?\\d+) years? ?)?(?:(?<months>[+-]?\\d+) mons? ?)?(?:(?<days>[+-]?\\d+) days? ?)?(?:(?<sign>[+-]?)"
              + CLOCK
              + ")?");
  private static final Pattern STANDARD_YEARS = Pattern.compile("^([+-])(\\d+)-(\\d+)$");
  private static final Pattern STANDARD_DAYS = Pattern.compile("^([+-])(\\d+) (?=\\d)");

  /** Within one engine the texts must be the same, down to an offset or a zero at the end. */
  public boolean isSame(@Nullable String one, @Nullable String other, boolean sameEngine) {
    if (one == null || other == null || one.equals(other)) {
      return Objects.equals(one, other);
    }
    try {
      return (!sameEngine || this == XML) && meaning(one).equals(meaning(other));
    } catch (IllegalArgumentException | DateTimeException | JsonParseException noSuchValue) {
      return false;
    }
  }

  /** What a target is to get for a source's text under these rules. */
  public @Nullable String converted(@Nullable String text, Set<Conversion> rules) {
    if (text == null) {
      return null;
    } else if (this == MOMENT) {
      boolean isZero = text.matches("(0000-..-..|....-00-..|....-..-00|....-02-3.).*");
      boolean isFar = text.matches("-.*|infinity|\\d{5}.*|.* BC");
      return (isZero && rules.contains(Conversion.ZERO_DATES_NULL))
              || (isFar && rules.contains(Conversion.OUT_OF_RANGE_DATES_NULL))
          ? null
          : text;
    } else if (this != TEXT && this != PADDED) {
      return text;
    }
    String kept = rules.contains(Conversion.NUL_CHARACTERS_REMOVE) ? text.replace("\0", "") : text;
    return kept.isEmpty() && rules.contains(Conversion.EMPTY_STRINGS_NULL) ? null : kept;
  }

  private Object meaning(String text) {
    return switch (this) {
      case TEXT, BYTES -> text;
      case PADDED -> text.replaceFirst(" +$", "");
      case NUMBER ->
          new BigDecimal(text.equals("t") ? "1" : text.equals("f") ? "0" : text)
              .stripTrailingZeros();
      case FLOAT -> Float.valueOf(inJavasWords(text));
      case DOUBLE -> Double.valueOf(inJavasWords(text));
      case MOMENT -> instant(matched(DATE, text));
      case SPAN -> monthsAndSeconds(text);
      case UUID -> text.toLowerCase(Locale.ROOT);
      case JSON -> document(JsonParser.parseString(text));
      case XML -> text.replaceFirst("^<\\?xml[^>]*>", "").replaceAll(">\\s+<", "><").strip();
    };
  }

  /** A number keeps its digits, which Gson's own equality would round. */
  private static Object document(JsonElement part) {
    if (part.isJsonObject()) {
      return part.getAsJsonObject().entrySet().stream()
          .collect(toMap(Map.Entry::getKey, member -> document(member.getValue())));
    }
    return part.isJsonArray()
        ? part.getAsJsonArray().asList().stream().map(ValueKind::document).toList()
        : part.toString();
  }

  private static String inJavasWords(String number) {
    return number.replaceFirst("Inf$", "Infinity").replace("Nan", "NaN");
  }

  /** With no offset it is in UTC, as the sessions are. */
  private static Instant instant(Matcher date) {
    int year = Integer.parseInt(date.group("year"));
    return Year.of(date.group("minus") == null && date.group("bc") == null ? year : 1 - year)
        .atMonth(Integer.parseInt(date.group("month")))
        .atDay(Integer.parseInt(date.group("day")))
        .atTime(LocalTime.parse(requireNonNullElse(date.group("clock"), "00:00")))
        .toInstant(ZoneOffset.of(requireNonNullElse(date.group("offset"), "Z")));
  }

  private static List<BigDecimal> monthsAndSeconds(String text) {
    String inWords = STANDARD_YEARS.matcher(text).replaceFirst("$1$2 years $1$3 mons");
    Matcher span =
        matched(SPAN_IN_WORDS, STANDARD_DAYS.matcher(inWords).replaceFirst("$1$2 days $1"));
    BigDecimal clock =
        part(span, "hours", 3600).add(part(span, "minutes", 60)).add(part(span, "seconds", 1));
    return List.of(
        part(span, "years", 12).add(part(span, "months", 1)),
        part(span, "days", 86_400)
            .add("-".equals(span.group("sign")) ? clock.negate() : clock)
            .stripTrailingZeros());
  }

  private static BigDecimal part(Matcher span, String name, int unit) {
    return new BigDecimal(requireNonNullElse(span.group(name), "0"))
        .multiply(BigDecimal.valueOf(unit));
  }

  private static Matcher matched(Pattern form, String text) {
    return Optional.of(form.matcher(text))
        .filter(whole -> !text.isEmpty() && whole.matches())
        .orElseThrow(IllegalArgumentException::new);
  }
}
