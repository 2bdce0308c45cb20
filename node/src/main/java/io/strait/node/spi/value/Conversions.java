package io.strait.node.spi.value;

import io.strait.config.rules.Conversion;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.time.YearMonth;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What each {@link Conversion} does to a value in text form. */
public final class Conversions {
  private static final Pattern DATE = Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)");
  private static final Pattern TOO_LATE = Pattern.compile("infinity|\\d{5,}-.*(?<! BC)");

  /** Null for NULL. */
  public static @Nullable String apply(Set<Conversion> conversions, Kind kind, String value) {
    String result = value;
    // In the order of their declaration, so that text of only NUL characters counts as empty.
    for (Conversion conversion : Conversion.values()) {
      if (result != null && conversions.contains(conversion) && concerns(conversion, kind)) {
        result = apply(conversion, kind, result);
      }
    }
    return result;
  }

  public static boolean concerns(Conversion conversion, Kind kind) {
    return switch (conversion) {
      case ZERO_DATES_NULL, OUT_OF_RANGE_DATES_CLAMP, OUT_OF_RANGE_DATES_NULL ->
          kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
      case NUL_CHARACTERS_REMOVE -> kind == Kind.TEXT || kind == Kind.CHAR || kind == Kind.JSON;
      case EMPTY_STRINGS_NULL, EMPTY_STRINGS_BLANK -> kind == Kind.TEXT || kind == Kind.CHAR;
    };
  }

  /** Whether a column of this kind can be given NULL in place of a value. */
  public static boolean giveNull(Set<Conversion> conversions, Kind kind) {
    return conversions.stream()
        .anyMatch(each -> each.action().equals("NULL") && concerns(each, kind));
  }

  /**
   * For a row that a target has refused: how to have one of its values converted, if that can be.
   */
  public static Optional<String> remedyFor(TableDefinition table, Row refused, String reason) {
    Row row = new TextForm(table).convert(refused);
    int field = row.start();
    for (Column column : table.columns()) {
      String value = Images.text(row, field);
      field = row.next(field);
      Kind kind = column.type().kind();
      for (Conversion conversion : Conversion.values()) {
        if (value != null
            && concerns(conversion, kind)
            && (!value.isEmpty() || reason.contains("empty"))
            && !value.equals(apply(conversion, kind, value))) {
          return Optional.of(remedy(conversion));
        }
      }
    }
    return Optional.empty();
  }

  private static String remedy(Conversion conversion) {
    return "To have such values replaced, run strait replicate again with --convert %s, or add %s to the replicat's parameters and START it.%s"
        .formatted(
            conversion.option(),
            conversion.parameter(),
            conversion.action().equals("NULL") ? " The target's column must allow NULL." : "");
  }

  private static @Nullable String apply(Conversion conversion, Kind kind, String value) {
    return switch (conversion) {
      case ZERO_DATES_NULL -> isNoDay(value) ? null : value;
      case NUL_CHARACTERS_REMOVE -> value.replace("\0", "");
      case OUT_OF_RANGE_DATES_CLAMP -> clamped(value, kind);
      case OUT_OF_RANGE_DATES_NULL -> clamped(value, kind).equals(value) ? value : null;
      case EMPTY_STRINGS_NULL -> value.isEmpty() ? null : value;
      case EMPTY_STRINGS_BLANK -> value.isEmpty() ? " " : value;
    };
  }

  private static boolean isNoDay(String value) {
    Matcher date = DATE.matcher(value);
    if (!date.lookingAt() || value.endsWith(" BC")) {
      return false;
    }
    int year = Integer.parseInt(date.group(1));
    int month = Integer.parseInt(date.group(2));
    return year == 0
        || month < 1
        || month > 12
        || !YearMonth.of(year, month).isValidDay(Integer.parseInt(date.group(3)));
  }

  /** To the years 1 to 9999, which every target has. */
  private static String clamped(String value, Kind kind) {
    boolean late = TOO_LATE.matcher(value).matches();
    if (!late && !value.equals("-infinity") && !value.endsWith(" BC")) {
      return value;
    }
    String moment = late ? "9999-12-31 23:59:59" : "0001-01-01 00:00:00";
    return kind == Kind.DATE
        ? moment.substring(0, moment.indexOf(' '))
        : kind == Kind.INSTANT ? moment + "+00" : moment;
  }

  private Conversions() {}
}
