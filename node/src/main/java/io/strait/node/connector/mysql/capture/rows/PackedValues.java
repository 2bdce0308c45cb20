package io.strait.node.connector.mysql.capture.rows;

import io.strait.node.connector.mysql.capture.binlog.ByteCursor;
import java.time.LocalDate;

/** The numbers and times that the log holds in the server's storage forms. */
final class PackedValues {
  private static final int GROUP_DIGITS = 9;
  private static final int[] BYTES_OF_DIGITS = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};
  private static final int[] MICROS_PER_UNIT = {0, 10_000, 100, 1};
  private static final int SECONDS_PER_DAY = 86_400;
  private static final long TIME_OF_DAY = (1 << 17) - 1;
  private static final int JSON_FRACTION_BITS = 24;

  /** Groups of nine digits, with the sign in the first bit; a negative number is inverted. */
  static void decimal(ByteCursor in, int precision, int scale, TextRow row) {
    int whole = precision - scale;
    byte[] data = in.data();
    int first = in.take(decimalBytes(whole) + decimalBytes(scale));
    int inverse = data[first] < 0 ? 0 : 0xFF;
    if (inverse != 0) {
      row.put('-');
    }
    boolean begun = false;
    for (int at = first, done = 0; done < precision; ) {
      int digits =
          done < whole
              ? (whole - done - 1) % GROUP_DIGITS + 1
              : Math.min(GROUP_DIGITS, precision - done);
      long group = 0;
      for (int end = at + BYTES_OF_DIGITS[digits]; at < end; at++) {
        group = group << 8 | ((data[at] ^ inverse ^ (at == first ? 0x80 : 0)) & 0xFF);
      }
      if (done == whole) {
        if (!begun) {
          row.put('0');
        }
        row.put('.');
        begun = true;
      }
      done += digits;
      if (begun) {
        row.digits(group, digits);
      } else if (group != 0 || done == whole) {
        row.unsigned(group);
        begun = true;
      }
    }
  }

  static void date(ByteCursor in, TextRow row) {
    int packed = (int) in.number(3);
    date(packed >> 9, (packed >> 5) & 15, packed & 31, row);
  }

  static void dateTime(ByteCursor in, int scale, TextRow row) {
    long packed = in.bigEndian(5) - 0x8000000000L;
    dayOf(packed, row);
    row.put(' ');
    clockOf(packed & TIME_OF_DAY, micros(in, scale), row);
  }

  static void dateInJson(long packed, TextRow row) {
    dayOf(packed >> JSON_FRACTION_BITS, row);
  }

  static void dateTimeInJson(long packed, TextRow row) {
    dateInJson(packed, row);
    row.put(' ');
    timeInJson(packed & (((TIME_OF_DAY + 1) << JSON_FRACTION_BITS) - 1), row);
  }

  /** JSON shows all six digits of the fraction. */
  static void timeInJson(long signed, TextRow row) {
    if (signed < 0) {
      row.put('-');
    }
    clockOf(Math.abs(signed) >> JSON_FRACTION_BITS, 0, row);
    row.put('.');
    row.digits(Math.abs(signed) & ((1 << JSON_FRACTION_BITS) - 1), 6);
  }

  static void timestamp(ByteCursor in, int scale, TextRow row) {
    long seconds = in.bigEndian(4);
    int micros = micros(in, scale);
    if (seconds == 0 && micros == 0) {
      date(0, 0, 0, row);
    } else {
      LocalDate day = LocalDate.ofEpochDay(seconds / SECONDS_PER_DAY);
      date(day.getYear(), day.getMonthValue(), day.getDayOfMonth(), row);
    }
    int second = (int) (seconds % SECONDS_PER_DAY);
    row.put(' ');
    clock(second / 3600, second / 60 % 60, second % 60, micros, row);
    utc(row);
  }

  /** The fraction and the rest are one signed number, offset so that its bytes sort. */
  static void time(ByteCursor in, int scale, TextRow row) {
    int fractionBytes = (scale + 1) / 2;
    int fractionBits = 8 * fractionBytes;
    long signed = in.bigEndian(3 + fractionBytes) - (0x800000L << fractionBits);
    if (signed < 0) {
      row.put('-');
    }
    int whole = (int) (Math.abs(signed) >> fractionBits);
    int fraction = (int) (Math.abs(signed) & ((1L << fractionBits) - 1));
    clockOf(whole, fraction * MICROS_PER_UNIT[fractionBytes], row);
  }

  static void utc(TextRow row) {
    row.put('+');
    row.digits(0, 2);
  }

  private static int decimalBytes(int digits) {
    return digits / GROUP_DIGITS * 4 + BYTES_OF_DIGITS[digits % GROUP_DIGITS];
  }

  private static int micros(ByteCursor in, int scale) {
    int bytes = (scale + 1) / 2;
    return (int) in.bigEndian(bytes) * MICROS_PER_UNIT[bytes];
  }

  private static void dayOf(long packed, TextRow row) {
    int months = (int) (packed >> 22);
    date(months / 13, months % 13, (int) ((packed >> 17) & 31), row);
  }

  private static void clockOf(long packed, int micros, TextRow row) {
    clock(
        (int) ((packed >> 12) & 1023),
        (int) ((packed >> 6) & 63),
        (int) (packed & 63),
        micros,
        row);
  }

  private static void date(int year, int month, int day, TextRow row) {
    row.digits(year, 4);
    row.put('-');
    row.digits(month, 2);
    row.put('-');
    row.digits(day, 2);
  }

  private static void clock(int hours, int minutes, int seconds, int micros, TextRow row) {
    row.digits(hours, hours < 100 ? 2 : 3);
    row.put(':');
    row.digits(minutes, 2);
    row.put(':');
    row.digits(seconds, 2);
    if (micros != 0) {
      row.put('.');
      row.digits(micros, 6);
      row.trimFraction();
    }
  }

  private PackedValues() {}
}
