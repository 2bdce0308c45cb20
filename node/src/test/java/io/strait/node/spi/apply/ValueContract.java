package io.strait.node.spi.apply;

import static io.strait.persistence.change.DataType.UNSIZED;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.strait.node.replication.apply.Layout;
import io.strait.node.replication.apply.Trial;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Table;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * The part of {@link TargetContract} about another engine's values, in tables that Strait creates.
 */
public abstract class ValueContract {
  protected static final String SCHEMA = Layout.KEYED.table().schema();

  private record Sample(Kind kind, int size, int scale, List<String> values) {
    Sample(Kind kind, int size, int scale, String... values) {
      this(kind, size, scale, List.of(values));
    }
  }

  private static final List<Sample> AWKWARD =
      List.of(
          new Sample(Kind.BOOLEAN, UNSIZED, UNSIZED, "t", "f"),
          new Sample(Kind.INT16, UNSIZED, UNSIZED, "-32768", "32767", "0"),
          new Sample(
              Kind.INT64,
              UNSIZED,
              UNSIZED,
              "-9223372036854775808",
              "9223372036854775807",
              "9223372036854775806"),
          new Sample(Kind.DECIMAL, 20, 0, "18446744073709551615", "18446744073709551614", "0"),
          new Sample(
              Kind.DECIMAL,
              38,
              18,
              "99999999999999999999.999999999999999999",
              "-0.000000000000000001",
              "1.500000000000000000"),
          new Sample(Kind.DECIMAL, 80, 40, "1".repeat(40) + "." + "9".repeat(40)),
          new Sample(
              Kind.FLOAT32,
              UNSIZED,
              UNSIZED,
              "3.4028235e+38",
              "0.1",
              "16777216",
              "1.0000001",
              "1.1754944e-38"),
          new Sample(
              Kind.FLOAT64,
              UNSIZED,
              UNSIZED,
              "1.7976931348623157e+308",
              "0.30000000000000004",
              "0.3",
              "-1e-300"),
          new Sample(Kind.CHAR, 3, UNSIZED, "ab ", "AB ", "  x"),
          new Sample(Kind.TEXT, 4, UNSIZED, "a", "A", "a ", "á", "🎈🎈🎈🎈", "'\\?\n", "NULL"),
          new Sample(
              Kind.TEXT, UNSIZED, UNSIZED, "", " ", "é".repeat(70_000), "é".repeat(70_000) + " "),
          new Sample(Kind.BYTES, 4, UNSIZED, "\\x00", "\\x0000", "\\x275cff20"),
          new Sample(Kind.BYTES, UNSIZED, UNSIZED, "\\x", "\\x" + "00ff27".repeat(30_000)),
          new Sample(Kind.DATE, UNSIZED, UNSIZED, "0001-01-01", "1582-10-04", "9999-12-31"),
          new Sample(Kind.TIME, UNSIZED, 6, "00:00:00", "23:59:59.999999"),
          new Sample(
              Kind.TIMESTAMP,
              UNSIZED,
              6,
              "2021-03-14 02:30:00",
              "2021-03-28 02:30:00.5",
              "9999-12-31 23:59:59.999999"),
          new Sample(
              Kind.INSTANT,
              UNSIZED,
              6,
              "2021-11-07 05:30:00+00",
              "2021-11-07 06:30:00+00",
              "1900-01-01 00:00:00.000001+00"),
          new Sample(Kind.INTERVAL, UNSIZED, 6, "-838:59:59.5", "1 year 2 mons 3 days 04:05:06"),
          new Sample(Kind.UUID, UNSIZED, UNSIZED, "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380000"),
          new Sample(Kind.JSON, UNSIZED, UNSIZED, "{\"b\": 1e400,  \"a\": \"🎈\"}"),
          new Sample(Kind.OTHER, UNSIZED, UNSIZED, "{1,NULL}"));

  private final List<AutoCloseable> opened = new ArrayList<>();

  protected abstract TargetSessions connect(Owner owner);

  protected abstract TargetDatabase openDatabase();

  /** Whether it has typed columns and runs queries. */
  protected boolean speaksSql() {
    return true;
  }

  @AfterEach
  void disconnect() throws Exception {
    for (AutoCloseable session : opened) {
      session.close();
    }
  }

  @Test
  void awkwardValuesAreInsertedAndUpdatedExactly() {
    TargetSessions targets = claimed(1);
    TableWriter writer = writer(targets, awkwardTable("awkward", true));
    List<List<String>> rows = awkwardRows(0);
    writer.insert(rows.stream().map(Rows::text).toList());
    assertHolds(writer, rows);

    List<List<String>> next = awkwardRows(1);
    assertThat(
            writer.update(
                next.stream()
                    .map(Rows::text)
                    .map(row -> new TableWriter.Update(row, row, false))
                    .toList()))
        .isEqualTo(next.size());
    assertHolds(writer, next);
  }

  @Test
  void rowsWithNoKeyAreFoundByTheirAwkwardValues() {
    TargetSessions targets = claimed(1);
    TableDefinition table = awkwardTable("awkward_keyless", false);
    TableWriter writer = writer(targets, table);
    List<Row> rows = awkwardRows(0).stream().map(Rows::text).toList();
    List<Row> next = awkwardRows(1).stream().map(Rows::text).toList();
    writer.insert(rows);

    assertThat(
            writer.update(
                IntStream.range(0, rows.size())
                    .mapToObj(i -> new TableWriter.Update(rows.get(i), next.get(i), true))
                    .toList()))
        .isEqualTo(rows.size());
    assertThat(writer.delete(rows)).isZero();
    assertThat(writer.delete(next.subList(0, 1))).isOne();
    assertThat(writer.delete(next)).isEqualTo(next.size() - 1);
    assertThat(targets.applying().isEmpty(table.name())).isTrue();
  }

  @Test
  void textsThatACollationWouldConflateStayApartWithAKeyAndWithout() {
    TargetSessions targets = claimed(1);
    List<String> texts = List.of("a", "A", "a ", "á", "ss", "ß", "🎈", "🎉");
    for (boolean keyed : List.of(true, false)) {
      TableDefinition table =
          table(
              keyed ? "texts" : "texts_keyless", keyed, column("id", Kind.TEXT, UNSIZED, UNSIZED));
      TableWriter writer = writer(targets, table);
      writer.insert(texts.stream().map(text -> Rows.text(text)).toList());
      for (String text : texts) {
        assertThat(writer.delete(List.of(Rows.text(text)))).as(text).isOne();
        assertThat(writer.delete(List.of(Rows.text(text)))).as(text).isZero();
      }
      targets.applying().commit(Trial.checkpoint(1), List.of());
    }
  }

  @Test
  void aValueThatWouldBeRoundedOrCutIsRefusedWithItsColumnAndKey() {
    assumeTrue(speaksSql());
    TargetSessions targets = claimed(1);
    Column id = column("id", Kind.INT32, UNSIZED, UNSIZED);
    TableDefinition narrow =
        table(
            "narrow",
            true,
            id,
            column("price", Kind.DECIMAL, 5, 2),
            column("small", Kind.INT16, UNSIZED, UNSIZED),
            column("code", Kind.TEXT, 3, UNSIZED),
            column("moment", Kind.TIMESTAMP, UNSIZED, 0),
            column("birthday", Kind.DATE, UNSIZED, UNSIZED),
            column("ratio", Kind.FLOAT32, UNSIZED, UNSIZED));
    create(targets, narrow);
    TableDefinition wide =
        table(
            "narrow",
            true,
            id,
            column("price", Kind.DECIMAL, 20, 4),
            column("small", Kind.DECIMAL, 20, 4),
            column("code", Kind.TEXT, 30, UNSIZED),
            column("moment", Kind.TIMESTAMP, UNSIZED, 6),
            column("birthday", Kind.TIMESTAMP, UNSIZED, 6),
            column("ratio", Kind.FLOAT64, UNSIZED, UNSIZED));
    TableWriter writer = targets.applying().open(wide, wide.name(), null);
    Map<String, List<String>> unfit =
        Map.of(
            "price", List.of("1.005", "1000"),
            "small", List.of("1.5", "9999999"),
            "code", List.of("abcdefg", "abc    "),
            "moment", List.of("2021-03-14 02:30:00.5"),
            "birthday", List.of("2021-03-14 02:30:00.5"),
            "ratio", List.of("0.30000000000000004", "1e+300"));
    unfit.forEach(
        (name, values) -> {
          for (String value : values) {
            Row row =
                Rows.text(
                    wide.columns().stream()
                        .map(c -> c.equals(id) ? "7" : c.name().equals(name) ? value : null)
                        .toList());
            assertThat(refusal(targets.applying(), writer, wide, row))
                .as(value)
                .startsWith("VALUE_DOES_NOT_FIT")
                .containsIgnoringCase("=(7)")
                .containsPattern("(?i)column \"?" + name + "\"? of contract.narrow");
          }
        });
  }

  @Test
  void aTableIsDescribedAndQueriedWithinTheTransaction() {
    TargetSessions targets = claimed(1);
    TableDefinition table =
        table(
            "described",
            true,
            column("id", Kind.INT32, UNSIZED, UNSIZED),
            column("note", Kind.TEXT, 9, UNSIZED));
    writer(targets, table).insert(List.of(Rows.text("1", "it's")));
    Target target = targets.applying();

    Table shape = target.describe(table.name()).orElseThrow();
    assertThat(shape.columns())
        .extracting(c -> c.name().toLowerCase(Locale.ROOT))
        .containsExactly("id", "note");
    assertThat(shape.key()).singleElement().asString().isEqualToIgnoringCase("id");

    assumeTrue(speaksSql());
    String query = "select id, note from contract.described where note = ?";
    assertThatThrownBy(() -> target.lookup("select nothing from nowhere", List.of()))
        .isInstanceOf(Rejection.class);
    assertThat(target.lookup(query, List.of("it's")).map(found -> Rows.values(found.row())))
        .contains(List.of("1", "it's"));
    assertThat(target.lookup(query, List.of("other"))).isEmpty();
  }

  protected TargetSessions claimed(long epoch) {
    TargetSessions targets = keep(connect(owner(epoch)));
    targets.applying().claim();
    return targets;
  }

  protected <T extends AutoCloseable> T keep(T session) {
    opened.add(session);
    return session;
  }

  protected static Owner owner(long epoch) {
    return new Owner("cluster", "replicat", epoch);
  }

  protected static Checkpoint checkpoint(long csn) {
    return Trial.checkpoint(csn);
  }

  /** What the replicat would stop with at an insert of this row. */
  protected static String refusal(
      Target target, TableWriter writer, TableDefinition table, Row row) {
    Rejection rejection = catchThrowableOfType(Rejection.class, () -> writer.insert(List.of(row)));
    assertThat(rejection).as("the rejection of %s", Rows.values(row)).isNotNull();
    target.rollback();
    return rejection
        .asFault(writer, new Entry.RowChange(table, Entry.Operation.INSERT, null, row))
        .describe();
  }

  protected static Column column(String name, Kind kind, int size, int scale) {
    return new Column(name, new DataType(kind, size, scale), 0, -1, "its own " + kind, true, false);
  }

  /** Of an engine that no target shares. The key is its first column. */
  protected static TableDefinition table(String name, boolean keyed, Column... columns) {
    return new TableDefinition(
        new TableName(SCHEMA, name),
        "other",
        "elsewhere",
        name.hashCode(),
        TableDefinition.Encoding.TEXT,
        List.of(columns),
        List.of(),
        List.of(),
        keyed ? List.of(columns[0].name()) : List.of());
  }

  /** As {@code strait replicate} and the end of a load do. Returns the notes. */
  protected List<String> create(TargetSessions targets, Table... shapes) {
    try (TargetDatabase database = openDatabase()) {
      List<String> notes =
          database.create(
              List.of(shapes),
              new NewTables(
                  Stream.of(shapes).collect(toMap(Table::name, Table::name)),
                  NewTables.Occasion.COMMAND));
      Stream.of(shapes).forEach(shape -> targets.loading().finishTable(shape.name(), List.of()));
      targets.loading().commitLoad(List.of());
      return notes;
    }
  }

  protected void create(TargetSessions targets, TableDefinition table) {
    create(targets, Table.of(table));
  }

  protected TableWriter writer(TargetSessions targets, TableDefinition table) {
    create(targets, table);
    return targets.applying().open(table, table.name(), null);
  }

  private static TableDefinition awkwardTable(String name, boolean keyed) {
    List<Column> columns = new ArrayList<>(List.of(column("id", Kind.INT32, UNSIZED, UNSIZED)));
    AWKWARD.forEach(
        each ->
            columns.add(
                column("c" + columns.size() + " ?'", each.kind(), each.size(), each.scale())));
    return table(name, keyed, columns.toArray(Column[]::new));
  }

  /** Each column runs through its values and NULL. */
  private static List<List<String>> awkwardRows(int shift) {
    List<List<String>> rows = new ArrayList<>();
    for (int id = 0; id < 8; id++) {
      List<String> row = new ArrayList<>(List.of(String.valueOf(id)));
      for (Sample sample : AWKWARD) {
        int turn = (id + shift) % (sample.values().size() + 1);
        row.add(turn == sample.values().size() ? null : sample.values().get(turn));
      }
      rows.add(row);
    }
    return rows;
  }

  private static void assertHolds(TableWriter writer, List<List<String>> rows) {
    for (List<String> row : rows) {
      List<String> onlyKey = new ArrayList<>(Collections.nCopies(row.size(), null));
      onlyKey.set(0, row.get(0));
      List<String> held = Rows.values(writer.current(Rows.text(onlyKey)).orElseThrow());
      for (int i = 1; i < row.size(); i++) {
        Kind kind = AWKWARD.get(i - 1).kind();
        assertThat(meaning(held.get(i), kind))
            .as("%s in row %s", kind, row.get(0))
            .isEqualTo(meaning(row.get(i), kind));
      }
    }
  }

  private static Object meaning(String text, Kind kind) {
    return text == null
        ? null
        : switch (kind) {
          case DECIMAL -> new BigDecimal(text).stripTrailingZeros();
          case FLOAT32 -> Float.valueOf(text);
          case FLOAT64 -> Double.valueOf(text);
          case CHAR -> text.stripTrailing();
          default -> text;
        };
  }
}
