package io.strait.node.capture.mysql.row;

import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonFormatter;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/** MySQL's binary JSON as the text that a query gives, which the library's own text is not. */
final class JsonText implements JsonFormatter {
  private static final String ESCAPED = "\"\\\b\f\n\r\t";
  private static final String ESCAPES = "\"\\bfnrt";
  private static final int PLAIN_DIGITS = 15;

  private final StringBuilder text = new StringBuilder();

  static String of(byte[] binary) {
    if (binary.length == 0) {
      return "null";
    }
    try {
      JsonText formatter = new JsonText();
      JsonBinary.parse(binary, formatter);
      return formatter.text.toString();
    } catch (IOException e) {
      throw new Inexact("JSON that cannot be read");
    }
  }

  @Override
  public void beginObject(int members) {
    text.append('{');
  }

  @Override
  public void beginArray(int elements) {
    text.append('[');
  }

  @Override
  public void endObject() {
    text.append('}');
  }

  @Override
  public void endArray() {
    text.append(']');
  }

  @Override
  public void nextEntry() {
    text.append(", ");
  }

  @Override
  public void name(String name) {
    value(name);
    text.append(": ");
  }

  @Override
  public void value(String value) {
    text.append('"');
    for (int i = 0; i < value.length(); i++) {
      char next = value.charAt(i);
      if (ESCAPED.indexOf(next) >= 0) {
        text.append('\\').append(ESCAPES.charAt(ESCAPED.indexOf(next)));
      } else if (next < ' ') {
        text.append("\\u").append(HexFormat.of().toHexDigits(next));
      } else {
        text.append(next);
      }
    }
    text.append('"');
  }

  @Override
  public void value(double value) {
    BigDecimal number = BigDecimal.valueOf(value).stripTrailingZeros();
    int exponent = number.precision() - number.scale() - 1;
    if (value == 0) {
      text.append(value);
    } else if (exponent >= -PLAIN_DIGITS && exponent < PLAIN_DIGITS) {
      text.append(number.setScale(Math.max(1, number.scale())).toPlainString());
    } else {
      text.append(number.scaleByPowerOfTen(-exponent).toPlainString()).append('e').append(exponent);
    }
  }

  @Override
  public void value(int value) {
    text.append(value);
  }

  @Override
  public void value(long value) {
    text.append(value);
  }

  @Override
  public void value(BigInteger value) {
    text.append(value);
  }

  @Override
  public void value(BigDecimal value) {
    text.append(value.toPlainString());
  }

  @Override
  public void value(boolean value) {
    text.append(value);
  }

  @Override
  public void valueNull() {
    text.append("null");
  }

  @Override
  public void valueYear(int year) {
    text.append(year);
  }

  @Override
  public void valueDate(int year, int month, int day) {
    value(String.format(Locale.ROOT, "%04d-%02d-%02d", year, month, day));
  }

  @Override
  public void valueDatetime(
      int year, int month, int day, int hour, int minute, int second, int micros) {
    value(
        String.format(
            Locale.ROOT,
            "%04d-%02d-%02d %02d:%02d:%02d.%06d",
            year,
            month,
            day,
            hour,
            minute,
            second,
            micros));
  }

  /** The library misreads a negative one, and does not say so. */
  @Override
  public void valueTime(int hour, int minute, int second, int micros) {
    throw new Inexact("JSON with a TIME value in it");
  }

  @Override
  public void valueTimestamp(long seconds, int micros) {
    LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
    valueDatetime(
        time.getYear(),
        time.getMonthValue(),
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond(),
        micros);
  }

  @Override
  public void valueOpaque(ColumnType type, byte[] value) {
    value(
        "base64:type"
            + type.getCode()
            + ":"
            + Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(value));
  }
}
