package io.strait.node.connector.iceberg;

import static io.strait.node.connector.handler.Records.ABSENT;
import static io.strait.node.connector.handler.Records.checkpoint;
import static io.strait.node.connector.handler.Records.column;
import static io.strait.node.connector.handler.Records.delete;
import static io.strait.node.connector.handler.Records.insert;
import static io.strait.node.connector.handler.Records.open;
import static io.strait.node.connector.handler.Records.place;
import static io.strait.node.connector.handler.Records.publish;
import static io.strait.node.connector.handler.Records.row;
import static io.strait.node.connector.handler.Records.table;
import static io.strait.node.connector.handler.Records.update;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.connector.handler.DeliveryTarget;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.connection.Owner;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What changes make of a table's rows, columns and files. */
class TableRowsTest {
  private static final TableDefinition NOTE =
      table(
          "note",
          column("id", DataType.Kind.INT32),
          column("n", DataType.Kind.INT32),
          column("body", DataType.Kind.TEXT));
  private static final TableDefinition BAG =
      table("bag", column("word", DataType.Kind.TEXT), column("size", DataType.Kind.FLOAT64));

  @TempDir Path folder;
  private final List<String> notes = new ArrayList<>();
  private long events;

  @AfterEach
  void restoreLimits() {
    System.clearProperty("strait.iceberg.merge");
    System.clearProperty("strait.iceberg.spool");
    System.clearProperty("strait.iceberg.scans");
  }

  @Test
  void randomChangesGiveTheModelsRowsInFewFiles() throws Exception {
    System.setProperty("strait.iceberg.merge", "15000");
    System.setProperty("strait.iceberg.spool", "2000");
    var random = new Random(8);
    Map<Integer, String[]> keyed = new TreeMap<>();
    List<String[]> bag = new ArrayList<>();
    try (DeliveryTarget target = claimed("icebergTableProperties=t.properties")) {
      for (int round = 1; round <= 20; round++) {
        System.setProperty("strait.iceberg.scans", "" + round % 3);
        for (int i = 0; i < 60; i++) {
          changeKeyed(target, keyed, random);
          if (round % 5 == 0 && i % 2 == 0) {
            changeBag(target, bag, random);
          }
        }
        if (round == 9) {
          target.truncate(NOTE.name(), NOTE, place(1, 1));
          keyed.clear();
          changeKeyed(target, keyed, random);
        }
        target.commit(checkpoint(++events), List.of());
        IntStream.range(0, 40).forEach(i -> insert(target, NOTE, "" + i, "0", "rolled back"));
        target.rollback();
        publish(target, ++events);
        if (round % 10 == 0) {
          assertThat(lake("note").rows("from t order by id")).isEqualTo(shown(keyed.values()));
          assertThat(lake("bag").rows("from t")).containsExactlyInAnyOrderElementsOf(shown(bag));
        }
      }
    }
    LakeTable note = lake("note");
    assertThat(note.dataFiles()).isLessThan(22);
    assertThat(note.deleteFiles()).isBetween(1, note.dataFiles());
    assertThat(note.snapshots())
        .hasSizeLessThan(12)
        .allMatch(snapshot -> snapshot.get("summary").has("strait.position"));
    assertThat(folder.resolve("shop/note/data").toFile().list()).hasSizeLessThan(100);
    assertThat(folder.resolve("shop/note/metadata").toFile().list()).hasSizeLessThan(100);
    assertThat(folder.resolve("strait/checkpoint_c_rep/metadata").toFile().list())
        .hasSizeLessThan(35);
    assertThat(folder.resolve("strait/checkpoint_c_rep/_pending").toFile().list()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"1, 2", "1000000, 12"})
  void aKeyHasTwoRowsOnlyWithinATransaction(String memory, String scans) throws Exception {
    System.setProperty("strait.iceberg.scans", scans);
    System.setProperty("strait.iceberg.merge", memory);
    try (DeliveryTarget target = claimed("")) {
      Stream.of("1", "2", "3", "7", "8", "9").forEach(id -> insert(target, NOTE, id, id, "old"));
      publish(target, 1);
      for (int id = 1; id <= 3; id++) {
        update(target, NOTE, row("" + id, ABSENT, ABSENT), row("" + (id + 1), "" + id, ABSENT));
      }
      insert(target, NOTE, "7", "0", "stays");
      delete(target, NOTE, "7", "7", "old");
      insert(target, NOTE, "8", "0", "goes");
      delete(target, NOTE, "8", "0", "goes");
      insert(target, NOTE, "9", "0", "replaces");
      update(target, NOTE, null, row("20", "0", "was not there"));
      update(target, NOTE, null, row("21", "0", ABSENT));
      delete(target, NOTE, "22", ABSENT, ABSENT);
      publish(target, 2);
    }
    assertThat(lake("note").rows("from t order by id"))
        .containsExactly(
            "2|1|old",
            "3|2|old",
            "4|3|old",
            "7|0|stays",
            "8|8|old",
            "9|0|replaces",
            "20|0|was not there");
    assertThat(notes).last().asString().contains("1 update", "RELOAD");
  }

  @Test
  void everyTypeComesBackAndCanFindItsRow() throws Exception {
    var money = new DataType(DataType.Kind.DECIMAL, 30, 2);
    List<Column> columns =
        List.of(
            column("a.b c", DataType.Kind.BOOLEAN),
            column("i", DataType.Kind.INT16),
            column("I2", DataType.Kind.INT64),
            column("f", DataType.Kind.FLOAT32),
            column("m", money),
            column("any", DataType.Kind.DECIMAL),
            column("raw", DataType.Kind.BYTES),
            column("d", DataType.Kind.DATE),
            column("ts", DataType.Kind.TIMESTAMP),
            column("tz", DataType.Kind.INSTANT),
            column("é", DataType.Kind.TEXT));
    String[] values = {
      "t",
      "-3",
      "9007199254740993",
      "1.5",
      "-12.50",
      "NaN",
      "\\x00ff",
      "0044-03-15",
      "1969-12-31 23:59:59.999999",
      "2021-03-14 02:30:00.5+00",
      "😀 and more than sixteen"
    };
    TableDefinition all = table("all", columns.toArray(Column[]::new));
    TableDefinition indexed = table("indexed", columns.toArray(Column[]::new));
    List<TableDefinition> keyed =
        columns.stream()
            .map(
                key ->
                    table("by_" + columns.indexOf(key), key)
                        .with(List.of(key), List.of(key.name())))
            .toList();
    try (DeliveryTarget target = claimed("")) {
      Stream.of(all, all, indexed).forEach(table -> insert(target, table, values));
      IntStream.range(0, values.length).forEach(at -> insert(target, keyed.get(at), values[at]));
      publish(target, 1);
      delete(target, all, values);
      IntStream.range(0, values.length).forEach(at -> delete(target, keyed.get(at), values[at]));
      publish(target, 2);
      System.setProperty("strait.iceberg.scans", "0");
      delete(target, indexed, values);
      values[7] = "infinity";
      assertThatThrownBy(() -> insert(target, all, values))
          .isInstanceOf(Rejection.class)
          .hasMessageContaining("date cannot hold infinity");
      assertThatThrownBy(() -> delete(target, BAG, "a", ABSENT))
          .isInstanceOf(Rejection.class)
          .hasMessageContaining("ADD TRANDATA");
      publish(target, 3);
    }
    assertThat(lake("indexed").dataFiles()).isZero();
    assertThat(
            lake("all")
                .rows(
                    "select * replace (hex(raw) as raw, ts::text as ts, d::text as d, epoch_us(tz) as tz) from t"))
        .containsExactly(
            "true|-3|9007199254740993|1.5|-12.50|NaN|00FF|0044-03-15|1969-12-31 23:59:59.999999|1615689000500000|😀 and more than sixteen");
    for (TableDefinition table : keyed) {
      assertThat(lake(table.name().name()).dataFiles()).as(table.key().get(0)).isZero();
    }
  }

  @Test
  void columnsFollowTheSourceAndKeepTheirValues() throws Exception {
    Column flag = column("flag", DataType.Kind.BOOLEAN);
    TableDefinition wider =
        table("note", column("id", DataType.Kind.INT64), column("text", DataType.Kind.TEXT), flag);
    TableDefinition retyped =
        table("note", column("id", DataType.Kind.INT32), column("flag", DataType.Kind.DATE));
    List<Alteration> how =
        List.of(
            new Alteration.DropColumn("n"),
            new Alteration.RenameColumn("body", "text"),
            new Alteration.AddColumn(flag, "t"));
    try (DeliveryTarget target = claimed("")) {
      Stream.of("1", "2", "3", "4").forEach(id -> insert(target, NOTE, id, id, "b" + id));
      publish(target, 1);
      target.shape(
          NOTE.name(),
          table(
              "note",
              column("id", DataType.Kind.INT64),
              NOTE.columns().get(1),
              NOTE.columns().get(2)),
          List.of());
      delete(target, NOTE, "4", ABSENT, ABSENT);
      target.shape(NOTE.name(), wider, how);
      target.shape(NOTE.name(), wider, how);
      update(target, wider, row("1", ABSENT, ABSENT), row("5000000000", ABSENT, "f"));
      publish(target, 2);
      assertThat(lake("note").columns()).containsExactly("id long", "text string", "flag boolean");
      assertThat(lake("note").rows("from t order by id"))
          .containsExactly("2|b2|true", "3|b3|true", "5000000000|b1|false");

      update(target, retyped, null, row("2", "2021-03-14"));
      publish(target, 3);
      assertThat(lake("note").columns())
          .containsExactly("id long", "text string", "flag_1 boolean", "flag date");
      assertThat(lake("note").rows("from t where id < 9 order by id"))
          .containsExactly("2|NULL|NULL|2021-03-14", "3|b3|true|NULL");

      target.truncate(List.of(NOTE.name()));
      insert(target, NOTE, "1", "1", "afresh");
      publish(target, 4);
    }
    assertThat(lake("note").columns()).containsExactly("id int", "n int", "body string");
    assertThat(lake("note").rows("from t")).containsExactly("1|1|afresh");
  }

  @Test
  void neitherADefaultBecomesNullNorBytesHexadecimal() throws Exception {
    Column id = column("id", DataType.Kind.INT32);
    Column until = column("until", DataType.Kind.DATE);
    try (DeliveryTarget target = claimed("")) {
      insert(target, table("note", id, column("body", DataType.Kind.TEXT)), "1", "a");
      publish(target, 1);
      TableDefinition retyped = table("note", id, column("body", DataType.Kind.BYTES));
      insert(target, retyped, "2", "\\x62");
      publish(target, 2);
      assertThat(lake("note").columns()).containsExactly("id int", "body_1 string", "body binary");
      assertThatThrownBy(
              () ->
                  target.shape(
                      retyped.name(),
                      table("note", id, until),
                      List.of(new Alteration.AddColumn(until, "infinity"))))
          .hasMessageContaining("cannot hold infinity");
    }
  }

  @Test
  void aHistoryHasARowForEachChangeAndIsNotTakenForCurrentRows() throws Exception {
    TableDefinition narrower = table("note", NOTE.columns().get(0), NOTE.columns().get(1));
    try (DeliveryTarget target = claimed("appendOnly=true")) {
      insert(target, NOTE, "1", "1", "a");
      update(target, NOTE, row("1", "1", "a"), row("2", "1", ABSENT));
      assertThatThrownBy(() -> update(target, NOTE, null, row("2", "2", ABSENT)))
          .hasMessageContaining("ADD TRANDATA");
      target.shape(NOTE.name(), narrower, List.of(new Alteration.DropColumn("body")));
      target.truncate(NOTE.name(), narrower, place(1, 3));
      publish(target, 1);
    }
    assertThat(
            lake("note")
                .rows("select op_type, epoch_us(op_ts) % 1000000, pos[-1], id, body from t"))
        .containsExactlyInAnyOrder(
            "I|500000|0|1|a", "D|500000|1|1|a", "I|500000|1|2|a", "T|500000|3|NULL|NULL");
    try (DeliveryTarget target = claimed("")) {
      assertThatThrownBy(() -> insert(target, NOTE, "1", "1", "a"))
          .hasMessageContaining("keeps history, and appendOnly is false");
    }
  }

  @Test
  void noNameLeadsOutOfTheWarehouseOrIntoTheCheckpoint() throws Exception {
    try (DeliveryTarget target = claimed("")) {
      for (TableName name :
          List.of(
              new TableName("..", "../x"),
              new TableName("..", "..\\x"),
              new TableName("strait", "checkpoint_c_rep"))) {
        insert(target, NOTE.named(name, List.of()), "1", "1", "a");
      }
      publish(target, 1);
    }
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(
              files
                  .filter(file -> file.toString().endsWith(".parquet"))
                  .map(file -> folder.relativize(file.getParent()).toString()))
          .hasSize(3)
          .doesNotHaveDuplicates()
          .allMatch(path -> path.matches("(strait|x___\\w{8})/x\\w+_\\w{8}/data"));
    }
  }

  private void changeKeyed(DeliveryTarget target, Map<Integer, String[]> rows, Random random) {
    int id = random.nextInt(400);
    int other = random.nextInt(400);
    String[] was = rows.remove(id);
    String[] is = {
      "" + id, "" + random.nextInt(100), random.nextInt(9) == 0 ? null : "b" + random.nextInt()
    };
    if (was == null) {
      insert(target, NOTE, is);
    } else if (random.nextInt(4) == 0) {
      delete(target, NOTE, was[0], ABSENT, ABSENT);
      return;
    } else {
      boolean moves = random.nextInt(4) == 0 && !rows.containsKey(other);
      boolean toasted = random.nextBoolean();
      is[0] = "" + (moves ? other : id);
      update(
          target,
          NOTE,
          moves ? row(was[0], ABSENT, ABSENT) : null,
          row(is[0], is[1], toasted ? ABSENT : is[2]));
      is[2] = toasted ? was[2] : is[2];
    }
    rows.put(Integer.valueOf(is[0]), is);
  }

  private static void changeBag(DeliveryTarget target, List<String[]> rows, Random random) {
    String[] is = {
      new String[] {null, "", "a"}[random.nextInt(3)],
      new String[] {null, "NaN", "1.5"}[random.nextInt(3)]
    };
    int choice = rows.isEmpty() ? 0 : random.nextInt(4);
    if (choice == 3) {
      delete(target, BAG, rows.remove(random.nextInt(rows.size())));
      return;
    } else if (choice == 2) {
      update(target, BAG, row(rows.remove(random.nextInt(rows.size()))), row(is));
    } else {
      insert(target, BAG, is);
    }
    rows.add(is);
  }

  private static List<String> shown(Collection<String[]> rows) {
    return rows.stream()
        .map(
            row ->
                Stream.of(row)
                    .map(value -> requireNonNullElse(value, "NULL"))
                    .collect(joining("|")))
        .toList();
  }

  private DeliveryTarget claimed(String more) {
    DeliveryTarget target =
        open(
            "type=iceberg\nwarehouseLocation=" + folder + "\n" + more,
            "history.expire.max-snapshot-age-ms=1\nhistory.expire.min-snapshots-to-keep=2",
            new Owner("c", "rep", 1),
            notes::add);
    target.claim();
    return target;
  }

  private LakeTable lake(String table) throws IOException {
    return LakeTable.in(folder.resolve("shop").resolve(table));
  }
}
