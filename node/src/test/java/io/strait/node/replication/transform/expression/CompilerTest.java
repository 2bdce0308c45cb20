package io.strait.node.replication.transform.expression;

import static io.strait.node.replication.transform.expression.Context.Image.AFTER;
import static io.strait.node.replication.transform.expression.Context.Image.BEFORE;
import static io.strait.node.replication.transform.expression.Sample.COMPILER;
import static io.strait.node.replication.transform.expression.Sample.INSERT;
import static io.strait.node.replication.transform.expression.Sample.context;
import static io.strait.node.replication.transform.expression.Sample.parse;
import static io.strait.node.replication.transform.expression.Sample.result;
import static io.strait.node.replication.transform.expression.Sample.row;
import static io.strait.persistence.change.Entry.Operation.DELETE;
import static io.strait.persistence.change.Entry.Operation.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.change.Row;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompilerTest {
  private static final String OPTYPE = "@GETENV('GGHEADER', 'OPTYPE')";

  @Test
  void anUpdateWithBothImages() {
    Row before = row(Map.of("id", "1", "name", "Al", "gone", "long", "price", "NULL"));
    Context after = context(UPDATE, before, row(Map.of()), AFTER);

    assertThat(
            results(
                after,
                "name",
                "@BEFORE(name)",
                "before.name",
                "@BEFOREAFTER(price)",
                "gone",
                OPTYPE))
        .containsExactly("Jo", "Al", "Al", "NULL", "long", "PK UPDATE");
    assertThat(
            results(
                context(UPDATE, before, row(Map.of("id", "1")), BEFORE),
                "name",
                "@AFTER(name)",
                OPTYPE,
                "@GETENV('GGHEADER', 'BEFOREAFTERINDICATOR')"))
        .containsExactly("Al", "Jo", "SQL COMPUPDATE", "BEFORE");
  }

  @Test
  void changesWithOneImage() {
    assertThat(
            results(
                context(UPDATE, null, row(Map.of()), BEFORE),
                "id",
                "name",
                "@BEFORE(name)",
                "@BEFOREAFTER(name)",
                OPTYPE))
        .containsExactly("104", "MISSING", "MISSING", "Jo", "SQL COMPUPDATE");
    assertThat(results(context(DELETE, row(Map.of()), null, AFTER), "name", "@AFTER(id)", OPTYPE))
        .containsExactly("Jo", "MISSING", "DELETE");
    assertThat(results(INSERT, "@BEFORE(id)", "@BEFOREAFTER(id)"))
        .containsExactly("MISSING", "104");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      45.0 * 12                     | INT32     |   | 540
      7 / 2                         | INT32     |   | 4
      20 / 3                        | INT32     |   | 7
      10 / 3 * 3                    | DECIMAL   | 2 | 10.00
      price * 1.5                   | DECIMAL   | 2 | 15.75
      price * 1.25                  | DECIMAL   | 2 | 13.13
      13.125 - 13.125 \\ 0.01       | DECIMAL   | 2 | 13.12
      'NaN'                         | DECIMAL   | 2 | NaN
      ''                            | DECIMAL   | 2 | INVALID
      active                        | INT16     |   | 1
      id > 5                        | BOOLEAN   |   | t
      2                             | BOOLEAN   |   | INVALID
      '2021-03-14:02:30:00.250'     | TIMESTAMP | 6 | 2021-03-14 02:30:00.25
      '2021-03-14:02:30:00.250'     | TIMESTAMP | 0 | 2021-03-14 02:30:00
      '2021-03-14:00:00:00'         | DATE      |   | 2021-03-14
      '03/04/2021'                  | DATE      |   | INVALID
      seen                          | DATE      |   | INVALID
      GGS_TRANS_TIMESTAMP           | INSTANT   |   | 2021-03-14 02:30:00.25+00
      GGS_TRANS_TIMESTAMP           | TIMESTAMP | 0 | 2021-03-14 02:30:00
      @DATE('DD/MM/YY', 'YYYY', 1901) | DATE    |   | 1901-01-01
      @STRNUM(id, RIGHTZERO)        | TEXT      |   | 000104
      @STRNUM(-id, RIGHTZERO)       | CHAR      |   | -00104
      @HEXTOBIN('4142')             | TEXT      |   | AB
      name                          | BYTES     |   | \\x4a6f
      @TOKEN('bytes')               | BYTES     |   | \\x00ff
      """)
  void aResultBecomesALiteralOfItsTarget(
      String expression, Kind kind, @Nullable Integer scale, String literal) {
    var target = new DataType(kind, 6, scale == null ? DataType.UNSIZED : scale);

    assertThat(Sample.shown(COMPILER.compile(parse(expression), target).evaluate(INSERT)))
        .isEqualTo(literal);
  }

  @Test
  void resultsHaveANaturalType() {
    assertThat(
            Stream.of(
                    "id",
                    "id * 2",
                    "@IF(id, born, NULL)",
                    "@IF(id, id, 0)",
                    "@IF(id, 1, 'a')",
                    "NULL",
                    "@DATENOW()")
                .map(text -> COMPILER.compile(parse(text), null).type()))
        .containsExactlyElementsOf(
            Stream.of(
                    Kind.INT32,
                    Kind.DECIMAL,
                    Kind.DATE,
                    Kind.INT64,
                    Kind.TEXT,
                    Kind.TEXT,
                    Kind.TIMESTAMP)
                .map(DataType::of)
                .toList());
  }

  @Test
  void tellsWhatAnExpressionReads() {
    assertThat(COMPILER.plainColumn(parse("NAME"))).hasValue(1);
    assertThat(Stream.of("before.name", "zip.name", "NULL", "GGS_OP_TYPE", "@STRUP(name)"))
        .allSatisfy(text -> assertThat(COMPILER.plainColumn(parse(text))).isEmpty());
    assertThat(COMPILER.columnsRead(parse("@STRCAT(code, @BEFORE(name), GGS_OP_TYPE)")).stream())
        .containsExactly(1, 3);
    assertThat(
            Stream.of(
                    "1",
                    "NULL",
                    "id + 1",
                    "@RANGE(1, 2)",
                    "@AFTER(id)",
                    "@TOKEN('a')",
                    "@DATENOW()",
                    "zip.a",
                    "GGS_BEFORE_AFTER_IND",
                    OPTYPE)
                .filter(text -> COMPILER.dependsOnRowOnly(parse(text))))
        .containsExactly("1", "NULL", "id + 1", "@RANGE(1, 2)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      @STRUP(nmae)      | reads nmae, which is not a captured column of that table. Did you mean name?
      @STREQ(name, "x") | put text in single quotes
      zap.city          | no SQLEXEC before it has that ID. Did you mean zip?
      total             | a generated column
      born > '4.3.81'   | '4.3.81' is not a date
      """)
  void whatCannotWorkOnTheTableIsRefused(String expression, String message) {
    assertThatThrownBy(() -> COMPILER.compile(parse(expression), null))
        .isInstanceOf(Fault.class)
        .hasMessageContainingAll("shop.customer", message);
  }

  @Test
  void aRealColumnBeatsAKeywordAndTheExactSpellingBeatsOthers() {
    Compiler odd =
        Sample.compiler(
            Sample.table(
                Stream.of("null", "ggs_op_type", "Ab", "aB")
                    .map(name -> Sample.column(name, Kind.TEXT))
                    .toList(),
                List.of()),
            List.of());

    assertThat(
            Stream.of("NULL", "GGS_OP_TYPE", "\"Ab\"", "aB")
                .map(name -> odd.plainColumn(parse(name)).orElseThrow()))
        .containsExactly(0, 1, 2, 3);
    assertThatThrownBy(() -> odd.compile(parse("ab"), null)).hasMessageContaining("double quotes");
    assertThatThrownBy(() -> odd.compile(parse("@RANGE(1, 2)"), null))
        .hasMessageContaining("has no key");
  }

  /** Processes of two releases must agree, or rows are lost or doubled. */
  @Test
  void theSharesOfRangeNeverChange() {
    assertThat(
            results(
                INSERT,
                "@RANGE(863, 1000)",
                "@RANGE(863, 1000, 104.00)",
                "@RANGE(486, 1000, id, name)",
                "@RANGE(641, 1000, nothing)",
                "@RANGE(1, 1, gone)"))
        .containsExactly("1", "1", "1", "1", "MISSING");
    assertThat(
            result(
                "@RANGE(662, 1000)",
                context(UPDATE, row(Map.of("id", "1")), row(Map.of()), BEFORE)))
        .isEqualTo("1");
    assertThat(
            Sample.compiler(Sample.TABLE, List.of("id", "name"))
                .compile(parse("@RANGE(486, 1000)"), null)
                .evaluate(INSERT)
                .isTrue())
        .isTrue();
  }

  @Test
  void rangeGivesEachRowToOneShareAndSplitsEvenly() {
    List<Context> rows =
        IntStream.range(0, 2000)
            .mapToObj(i -> context(UPDATE, null, row(Map.of("id", Integer.toString(i * 4))), AFTER))
            .toList();
    List<Evaluator> shares =
        IntStream.rangeClosed(1, 4)
            .mapToObj(i -> COMPILER.compile(parse("@RANGE(" + i + ", 4)"), null))
            .toList();

    assertThat(rows)
        .allMatch(
            row -> shares.stream().filter(share -> share.evaluate(row).isTrue()).count() == 1);
    assertThat(shares)
        .allSatisfy(
            share ->
                assertThat(rows.stream().filter(row -> share.evaluate(row).isTrue()).count())
                    .isBetween(440L, 560L));
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      DECIMAL,   9.5,                    10
      FLOAT64,   1e+20,                  Infinity
      INSTANT,   2021-03-14 02:30:00+00, 2021-03-14 02:30:00.5+00
      TIMESTAMP, 9999-01-01 00:00:00,    10000-01-01 00:00:00
      TIME,      23:59:59.5,             24:00:00
      INTERVAL,  1 day -01:00:00,        100:00:00
      INTERVAL,  11 mons 3 days,         1 year
      BOOLEAN,   f,                      t
      """)
  void valuesOfOneKindHaveItsOrder(Kind kind, String less, String greater) {
    assertThat(Value.compare(Value.of(less, kind), Value.of(greater, kind))).isNegative();
    assertThat(Value.compare(Value.of(greater, kind), Value.of(less, kind))).isPositive();
  }

  private static Stream<String> results(Context context, String... expressions) {
    return Stream.of(expressions).map(expression -> result(expression, context));
  }
}
