package io.strait.node.connector.jdbc.types;

import static io.strait.persistence.change.DataType.UNSIZED;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.mysql.apply.MySqlTypes;
import io.strait.node.connector.oracle.apply.OracleTypes;
import io.strait.node.connector.sqlserver.apply.SqlServerTypes;
import io.strait.node.spi.value.Misfit;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is bound for a value, or why it is refused, where no server here can show it. */
class StorageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          oracle    | varchar2       | 5 |   |   | AL32UTF8     | TEXT      | ''                         | Oracle would turn the empty string into NULL
          oracle    | char           | 5 |   | 5 | AL32UTF8     | CHAR      | ''                         | ' '
          oracle    | varchar2       |   |   | 3 | AL32UTF8     | TEXT      | éé                         | it is longer than 3 bytes
          oracle    | varchar2       |   |   | 3 | WE8MSWIN1252 | TEXT      | €é                         | €é
          oracle    | varchar2       |   |   | 3 | WE8ISO8859P1 | TEXT      | €                          | it has a character that the column's character set lacks
          oracle    | number         |   |   |   |              | DECIMAL   | 1.000000000000000000000000000000000000001 | it would be rounded
          oracle    | number         |   |   |   |              | DECIMAL   | 1e126                      | it is out of range
          oracle    | number         | 3 | -2|   |              | INT32     | 12340                      | it would be rounded
          oracle    | number         | 1 | 0 |   |              | BOOLEAN   | t                          | 1
          oracle    | number         | 5 | 2 |   |              | DECIMAL   | NaN                        | the column has no NaN
          oracle    | date           |   |   |   |              | INSTANT   | 2021-03-14 00:30:00+01     | 2021-03-13 23:30:00
          oracle    | date           |   |   |   |              | DATE      | 1582-10-10                 | Oracle's calendar has no such day
          oracle    | date           |   |   |   |              | DATE      | 0000-00-00                 | it is no day of the calendar
          oracle    | date           |   |   |   |              | TIMESTAMP | 0044-03-15 12:00:00 BC     | it is no date from the years 0 to 9999
          oracle    | timestamp(6) with time zone | | 6 | |     | TIMESTAMP | 2021-03-14 02:30:00        | 2021-03-14 02:30:00.0+00:00
          oracle    | interval day(2) to second(1) | 2 | 1 | |  | INTERVAL  | -838:59:59.5               | -34 22:59:59.5
          oracle    | interval day(2) to second(1) | 2 | 1 | |  | INTERVAL  | 1 mon                      | it has months, which the column has not
          oracle    | interval year(2) to month | 2 | 0 | |     | INTERVAL  | -1 years -2 mons           | -1-2
          sqlserver | varchar        | 9 |   | 9 | 1252         | TEXT      | ő                          | it has a character that the column's character set lacks
          sqlserver | nvarchar       | 2 |   | 4 | 1252         | TEXT      | '🎈 '                      | it is longer than 4 bytes
          sqlserver | datetime       |   | 3 |   |              | TIMESTAMP | 2021-03-14 02:30:00.997    | 2021-03-14 02:30:00.997
          sqlserver | datetime       |   | 3 |   |              | TIMESTAMP | 2021-03-14 02:30:00.999    | it would be rounded to a 300th of a second
          sqlserver | smalldatetime  |   | 0 |   |              | TIMESTAMP | 2021-03-14 02:30:01        | it would be rounded to a minute
          sqlserver | time           |   | 7 |   |              | TIME      | 24:00:00                   | it is out of range
          sqlserver | money          | 19| 4 |   |              | FLOAT64   | 1e+03                      | 1000
          sqlserver | float          |   |   |   |              | INT64     | 9007199254740993           | it would be rounded
          sqlserver | float          |   |   |   |              | FLOAT64   | Infinity                   | the column has no NaN or infinity
          sqlserver | bit            |   |   |   |              | INT16     | 7                          | it is neither true nor false
          mysql     | json           |   |   |   |              | JSON      | [18446744073709551615, 0.1]| [18446744073709551615, 0.1]
          mysql     | json           |   |   |   |              | JSON      | [1.8446744073709551617e19] | it would be rounded
          mysql     | json           |   |   |   |              | JSON      | {"a": 1, "a": 2}           | one of two members with the same name would be lost
          mysql     | decimal        | 9 | 2 |   |              | TEXT      | 1e999999999                | it has too many digits
          """)
  void aValueIsBoundExactlyOrRefused(
      String engine,
      String type,
      Integer size,
      Integer scale,
      Integer bytes,
      String charset,
      Kind kind,
      String text,
      String outcome) {
    NativeColumn column =
        new NativeColumn(
            "c",
            type,
            type,
            requireNonNullElse(size, UNSIZED),
            requireNonNullElse(scale, UNSIZED),
            requireNonNullElse(bytes, UNSIZED),
            requireNonNullElse(charset, ""),
            "",
            false,
            false,
            false,
            false);
    Storage storage =
        switch (engine) {
          case "oracle" -> new OracleTypes(column.charset()).storage(column, "other");
          case "sqlserver" -> new SqlServerTypes().storage(column, "other");
          default -> new MySqlTypes(false).storage(column, "other");
        };
    String bound;
    try {
      bound =
          storage
              .from(new Column("c", DataType.of(kind), 0, -1, "own", false, false))
              .apply(text)
              .toString();
    } catch (Misfit misfit) {
      bound = misfit.getMessage();
    }

    assertThat(bound).isEqualTo(outcome);
  }

  @Test
  void aPlainNumberTakesJustWhatOraclesOwnFormHolds() throws java.sql.SQLException {
    Function<String, Object> bound =
        oracle("number", UNSIZED, "", "oracle")
            .from(Column.computed("c", DataType.of(DataType.Kind.DECIMAL), false));
    Random random = new Random(15);
    for (int i = 0; i < 2000; i++) {
      BigDecimal value =
          new BigDecimal(new BigInteger(122 + random.nextInt(16), random), random.nextInt(90) - 20);
      value = random.nextBoolean() ? value : value.negate();
      String text = value.toPlainString();
      boolean held = new oracle.sql.NUMBER(value).bigDecimalValue().compareTo(value) == 0;
      assertThat(org.assertj.core.api.Assertions.catchThrowable(() -> bound.apply(text)) == null)
          .as(text)
          .isEqualTo(held);
    }
  }

  @Test
  void everyByteOfWindows1252IsACharacterAsInOraclesOwnTable() throws java.sql.SQLException {
    byte[] bytes = new byte[255];
    IntStream.range(0, bytes.length).forEach(i -> bytes[i] = (byte) (i + 1));
    String text =
        oracle.sql.CharacterSet.make(oracle.sql.CharacterSet.WE8MSWIN1252_CHARSET)
            .toString(bytes, 0, bytes.length);
    Storage column = oracle("varchar2", UNSIZED, "WE8MSWIN1252", "oracle");

    assertThat(column.from(column.asSource("c")).apply(text)).isEqualTo(text);
  }

  @Test
  void anOffsetIsBoundOnlyWithinAnEngine() {
    NativeColumn offset =
        new NativeColumn(
            "c",
            "datetimeoffset",
            "datetimeoffset(7)",
            UNSIZED,
            7,
            UNSIZED,
            "",
            "",
            false,
            false,
            false,
            false);
    Storage kept = new SqlServerTypes().storage(offset, "sqlserver");
    assertThat(kept.from(kept.asSource("c")).apply("2021-11-07 01:30:00.5000000 -05:00"))
        .isEqualTo("2021-11-07 01:30:00.5-05:00");

    Storage own = oracle("timestamp(6) with time zone", 6, "", "oracle");
    Storage other = oracle("timestamp(6) with time zone", 6, "", "sqlserver");
    assertThat(own.from(own.asSource("c")).apply("2021-11-07 01:30:00-05:00"))
        .isEqualTo("2021-11-07 01:30:00.0-05:00");
    assertThat(own.from(own.asSource("c")).apply("2021-11-07 01:30:00.50+00"))
        .isEqualTo("2021-11-07 01:30:00.5+00:00");
    assertThat(other.from(own.asSource("c")).apply("2021-11-07 01:30:00-05:00"))
        .isEqualTo("2021-11-07 06:30:00.0+00:00");
  }

  private static Storage oracle(String type, int scale, String charset, String sourceEngine) {
    return new OracleTypes(charset)
        .storage(
            new NativeColumn(
                "c", type, type, UNSIZED, scale, UNSIZED, charset, "", false, false, false, false),
            sourceEngine);
  }
}
