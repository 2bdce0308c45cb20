package io.strait.node.connector.postgres.session;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.value.BinaryText;
import io.strait.node.spi.value.BinaryType;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.Rows;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.change.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** The server sends each value in its binary form and as text, and the two must agree. */
class BinaryTextIT {
  private static final int BINARY_HEADER_BYTES = 19;
  private static final String MANY = " from generate_series(1, 3000)";

  private static TestDatabase database;
  private static Session session;

  @BeforeAll
  static void connect() {
    database = TestPostgres.shared().newDatabase();
    session =
        Session.open(
            new Access(new Endpoint(database.url(), null, null), Owner.admin("test"), new Scope()));
    session.execute(
        "create type public.mood as enum ('', 'so so', 'glücklich'); select setseed(0.5)");
  }

  @AfterAll
  static void disconnect() {
    session.close();
    database.close();
  }

  @ParameterizedTest
  @EnumSource
  void givesTheServersOwnText(BinaryType type) throws SQLException {
    CopyOut copy =
        session
            .connection()
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyOut(
                "copy (with sample (v) as materialized ("
                    + samples(type)
                    + ") select v, case when v is not null then format('%s', v) end from sample) to stdout (format binary)");
    List<List<String>> pairs = new ArrayList<>();
    int header = BINARY_HEADER_BYTES;
    for (byte[] message = copy.readFromCopy();
        message != null;
        message = copy.readFromCopy(), header = 0) {
      if (message[header] >= 0) {
        Row row = new Row(message, header + Short.BYTES, message.length);
        pairs.add(Rows.values(BinaryText.convert(row, List.of(type, BinaryType.TEXT))));
      }
    }

    assertThat(pairs).hasSizeGreaterThan(2);
    assertThat(pairs.stream().filter(pair -> !Objects.equals(pair.get(0), pair.get(1))).limit(20))
        .as("ours and the server's")
        .isEmpty();
  }

  private static String samples(BinaryType type) {
    return switch (type) {
      case BOOL -> of("bool", "t", "f");
      case BYTEA -> of("bytea", "", "\\x00ff5c80");
      case INT2 -> of("int2", "-32768", "0", "32767");
      case INT4 -> of("int4", "-2147483648", "0", "2147483647");
      case INT8 -> of("int8", "-9223372036854775808", "0", "9223372036854775807");
      case TEXT, VARCHAR, BPCHAR -> of(type.name(), "", " a\t\\ ", "漢😀");
      case JSON, JSONB -> of(type.name(), "null", "{\"b\": 1.50,  \"é\":[\"😀\"], \"b\":2}");
      case ANYENUM -> of("public.mood", "", "so so", "glücklich");
      case UUID ->
          of(
              "uuid",
              "00000000-0000-0000-0000-000000000001",
              "ffffffff-8000-4000-8000-ffffffffffff");
      case FLOAT4 -> floats("float4", -149, 127, 37, "3.4028235e38", "1.17549435e-38");
      case FLOAT8 ->
          floats("float8", -1074, 1023, 307, "1.7976931348623157e308", "9007199254740993");
      case NUMERIC ->
          of(
                  "numeric",
                  "NaN",
                  "Infinity",
                  "-Infinity",
                  "0",
                  "0.000",
                  "-0.00001",
                  "10000",
                  "1e131071",
                  "1e-16383",
                  "100000000.00000001")
              + " union all select round((random() - 0.5)::numeric * 10::numeric ^ (random() * 40 - 15)::int, (random() * 30 - 5)::int)"
              + MANY;
      case DATE ->
          of(
                  "date",
                  "infinity",
                  "-infinity",
                  "4714-11-24 BC",
                  "5874897-12-31",
                  "0001-12-31 BC",
                  "0001-01-01",
                  "1582-10-10")
              + " union all select date '4000-01-01 BC' + (random() * 6e6)::int"
              + MANY;
      case TIME ->
          of("time", "00:00", "24:00", "00:00:00.000001", "23:59:59.999999")
              + " union all select time '00:00' + random() * interval '1 day'"
              + MANY;
      case TIMESTAMP, TIMESTAMPTZ ->
          of(
                  type.name(),
                  "infinity",
                  "-infinity",
                  "4714-11-24 00:00 BC",
                  "294276-12-31 23:59:59.999999",
                  "1999-12-31 23:59:59.5")
              + " union all select "
              + type.name()
              + " '4000-01-01 BC' + random() * interval '3000000 days'"
              + MANY;
    };
  }

  /** At a power of two the neighbour below is nearer than the one above. */
  private static String floats(
      String type, int leastPower, int mostPower, int decades, String... edges) {
    return of(type, "NaN", "Infinity", "-Infinity", "0", "-0", "0.1", "123456.7", "999999", "1e23")
        + " union all "
        + of(type, edges)
        + " union all select (2::float8 ^ n)::"
        + type
        + " from generate_series("
        + leastPower
        + ", "
        + mostPower
        + ") n"
        + " union all select ('1e' || n)::"
        + type
        + " from generate_series(-"
        + decades
        + ", "
        + decades
        + ") n"
        + " union all select ((random() - 0.5) * 10::float8 ^ ((random() * 2 - 1) * ("
        + decades
        + " - 6)))::"
        + type
        + MANY
        + " union all select (random() * 10::float8 ^ (random() * 20))::"
        + type
        + MANY;
  }

  private static String of(String type, String... values) {
    return Stream.of(values)
        .map(Quote::literal)
        .collect(joining(", ", "select unnest(array[null, ", "]::" + type + "[])"));
  }
}
