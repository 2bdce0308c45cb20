package io.strait.config.params;

import io.strait.config.InputException;
import io.strait.config.expression.Expression;
import io.strait.config.expression.ExpressionParser;
import io.strait.config.names.NamePattern;
import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The pieces that the options of TABLE and MAP are made of. */
final class Clauses {
  private Clauses() {}

  static void open(Cursor in) {
    if (!in.open()) {
      throw in.expected("an opening parenthesis", "add (");
    }
  }

  /** Whether the list in parentheses has another item; if not, takes its end. */
  static boolean continues(Cursor in) {
    if (in.hasMore() && in.peek() != ')') {
      return true;
    }
    in.close();
    return false;
  }

  /** {@code (a, b, ...)}, with at least one. */
  static List<NamePattern> columns(Cursor in) {
    open(in);
    var columns = new ArrayList<NamePattern>();
    do {
      columns.add(column(in));
    } while (continues(in));
    return List.copyOf(columns);
  }

  static NamePattern column(Cursor in) {
    int start = in.nextOffset();
    boolean quoted = in.peek() == '"';
    String name = quoted ? in.quoted() : in.take(Characters::inIdentifier);
    var column = new NamePattern(name, quoted);
    if (name.isEmpty() || column.isWildcard()) {
      in.moveTo(start);
      throw in.expected("a column's name", "put one with other characters in double quotes");
    }
    return column;
  }

  /** {@code = expression}, after a name. */
  static Expression assigned(Cursor in, Toggles toggles) {
    in.skipBlanks();
    if (!in.accept('=')) {
      throw in.expected("=", "write name = value");
    }
    return ExpressionParser.value(in, toggles.doubleQuotesMakeText);
  }

  static <E extends Enum<E>> E keyword(Cursor in, Class<E> type) {
    return Enum.valueOf(
        type, in.keyword(Stream.of(type.getEnumConstants()).map(Enum::name).toList()));
  }

  /**
   * Whether the statement has another option. Even the last statement needs its semicolon: a file
   * cut short may have lost a filter.
   */
  static boolean hasOption(Cursor in, OptionTable options) {
    int end = in.offset();
    if (lacksSemicolon(in, options)) {
      throw noSemicolon(in, end);
    }
    return in.hasMore();
  }

  static boolean lacksSemicolon(Cursor in, OptionTable options) {
    if (!in.hasMore()) {
      return in.peek() != ';';
    }
    String next = in.peekKeyword();
    return !options.knows(next) && Parameters.find(next) != null;
  }

  static InputException noSemicolon(Cursor in, int offset) {
    return in.error(offset, "the statement has no semicolon; add ; here");
  }
}
