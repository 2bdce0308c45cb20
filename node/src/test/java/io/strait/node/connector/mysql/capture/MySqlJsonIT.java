package io.strait.node.connector.mysql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.Rows;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.change.Entry;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** MySQL's binary JSON in the log becomes just the text that the server gives for it. */
class MySqlJsonIT {
  /** Makes the container around it one of those with 4-byte places. */
  private static final String PADDING = "repeat('x', 66000)";

  private static Path folder;
  private static Capture capture;

  @BeforeContainer
  static void open() throws SQLException, IOException {
    folder = Files.createTempDirectory("strait-json-");
    capture = new Capture(TestMariaDb.sharedMySql(), folder);
    capture.database.execute("create table doc (id int primary key auto_increment, body json)");
    capture.register("*");
  }

  @AfterContainer
  static void close() throws IOException {
    capture.close();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }

  @Property(tries = 8, seed = "20260", shrinking = ShrinkingMode.OFF)
  void anyDocumentIsWhatAQueryShows(@ForAll("documents") List<String> documents) {
    assertLoggedAsQueried(documents);
  }

  @Example
  void anUnsignedNumberInALargeContainerIsKept() {
    assertThat(
            assertLoggedAsQueried(
                List.of("json_object('id', cast(70000 as unsigned), 'pad', " + PADDING + ")")))
        .singleElement()
        .asString()
        .startsWith("{\"id\": 70000, \"pad\": ");
  }

  @Example
  void doublesHaveTheServersDigits() {
    Random random = new Random(5);
    Stream<Double> doubles =
        Stream.of(
                IntStream.rangeClosed(-1074, 1023).mapToObj(power -> Math.scalb(1.0, power)),
                IntStream.rangeClosed(-323, 308).mapToObj(power -> Double.valueOf("1e" + power)),
                IntStream.range(-2000, 2000)
                    .mapToObj(n -> random.nextGaussian() * Math.pow(10, n / 100.0)),
                random.longs(2000).mapToObj(Double::longBitsToDouble).filter(Double::isFinite))
            .flatMap(some -> some);
    assertLoggedAsQueried(doubles.map(value -> "json_array(" + sqlOf(value) + ")").toList());
  }

  @Provide
  Arbitrary<List<String>> documents() {
    return Arbitraries.recursive(MySqlJsonIT::scalars, MySqlJsonIT::containers, 0, 3)
        .map(value -> "json_extract(json_array(" + value + "), '$[0]')")
        .list()
        .ofSize(60);
  }

  private static Arbitrary<String> containers(Arbitrary<String> inner) {
    Arbitrary<String> values = Arbitraries.oneOf(inner, scalars());
    Arbitrary<String> members =
        Combinators.combine(texts(), values).as((key, value) -> key + ", " + value);
    return Arbitraries.oneOf(
        values.list().ofMaxSize(6).map(all -> call("json_array", all)),
        members.list().ofMaxSize(6).map(all -> call("json_object", all)),
        values.list().ofSize(3).map(all -> call("json_array", all, PADDING)),
        members.list().ofSize(3).map(all -> call("json_object", all, "'pad'", PADDING)));
  }

  private static Arbitrary<String> scalars() {
    Arbitrary<Long> integers =
        Combinators.combine(Arbitraries.longs(), Arbitraries.of(0, 31, 32, 47, 48, 56))
            .as((bits, shift) -> bits >> shift);
    Arbitrary<Long> micros = Arbitraries.longs().between(0, 250_000_000_000_000_000L);
    return Arbitraries.oneOf(
        Arbitraries.of("null", "true", "false", "cast(2020 as year)", "repeat('é', 9000)"),
        integers.map(Object::toString),
        integers.map(n -> "cast(" + Long.toUnsignedString(Math.abs(n)) + " as unsigned)"),
        Arbitraries.longs()
            .map(Double::longBitsToDouble)
            .filter(Double::isFinite)
            .map(MySqlJsonIT::sqlOf),
        decimals(),
        texts(),
        micros.map(n -> "timestamp '1000-01-01 00:00:00' + interval " + n + " microsecond"),
        micros.map(n -> "date(timestamp '1000-01-01 00:00:00' + interval " + n + " microsecond)"),
        Arbitraries.longs()
            .between(-3_020_399_000_000L, 3_020_399_000_000L)
            .map(n -> "sec_to_time(" + BigDecimal.valueOf(n, 6).toPlainString() + ")"),
        Arbitraries.bytes()
            .array(byte[].class)
            .ofMaxSize(200)
            .map(bytes -> "x'" + HexFormat.of().formatHex(bytes) + "'"));
  }

  private static Arbitrary<String> decimals() {
    BigInteger most = BigInteger.TEN.pow(35);
    return Combinators.combine(
            Arbitraries.bigIntegers().between(most.negate(), most),
            Arbitraries.integers().between(1, 30))
        .as((digits, scale) -> new BigDecimal(digits, scale).toPlainString());
  }

  private static Arbitrary<String> texts() {
    return Arbitraries.oneOf(
            Arbitraries.integers().between(0, 0x7F),
            Arbitraries.of(0xE9, 0x4E2D, 0x2028, 0x1F388, (int) '"', (int) '\\'))
        .map(Character::toString)
        .list()
        .ofMaxSize(12)
        .map(
            all ->
                "_utf8mb4 x'"
                    + HexFormat.of().formatHex(String.join("", all).getBytes(UTF_8))
                    + "'");
  }

  private static String sqlOf(double value) {
    String java = Double.toString(value);
    return java.contains("E") ? java : java + "e0";
  }

  private static String call(String function, List<String> arguments, String... more) {
    return Stream.concat(arguments.stream(), Stream.of(more))
        .collect(joining(", ", function + "(", ")"));
  }

  private static List<String> assertLoggedAsQueried(List<String> documents) {
    List<String> logged =
        capture
            .after(
                "truncate doc; insert into doc (body) values "
                    + documents.stream().collect(joining("), (", "(", ")")))
            .stream()
            .filter(Entry.RowChange.class::isInstance)
            .map(change -> Rows.values(((Entry.RowChange) change).after()).get(1))
            .toList();
    List<String> queried = capture.database.rows("select body from doc order by id");
    assertThat(logged).hasSameSizeAs(documents);
    IntStream.range(0, logged.size())
        .forEach(i -> assertThat(logged.get(i)).as(documents.get(i)).isEqualTo(queried.get(i)));
    return logged;
  }
}
