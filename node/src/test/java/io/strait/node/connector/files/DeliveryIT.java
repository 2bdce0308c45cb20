package io.strait.node.connector.files;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.handler.Records;
import io.strait.node.connector.iceberg.LakeTable;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestHdfs;
import io.strait.node.testing.TestKafka;
import io.strait.node.testing.TestNode;
import io.strait.node.testing.TestPostgres;
import io.strait.node.testing.TestRestCatalog;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A replicat for each target and format, on two nodes that are killed and frozen while the source
 * changes.
 */
class DeliveryIT {
  /** Those that deliver each change as a record. */
  private static final List<String> LOGS =
      List.of(
          "delimitedtext",
          "json",
          "json_row",
          "avro_row_ocf",
          "parquet",
          "kafka_json",
          "kafka_json_row",
          "history");

  /** Of one table; {@code before} is the key that the record's change finds. */
  private record Read(String pos, String op, String before, String id, String body, String shout) {}

  @TempDir Path folder;
  private final Map<String, String> handlers = new TreeMap<>();
  private final AtomicInteger rounds = new AtomicInteger();

  @Test
  void replayingWhatWasDeliveredGivesTheSourcesRowsWithEachChangeOnce() throws Exception {
    TestHdfs hdfs = TestHdfs.shared();
    try (TestPostgres server = TestPostgres.start();
        TestRestCatalog rest = new TestRestCatalog(folder.resolve("rest"));
        TestCluster cluster =
            TestCluster.builder()
                .nodes(2)
                .journal(server.newDatabase(""))
                .javaOptions("-Dstrait.failover.silence=1500ms")
                .start()) {
      TestDatabase source = server.newDatabase("");
      source.execute(
          "create table note (id int primary key, body text, n int); alter table note alter body set storage external");
      TestDatabase catalog = server.newDatabase("");
      chooseHandlers(hdfs, rest, catalog);
      setUp(cluster, source);
      change(source);
      source.execute("truncate note");
      catchUp(cluster);

      try (var work = new Work(() -> change(source))) {
        TestNode killed = cluster.hostOf("r_parquet");
        work.burst();
        killed.kill();
        cluster.hostOf("r_parquet");
        cluster.startAll();
        TestNode frozen = cluster.hostOf("r_parquet");
        work.burst();
        frozen.freeze();
        cluster.hostOf("r_parquet");
        catchUp(cluster);
        work.burst();
        frozen.thaw();
      }
      TestCluster.await("all is delivered").untilAsserted(() -> catchUp(cluster));
      assertThat(cluster.run("view hive r_parquet, table lake.note"))
          .contains("`shout` STRING", "STORED AS PARQUET", hdfs.url() + "/drill/parquet/lake.note");
      assertThat(cluster.run("view hive r_avro_row_ocf")).contains("avro.schema.literal");
      assertThat(cluster.run("stats r_json")).contains("lake.note");

      // Not the checkpoint's folder, which changes whenever a replicat moves to another node.
      for (String table : List.of("delimitedtext/lake.note", "parquet/lake.note")) {
        hdfs.download("/drill/" + table, folder.resolve(table));
      }
      List<String> rows = source.rows("select id, body, upper(body) from note order by id");
      for (String name : LOGS) {
        List<Read> records = read(name, folder.resolve(name), rest);
        assertThat(records).as(name).hasSize(1 + rounds.get() * (name.endsWith("json") ? 28 : 29));
        assertThat(replay(records)).as(name).isEqualTo(rows);
      }
      Path copy = hdfs.download("/drill/iceberg/lake/note", folder.resolve("copy"));
      String stored =
          catalog
              .rows("select metadata_location from iceberg_tables where table_name = 'note'")
              .get(0);
      for (LakeTable table :
          List.of(
              new LakeTable(
                  LakeTable.metadataIn(copy),
                  location -> location.replaceFirst(".*/lake/note", copy.toString())),
              LakeTable.of(Files.readString(Path.of(URI.create(stored)))))) {
        assertThat(table.rows("select id, body, shout from t order by id")).isEqualTo(rows);
      }
    }
  }

  private void catchUp(TestCluster cluster) {
    cluster.script(
        handlers.keySet().stream()
            .map(format -> "wait r_" + format + ", timeout 90\n")
            .collect(joining()));
  }

  private void chooseHandlers(TestHdfs hdfs, TestRestCatalog rest, TestDatabase catalog) {
    String often = "\nfileRollInterval=300ms\ngg.classpath=" + hdfs.siteFolder();
    for (String format : LOGS.subList(0, 5)) {
      boolean inHdfs = format.equals("delimitedtext") || format.equals("parquet");
      handlers.put(
          format,
          "type=%s\nformat=%s\npathMappingTemplate=%s/%2$s/${fullyQualifiedTableName}%4$s"
              .formatted(
                  inHdfs ? "hdfs" : "filewriter", format, inHdfs ? "/drill" : folder, often));
    }
    for (String format : List.of("json", "json_row")) {
      handlers.put(
          "kafka_" + format,
          "type=kafka\nkafkaProducerConfigFile=producer.properties\nformat=%s\ntopicMappingTemplate=kafka_%1$s"
              .formatted(format));
    }
    String iceberg = "type=iceberg" + often.replace("300ms", "1s") + "\n";
    handlers.put("history", iceberg + rest.props() + "appendOnly=true");
    handlers.put("in_hdfs", iceberg + "fileSystemScheme=hdfs://\nwarehouseLocation=/drill/iceberg");
    handlers.put(
        "in_jdbc",
        iceberg
            + "catalogType=jdbc\njdbcUrl="
            + catalog.url()
            + "\nwarehouseLocation="
            + folder
            + "/jdbc");
  }

  private void setUp(TestCluster cluster, TestDatabase source) throws Exception {
    Path params = Files.createDirectory(folder.resolve("dirprm"));
    Files.writeString(
        params.resolve("cap.prm"),
        "EXTRACT cap\nUSERIDALIAS src\nEXTTRAIL dirdat/aa\nTABLE public.*;\n");
    Files.writeString(params.resolve("producer.properties"), TestKafka.shared().servers());
    Files.writeString(params.resolve("rest.properties"), TestRestCatalog.LOGIN);
    var adding = new StringBuilder();
    for (var handler : handlers.entrySet()) {
      String format = handler.getKey();
      Files.writeString(params.resolve(format + ".props"), Records.props(handler.getValue()));
      Files.writeString(
          params.resolve("r_" + format + ".prm"),
          """
          REPLICAT r_%s
          TARGETDB LIBFILE libggjava.so SET property=dirprm/%1$s.props
          MAP public.*, TARGET lake.*, COLMAP (USEDEFAULTS, shout = @STRUP (body));
          """
              .formatted(format));
      adding.append("add replicat r_" + format + ", exttrail dirdat/aa\n");
    }
    cluster.script(
        """
        add connection src, url '%s'
        import params '%s'
        dblogin useridalias src
        add trandata public.*
        add extract cap, tranlog, begin now
        add exttrail dirdat/aa, extract cap
        %s
        start *"""
            .formatted(source.url(), params, adding));
  }

  /** 28 changes. One moves a key, and one leaves a value untouched that is stored out of line. */
  private void change(TestDatabase source) {
    source.execute(
        """
        insert into note select i, case i - %1$d when 1 then repeat('long ', 600) when 2 then null when 3 then ''
          when 4 then 'NULL' else E'two\\nlines \\\\ "\\001' || i end from generate_series(%1$d + 1, %1$d + 20) i;
        update note set n = 1 where id between %1$d + 1 and %1$d + 5;
        update note set id = id + 50 where id = %1$d + 6;
        delete from note where id in (%1$d + 7, %1$d + 8)"""
            .replace("%1$d", Integer.toString(100 * rounds.incrementAndGet())));
  }

  /**
   * A topic's partitions are merged by position. A delete goes before the insert that shares it.
   */
  private static void download(String topic, Path root) throws Exception {
    Files.write(
        Files.createDirectories(root.resolve("lake.note")).resolve("all"),
        TestKafka.shared().read(topic).stream()
            .map(record -> record.value())
            .sorted(
                Comparator.comparing(
                    json ->
                        json.replaceFirst(".*?\"op_type\":\"(.)\".*?\"pos\":\"(\\d+).*", "$2$1")))
            .toList());
  }

  private static List<Read> read(String name, Path root, TestRestCatalog rest) throws Exception {
    String format = name.replace("kafka_", "");
    if (!format.equals(name)) {
      download(name, root);
    }
    String flat = "select pos, op_type, id, id, body, shout from ";
    List<List<String>> rows =
        switch (format) {
          case "delimitedtext" ->
              Delivered.lines(root).stream()
                  .map(line -> Delivered.fields(line, '\u0001'))
                  .map(
                      f ->
                          Arrays.asList(f.get(4), f.get(0), f.get(6), f.get(6), f.get(7), f.get(9)))
                  .toList();
          case "json" ->
              Delivered.duck(
                  "select json->>'pos', json->>'op_type', json->>'$.before.id', json->>'$.after.id', json->>'$.after.body',"
                      + " json->>'$.after.shout' from read_ndjson_objects('"
                      + root
                      + "/lake.note/*')");
          case "json_row" ->
              Delivered.duck(
                  flat
                      + "read_ndjson('"
                      + root
                      + "/lake.note/*', columns = {pos: 'text', op_type: 'text', id: 'int', body: 'text', shout: 'text'})");
          case "parquet" -> Delivered.duck(flat + "'" + root + "/lake.note/*.parquet'");
          case "history" ->
              LakeTable.of(rest.metadata("lake", "note")).select(flat + "t order by pos, op_type");
          default -> Delivered.avro(root).stream().map(DeliveryIT::fields).toList();
        };
    return rows.stream()
        .map(f -> new Read(f.get(0), f.get(1), f.get(2), f.get(3), f.get(4), f.get(5)))
        .toList();
  }

  private static List<String> fields(GenericRecord record) {
    return Stream.of("pos", "op_type", "id", "id", "body", "shout")
        .map(name -> Objects.toString(record.get(name), null))
        .toList();
  }

  /** In the order of the files' names, which must also be that of the positions. */
  private static List<String> replay(List<Read> records) {
    assertThat(records).map(Read::pos).isSorted();
    Map<Integer, String> rows = new TreeMap<>();
    for (Read record : records) {
      if (record.op().equals("T")) {
        rows.clear();
      }
      if (record.op().matches("[UD]")) {
        assertThat(rows.remove(Integer.valueOf(record.before()))).as("%s", record).isNotNull();
      }
      if (record.op().matches("[IU]")) {
        String row =
            String.join(
                "|",
                record.id(),
                requireNonNullElse(record.body(), "NULL"),
                requireNonNullElse(record.shout(), "NULL"));
        assertThat(record.body() == null)
            .as("%s", record)
            .isEqualTo(Integer.parseInt(record.id()) % 100 == 2);
        assertThat(rows.put(Integer.valueOf(record.id()), row)).as("%s", record).isNull();
      }
    }
    return List.copyOf(rows.values());
  }

  /**
   * Changes the source ten times a second, in bursts. They have an end, or on a busy machine the
   * backlog would grow with the wait for it.
   */
  private static final class Work implements AutoCloseable {
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Runnable round;

    Work(Runnable round) {
      this.round = round;
    }

    /** Returns in the midst of it. */
    void burst() throws Exception {
      List<Future<?>> made = new ArrayList<>();
      for (int i = 0; i < 24; i++) {
        made.add(thread.schedule(round, 100L * i, TimeUnit.MILLISECONDS));
      }
      made.get(12).get();
    }

    @Override
    public void close() {
      thread.shutdown();
      TestCluster.await("the last change is made").until(thread::isTerminated);
    }
  }
}
