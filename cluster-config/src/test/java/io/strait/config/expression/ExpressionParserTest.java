package io.strait.config.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.InputException;
import io.strait.config.names.NamePattern;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      a+b*c\\2 -1 > 3 and x or y       => ((((a PLUS (b TIMES c REMAINDER 2) MINUS 1) GREATER 3) AND x) OR y)
      -a * -1.50                       => ((0 MINUS a) TIMES -1.50)
      and AND or OR order != android   => ((and AND or) OR (order UNEQUAL android))
      @strnum (left, left)             => @STRNUM[left, <LEFT>]
      @ColTest(null, null,missing)     => @COLTEST[null, <NULL>, <MISSING>]
      on <> @null                      => @COLTEST[on, <PRESENT>, <MISSING>, <INVALID>]
      c=@Absent                        => @COLTEST[c, <MISSING>]
      @GETVAL(s.look."A b")            => @GETVAL[look."A b"]
      @getenv("ggheader", 'OpType')    => OPERATION
      @TOKEN("tk-a")                   => @TOKEN[<tk-a>]
      @DATENOW                         => @DATENOW[]
      'it''s -- \\x41\\102\\u0043\\\\ \\d' => <it's -- ABC\\ \\d>
      1st + j$c#1                      => (1st PLUS j$c#1)
      @GETENV('TRANSACTION','CSN') >= 0/46E7F90   => (CSN AT_LEAST 74350480)
      @GETENV('TRANSACTION','CSN') > (1/00000010) => (CSN GREATER 4294967312)
      'A/0' = @GETENV('TRANSACTION','SCN')        => (42949672960 EQUAL CSN)
      @TOKEN('csn') - 1/A000001                   => (@TOKEN[<csn>] MINUS 4462739457)
      1/1000000 + 10/decade + a/b                 => ((1 DIVIDED 1000000) PLUS (10 DIVIDED decade) PLUS (a DIVIDED b))
      """)
  void reads(String text, String shape) {
    Cursor in = cursor(text);

    assertThat(shape(ExpressionParser.value(in, false))).isEqualTo(shape);
    assertThat(in.hasMore()).isFalse();
  }

  @Test
  void spansLinesAndCommentsAndStopsBeforeTheNextOption() {
    Cursor in = cursor(", @IF ( -- it's so\r\n a, &\n 1,\n\n 2) > 0, ON UPDATE");

    assertThat(shape(ExpressionParser.condition(in, false))).isEqualTo("(@IF[a, 1, 2] GREATER 0)");
    assertThat(in.accept("ON")).isTrue();
  }

  @Test
  void doubleQuotesMakeANameUnlessTheFileIsOfTheOldKind() {
    assertThat(ExpressionParser.value(cursor("\"a\""), false))
        .isEqualTo(new Expression.Column(null, NamePattern.exactly("a")));
    assertThat(ExpressionParser.value(cursor("\"a\""), true))
        .isEqualTo(new Expression.Literal("a"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      1 + @STRCTA(a)                      => 5  => did you mean @STRCAT?
      @STREXT(a, 1)                       => 1  => write @STREXT (text, from, to)
      @STRSUB(a, 'b', 'c', 'd')           => 1  => cannot take 4 arguments
      @STRCAT(a b)                        => 11 => a comma or a closing parenthesis
      @STRCAT(a,)                         => 11 => expected a column
      @STRNUM(a, RIGHTZEROS)              => 12 => did you mean RIGHTZERO?
      @HIGHVAL(a, 1)                      => 1  => @HIGHVAL is not supported
      @GETENV('OSVARIABLE', 'HOME')       => 9  => holds secrets
      @GETENV('STATS','TABLE','a','DML')  => 9  => use the STATS command
      @GETENV('GGHEADR', 'OPTYPE')        => 9  => did you mean GGHEADER?
      @GETENV('GGHEADER', 'OPTYP')        => 21 => did you mean OPTYPE?
      @GETENV('LAG')                      => 9  => use MSEC, SEC or MIN
      @TOKEN(a)                           => 8  => single quotes
      @DATE('DD-MON-YY', 'YYYYMMDD', d)   => 7  => character 4
      @DATE('YYYY', 'YYYY HH24', d)       => 15 => 24 hours
      @DATE('YYYY', 'DOW0', d)            => 15 => weekday
      @DATE('JTS:HH', 'YYYY', d)          => 7  => whole date format
      @DATE('YYYY-MM', 'MM', d)           => 7  => needs a year
      @RANGE(3, 2)                        => 8  => from 1 to 2
      a < b < c                           => 7  => AND or OR
      a > @NULL                           => 5  => test it with
      a IS NULL                           => 3  => column = @NULL
      a || b                              => 3  => @STRCAT
      strup(a)                            => 1  => write @STRUP
      'a > 1'                             => 1  => no condition
      a = '\\uD800'                       => 5  => surrogate
      """)
  void refusesWithThePlaceAndARemedy(String text, int column, String remedy) {
    assertThatThrownBy(() -> ExpressionParser.condition(cursor(text), false))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("a.prm:1:" + column + ": ")
        .hasMessageContaining(remedy);
  }

  @Test
  void nestingIsLimitedAndLengthIsNot() {
    assertThatThrownBy(() -> ExpressionParser.value(cursor("@STRUP(-(".repeat(10_000)), false))
        .hasMessageContaining("nest more than 64");
    assertThat(ExpressionParser.value(cursor("a = 1 OR ".repeat(10_000) + "b"), false))
        .isInstanceOfSatisfying(
            Expression.Chain.class, chain -> assertThat(chain.links()).hasSize(10_000));
  }

  @Property(seed = "5", tries = 3000)
  void anyTextGivesAResultOrALocatedError(@ForAll("soup") String text) {
    Cursor in = cursor(text);
    try {
      ExpressionParser.condition(in, false);
      assertThat(in.offset()).isBetween(1, text.length());
    } catch (InputException error) {
      assertThat(error.getMessage()).matches("a\\.prm:\\d+:\\d+: .+");
    }
  }

  @Provide
  Arbitrary<String> soup() {
    return Arbitraries.oneOf(
            Arbitraries.of(Builtin.class).map(function -> function.keyword() + "("),
            Arbitraries.of(
                "(", ")", ")", ",", ",", "a", "1", ".", "'", "\"", "'YYYY'", "'LAG'", "''", "@"),
            Arbitraries.of(
                " ", "\n", "&", "--", "-", "\\", "=", "<", " OR ", "@NULL", "NULL", ";", "!"),
            Arbitraries.strings().ofMaxLength(2))
        .list()
        .ofMaxSize(12)
        .map(pieces -> String.join("", pieces));
  }

  private static Cursor cursor(String text) {
    var in = new Cursor(new Source("a.prm", 1, text));
    in.spanLines();
    return in;
  }

  private static String shape(Expression expression) {
    if (expression instanceof Expression.Column column) {
      return (column.qualifier() == null ? "" : column.qualifier() + ".") + column.name();
    }
    if (expression instanceof Expression.Literal literal) {
      return "<" + literal.text() + ">";
    }
    if (expression instanceof Expression.Numeral numeral) {
      return numeral.number().toPlainString();
    }
    if (expression instanceof Expression.Call call) {
      return call.function().keyword()
          + call.arguments().stream().map(ExpressionParserTest::shape).toList();
    }
    if (expression instanceof Expression.Chain chain) {
      return chain.links().stream()
          .map(link -> " " + link.operator() + " " + shape(link.operand()))
          .collect(Collectors.joining("", "(" + shape(chain.first()), ")"));
    }
    return ((Expression.Inquiry) expression).key().name();
  }
}
