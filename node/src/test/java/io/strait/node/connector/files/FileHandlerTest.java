package io.strait.node.connector.files;

import static io.strait.node.connector.handler.Records.checkpoint;
import static io.strait.node.connector.handler.Records.insert;
import static io.strait.node.connector.handler.Records.publish;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.strait.config.props.FileProps;
import io.strait.config.props.PropsParser;
import io.strait.node.connector.handler.DeliveryTarget;
import io.strait.node.connector.handler.Records;
import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.TableState;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileHandlerTest {
  private static final TableDefinition NOTES = Records.notes("notes");

  @TempDir Path folder;
  private Path root;
  private String props;

  private DeliveryTarget claimed(String path, String more, long epoch) {
    root = folder.resolve("out");
    props =
        "type=filewriter\nformat.metaColumnsTemplate=${optype}\nformat.fieldDelimiter=|\npathMappingTemplate="
            + root
            + path
            + "\n"
            + more;
    DeliveryTarget target = Records.open(props, epoch);
    target.claim();
    return target;
  }

  private DeliveryTarget claimed(String more) {
    return claimed("/${fullyQualifiedTableName}", more, 1);
  }

  private List<String> folders() throws IOException {
    return Delivered.files(root).stream()
        .map(file -> root.relativize(file.getParent()).toString())
        .toList();
  }

  @Test
  void nothingShowsBeforeItIsDueAndNothingThatWasRolledBack() throws IOException {
    try (DeliveryTarget target = claimed("")) {
      insert(target, NOTES, "1", "kept");
      target.commit(checkpoint(1), List.of());
      insert(target, NOTES, "2", "dropped");
      insert(target, Records.notes("other"), "3", "dropped");
      target.rollback();

      assertThat(target.publish(checkpoint(1), false)).isNull();
      assertThat(Delivered.files(root)).isEmpty();
      assertThat(target.publish(checkpoint(1), true)).isEqualTo(checkpoint(1));
      assertThat(Delivered.lines(root)).containsExactly("I|1|kept");
    }
  }

  @Test
  void filesRollByAgeAndByInactivity() throws IOException {
    int event = 0;
    for (String limit :
        List.of("fileRollInterval=50ms", "fileRollInterval=1h\ninactivityRollInterval=50ms")) {
      Checkpoint reached = checkpoint(++event);
      try (DeliveryTarget target = claimed(limit)) {
        insert(target, NOTES, "1", "x");
        target.commit(reached, List.of());
        await().until(() -> reached.equals(target.publish(reached, false)));
      }
    }
    assertThat(Delivered.files(root)).hasSize(2);
  }

  @Test
  void filesRollBySizeAndByColumnsAndTheirNamesKeepTheOrder() throws IOException {
    TableDefinition wider =
        Records.table(
            "notes",
            NOTES.columns().get(0),
            NOTES.columns().get(1),
            Records.column("more", DataType.Kind.TEXT));
    try (DeliveryTarget target = claimed("maxFileSize=14\nfileNameMappingTemplate=changes.txt")) {
      IntStream.range(0, 3).forEach(id -> insert(target, NOTES, "" + id, "x"));
      insert(target, wider, "3", "x", "y");
      insert(target, NOTES, "4", "x");
      target.commit(checkpoint(1), List.of());

      assertThat(target.publish(checkpoint(1), false)).isEqualTo(checkpoint(1));
    }
    assertThat(Delivered.files(root))
        .map(Files::readString)
        .containsExactly("I|0|x\nI|1|x\n", "I|2|x\n", "I|3|x|y\n", "I|4|x\n");
  }

  @Test
  void tablesCanShareAFile() throws IOException {
    try (DeliveryTarget target = claimed("", "partitionByTable=false", 1)) {
      Stream.of("b", "a", "b").forEach(name -> insert(target, Records.notes(name), "1", name));
      publish(target, 1);
    }
    assertThat(Delivered.files(root))
        .map(Files::readString)
        .containsExactly("I|1|b\nI|1|a\nI|1|b\n");
  }

  @Test
  void noNameOrValueLeavesTheRootOrHidesAFile() throws IOException {
    List<String> hostile =
        List.of(
            "..",
            "../../up",
            "/etc",
            ".strait",
            "_hidden",
            "a\\b\0\n",
            "é".repeat(300),
            "é".repeat(301),
            "");
    try (DeliveryTarget target =
        claimed("/${tableName}/.${columnValue[body]}/${columnValue[BODY]}", "", 1)) {
      hostile.forEach(text -> insert(target, Records.notes(text), "1", text));
      insert(target, NOTES, "1", ".");
      publish(target, 1);
    }

    assertThat(Delivered.files(folder)).filteredOn(file -> !file.startsWith(root)).isEmpty();
    assertThat(Delivered.files(root))
        .hasSize(hostile.size() + 1)
        .map(file -> "/" + root.relativize(file))
        .noneMatch(path -> path.contains("/.") || path.contains("/_"));
  }

  @Test
  void partitionsAreFoldersThatHiveKnows() throws IOException {
    try (DeliveryTarget target =
        claimed(
            "/${tableName}/day=${operationTimestamp[yyyy-MM-dd]}",
            "partitioner.SHOP.NOTES=BODY",
            1)) {
      Stream.of("a/b", null, "a/b").forEach(body -> insert(target, NOTES, "1", body));
      publish(target, 1);
    }

    assertThat(folders())
        .containsExactly(
            "notes/day=2021-03-14/par_body=__HIVE_DEFAULT_PARTITION__",
            "notes/day=2021-03-14/par_body=a%2Fb");
    assertThat(
            HiveTables.statements(
                (FileProps) PropsParser.parse("", Records.props(props)), "rep", table -> true))
        .containsExactly(
            """
            CREATE EXTERNAL TABLE `shop`.`notes` (
              `optype` STRING,
              `id` INT,
              `body` STRING)
            PARTITIONED BY (`day` STRING, `par_body` STRING)
            ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
            WITH SERDEPROPERTIES (
              'field.delim' = '|', 'escape.delim' = '\\\\', 'serialization.escape.crlf' = 'true',
              'serialization.null.format' = 'NULL')
            STORED AS TEXTFILE
            LOCATION 'file://%s/notes';
            MSCK REPAIR TABLE `shop`.`notes`;
            """
                .formatted(root));
  }

  /** Such large first rows stand for more partitions, or more bytes, than may wait in the spool. */
  @Test
  void aTransactionThatOutgrowsTheSpoolIsStillWholeOrNothing() throws IOException {
    String large = "x".repeat(6 << 20);
    try (DeliveryTarget target = claimed("/${columnValue[id]}", "", 1)) {
      insert(target, NOTES, "0", "committed");
      target.commit(checkpoint(1), List.of());
      IntStream.range(10, 18).forEach(id -> insert(target, NOTES, "" + id, large));
      assertThat(Delivered.files(root.resolve(".strait"))).hasSizeGreaterThan(4);
      assertThat(Delivered.files(root)).isEmpty();
      target.rollback();
      IntStream.range(20, 25).forEach(id -> insert(target, NOTES, "" + id, large));
      publish(target, 2);
    }
    assertThat(folders()).containsExactly("0", "20", "21", "22", "23", "24");
  }

  @Test
  void aTableIsLoadedWholeOrNotAtAllAndIsTruncatedBeforeItIsLoadedAgain() throws IOException {
    var loaded = TableState.loaded("cap", NOTES, NOTES.name(), 9);
    try (DeliveryTarget target = claimed("")) {
      insert(target, NOTES, "1", "of a load that breaks off");
      target.commitLoad(List.of());
    }
    try (DeliveryTarget target = claimed("")) {
      assertThat(target.isEmpty(NOTES.name())).isTrue();
      insert(target, NOTES, "1", "first");
      target.commitLoad(List.of(loaded));
    }
    try (DeliveryTarget target = claimed("")) {
      assertThat(target.tableStates()).containsExactly(loaded);
      assertThat(target.isEmpty(NOTES.name())).isFalse();
      target.truncate(List.of(NOTES.name()));
      insert(target, NOTES, "1", "second");
      target.commitLoad(List.of(loaded));
    }
    assertThat(Delivered.lines(root))
        .containsExactly("I|1|first", "T|MISSING|MISSING", "I|1|second");
  }

  @Test
  void aReplacedOwnerIsToldSoAndALostFolderIsRetried() throws IOException {
    try (DeliveryTarget stale = claimed("", "", 1);
        DeliveryTarget later = claimed("", "", 2)) {
      insert(stale, NOTES, "1", "x");
      assertThatThrownBy(() -> publish(stale, 1))
          .isInstanceOfSatisfying(
              Fault.class, fault -> assertThat(fault.code()).isEqualTo(Code.FENCED));

      Files.move(root, folder.resolve("unmounted"));
      insert(later, NOTES, "1", "x");
      assertThatThrownBy(() -> publish(later, 1))
          .isInstanceOfSatisfying(
              Fault.class, fault -> assertThat(fault.needsOperator()).isFalse());
      assertThat(root).doesNotExist();
    }
  }
}
