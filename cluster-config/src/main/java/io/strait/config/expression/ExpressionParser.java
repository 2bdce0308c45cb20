package io.strait.config.expression;

import io.strait.config.InputException;
import io.strait.config.expression.Expression.Call;
import io.strait.config.expression.Expression.Chain;
import io.strait.config.expression.Expression.Column;
import io.strait.config.expression.Expression.Link;
import io.strait.config.expression.Expression.Literal;
import io.strait.config.expression.Expression.Numeral;
import io.strait.config.expression.Operator.Precedence;
import io.strait.config.names.CommitNumbers;
import io.strait.config.names.NamePattern;
import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads an expression, and stops before the first thing that cannot continue it, such as a comma or
 * the parenthesis that closes its clause. No word is reserved: one is an operator or a keyword only
 * where a column cannot stand. Only parentheses recurse, and the cursor bounds them.
 */
public final class ExpressionParser {
  private static final int MOST_DIGITS = 1000;
  private static final Pattern NUMBER = Pattern.compile("[0-9]++(\\.[0-9]*+)?|\\.[0-9]++");

  /** Nought divided, or a long divisor that is neither a number nor a word. */
  private static final Pattern NO_DIVISION =
      Pattern.compile("0/.{4,}|[0-9].*/(?=.*[0-9])(?=.*[^0-9]).{6,}");

  private static final List<String> STATES = Signature.Slot.STATE.keywords;

  /** The states in which {@code column = @WORD} holds. */
  private static final Map<String, List<String>> TESTS =
      Map.of(
          "NULL", List.of("NULL"),
          "ABSENT", List.of("MISSING"),
          "PRESENT", List.of("PRESENT", "NULL", "INVALID"));

  /** SQL's ways to go on with a condition, and what to write for them. */
  private static final Map<String, String> SQL_HABITS =
      Map.of(
          "IS", "write column = @NULL or column <> @NULL",
          "IN", "write @VALONEOF (column, a, b)",
          "LIKE", "use @STRFIND or @STRNCMP",
          "BETWEEN", "write column >= a AND column <= b",
          "NOT", "use <>, or compare the condition with 0");

  private final Cursor in;
  private final boolean doubleQuotesMakeText;

  private ExpressionParser(Cursor in, boolean doubleQuotesMakeText) {
    this.in = in;
    this.doubleQuotesMakeText = doubleQuotesMakeText;
  }

  /** What follows {@code name =}. With NOUSEANSISQLQUOTES, double quotes make text. */
  public static Expression value(Cursor in, boolean doubleQuotesMakeText) {
    return new ExpressionParser(in, doubleQuotesMakeText).expression();
  }

  /** That of a FILTER, which a comma may precede. */
  public static Expression condition(Cursor in, boolean doubleQuotesMakeText) {
    int start = in.nextOffset();
    Expression condition = value(in, doubleQuotesMakeText);
    if (condition instanceof Literal) {
      throw in.error(start, "quoted text is no condition; remove the quotes round it");
    }
    return condition;
  }

  static boolean inName(char c) {
    return Characters.inIdentifier(c) && "@-*?".indexOf(c) < 0;
  }

  private Expression expression() {
    Expression expression = chain(Precedence.DISJUNCTION);
    int end = in.offset();
    String word = in.take(ExpressionParser::inName).toUpperCase(Locale.ROOT);
    in.skipBlanks();
    // Before an equals sign the word is the next column of a list that lacks its comma.
    if (SQL_HABITS.containsKey(word) && in.peek() != '=') {
      throw in.error(end, word + " is SQL, which an expression is not; " + SQL_HABITS.get(word));
    }
    in.moveTo(end);
    if (in.peek() == '|') {
      throw in.expected("an operator", "join texts with @STRCAT, and conditions with OR");
    }
    return expression;
  }

  private Expression chain(Precedence level) {
    in.skipBlanks();
    int start = in.offset();
    Expression first = operandOf(level);
    int end = in.offset();
    var links = new ArrayList<Link>();
    for (Operator operator = operator(level); operator != null; operator = operator(level)) {
      if (level == Precedence.COMPARISON) {
        return comparison(first, start, end, operator);
      }
      links.add(new Link(operator, operandOf(level)));
    }
    return links.isEmpty() ? first : new Chain(first, List.copyOf(links));
  }

  private Expression operandOf(Precedence level) {
    return switch (level) {
      case DISJUNCTION -> chain(Precedence.CONJUNCTION);
      case CONJUNCTION -> chain(Precedence.COMPARISON);
      case COMPARISON -> chain(Precedence.SUM);
      case SUM -> chain(Precedence.PRODUCT);
      case PRODUCT -> signed();
    };
  }

  private Expression comparison(Expression left, int leftStart, int leftEnd, Operator operator) {
    Expression test = stateTest(left, operator);
    Expression comparison = test;
    if (comparison == null) {
      int rightStart = in.offset();
      Expression right = chain(Precedence.SUM);
      comparison =
          new Chain(
              comparedWith(right, left, leftStart, leftEnd),
              List.of(new Link(operator, comparedWith(left, right, rightStart, in.offset()))));
    }
    in.skipBlanks();
    int next = in.offset();
    if (operator(Precedence.COMPARISON) != null) {
      throw in.error(next, "one comparison follows another; join them with AND or OR");
    }
    return comparison;
  }

  /** Beside the transaction's commit number, {@code 1/4600000} is one too, and no division. */
  private Expression comparedWith(Expression other, Expression operand, int start, int end) {
    if (!other.equals(new Expression.Inquiry(EnvironmentKey.CSN))) {
      return operand;
    }
    String written =
        operand instanceof Literal literal
            ? literal.text()
            : in.source().text().substring(start, end);
    OptionalLong csn = CommitNumbers.parse(written.replaceAll("[\\s()]", ""));
    if (csn.isPresent()) {
      return new Numeral(BigDecimal.valueOf(csn.getAsLong()));
    } else if (!(operand instanceof Literal)) {
      return operand;
    } else if (written.strip().matches("[0-9]{1,38}")) {
      return new Numeral(new BigDecimal(written.strip()));
    }
    throw in.error(
        start,
        "this is no commit number; give it in decimal, as INFO prints it, or as a GTID, which MariaDB's BINLOG_GTID_POS gives for a file and an offset");
  }

  /** Takes a commit number that can hardly be meant as a division, such as {@code 0/46E7F90}. */
  private OptionalLong commitNumber() {
    String text = in.source().text();
    Matcher halves = CommitNumbers.HALVES.matcher(text).region(in.offset(), text.length());
    if (!halves.lookingAt()
        || (halves.end() < text.length() && inName(text.charAt(halves.end())))
        || !NO_DIVISION.matcher(halves.group()).matches()) {
      return OptionalLong.empty();
    }
    in.moveTo(halves.end());
    return CommitNumbers.parse(halves.group());
  }

  private @Nullable Expression stateTest(Expression column, Operator operator) {
    in.skipBlanks();
    int start = in.offset();
    List<String> states =
        in.accept('@')
            ? TESTS.get(in.take(ExpressionParser::inName).toUpperCase(Locale.ROOT))
            : null;
    if (states == null) {
      in.moveTo(start);
      return null;
    }
    if (operator != Operator.EQUAL && operator != Operator.UNEQUAL) {
      throw in.error(start, "a column's state has no order; test it with = or <>");
    }
    var arguments = new ArrayList<>(List.of(column));
    STATES.stream()
        .filter(state -> states.contains(state) == (operator == Operator.EQUAL))
        .forEach(state -> arguments.add(new Literal(state)));
    return new Call(Builtin.COLTEST, List.copyOf(arguments));
  }

  private @Nullable Operator operator(Precedence level) {
    in.skipBlanks();
    int start = in.offset();
    String text = in.source().text();
    for (Operator operator : Operator.values()) {
      for (String spelling : operator.spellings()) {
        int end = start + spelling.length();
        if (operator.precedence() == level
            && text.regionMatches(true, start, spelling, 0, spelling.length())
            && !(inName(spelling.charAt(0)) && end < text.length() && inName(text.charAt(end)))) {
          in.moveTo(end);
          return operator;
        }
      }
    }
    return null;
  }

  private Expression signed() {
    in.skipBlanks();
    boolean negative = in.accept('-');
    if (!negative) {
      in.accept('+');
    }
    in.skipBlanks();
    Expression operand = operand();
    if (!negative) {
      return operand;
    }
    return operand instanceof Numeral numeral
        ? new Numeral(numeral.number().negate())
        : new Chain(new Numeral(BigDecimal.ZERO), List.of(new Link(Operator.MINUS, operand)));
  }

  private Expression operand() {
    char next = in.peek();
    if (next == '@') {
      return new CallParser(in, this::expression).read();
    }
    if (next == '(') {
      in.open();
      Expression inner = expression();
      in.close();
      return inner;
    }
    if (next == '\'' || (next == '"' && doubleQuotesMakeText)) {
      return literal();
    }
    OptionalLong csn = commitNumber();
    if (csn.isPresent()) {
      return new Numeral(BigDecimal.valueOf(csn.getAsLong()));
    }
    int start = in.offset();
    String word = in.take(c -> c == '.' || inName(c));
    if (NUMBER.matcher(word).matches()) {
      if (word.length() > MOST_DIGITS) {
        throw in.error(start, "a number has at most " + MOST_DIGITS + " digits; shorten it");
      }
      return new Numeral(new BigDecimal(word));
    }
    in.moveTo(start);
    return column();
  }

  private Expression literal() {
    int start = in.offset();
    String quoted = in.quoted();
    try {
      return new Literal(Escapes.resolve(quoted));
    } catch (InputException broken) {
      throw in.error(start, String.valueOf(broken.getMessage()));
    }
  }

  private Expression column() {
    int start = in.offset();
    NamePattern qualifier = null;
    NamePattern name = name();
    // A procedure's id may have its schema before it, which says nothing more.
    while (in.accept('.')) {
      qualifier = name;
      name = name();
    }
    in.skipBlanks();
    if (in.peek() == '(') {
      String remedy =
          Builtin.named("@" + name.text())
              .map(function -> "write " + function.keyword())
              .orElse(
                  SQL_HABITS.getOrDefault(
                      name.text().toUpperCase(Locale.ROOT), "docs/functions.md lists them"));
      throw in.error(start, "a function's name begins with @; " + remedy);
    }
    return new Column(qualifier, name);
  }

  private NamePattern name() {
    if (in.peek() == '"') {
      return NamePattern.exactly(in.quoted());
    }
    String name = in.take(ExpressionParser::inName);
    if (name.isEmpty()) {
      throw in.expected("a column, a number, 'text' or a @function", "add one");
    }
    return new NamePattern(name, false);
  }
}
