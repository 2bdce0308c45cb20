package io.strait.node.connector.mysql.capture.rows;

import io.strait.node.connector.mysql.capture.binlog.ByteCursor;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Base64;
import java.util.List;

/**
 * Writes MySQL's binary JSON as the text that a query gives, byte for byte, so that a logged row
 * equals a loaded one.
 *
 * <p>A document is a type byte and a value. An object or an array begins with its count and its
 * size. Then come the places of an object's keys, and an entry for each value: its type, and its
 * place or, where that fits, the value itself. Counts and places take 2 bytes, or 4 in a large one.
 */
final class JsonText {
  private static final int SMALL_OBJECT = 0;
  private static final int LARGE_OBJECT = 1;
  private static final int SMALL_ARRAY = 2;
  private static final int LARGE_ARRAY = 3;
  private static final int LITERAL = 4;
  private static final int INT16 = 5;
  private static final int UINT16 = 6;
  private static final int INT32 = 7;
  private static final int UINT32 = 8;
  private static final int INT64 = 9;
  private static final int UINT64 = 10;
  private static final int DOUBLE = 11;
  private static final int STRING = 12;
  private static final int OPAQUE = 15;

  // An opaque value begins with the number of its SQL type.
  private static final int SQL_TIMESTAMP = 7;
  private static final int SQL_DATE = 10;
  private static final int SQL_TIME = 11;
  private static final int SQL_DATETIME = 12;
  private static final int SQL_DECIMAL = 246;

  private static final List<String> LITERALS = List.of("null", "true", "false");
  private static final String ESCAPED = "\"\\\b\f\n\r\t";
  private static final String ESCAPES = "\"\\bfnrt";
  private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(76, new byte[] {'\n'});
  private static final int PLAIN_DIGITS = 15;

  /** A NOT NULL column that was added to old rows holds no bytes, which read as null. */
  static void write(ByteCursor document, TextRow row) {
    if (document.left() == 0) {
      row.put("null");
    } else {
      value(document.octet(), document, row);
    }
  }

  private static void value(int type, ByteCursor in, TextRow row) {
    switch (type) {
      case SMALL_OBJECT, LARGE_OBJECT -> container(in, true, type == LARGE_OBJECT ? 4 : 2, row);
      case SMALL_ARRAY, LARGE_ARRAY -> container(in, false, type == LARGE_ARRAY ? 4 : 2, row);
      case LITERAL -> row.put(LITERALS.get(in.octet()));
      case INT16 -> row.signed(in.signed(2));
      case UINT16 -> row.unsigned(in.number(2));
      case INT32 -> row.signed(in.signed(4));
      case UINT32 -> row.unsigned(in.number(4));
      case INT64 -> row.signed(in.signed(8));
      case UINT64 -> row.unsigned(in.number(8));
      case DOUBLE -> row.put(textOf(Double.longBitsToDouble(in.number(8))));
      case STRING -> string(in.slice(length(in)), row);
      case OPAQUE -> opaque(in.octet(), in.slice(length(in)), row);
      default -> throw new Inexact("JSON with a value of the unknown type " + type);
    }
  }

  private static void container(ByteCursor start, boolean isObject, int width, TextRow row) {
    ByteCursor keys = start.from(0);
    int count = (int) keys.number(width);
    keys.take(width);
    ByteCursor entries = keys.from(isObject ? count * (width + 2) : 0);
    row.put(isObject ? '{' : '[');
    for (int i = 0; i < count; i++) {
      if (i > 0) {
        row.put(", ");
      }
      if (isObject) {
        string(start.from((int) keys.number(width)).slice((int) keys.number(2)), row);
        row.put(": ");
      }
      int type = entries.octet();
      ByteCursor entry = entries.slice(width);
      value(type, fits(type, width) ? entry : start.from((int) entry.number(width)), row);
    }
    row.put(isObject ? '}' : ']');
  }

  private static boolean fits(int type, int width) {
    return type >= LITERAL && type <= (width == 4 ? UINT32 : UINT16);
  }

  /** Seven bits a byte, the lowest first. The high bit says that more follow. */
  private static int length(ByteCursor in) {
    int length = 0;
    for (int shift = 0; ; shift += 7) {
      int next = in.octet();
      length |= (next & 0x7F) << shift;
      if (next < 0x80) {
        return length;
      }
    }
  }

  private static void string(ByteCursor utf8, TextRow row) {
    byte[] data = utf8.data();
    int length = utf8.left();
    int plain = utf8.take(length);
    int end = plain + length;
    row.put('"');
    for (int at = plain; at < end; at++) {
      int next = data[at] & 0xFF;
      if (next < ' ' || next == '"' || next == '\\') {
        row.put(data, plain, at - plain);
        plain = at + 1;
        row.put('\\');
        if (ESCAPED.indexOf(next) >= 0) {
          row.put(ESCAPES.charAt(ESCAPED.indexOf(next)));
        } else {
          row.put("u00");
          row.hex(data, at, 1);
        }
      }
    }
    row.put(data, plain, end - plain);
    row.put('"');
  }

  private static void opaque(int sqlType, ByteCursor in, TextRow row) {
    if (sqlType == SQL_DECIMAL) {
      PackedValues.decimal(in, in.octet(), in.octet(), row);
      return;
    }
    row.put('"');
    switch (sqlType) {
      case SQL_DATE -> PackedValues.dateInJson(in.number(8), row);
      case SQL_TIME -> PackedValues.timeInJson(in.number(8), row);
      case SQL_DATETIME, SQL_TIMESTAMP -> PackedValues.dateTimeInJson(in.number(8), row);
      default -> {
        row.put("base64:type" + sqlType + ":");
        row.put(BASE64.encodeToString(in.copy(in.left())).replace("\n", "\\n"));
      }
    }
    row.put('"');
  }

  private static String textOf(double value) {
    if (value == 0) {
      return Double.toString(value);
    }
    BigDecimal number = shortest(value).stripTrailingZeros();
    int exponent = number.precision() - number.scale() - 1;
    return exponent >= -PLAIN_DIGITS && (exponent < PLAIN_DIGITS || number.scale() > 0)
        ? number.setScale(Math.max(1, number.scale())).toPlainString()
        : number.scaleByPowerOfTen(-exponent).toPlainString() + "e" + exponent;
  }

  /** The fewest digits that read back as the value. Java 17's own text can have more. */
  private static BigDecimal shortest(double value) {
    boolean isNormal = Math.abs(value) >= Double.MIN_NORMAL;
    BigDecimal java = BigDecimal.valueOf(value);
    if (isNormal && java.precision() <= PLAIN_DIGITS) {
      return java;
    }
    BigDecimal exact = new BigDecimal(value);
    for (int digits = isNormal ? PLAIN_DIGITS : 1; ; digits++) {
      // Above a power of two doubles lie twice as far apart, so the farther decimal may be the one.
      for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
        BigDecimal rounded = exact.round(new MathContext(digits, mode));
        if (Double.parseDouble(rounded.toString()) == value) {
          return rounded;
        }
      }
    }
  }

  private JsonText() {}
}
