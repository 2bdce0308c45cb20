package io.strait.node.warehouse.file;

import static java.util.Objects.requireNonNullElse;

import io.strait.config.params.DelimitedFile;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.value.Misfit;
import io.strait.node.spi.value.Numbers;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts a file's numbers and dates into the text forms that all engines share, or throws a {@link
 * Misfit}. A server would guess at 01/02/2024, and round 1.005.
 */
public final class FileValues {
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d{1,4})?");
  private static final Pattern FRACTION = Pattern.compile(":\\d\\d\\.(\\d*[1-9])");

  /** A type that is no number to the server, which would read 12,50 as 1250. */
  private static final SqlDialect.Range MONEY =
      new SqlDialect.Range(
          BigDecimal.valueOf(Long.MIN_VALUE, 2), BigDecimal.valueOf(Long.MAX_VALUE, 2));

  private static final Pattern ONE_DIGIT = Pattern.compile(".*\\(1(, ?0)?\\).*");
  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendPattern("[['T'][ ]")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[ ]")
          .optionalStart()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  public static UnaryOperator<String> of(Field field, DelimitedFile format, SqlDialect sql) {
    DataType type = field.column().type();
    if (type.kind().isNumber()) {
      Optional<SqlDialect.Range> range = sql.range(field);
      // Where an engine has no boolean, one digit stands for it.
      boolean isFlag = ONE_DIGIT.matcher(field.declared()).matches();
      return text ->
          isFlag && text.matches("(?i)true|false")
              ? (text.length() == 4 ? "1" : "0")
              : number(text.strip(), format.decimalMark(), range);
    } else if (field.declared().equals("money")) {
      return text -> number(text.strip(), format.decimalMark(), Optional.of(MONEY));
    }
    DateTimeFormatter dates =
        format.dateFormat() == null ? ISO : DelimitedFile.dates(format.dateFormat());
    return switch (type.kind()) {
      case DATE, TIMESTAMP, INSTANT -> text -> moment(parse(text.strip(), dates, format), type);
      case TIME -> text -> unrounded(text, type);
      default -> UnaryOperator.identity();
    };
  }

  private static String number(String text, char mark, Optional<SqlDialect.Range> range) {
    String plain = text.replace(mark, '.');
    if ((mark != '.' && text.contains(".")) || !NUMBER.matcher(plain).matches()) {
      throw new Misfit(
          "it is not a number with the DECIMALMARK '" + mark + "' and no other separator");
    }
    BigDecimal number = Numbers.parse(plain);
    if (range.isEmpty()) {
      return plain;
    } else if (number.compareTo(range.get().least()) < 0
        || number.compareTo(range.get().most()) > 0) {
      throw Numbers.outOfRange();
    } else if (number.signum() != 0 && number.scale() > range.get().most().scale()) {
      throw new Misfit("it would be rounded");
    }
    return number.toPlainString();
  }

  /** In UTC, if the text has a zone. */
  private static LocalDateTime parse(String text, DateTimeFormatter dates, DelimitedFile format) {
    try {
      TemporalAccessor parsed = dates.parse(text);
      LocalTime time =
          requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
      ZoneOffset zone = requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC);
      return LocalDate.from(parsed).atTime(time).minusSeconds(zone.getTotalSeconds());
    } catch (DateTimeException e) {
      throw new Misfit(
          "it is no date of the DATEFORMAT '"
              + requireNonNullElse(format.dateFormat(), "YYYY-MM-DD HH24:MI:SS")
              + "'");
    }
  }

  private static String moment(LocalDateTime moment, DataType type) {
    if (type.kind() == Kind.DATE && !moment.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw new Misfit("its time of day would be cut");
    } else if (type.kind() == Kind.DATE) {
      return moment.toLocalDate().toString();
    }
    return unrounded(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment).replace('T', ' '), type)
        + (type.kind() == Kind.INSTANT ? "+00" : "");
  }

  private static String unrounded(String time, DataType type) {
    Matcher fraction = FRACTION.matcher(time);
    if (fraction.find() && fraction.group(1).length() > Math.max(0, type.scale())) {
      throw new Misfit("its seconds would be rounded");
    }
    return time;
  }

  private FileValues() {}
}
