package io.strait.node.connector.mysql.capture.rows;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import java.util.stream.IntStream;

/** The texts that both the log and a load have to make from other forms. */
final class Texts {
  private static final int PLAIN_DIGITS = 15;
  private static final int WORDS = 8;

  static void bytes(byte[] bytes, int from, int length, TextRow row) {
    row.put('\\');
    row.put('x');
    row.hex(bytes, from, length);
  }

  /** From Java's text of a float or a double, which reads back as the same number. */
  static void floating(String java, TextRow row) {
    if (java.indexOf('E') < 0) {
      row.put(java.endsWith(".0") ? java.substring(0, java.length() - 2) : java);
      return;
    }
    BigDecimal number = new BigDecimal(java).stripTrailingZeros();
    int exponent = number.precision() - number.scale() - 1;
    if (exponent >= -4 && exponent < PLAIN_DIGITS) {
      row.put(number.toPlainString());
    } else {
      row.put(number.scaleByPowerOfTen(-exponent).toPlainString() + (exponent < 0 ? "e-" : "e+"));
      row.digits(Math.abs(exponent), Math.abs(exponent) < 100 ? 2 : 3);
    }
  }

  static void uuid(byte[] value, TextRow row) {
    ByteBuffer halves = ByteBuffer.wrap(value);
    row.put(new UUID(halves.getLong(), halves.getLong()).toString());
  }

  static void inet4(byte[] value, int from, TextRow row) {
    for (int i = from; i < from + 4; i++) {
      if (i > from) {
        row.put('.');
      }
      row.unsigned(value[i] & 0xFF);
    }
  }

  /** As MariaDB writes it, which shortens even a single group of zeros. */
  static void inet6(byte[] value, TextRow row) {
    int[] words =
        IntStream.range(0, WORDS)
            .map(i -> (value[2 * i] & 0xFF) << 8 | (value[2 * i + 1] & 0xFF))
            .toArray();
    int gap = 0;
    int gapLength = 0;
    for (int i = 0, run = 0; i < WORDS; i++) {
      run = words[i] == 0 ? run + 1 : 0;
      if (run > gapLength) {
        gap = i + 1 - run;
        gapLength = run;
      }
    }
    if (gap == 0 && (gapLength == 6 || (gapLength == 5 && words[5] == 0xFFFF))) {
      row.put(gapLength == 6 ? "::" : "::ffff:");
      inet4(value, 12, row);
    } else {
      row.put(
          groups(words, 0, gap)
              + (gapLength > 0 ? "::" : "")
              + groups(words, gap + gapLength, WORDS));
    }
  }

  private static String groups(int[] words, int from, int to) {
    return Arrays.stream(words, from, to).mapToObj(Integer::toHexString).collect(joining(":"));
  }

  private Texts() {}
}
