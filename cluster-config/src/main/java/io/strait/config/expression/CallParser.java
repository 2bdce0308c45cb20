package io.strait.config.expression;

import io.strait.config.InputException;
import io.strait.config.expression.Expression.Call;
import io.strait.config.expression.Expression.Literal;
import io.strait.config.expression.Expression.Numeral;
import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Spelling;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Reads one call of a function, and checks all that can be known of it without a table. */
final class CallParser {
  private final Cursor in;
  private final Supplier<Expression> value;
  private final List<Expression> arguments = new ArrayList<>();
  private final List<Integer> offsets = new ArrayList<>();

  CallParser(Cursor in, Supplier<Expression> value) {
    this.in = in;
    this.value = value;
  }

  /** The cursor stands at the {@code @}. */
  Expression read() {
    int start = in.offset();
    in.accept('@');
    String name = "@" + in.take(ExpressionParser::inName).toUpperCase(Locale.ROOT);
    if (name.equals("@NULL")) {
      return new Call(Builtin.COLSTAT, List.of(new Literal("NULL")));
    }
    Builtin function = Builtin.named(name).orElseThrow(() -> in.error(start, whyUnknown(name)));
    in.skipBlanks();
    if (in.peek() == '(') {
      readArguments(function);
    }
    if (function == Builtin.GETENV && !arguments.isEmpty()) {
      located(0, () -> EnvironmentKey.group(text(0)));
    }
    if (!function.signature().takes(arguments.size())) {
      throw in.error(
          start,
          name
              + " cannot take "
              + arguments.size()
              + (arguments.size() == 1 ? " argument" : " arguments")
              + "; write "
              + function.syntax());
    }
    return checked(function);
  }

  private void readArguments(Builtin function) {
    in.open();
    in.skipBlanks();
    if (in.peek() != ')') {
      do {
        in.skipBlanks();
        offsets.add(in.offset());
        arguments.add(argument(function.signature().slot(arguments.size())));
        in.skipBlanks();
      } while (in.accept(','));
    }
    if (in.peek() != ')') {
      throw in.expected("a comma or a closing parenthesis", "write " + function.syntax());
    }
    in.close();
  }

  private Expression argument(Signature.Slot slot) {
    boolean quoted = Characters.isQuote(in.peek());
    if (slot == Signature.Slot.VALUE) {
      return value.get();
    }
    if (slot == Signature.Slot.CONSTANT) {
      if (!quoted) {
        throw in.expected("text in quotes", "put it in single quotes");
      }
      return new Literal(in.quoted());
    }
    int start = in.offset();
    String word =
        (quoted ? in.quoted() : in.take(ExpressionParser::inName)).toUpperCase(Locale.ROOT);
    if (!slot.keywords.contains(word)) {
      in.moveTo(start);
      throw in.expected(
          Spelling.alternatives(slot.keywords),
          Spelling.suggest(word, slot.keywords, "write one of them"));
    }
    return new Literal(word);
  }

  private Expression checked(Builtin function) {
    switch (function) {
      case GETENV -> {
        List<String> words = arguments.stream().map(word -> ((Literal) word).text()).toList();
        return new Expression.Inquiry(located(words.size() - 1, () -> EnvironmentKey.of(words)));
      }
      case DATE -> checkDateFormats();

      case RANGE -> wholeNumber(0, wholeNumber(1, Integer.MAX_VALUE));
      default -> {}
    }
    return new Call(function, List.copyOf(arguments));
  }

  private void checkDateFormats() {
    DatePattern output = located(0, () -> DatePattern.forOutput(text(0)));
    boolean hasYear = false;
    for (int i = 1; i < arguments.size(); i += 2) {
      String format = text(i);
      hasYear |= located(i, () -> DatePattern.forInput(format)).givesYear();
    }
    if (!hasYear && (output.givesYear() || output.hasWeekday())) {
      throw in.error(
          offsets.get(0),
          "this format needs a year, which no input gives; add one, as in 'YYYY', 2000");
    }
  }

  /** An argument of {@code @RANGE}. */
  private int wholeNumber(int index, int most) {
    if (arguments.get(index) instanceof Numeral numeral
        && numeral.number().scale() == 0
        && numeral.number().signum() > 0
        && numeral.number().compareTo(BigDecimal.valueOf(most)) <= 0) {
      return numeral.number().intValue();
    }
    throw in.error(
        offsets.get(index), "@RANGE takes share i of n; give a whole number from 1 to " + most);
  }

  private String text(int index) {
    return ((Literal) arguments.get(index)).text();
  }

  private <T> T located(int index, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (InputException broken) {
      throw in.error(offsets.get(index), String.valueOf(broken.getMessage()));
    }
  }

  private static String whyUnknown(String name) {
    if (Builtin.REFUSED.containsKey(name)) {
      return name + " is not supported: " + Builtin.REFUSED.get(name);
    }
    if (name.equals("@PRESENT") || name.equals("@ABSENT")) {
      return name + " is a test and has no value; write column = " + name;
    }
    List<String> known = Arrays.stream(Builtin.values()).map(Builtin::keyword).toList();
    return "there is no such function; "
        + Spelling.suggest(name, known, "docs/functions.md lists them");
  }
}
