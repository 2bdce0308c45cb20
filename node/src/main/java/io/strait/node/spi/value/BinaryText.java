package io.strait.node.spi.value;

import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;

/**
 * Turns binary values into the text that the server gives under the settings of Strait's sessions.
 */
public final class BinaryText {
  private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /** The same fields as text. */
  public static Row convert(Row row, List<BinaryType> types) {
    RowBuilder text = new RowBuilder(row.size() * 2);
    for (int field = row.start(), column = 0;
        field < row.end();
        field = row.next(field), column++) {
      int length = row.lengthAt(field);
      BinaryType type = types.get(column);
      int at = field + Integer.BYTES;
      if (length < 0) {
        text.copy(row, field);
      } else {
        // The types whose values can be large go straight into the row.
        switch (type) {
          case TEXT, VARCHAR, BPCHAR, JSON, ANYENUM -> text.copy(row, field);
          case JSONB -> text.value(row.data(), at + 1, length - 1);
          case BYTEA -> text.hex(row.data(), at, length);
          default -> text.text(textOf(type, ByteBuffer.wrap(row.data(), at, length)));
        }
      }
    }
    return text.build();
  }

  private static String textOf(BinaryType type, ByteBuffer value) {
    return switch (type) {
      case TEXT, VARCHAR, BPCHAR, JSON, ANYENUM, JSONB, BYTEA ->
          throw new IllegalArgumentException(type.name());
      case BOOL -> value.get() == 0 ? "f" : "t";
      case INT2 -> Short.toString(value.getShort());
      case INT4 -> Integer.toString(value.getInt());
      case INT8 -> Long.toString(value.getLong());
      case FLOAT4 -> float4(value.getFloat());
      case FLOAT8 -> float8(value.getDouble());
      case NUMERIC -> numeric(value);
      case UUID -> new UUID(value.getLong(), value.getLong()).toString();
      case DATE -> date(value.getInt());
      case TIME -> time(new StringBuilder(), value.getLong()).toString();
      case TIMESTAMP -> timestamp(value.getLong(), "");
      case TIMESTAMPTZ -> timestamp(value.getLong(), "+00");
    };
  }

  private static String float4(float value) {
    float size = Math.abs(value);
    return floating(value, size - Math.nextDown(size), Math.ulp(size), 6);
  }

  private static String float8(double value) {
    double size = Math.abs(value);
    return floating(value, size - Math.nextDown(size), Math.ulp(size), 15);
  }

  /** The fewest digits that lie strictly nearer to the value than to either neighbour. */
  private static String floating(double value, double gapBelow, double gapAbove, int plainDigits) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    String sign = Math.copySign(1, value) < 0 ? "-" : "";
    if (value == 0) {
      return sign + "0";
    }
    BigDecimal exact = new BigDecimal(Math.abs(value));
    BigDecimal half = new BigDecimal("0.5");
    BigDecimal low = exact.subtract(new BigDecimal(gapBelow).multiply(half));
    BigDecimal high = exact.add(new BigDecimal(gapAbove).multiply(half));
    BigDecimal shortest = exact;
    for (int digits = 1; digits <= 17; digits++) {
      shortest = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (shortest.compareTo(low) <= 0) {
        // Above a power of two there is twice the room, so the farther rounding may still do.
        shortest = exact.round(new MathContext(digits, RoundingMode.UP));
      }
      if (shortest.compareTo(high) < 0) {
        break;
      }
    }

    shortest = shortest.stripTrailingZeros();
    int exponent = shortest.precision() - shortest.scale() - 1;
    if (exponent >= -4 && exponent < plainDigits) {
      return sign + shortest.toPlainString();
    }
    return sign
        + shortest.movePointLeft(exponent).stripTrailingZeros().toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + padded(new StringBuilder(), Math.abs(exponent), 2);
  }

  private static String numeric(ByteBuffer value) {
    int groups = value.getShort() & 0xFFFF;
    int weight = value.getShort();
    int sign = value.getShort() & 0xFFFF;
    int scale = value.getShort();
    if (sign >= 0xC000) {
      return sign == 0xC000 ? "NaN" : sign == 0xD000 ? "Infinity" : "-Infinity";
    }
    StringBuilder text = new StringBuilder(sign == 0 ? "" : "-");
    text.append(weight < 0 ? 0 : group(value, groups, 0));
    for (int index = 1; index <= weight; index++) {
      padded(text, group(value, groups, index), 4);
    }
    if (scale > 0) {
      int length = text.append('.').length() + scale;
      for (int index = weight + 1; text.length() < length; index++) {
        padded(text, group(value, groups, index), 4);
      }
      text.setLength(length);
    }
    return text.toString();
  }

  private static int group(ByteBuffer digits, int groups, int index) {
    return index < 0 || index >= groups ? 0 : digits.getShort(digits.position() + 2 * index);
  }

  private static String date(int days) {
    if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
      return days > 0 ? "infinity" : "-infinity";
    }
    StringBuilder text = new StringBuilder();
    String era = day(text, days);
    return text.append(era).toString();
  }

  private static String timestamp(long micros, String zone) {
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      return micros > 0 ? "infinity" : "-infinity";
    }
    StringBuilder text = new StringBuilder(32);
    String era = day(text, Math.floorDiv(micros, MICROS_PER_DAY));
    time(text.append(' '), Math.floorMod(micros, MICROS_PER_DAY));
    return text.append(zone).append(era).toString();
  }

  /** Returns the era, which comes after the time of day. */
  private static String day(StringBuilder text, long days) {
    LocalDate date = LocalDate.ofEpochDay(EPOCH_DAY + days);
    int year = date.getYear();
    padded(text, year > 0 ? year : 1 - year, 4).append('-');
    padded(text, date.getMonthValue(), 2).append('-');
    padded(text, date.getDayOfMonth(), 2);
    return year > 0 ? "" : " BC";
  }

  private static StringBuilder time(StringBuilder text, long micros) {
    int seconds = (int) (micros / 1_000_000);
    padded(text, seconds / 3600, 2).append(':');
    padded(text, seconds / 60 % 60, 2).append(':');
    padded(text, seconds % 60, 2);
    int fraction = (int) (micros % 1_000_000);
    if (fraction == 0) {
      return text;
    }
    int digits = 6;
    for (; fraction % 10 == 0; fraction /= 10) {
      digits--;
    }
    return padded(text.append('.'), fraction, digits);
  }

  private static StringBuilder padded(StringBuilder text, int number, int width) {
    for (int digits = 1, limit = 10; digits < width; digits++, limit *= 10) {
      if (number < limit) {
        text.append('0');
      }
    }
    return text.append(number);
  }

  private BinaryText() {}
}
