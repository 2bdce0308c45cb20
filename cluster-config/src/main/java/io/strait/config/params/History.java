package io.strait.config.params;

import io.strait.config.names.NamePattern;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of STRATEGY HISTORY.
 *
 * @param current null to take a column {@code is_current}, if the target has one
 * @param overwritten the columns whose change makes no new version
 * @param openEnd what {@code validTo} holds in a current version; null for NULL, if it takes that
 */
public record History(
    NamePattern validFrom,
    NamePattern validTo,
    @Nullable NamePattern current,
    List<NamePattern> overwritten,
    @Nullable LocalDate openEnd) {
  private static final int EARLIEST_OPEN_YEAR = 2037;

  static History read(Cursor in) {
    NamePattern from = new NamePattern("valid_from", false);
    NamePattern to = new NamePattern("valid_to", false);
    NamePattern current = null;
    List<NamePattern> overwritten = List.of();
    LocalDate openEnd = null;
    while (in.hasMore()) {
      switch (in.keyword(List.of("VALIDFROM", "VALIDTO", "CURRENT", "OVERWRITE", "OPENEND"))) {
        case "VALIDFROM" -> from = Clauses.column(in);
        case "VALIDTO" -> to = Clauses.column(in);
        case "CURRENT" -> current = Clauses.column(in);
        case "OVERWRITE" -> overwritten = Clauses.columns(in);
        default -> openEnd = farDay(in);
      }
    }
    return new History(from, to, current, overwritten, openEnd);
  }

  private static LocalDate farDay(Cursor in) {
    int start = in.nextOffset();
    String remedy =
        "OPENEND is a day in " + EARLIEST_OPEN_YEAR + " or later; write one such as '9999-12-31'";
    try {
      LocalDate day = LocalDate.parse(Values.raw(in, "a date"));
      if (day.getYear() < EARLIEST_OPEN_YEAR) {
        throw in.error(start, remedy);
      }
      return day;
    } catch (DateTimeException noDay) {
      throw in.error(start, remedy);
    }
  }
}
