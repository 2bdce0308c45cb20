package io.strait.node.connector.oracle.capture;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.debezium.Texts;
import io.strait.node.spi.value.Offsets;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.sql.Sql;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import oracle.sql.BINARY_DOUBLE;
import oracle.sql.BINARY_FLOAT;
import oracle.sql.CHAR;
import oracle.sql.CharacterSet;
import oracle.sql.NUMBER;
import oracle.sql.ZONEIDMAP;

/**
 * Values as LogMiner's statements have them: a literal, a call such as TO_DATE, or, where the table
 * has changed since, the stored bytes.
 *
 * @param zone the database's, in which it stores a timestamp with local time zone
 */
record RedoValues(int charset, int nationalCharset, ZoneId zone) {
  private static final String KNOWN = "=";
  private static final String BYTES = "HEXTORAW('";
  private static final String UNICODE = "UNISTR('";
  private static final Pattern CALL = Pattern.compile("TO_[A-Z_]+\\('([^']*)'.*\\)");
  private static final Pattern UNICODE_PART = Pattern.compile("'((?:[^']++|'')*+)'");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(\\\\|\\p{XDigit}{4})");

  static RedoValues of(Connection open) throws SQLException {
    String parameter =
        "(select nls_charset_id(value) from nls_database_parameters where parameter = '%s')";
    return Sql.first(
            open,
            "select %s, %s, dbtimezone from dual"
                .formatted(
                    parameter.formatted("NLS_CHARACTERSET"),
                    parameter.formatted("NLS_NCHAR_CHARACTERSET")),
            row ->
                new RedoValues(
                    row.getInt(1),
                    row.getInt(2),
                    ZoneId.of(row.getString(3).replaceFirst("^(?=\\d)", "+"), ZoneId.SHORT_IDS)))
        .orElseThrow();
  }

  /** What {@link #text} gives as it is. */
  static String known(String text) {
    return KNOWN + text;
  }

  static String unquoted(String literal) {
    return literal.substring(1, literal.length() - 1).replace("''", "'");
  }

  String text(Column column, String value) {
    if (value.startsWith(KNOWN)) {
      return value.substring(KNOWN.length());
    } else if (value.startsWith(BYTES)) {
      return stored(column, HexFormat.of().parseHex(value, BYTES.length(), value.length() - 2));
    } else if (value.startsWith(UNICODE)) {
      return unicode(value);
    } else if (value.equals("EMPTY_CLOB()") || value.equals("EMPTY_BLOB()")) {
      return column.type().kind() == DataType.Kind.BYTES ? "\\x" : "";
    }
    boolean literal = value.startsWith("'");
    return switch (column.type().kind()) {
      case CHAR, TEXT -> {
        if (!literal) {
          throw new IllegalArgumentException("LogMiner did not write it as text");
        }
        yield unquoted(value);
      }
      case BYTES -> throw new IllegalArgumentException("LogMiner did not write it as bytes");
      default -> {
        Matcher call = CALL.matcher(value);
        yield OracleValues.text(
            column, literal ? unquoted(value) : call.matches() ? call.group(1) : value);
      }
    };
  }

  private static String unicode(String calls) {
    String escaped =
        UNICODE_PART
            .matcher(calls)
            .results()
            .map(part -> part.group(1).replace("''", "'"))
            .collect(joining());
    return ESCAPE
        .matcher(escaped)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    escape.group(1).equals("\\")
                        ? "\\"
                        : String.valueOf((char) HexFormat.fromHexDigits(escape.group(1)))));
  }

  private String stored(Column column, byte[] bytes) {
    try {
      return switch (column.type().kind()) {
        case DECIMAL -> OracleValues.text(column, NUMBER.toBigDecimal(bytes).toString());
        case FLOAT32 -> Float.toString(new BINARY_FLOAT(bytes).floatValue());
        case FLOAT64 -> Double.toString(new BINARY_DOUBLE(bytes).doubleValue());
        case CHAR, TEXT ->
            new CHAR(
                    bytes,
                    CharacterSet.make(
                        column.typeName().startsWith("n") ? nationalCharset : charset))
                .getString();
        case TIMESTAMP -> Texts.of(moment(bytes));
        // One with a time zone is stored in UTC, with the zone after it.
        case INSTANT ->
            Offsets.areKeptBy(column)
                ? Offsets.text(
                    moment(bytes)
                        .atZone(ZoneOffset.UTC)
                        .withZoneSameInstant(zoneOf(bytes))
                        .toOffsetDateTime())
                : Texts.of(moment(bytes).atZone(zone).toOffsetDateTime());
        case INTERVAL -> OracleValues.text(column, interval(ByteBuffer.wrap(bytes)));
        default -> Texts.of(bytes);
      };
    } catch (SQLException e) {
      throw new IllegalArgumentException(
          "its stored bytes are not those of a " + column.typeName(), e);
    }
  }

  /** An offset, or the number of a region. */
  private static ZoneId zoneOf(byte[] bytes) {
    return bytes[11] < 0
        ? ZoneId.of(
            String.valueOf(
                ZONEIDMAP.getRegion(((bytes[11] & 0x7F) << 6) + ((bytes[12] & 0xFC) >> 2))),
            ZoneId.SHORT_IDS)
        : ZoneOffset.ofHoursMinutes(bytes[11] - 20, bytes[12] - 60);
  }

  private static LocalDateTime moment(byte[] bytes) {
    int year = ((bytes[0] & 0xFF) - 100) * 100 + (bytes[1] & 0xFF) - 100;
    return LocalDateTime.of(
        year < 0 ? year + 1 : year,
        bytes[2],
        bytes[3],
        bytes[4] - 1,
        bytes[5] - 1,
        bytes[6] - 1,
        bytes.length > 7 ? ByteBuffer.wrap(bytes).getInt(7) : 0);
  }

  /** Each part is stored with an offset, and all have the interval's sign. */
  private static String interval(ByteBuffer bytes) {
    int[] parts = new int[bytes.limit() == 5 ? 2 : 5];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = i % 4 == 0 ? bytes.getInt() ^ Integer.MIN_VALUE : bytes.get() - 60;
    }
    return (IntStream.of(parts).anyMatch(part -> part < 0) ? "-" : "")
        + String.format(
            Locale.ROOT,
            parts.length == 2 ? "%d-%d" : "%d %02d:%02d:%02d.%09d",
            IntStream.of(parts).map(Math::abs).boxed().toArray());
  }
}
