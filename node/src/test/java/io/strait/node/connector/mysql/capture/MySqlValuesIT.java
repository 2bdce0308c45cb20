package io.strait.node.connector.mysql.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.testing.Rows;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.change.Entry;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every type's text, from the log and from a load. */
class MySqlValuesIT {
  /** A type, then values as SQL, each with its text after {@code =>} if that differs. */
  private static final String OF_BOTH =
      """
      tinyint | -128 | 127 | 0
      tinyint(1) | 7
      tinyint unsigned | 255
      smallint | -32768
      smallint unsigned | 65535
      mediumint | -8388608 | -1
      mediumint unsigned | 16777215
      int | -2147483648 | 1000000000
      int(8) zerofill | 42 | 4294967295
      bigint | -9223372036854775808 | 9223372036854775807
      bigint unsigned | 18446744073709551615 | 9223372036854775808
      decimal | -9999999999 | 0 | 1000000000
      decimal(4,4) | -0.0001 | 0 => 0.0000
      decimal(65,30) | -12345678901234567890123456789012345.000000001000000000000000000009 | 1 => 1.000000000000000000000000000000
      decimal(18,9) | 0.000000001 | -100000000.500000000
      decimal(6,2) zerofill | 1.5 => 1.50
      float | 0.1 | 16777216 | 3.4028234e38 => 3.4028235e+38 | -1.17549435e-38 | 1.2345678
      float(7,2) | 12345.67
      double | 0.30000000000000004 | -1.7976931348623157e308 => -1.7976931348623157e+308 | 1e-5 => 1e-05 | 0.0001 | 100
      double(10,3) zerofill | 1.125
      bit | 1
      bit(9) | 257
      bit(64) | 18446744073709551615
      year | 0 | 1901 | 2155
      date | '0000-00-00' | '2019-00-00' | '2021-02-30' | '0001-01-01' | '9999-12-31'
      time | '-838:59:59' | '00:00:00' | '-00:00:01' | '100:00:00'
      time(1) | '-00:00:00.1' | '-10:00:10.5' | '23:59:59.9'
      time(4) | '-01:02:03.0004' | '-01:02:03'
      time(6) | '-00:00:00.000001' | '838:59:58.999999' | '00:00:10'
      datetime | '0000-00-00 00:00:00' | '2021-03-14 02:30:00' | '9999-12-31 23:59:59'
      datetime(3) | '2020-00-10 10:00:00.01' | '2020-10-10 10:10:10'
      datetime(6) | '1000-01-01 00:00:00.000001'
      timestamp null | '0000-00-00 00:00:00' => 0000-00-00 00:00:00+00 | '2038-01-19 03:14:07' => 2038-01-19 03:14:07+00
      timestamp(5) null | '1970-01-01 00:00:01.00001' => 1970-01-01 00:00:01.00001+00 | '2021-11-07 06:30:00' => 2021-11-07 06:30:00+00
      char(5) | 'a  ' => a | '' | ' 🎈'
      char(255) | 'Zoë'
      char(3) charset utf32 | '🎈 ' => 🎈
      varchar(5) | 'a  ' | 'N' | 'a\\0' => a\0
      varchar(300) charset utf8mb3 | 'Zoë'
      varchar(9) charset latin1 | 'a€ÿ' | x'81' => \u0081
      varchar(9) charset cp1251 | 'Жук'
      varchar(9) charset swe7 | 'Åa'
      varchar(9) charset sjis | '表a ｱ'
      varchar(9) charset ujis | 'ｱ丂表'
      varchar(9) charset gbk | '中文x'
      varchar(9) charset ucs2 | 'Zoë'
      varchar(9) charset utf16le | '🎈'
      tinytext | 'x'
      text charset latin2 | 'ő'
      longtext | ''
      binary(4) | x'00ff' => \\x00ff0000 | '' => \\x00000000
      varbinary(4) | x'0000' => \\x0000 | '' => \\x
      mediumblob | x'fb' => \\xfb
      enum('a,b','é','it''s') charset latin1 | 'a,b' | 'é' | 3 => it's | 'none' => \s
      set('a','b','c','d','e','f','g','h','i') | 'a,i' | ''
      point | point(1, 2) => \\x000000000101000000000000000000f03f0000000000000040
      varchar(3) collate utf8mb4_bin | 'z'
      json | '{"a": [1, 2.5, null], "bb": "\\\\n"}' => {"a": [1, 2.5, null], "bb": "\\n"}
      """;

  private static final String OF_MARIADB =
      """
      uuid | '123e4567-e89b-12d3-a456-426655440000' | '00000000-0000-0000-0000-000000000000' | '018f6d6e-7c1a-7000-8000-00000000ff00'
      inet4 | '10.1.0.0' | '0.0.0.0'
      inet6 | '::' | '::1' | '1::' | '1::2:3:4:5:6:7' | '1:0:2::3' | '::ffff:1.2.3.4' | '::1.2.3.4' | '1:2:3:4:5:6:7:ffff'
      varchar(500) compressed | '' | 'short' | repeat('é', 200) => %s
      blob compressed | repeat('a', 200) => \\x%s
      varchar(3) collate uca1400_ai_ci | 'z'
      text unique | 'behind a hidden hash'
      int invisible | 1
      """
          .formatted("é".repeat(200), "61".repeat(200));

  @TempDir Path folder;

  @Test
  void theLogAndALoadGiveTheSameExactText() throws SQLException {
    TestMariaDb server = TestMariaDb.shared();
    List<List<String>> types =
        (OF_BOTH + (server.isMySql() ? "" : OF_MARIADB))
            .lines()
            .map(line -> List.of(line.split(" \\| ", -1)))
            .toList();
    try (Capture capture = new Capture(server, folder)) {
      capture.register("*");
      capture.database.execute(
          "create table t (" + each(types, i -> "c" + i + " " + types.get(i).get(0)) + ")");
      capture.read();
      SoftAssertions softly = new SoftAssertions();
      for (int turn = 1; turn < types.stream().mapToInt(List::size).max().orElseThrow(); turn++) {
        int place = turn;
        List<String> values =
            types.stream().map(type -> place < type.size() ? type.get(place) : "null").toList();
        List<Entry> entries =
            capture.after(
                "set sql_mode = 'ALLOW_INVALID_DATES'; insert into t (%s) values (%s)"
                    .formatted(
                        each(types, i -> "c" + i),
                        each(types, i -> values.get(i).split(" => ", 2)[0])));
        assertThat(entries).hasSize(1);
        List<String> texts = Rows.values(((Entry.RowChange) entries.get(0)).after());
        for (int i = 0; i < types.size(); i++) {
          softly
              .assertThat(texts.get(i))
              .as(types.get(i).get(0))
              .isEqualTo(expected(values.get(i)));
        }
      }
      softly.assertAll();
      capture.assertMirrored();
      assertThat(capture.after("update t set c0 = 1; delete from t limit 2"))
          .allMatch(Entry.RowChange.class::isInstance);
      capture.assertMirrored();
    }
  }

  @Test
  void randomNumbersAndTimesAreWhatTheServerShows() throws SQLException {
    Random random = new Random(7);
    List<String> types = new ArrayList<>();
    for (int precision = 1; precision <= 65; precision += 2) {
      types.add("decimal(" + precision + "," + random.nextInt(Math.min(precision, 30) + 1) + ")");
    }
    IntStream.rangeClosed(0, 6)
        .forEach(
            scale ->
                Stream.of("time", "datetime", "timestamp")
                    .forEach(type -> types.add(type + "(" + scale + ") null")));
    types.addAll(List.of("float", "double"));
    try (Capture capture = new Capture(TestMariaDb.shared(), folder)) {
      capture.database.execute(
          "create table t ("
              + each(types, i -> "c" + i + " " + types.get(i))
              + ", twice double as (c0 * 2) virtual)");
      capture.register("*");
      String row = "(" + each(types, i -> randomValue(types.get(i))) + ", default)";
      List<Entry> entries =
          capture.after(
              "set sql_mode = '', rand_seed1 = 7, rand_seed2 = 11; insert into t values "
                  + String.join(", ", Collections.nCopies(100, row)));
      assertThat(entries).hasSize(100);
      capture.after("update t set c0 = -c0");
      capture.assertMirrored();
    }
  }

  @Test
  void aByteThatIsNoCharacterStopsTheExtractAndTheLoad() throws SQLException {
    try (Capture capture = new Capture(TestMariaDb.shared(), folder)) {
      capture.database.execute(
          "create table t (id int primary key, note varchar(3) charset cp1250)");
      capture.register("*");
      capture.database.execute("insert into t values (17, _cp1250 x'81')");
      assertThat(capture.fault().describe())
          .contains(
              "VALUE_DOES_NOT_FIT", "Column note of " + capture.table("t"), "cp1250", "key 17");
      assertThatThrownBy(() -> capture.register("*"))
          .hasMessageContainingAll("Column note", "key 17");
    }
  }

  private static String randomValue(String type) {
    if (type.startsWith("time(")) {
      return "sec_to_time((rand() - 0.5) * pow(10, rand() * 6))";
    }
    return type.contains("time")
        ? "from_unixtime(rand() * 2e9)"
        : "(rand() - 0.5) * pow(10, rand() * 60 - 25)";
  }

  private static String expected(String value) {
    if (value.contains(" => ")) {
      return value.split(" => ", 2)[1].replaceFirst("^ $", "");
    }
    return value.equals("null") ? null : value.replace("'", "");
  }

  private static String each(List<?> columns, IntFunction<String> text) {
    return IntStream.range(0, columns.size()).mapToObj(text).collect(joining(", "));
  }
}
