package io.strait.node.replication.transform.expression;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The functions on text. Positions count code points, from 1. */
final class Texts {
  private Texts() {}

  /** A function that cuts and joins. If one of its texts is binary, it works on bytes. */
  static Evaluator cutting(
      List<Evaluator> arguments, IntPredicate isText, Function<Value[], String> function) {
    int[] texts = IntStream.range(0, arguments.size()).filter(isText).toArray();
    boolean binary =
        IntStream.of(texts).anyMatch(i -> arguments.get(i).type().kind() == Kind.BYTES);
    return Evaluator.strict(
        binary ? Kind.BYTES : Kind.TEXT,
        arguments,
        values -> {
          for (int i = 0; binary && i < texts.length; i++) {
            values[texts[i]] = Value.of(new String(values[texts[i]].bytes(), ISO_8859_1));
          }
          String result = function.apply(values);
          return binary ? Value.of(result.getBytes(ISO_8859_1)) : Value.of(result);
        });
  }

  static String joined(Value[] texts) {
    var joined = new StringBuilder();
    for (Value text : texts) {
      append(joined, text.characters());
    }
    return joined.toString();
  }

  static String joinedCut(Value[] pairs) {
    var joined = new StringBuilder();
    for (int i = 0; i < pairs.length; i += 2) {
      append(joined, start(pairs[i], pairs[i + 1]));
    }
    return joined.toString();
  }

  static String extract(Value[] arguments) {
    String text = arguments[0].characters();
    int from = offset(text, arguments[1].wholeNumber() - 1L);
    return text.substring(from, Math.max(from, offset(text, arguments[2].wholeNumber())));
  }

  /** Each pair is applied in turn to the result of those before it. */
  static String substituted(Value[] arguments) {
    String text = arguments[0].characters();
    for (int i = 1; i < arguments.length; i += 2) {
      String sought = arguments[i].characters();
      String replacement = arguments[i + 1].characters();
      long growth = replacement.length() - (long) sought.length();
      if (growth > 0) {
        Value.requireRoomFor(text.length() + growth * StringUtils.countMatches(text, sought));
      }
      text = sought.isEmpty() ? text : text.replace(sought, replacement);
    }
    return text;
  }

  static Value position(Value[] arguments) {
    String text = arguments[0].characters();
    int from = arguments.length > 2 ? offset(text, arguments[2].wholeNumber() - 1L) : 0;
    String sought = arguments[1].characters();
    int found = sought.isEmpty() ? -1 : text.indexOf(sought, from);
    return Value.of(found < 0 ? 0 : text.codePointCount(0, found) + 1);
  }

  static Value length(Value value) {
    String text = value.text();
    return Value.of(
        value.kind() == Kind.BYTES
            ? (text.length() - Value.BYTES_PREFIX.length()) / 2
            : text.codePointCount(0, text.length()));
  }

  static int order(Value a, Value b) {
    return a.kind() == Kind.BYTES || b.kind() == Kind.BYTES
        ? Ordering.texts(a, b)
        : Ordering.unpadded(a.text(), b.text());
  }

  static Value orderOfStarts(Value[] arguments) {
    return sign(
        Ordering.unpadded(start(arguments[0], arguments[2]), start(arguments[1], arguments[2])));
  }

  static Value sign(int order) {
    return Value.of(Integer.signum(order));
  }

  /** A comparison in which NULL is a value, before all others. */
  static Evaluator nullFirst(
      List<Evaluator> pair, Comparator<Value> order, IntFunction<Value> result) {
    return Evaluator.of(
        Kind.INT64,
        context -> {
          Value a = pair.get(0).evaluate(context);
          Value b = pair.get(1).evaluate(context);
          if (a.isPresent() && b.isPresent()) {
            return result.apply(order.compare(a, b));
          }
          Value unknown =
              Evaluator.prevailing(
                  a.state() == Value.State.NULL ? sign(0) : a,
                  b.state() == Value.State.NULL ? sign(0) : b);
          return unknown.isPresent()
              ? result.apply(Boolean.compare(a.isPresent(), b.isPresent()))
              : unknown;
        });
  }

  /** A width that is given leaves the sign out; that of the target has to hold it too. */
  static Value padded(Value[] arguments, @Nullable DataType target) {
    BigDecimal number = arguments[0].number();
    String sign = number.signum() < 0 ? "-" : "";
    String digits = number.abs().toPlainString();
    boolean sized =
        target != null
            && (target.kind() == Kind.CHAR || target.kind() == Kind.TEXT)
            && target.size() != DataType.UNSIZED;
    long width =
        arguments.length > 2
            ? arguments[2].wholeNumber()
            : target != null && sized ? target.size() - sign.length() : 0;
    String padding = arguments[1].text();
    if (padding.equals("LEFT")) {
      return Value.of(sign + digits);
    }
    Value.requireRoomFor(width);
    int room = (int) Math.max(0, width - digits.length());
    return Value.of(
        switch (padding) {
          case "LEFTSPACE" -> sign + digits + " ".repeat(room);
          case "RIGHT" -> " ".repeat(room) + sign + digits;
          default -> sign + "0".repeat(room) + digits;
        });
  }

  private static String start(Value text, Value length) {
    String characters = text.characters();
    return characters.substring(0, offset(characters, length.wholeNumber()));
  }

  /** Where the text goes on after this many code points, or its nearer end. */
  private static int offset(String text, long codePoints) {
    int at = 0;
    for (long passed = 0; passed < codePoints && at < text.length(); passed++) {
      at += Character.charCount(text.codePointAt(at));
    }
    return at;
  }

  private static void append(StringBuilder joined, String text) {
    Value.requireRoomFor((long) joined.length() + text.length());
    joined.append(text);
  }
}
