package io.strait.config.params;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * SOURCEFILE: a file on the nodes, and how to read it.
 *
 * @param path as it was written, with any {@code :variable}
 * @param quote null if no field is quoted
 * @param skip the lines before the header, or before the first row if there is none
 * @param columns the names of the fields; empty if the file has a header
 * @param renamed by the target's column, the field that fills it
 * @param ignored the fields that fill no column
 * @param dateFormat null for ISO 8601
 * @param nullText what stands for NULL, besides an empty field
 * @param multiline whether every line break within quotes is meant
 */
public record DelimitedFile(
    String path,
    char delimiter,
    @Nullable Character quote,
    String encoding,
    long skip,
    List<String> columns,
    Map<String, String> renamed,
    List<String> ignored,
    char decimalMark,
    @Nullable String dateFormat,
    @Nullable String nullText,
    boolean trims,
    boolean allowsEmpty,
    boolean multiline) {
  private static final Pattern PIECE =
      Pattern.compile("YYYY|MON|MM|DD|HH24|HH|MI|SS|.", Pattern.DOTALL);
  private static final Map<String, ChronoField> NUMBERS =
      Map.of(
          "MM",
          ChronoField.MONTH_OF_YEAR,
          "DD",
          ChronoField.DAY_OF_MONTH,
          "HH24",
          ChronoField.HOUR_OF_DAY,
          "HH",
          ChronoField.HOUR_OF_DAY,
          "MI",
          ChronoField.MINUTE_OF_HOUR,
          "SS",
          ChronoField.SECOND_OF_MINUTE);

  /** Reads the dates of a DATEFORMAT. A value may end after the date or after the minutes. */
  public static DateTimeFormatter dates(String format) {
    List<String> pieces =
        PIECE.matcher(format.toUpperCase(Locale.ROOT)).results().map(MatchResult::group).toList();
    Predicate<String> isPart = piece -> piece.length() > 1;
    String parts =
        pieces.stream().filter(isPart).map(piece -> piece.substring(0, 2)).collect(joining(" "));
    if (!parts.replace("MO", "MM").matches("(YY MM DD|YY DD MM|DD MM YY|MM DD YY)( HH MI( SS)?)?")
        || pieces.stream().anyMatch(piece -> piece.matches("[A-SU-Z0-9]"))) {
      throw new InputException(
          "a DATEFORMAT has YYYY, MM or MON, and DD, and may go on with HH24, MI and SS; write one such as 'DD.MM.YYYY HH24:MI:SS'");
    }
    DateTimeFormatterBuilder dates = new DateTimeFormatterBuilder().parseCaseInsensitive();
    boolean separated = pieces.size() > 1 && !isPart.test(pieces.get(1));
    int read = 0;
    for (String piece : pieces) {
      if (piece.equals("YYYY")) {
        dates.appendValue(ChronoField.YEAR, 4);
      } else if (piece.equals("MON")) {
        dates.appendText(ChronoField.MONTH_OF_YEAR, TextStyle.SHORT);
      } else if (isPart.test(piece)) {
        dates.appendValue(
            requireNonNull(NUMBERS.get(piece)),
            separated && read < 4 ? 1 : 2,
            2,
            SignStyle.NOT_NEGATIVE);
      } else {
        dates.appendLiteral(piece);
      }
      if (isPart.test(piece) && ++read >= 3 && read != 4) {
        dates.optionalStart();
      }
      if (piece.equals("SS")) {
        dates.appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true);
      }
    }
    return dates.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }
}
