package io.strait.node.connector.iceberg;

import static io.strait.node.connector.handler.Records.checkpoint;
import static io.strait.node.connector.handler.Records.codeOf;
import static io.strait.node.connector.handler.Records.insert;
import static io.strait.node.connector.handler.Records.notes;
import static io.strait.node.connector.handler.Records.open;
import static io.strait.node.connector.handler.Records.publish;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.props.HadoopProps;
import io.strait.node.connector.files.Delivered;
import io.strait.node.connector.handler.DeliveryTarget;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.testing.Ports;
import io.strait.node.testing.TestRestCatalog;
import io.strait.persistence.change.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** Owners that are replaced, and catalogs that fail, at each step of a publication. */
class CatalogsTest {
  private static final TableDefinition A = notes("a");
  private static final TableDefinition B = notes("b");

  @TempDir Path folder;
  private TestRestCatalog rest;

  @BeforeEach
  void serve() throws IOException {
    rest = new TestRestCatalog(folder);
  }

  @AfterEach
  void stop() {
    rest.close();
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.ValueSource(strings = {"hadoop", "jdbc", "rest"})
  void anOwnerThatWasReplacedCommitsNothing(String type) throws Exception {
    String props =
        type.equals("rest")
            ? rest.props()
            : "catalogType="
                + type
                + "\nwarehouseLocation="
                + folder
                + (type.equals("jdbc") ? "\njdbcUrl=jdbc:sqlite:" + folder + "/c.db" : "");
    try (DeliveryTarget stale = handler(props, "rep", 1);
        DeliveryTarget fresh = handler(props, "rep", 2);
        DeliveryTarget late = handler(props, "rep", 1)) {
      assertThat(stale.claim().checkpoint()).isNull();
      insert(stale, A, "1", "first");
      publish(stale, 1);
      insert(stale, A, "2", "stale");
      assertThat(fresh.claim().checkpoint()).isEqualTo(checkpoint(1));
      assertThat(codeOf(() -> publish(stale, 2))).isEqualTo(Code.FENCED);
      assertThat(codeOf(late::claim)).isEqualTo(Code.FENCED);
      insert(fresh, A, "3", "fresh");
      publish(fresh, 2);
    }
    assertThat(
            Delivered.duck("select body from '" + folder + "/shop/a/data/*.parquet' order by id"))
        .containsExactly(List.of("first"), List.of("fresh"));
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource({
    "checkpoint_c_rep, false",
    "checkpoint_c_rep, true",
    "b, false",
    "b, true"
  })
  void aCatalogThatFailsIsARetryWithEachChangeOnce(String table, boolean committed)
      throws Exception {
    try (DeliveryTarget first = history("rep", 1)) {
      (committed
              ? (BiConsumer<String, Runnable>) rest::afterCommitOf
              : (BiConsumer<String, Runnable>) rest::beforeCommitOf)
          .accept(table, CatalogsTest::fail);
      insert(first, A, "1", "x");
      insert(first, B, "1", "x");
      if (committed && !table.equals("b")) {
        publish(first, 1); // Iceberg's client looks whether a mere snapshot has arrived
      } else {
        assertThat(codeOf(() -> publish(first, 1))).isEqualTo(Code.TARGET_UNAVAILABLE);
      }
    }
    try (DeliveryTarget again = handler(rest.props() + "appendOnly=true", "rep", 1)) {
      boolean decided = committed || table.equals("b");
      assertThat(again.claim().checkpoint()).isEqualTo(decided ? checkpoint(1) : null);
      if (!decided) {
        insert(again, A, "1", "x");
        insert(again, B, "1", "x");
        publish(again, 1);
      }
    }
    assertThat(ids("a")).containsExactly("1");
    assertThat(ids("b")).containsExactly("1");
    assertThat(folder.resolve("shop/b/data").toFile().list()).hasSize(1);
    assertThat(folder.resolve("strait/checkpoint_c_rep/_pending").toFile().list()).hasSize(1);
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.ValueSource(strings = {"checkpoint_c_rep", "a"})
  void anOwnerThatFreezesInACommitAddsNothingWhenItWakes(String table) throws Exception {
    try (DeliveryTarget frozen = history("rep", 1)) {
      rest.beforeCommitOf(
          table,
          () -> {
            try (DeliveryTarget fresh = history("rep", 2)) {
              insert(fresh, A, "2", "x");
              publish(fresh, 2);
            }
          });
      insert(frozen, A, "1", "x");
      if (table.equals("a")) {
        publish(frozen, 1);
      } else {
        assertThat(codeOf(() -> publish(frozen, 1))).isEqualTo(Code.TARGET_UNAVAILABLE);
      }
    }
    assertThat(ids("a")).isEqualTo(table.equals("a") ? List.of("1", "2") : List.of("2"));
  }

  @Test
  void twoReplicatsShareATable() throws Exception {
    try (DeliveryTarget one = history("one", 1);
        DeliveryTarget two = history("two", 1)) {
      insert(one, A, "1", "x");
      insert(two, A, "2", "x");
      rest.beforeCommitOf("a", () -> publish(two, 1));
      publish(one, 1);
    }
    assertThat(ids("a")).containsExactly("1", "2");
    assertThat(folder.resolve("shop/a/data").toFile().list()).hasSize(2);
  }

  @Test
  void whatNeedsTheOperatorIsToldFromWhatDoesNot() throws Exception {
    Files.createFile(folder.resolve("file"));
    Map<String, Code> codes =
        Map.of(
            rest.props().replaceFirst("restCatalogProperties.*", ""),
            Code.TARGET_REFUSED,
            "catalogType=rest\nrestCatalogUri=http://127.0.0.1:" + Ports.free(),
            Code.TARGET_UNAVAILABLE,
            "catalogType=jdbc\nwarehouseLocation="
                + folder
                + "\njdbcUrl=jdbc:postgresql://127.0.0.1:"
                + Ports.free()
                + "/c?password=hush",
            Code.TARGET_UNAVAILABLE,
            "warehouseLocation=" + folder + "/file/below",
            Code.TARGET_REFUSED,
            "warehouseLocation=/w\nfileSystemScheme=hdfs://",
            Code.BAD_PARAMETERS);
    codes.forEach(
        (props, code) -> {
          try (DeliveryTarget target = handler(props, "rep", 1)) {
            assertThatThrownBy(target::claim)
                .hasMessageNotContaining("hush")
                .isInstanceOfSatisfying(
                    Fault.class,
                    fault -> assertThat(fault.code()).as(fault.getMessage()).isEqualTo(code));
          }
        });
  }

  @Test
  void aVersionThatWasDeletedIsNotMadeAgainByAWriterThatWakes() throws IOException {
    var warehouse = new Warehouse(new HadoopProps(List.of(), Optional.empty()), new Scope());
    var live = new FolderTable(warehouse, folder.toString());
    var frozen = new FolderTable(warehouse, folder.toString());
    live.commit(
        null,
        TableMetadata.newTableMetadata(
            new Schema(),
            PartitionSpec.unpartitioned(),
            folder.toString(),
            Map.of(
                "write.metadata.delete-after-commit.enabled",
                "true",
                "write.metadata.previous-versions-max",
                "1")));
    var stale = new Draft(frozen);
    String checked = folder + "/metadata/.strait-2-checked";
    Files.createFile(Path.of(checked));
    IntStream.range(0, 4).forEach(any -> new Draft(live).commit());

    assertThatThrownBy(stale::commit).isInstanceOf(CommitFailedException.class);
    assertThat(warehouse.moveUnlessTaken(checked, folder + "/metadata/v2.metadata.json")).isFalse();
    assertThat(warehouse.list(folder + "/metadata"))
        .filteredOn(name -> !name.endsWith(".avro"))
        .containsExactlyInAnyOrder("v4.metadata.json", "v5.metadata.json", "version-hint.text");
  }

  private static void fail() {
    throw new IllegalStateException("out of order");
  }

  private List<String> ids(String table) throws Exception {
    return LakeTable.of(rest.metadata("shop", table)).rows("select id from t order by id");
  }

  private DeliveryTarget history(String process, long epoch) {
    DeliveryTarget target = handler(rest.props() + "appendOnly=true", process, epoch);
    target.claim();
    return target;
  }

  private static DeliveryTarget handler(String props, String process, long epoch) {
    return open(
        "type=iceberg\n" + props,
        TestRestCatalog.LOGIN,
        new Owner("c", process, epoch),
        note -> {});
  }
}
