package io.strait.node.replication.transform.expression;

import io.strait.persistence.change.DataType.Kind;
import java.util.Arrays;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/** Compares present values. Text is read as the kind of what it is compared with. */
final class Ordering {
  private Ordering() {}

  static int compare(Value a, Value b) {
    if (either(a, b, Kind::isNumber)) {
      int left = Numbers.beyondFinite(a);
      int right = Numbers.beyondFinite(b);
      return left != 0 || right != 0
          ? Integer.compare(left, right)
          : a.number().compareTo(b.number());
    }
    if (either(a, b, kind -> kind == Kind.BOOLEAN)) {
      return Boolean.compare(Numbers.truth(a), Numbers.truth(b));
    }
    if (either(a, b, Moments::hasDate)) {
      return moments(a, b);
    }
    if (either(a, b, kind -> kind == Kind.TIME || kind == Kind.INTERVAL)) {
      return Moments.seconds(a).compareTo(Moments.seconds(b));
    }
    if (either(a, b, kind -> kind == Kind.UUID)) {
      return a.text().compareToIgnoreCase(b.text());
    }
    return texts(a, b);
  }

  /** Values that cannot be compared are not equal. */
  static boolean equal(Value a, Value b) {
    try {
      return compare(a, b) == 0;
    } catch (InvalidValue unlike) {
      return false;
    }
  }

  /** Whatever their kinds. The blanks that pad a CHAR do not count. */
  static int texts(Value a, Value b) {
    if (either(a, b, kind -> kind == Kind.BYTES)) {
      return Arrays.compareUnsigned(a.bytes(), b.bytes());
    }
    return either(a, b, kind -> kind == Kind.CHAR)
        ? unpadded(a.text(), b.text())
        : byCodePoint(a.text(), b.text());
  }

  static int unpadded(String a, String b) {
    return byCodePoint(StringUtils.stripEnd(a, " "), StringUtils.stripEnd(b, " "));
  }

  // String.compareTo puts a surrogate pair before the characters from U+E000 on.
  private static int byCodePoint(String a, String b) {
    for (int at = 0; at < a.length() && at < b.length(); at++) {
      if (a.charAt(at) != b.charAt(at)) {
        return Integer.compare(a.codePointAt(at), b.codePointAt(at));
      }
    }
    return Integer.compare(a.length(), b.length());
  }

  private static int moments(Value a, Value b) {
    int left = Moments.beyondFinite(a);
    int right = Moments.beyondFinite(b);
    if (left != 0 || right != 0) {
      return Integer.compare(left, right);
    }
    return Moments.isZeroDate(a) || Moments.isZeroDate(b)
        ? byCodePoint(a.text(), b.text())
        : Moments.read(a).compareTo(Moments.read(b));
  }

  private static boolean either(Value a, Value b, Predicate<Kind> test) {
    return test.test(a.kind()) || test.test(b.kind());
  }
}
