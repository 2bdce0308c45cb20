package io.strait.node.replication.transform.expression;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.InputException;
import io.strait.config.expression.Builtin;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.DataType;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Each line of a table is an expression and, after the arrow, its result for the sample's row. */
class FunctionsTest {
  @Test
  void arithmeticIsExact() {
    check(
        """
        @COMPUTE((25 + 10) / 5) -> 7
        2 + 3 * 4 - 10 \\ 4 -> 12
        0.1 + 0.2 -> 0.3
        price * 2 -> 21.00
        9223372036854775807 + 1 -> 9223372036854775808
        1 / 1024 -> 0.0009765625
        2 / 3 -> 0.66666666666666666666666666666666666667
        1000 / 0.1 -> 10000
        id / 0 -> INVALID
        id \\ 0 -> INVALID
        name + 1 -> INVALID
        -active -> -1
        @NUMSTR(' 012.50 ') -> 12.50
        @NUMSTR('1e999999999') -> INVALID
        """);
  }

  @Test
  void valuesCompareByTheirKinds() {
    check(
        """
        25 > 0 AND 10 < 3 -> 0
        id > '99' -> 1
        '104' > '99' -> 0
        price = 10.5 -> 1
        price < 'NaN' -> 1
        name = 5 -> 0
        name < 5 -> INVALID
        name = 'Jo ' -> 0
        code = 'ab' -> 1
        active = 1 AND active = 'true' -> 1
        seen = '2021-03-14 04:30:00.500+02' -> 1
        born < '1981-03-04:00:00:01' -> 1
        born > '0044-03-15 BC' AND born < 'infinity' AND born > never -> 1
        '😀' > '\\uFFFD' -> 1
        """);
  }

  @Test
  void statesPropagate() {
    check(
        """
        1000 + nothing -> NULL
        @STRCAT(name, gone) -> MISSING
        @STRCAT(gone, nothing) -> NULL
        @STRCAT(nothing, 1 / 0) -> INVALID
        nothing = nothing -> NULL
        gone = @PRESENT AND gone > 1 -> 0
        nothing > 1 OR id = 104 -> 1
        nothing > 1 OR gone > 1 -> MISSING
        nothing > 1 AND id = 104 -> NULL
        nothing = @PRESENT AND nothing = @NULL AND gone = @ABSENT AND name <> @NULL -> 1
        @COLTEST(nothing, PRESENT) -> 0
        @COLTEST(@NUMSTR(name), NULL, INVALID) -> 1
        @COLTEST(never, INVALID) -> 1
        @COLSTAT(MISSING) -> MISSING
        @COLSTAT(INVALID) -> INVALID
        null -> NULL
        @STREQ(nothing, nothing) -> NULL
        @STREQNULL(nothing, nothing) -> 1
        @STREQNULL(nothing, name) -> 0
        @STREQNULL(nothing, gone) -> MISSING
        @STRCMPNULL(nothing, name) -> -1
        """);
  }

  @Test
  void choices() {
    check(
        """
        @IF(id > 100, 'big', 1 / 0) -> big
        @IF(0, 'a') -> MISSING
        @IF(nothing > 0, 1, 0) -> NULL
        @CASE(id, 1, 'a', 104.0, 'b', 'c') -> b
        @CASE(name, 1, 'a', nothing, 'b', 'c') -> c
        @CASE(id, 1, 'a') -> MISSING
        @CASE(nothing, 1, 'a', 'b') -> NULL
        @EVAL(id < 5, 'a', id < 500, 'b', 'c') -> b
        @EVAL(id < 5, 'a') -> MISSING
        @VALONEOF(name, 'Al', 'Jo') -> 1
        @VALONEOF(name, 'Al', 'jo') -> 0
        """);
  }

  @Test
  void texts() {
    check(
        """
        @STRCAT(name, ' ', id) -> Jo 104
        @STRNCAT('abcd', 2, '😀😀', 1, name, 9) -> ab😀Jo
        @STREXT('ABC123', 4, 6) -> 123
        @STREXT('a😀bc', 2, 3) -> 😀b
        @STRCAT('<', @STREXT(name, 5, 9), @STREXT(name, 0, 99), '>') -> <Jo>
        @STREXT(name, 1.5, 2) -> INVALID
        @STRFIND('ABC123ABC', '23') -> 5
        @STRFIND('ABC123ABC', 'ZZ') -> 0
        @STRFIND('😀BC123😀BC', '😀BC', 2) -> 7
        @STRSUB('123ABC123', '123', 'xx') -> xxABCxx
        @STRSUB('123ABC123', 'A', 'z', '1', '0', '', '!') -> 023zBC023
        @STRLEN('a😀') -> 2
        @STRUP('istanbul') -> ISTANBUL
        @STRCAT(@STRTRIM(' a '), @STRLTRIM(' b '), @STRRTRIM(' c '), '.') -> ab  c.
        @STREQ(code, 'ab') -> 1
        @STRCMP('JOHNSON', 'JONES') -> -1
        @STRCMP('a  ', 'a') -> 0
        @STRNCMP('JOHNSON', 'JONES', 2) -> 0
        @STRCAT(@STRNUM(15, LEFT, 5), @STRNUM(15, LEFTSPACE, 5), @STRNUM(15, RIGHT, 5)) -> 1515      15
        @STRNUM(15, RIGHTZERO, 5) -> 00015
        @STRNUM(-1.27, RIGHTZERO, 6) -> -001.27
        @STRCAT('<', @STRNUM(-1.27, RIGHT, 6)) -> <  -1.27
        @STRNUM(12345, RIGHT, 2) -> 12345
        """);
  }

  @Test
  void bytes() {
    check(
        """
        @BINTOHEX(photo) -> 00FF41
        @HEXTOBIN('00Ff') -> \\x00ff
        @HEXTOBIN('0') -> INVALID
        @BINARY('é') -> \\xc3a9
        @BINTOBASE64(photo) -> AP9B
        @BASE64TOBIN('AP9B') = photo -> 1
        @NUMBIN(photo) -> 65345
        @STRLEN(photo) -> 3
        @STRCAT(@STREXT(photo, 2, 2), 'é') -> \\xffc3a9
        @STRUP(photo) -> INVALID
        @OGG_SHA1('abc') -> \\xa9993e364706816aba3e25717850c26c9cd0d89d
        """);
  }

  @Test
  void dates() {
    check(
        """
        @DATE('DD/MM/YYYY', 'YYYY-MM-DD', born) -> 04/03/1981
        @DATE('DOWA DOW0 DOW1 DDD MMM CC YY', 'YYYY-MM-DD', born) -> WED 3 4 063 MAR 19 81
        @DATE('YYYY-MM-DD:HH:MI:00', 'YYMMDD', 10203, 'HHMI', 905) -> 2001-02-03:09:05:00
        @DATE('YYYY-MM-DD', 'YY', 50, 'MM', 2, 'DD', '03') -> 1950-02-03
        @DATE('YYYY', 'CC', 18, 'YY', 5) -> 1805
        @DATE('YYYYMMDD', 'DD-MMM-YYYY', '4-mar-1981') -> 19810304
        @DATE('YYYYMMDD', 'YYYYDDD', '1981063') -> 19810304
        @DATE('HH:MI:SS.FFF', 'YYYY-MM-DD:HH:MI:SS.FFFFFF', '2021-03-14 02:30:00') -> 02:30:00.000
        @DATE('YYYY-MM-DDTHH:MI:SS.FFFZ', 'YYYY-MM-DD HH:MI:SS.FFFFFF', seen) -> 2021-03-14T02:30:00.500Z
        @DATE('YYYY-MM-DD HH', 'YYYY-MM-DD', seen) -> 2021-03-14 00
        @DATE('JTS', 'YYYY', 1970) -> 210866760000000000
        @DATE('JUL', 'YYYY', 2000) -> 2451545
        @DATE('C', 'YYYY-MM-DD HH:MI:SS', seen) -> 1615689000
        @DATE('YYYY-MM-DD HH:MI', 'TTS', 145800900000) -> 2021-03-14 02:30
        @DATE('YYYY-MM-DD HH:MI:SS', 'C', -1) -> 1969-12-31 23:59:59
        @DATE('YYYY', 'JTS', 0) -> INVALID
        @DATE('YYYY', 'YYYYMMDD', '20210229') -> INVALID
        @DATE('YYYY', 'YYYYMMDD', '2021022') -> INVALID
        @DATE('YYYY', 'YYYYMMDD', 202102011) -> INVALID
        @DATE('YYYY', 'YYYY-MM-DD', never) -> INVALID
        @DATE('YYYY', 'YYYY', nothing) -> NULL
        @DATEDIFF('DD', '2021-03-01', seen) -> 13
        @DATEDIFF('ss', '2021-03-14:02:31:00.5', seen) -> -60
        """);
  }

  @Test
  void factsOfTheRecordAndTheProcess() {
    check(
        """
        @GETENV('GGHEADER', 'COMMITTIMESTAMP') -> 2021-03-14 02:30:00.250000
        GGS_TRANS_TIMESTAMP < seen -> 1
        @STRCAT(ggs_op_type, GGS_BEFORE_AFTER_IND) -> INSERTA
        @GETENV('GGHEADER', 'TABLENAME') -> shop.customer
        @GETENV('ORATRANSACTION', 'SCN') -> 9001
        @GETENV('TRANSACTION', 'XID') -> 77
        @STRCAT(@GETENV('RECORD', 'FILESEQNO'), @STRNUM(@GETENV('RECORD', 'FILERBA'), RIGHTZERO, 4)) -> 120003
        @STRCAT(@GETENV('LASTERR', 'DBERRNUM'), @GETENV('LASTERR', 'DBERRMSG')) -> 1403no row
        @GETENV('GGENVIRONMENT', 'GROUPNAME') -> DEL1
        @GETENV('LAG', 'MIN') > 1000 -> 1
        @DATEDIFF('DD', @DATE('YYYY-MM-DD HH:MI:SS', 'JTS', @GETENV('JULIANTIMESTAMP')), @DATENOW()) -> 0
        @TOKEN('TK-Origin') -> orders
        @TOKEN('unset') -> MISSING
        @GETVAL(ZIP.City) -> Lund
        zip.street -> MISSING
        """);
  }

  @Test
  void nowIsInUtc() {
    LocalDateTime before = LocalDateTime.now(ZoneOffset.UTC).withNano(0);
    String now = Sample.result("@DATENOW()", Sample.INSERT);

    assertThat(LocalDateTime.parse(now.replace(' ', 'T')))
        .isBetween(before, LocalDateTime.now(ZoneOffset.UTC));
  }

  @Test
  void noResultOutgrowsTheLimit() {
    String swelling =
        "@STRSUB(".repeat(9) + "'a'" + (", 'a', '" + "a".repeat(300) + "')").repeat(9);

    for (String expression :
        List.of(
            swelling,
            "@STRNUM(1, RIGHT, 2000000000)",
            "9".repeat(900) + (" * " + "9".repeat(900)).repeat(50))) {
      assertThat(
              Sample.COMPILER
                  .compile(Sample.parse(expression), null)
                  .evaluate(Sample.INSERT)
                  .reason())
          .contains("limit");
    }
  }

  @Test
  void anyCallOnAnyValuesGivesAValueOrAClearError() {
    var random = new Random(5);
    List<String> atoms =
        List.of(
            "id",
            "name",
            "price",
            "code",
            "active",
            "born",
            "seen",
            "photo",
            "never",
            "nothing",
            "gone",
            "0",
            "1",
            "-2147483648",
            "99999999999999999999",
            "1 / 3",
            "''",
            "'1e400'",
            "'NaN'",
            "'YYYYMMDD'",
            "'JTS'",
            "'DD'",
            "'😀'",
            "NULL",
            "RIGHT",
            "seen > name",
            "@TOKEN('bytes')");
    int evaluated = 0;
    for (int i = 0; i < 6000; i++) {
      Builtin function = any(List.of(Builtin.values()), random);
      String call =
          function.keyword()
              + "("
              + String.join(
                  ", ",
                  random.ints(1 + random.nextInt(3), 0, atoms.size()).mapToObj(atoms::get).toList())
              + ")";
      DataType target = new DataType(any(List.of(DataType.Kind.values()), random), 5, 2);
      try {
        Value value = Sample.COMPILER.compile(Sample.parse(call), target).evaluate(Sample.INSERT);
        assertThat(value.reason().isEmpty())
            .as(call)
            .isEqualTo(value.state() != Value.State.INVALID);
        evaluated++;
      } catch (InputException | Fault refused) {
        assertThat(Fault.of(refused).code()).as(call).isEqualTo(Code.BAD_PARAMETERS);
      }
    }
    assertThat(evaluated).isGreaterThan(1500);
  }

  private static <T> T any(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static void check(String table) {
    assertThat(
            table
                .lines()
                .map(line -> line.substring(0, line.indexOf(" -> ")))
                .map(expression -> expression + " -> " + Sample.result(expression, Sample.INSERT)))
        .containsExactlyElementsOf(table.lines().toList());
  }
}
