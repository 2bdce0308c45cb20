package io.strait.node.connector.oracle.capture;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.debezium.Texts;
import io.strait.node.connector.oracle.apply.OracleTypes;
import io.strait.node.spi.value.Offsets;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.sql.Sql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Oracle's own texts of values, as a query or a redo statement has them, in the shared forms. */
final class OracleValues {
  /** Without the S, a year before Christ would read as one after. */
  static final String SECONDS = "SYYYY-MM-DD HH24:MI:SS";

  /** The numbers of ZHS32GB18030, UTF8, UTFE and AL32UTF8. */
  private static final Set<Integer> UNICODE = Set.of(854, 871, 872, 873);

  private static final Pattern MOMENT =
      Pattern.compile(
          " *([+-]?\\d{1,4})-(\\d\\d)-(\\d\\d) (\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?)\\.? *([+-]\\d\\d:\\d\\d)?");
  private static final Pattern YEARS = Pattern.compile("([+-]?)(\\d+)-(\\d+)");
  private static final Pattern DAYS =
      Pattern.compile("([+-]?)(\\d+) (\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?)\\.?");

  static String selected(Column column, String name) {
    return switch (column.type().kind()) {
      case TIMESTAMP -> "to_char(cast(%s as timestamp(9)), '%s.FF9')".formatted(name, SECONDS);
      case INSTANT ->
          (Offsets.areKeptBy(column)
                  ? "to_char(%s, '%s.FF9 TZH:TZM')"
                  : "to_char(sys_extract_utc(%s), '%s.FF9')")
              .formatted(name, SECONDS);
      case JSON -> OracleTypes.JSON_AS_TEXT.formatted(name);
      case TEXT ->
          column.typeName().equals("xmltype") ? OracleTypes.XML_AS_TEXT.formatted(name) : name;
      case INTERVAL -> "to_char(" + name + ")";
      default -> name;
    };
  }

  static @Nullable String read(ResultSet row, int index, Column column) throws SQLException {
    Object value =
        switch (column.type().kind()) {
          case BYTES -> row.getBytes(index);
          case DECIMAL -> row.getBigDecimal(index);
          case FLOAT32, FLOAT64 -> row.getObject(index);
          default -> row.getString(index);
        };
    return value == null ? null : text(column, Texts.of(value));
  }

  static String text(Column column, String value) {
    DataType type = column.type();
    return switch (type.kind()) {
      case DECIMAL -> decimal(new BigDecimal(value), type.scale());
      case FLOAT32 -> Float.toString(Float.parseFloat(floating(value)));
      case FLOAT64 -> Double.toString(Double.parseDouble(floating(value)));
      case TIMESTAMP, INSTANT -> moment(column, value);
      case INTERVAL -> interval(value);
      default -> value;
    };
  }

  /** The number of the database's character set. */
  static int charset(Connection open) throws SQLException {
    return (int) Sql.number(open, "select nls_charset_id('CHAR_CS') from dual");
  }

  /**
   * The driver puts U+FFFD, which only Unicode has, for a byte that the database's character set
   * lacks.
   */
  static String decoded(Column column, String text, int charset) {
    if (!UNICODE.contains(charset)
        && !column.typeName().matches("n(var)?char.*|nclob|json")
        && text.indexOf('\uFFFD') >= 0) {
      throw new IllegalArgumentException(
          "it has a byte that is no character of the database's character set");
    }
    return text;
  }

  private static String decimal(BigDecimal number, int scale) {
    BigDecimal shortest = number.stripTrailingZeros();
    return shortest.setScale(Math.max(shortest.scale(), scale)).toPlainString();
  }

  private static String floating(String value) {
    return switch (value.strip().toLowerCase(Locale.ROOT)) {
      case "inf", "+inf" -> "Infinity";
      case "-inf" -> "-Infinity";
      case "nan" -> "NaN";
      default -> value;
    };
  }

  /** With no zone, an instant is in UTC, as the sessions are. */
  private static String moment(Column column, String value) {
    Matcher parts = matched(MOMENT, value);
    int year = Integer.parseInt(parts.group(1));
    if (year == 0) {
      throw new IllegalArgumentException("there is no year 0");
    }
    LocalDateTime clock =
        LocalDate.of(
                year < 0 ? year + 1 : year,
                Integer.parseInt(parts.group(2)),
                Integer.parseInt(parts.group(3)))
            .atTime(LocalTime.parse(parts.group(4)));
    if (column.type().kind() != DataType.Kind.INSTANT) {
      return Texts.of(clock);
    }
    OffsetDateTime instant =
        OffsetDateTime.of(clock, ZoneOffset.of(requireNonNullElse(parts.group(5), "Z")));
    return Offsets.areKeptBy(column) ? Offsets.text(instant) : Texts.of(instant);
  }

  private static String interval(String value) {
    boolean days = value.contains(":");
    Matcher parts = matched(days ? DAYS : YEARS, value);
    String sign = parts.group(1).replace("+", "");
    long first = Long.parseLong(sign + parts.group(2));
    return days
        ? first + " days " + sign + Texts.of(LocalTime.parse(parts.group(3)))
        : first + " years " + Long.parseLong(sign + parts.group(3)) + " mons";
  }

  private static Matcher matched(Pattern form, String value) {
    Matcher parts = form.matcher(value);
    if (!parts.matches()) {
      throw new IllegalArgumentException("Oracle wrote it in a form that is not known");
    }
    return parts;
  }

  private OracleValues() {}
}
