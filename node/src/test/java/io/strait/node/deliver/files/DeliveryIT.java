package io.strait.node.deliver.files;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.deliver.Records;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestHdfs;
import io.strait.node.testing.TestNode;
import io.strait.node.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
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

/** A replicat for each format, on two nodes that are killed and frozen while the source changes. */
class DeliveryIT {
  private static final Map<String, String> HANDLERS =
      Map.of(
          "delimitedtext", "hdfs",
          "json", "filewriter",
          "json_row", "filewriter",
          "avro_row_ocf", "filewriter",
          "parquet", "hdfs");

  /** Of one table; {@code before} is the key that the record's change finds. */
  private record Read(String pos, String op, String before, String id, String body, String shout) {}

  @TempDir Path folder;
  private final AtomicInteger rounds = new AtomicInteger();

  @Test
  void replayingTheFilesGivesTheSourcesRowsWithEachChangeOnce() throws Exception {
    TestHdfs hdfs = TestHdfs.shared();
    try (TestPostgres server = TestPostgres.start();
        TestCluster cluster =
            TestCluster.builder()
                .nodes(2)
                .journal(server.newDatabase(""))
                .javaOptions("-Dstrait.failover.silence=1500ms")
                .start()) {
      TestDatabase source = server.newDatabase("");
      source.execute(
          "create table note (id int primary key, body text, n int); alter table note alter body set storage external");
      setUp(cluster, source, hdfs);
      change(source);
      source.execute("truncate note");
      catchUp(cluster);

      try (var work = new Work(() -> change(source))) {
        TestNode killed = cluster.hostOf("r_parquet");
        work.awaitMore();
        killed.kill();
        cluster.hostOf("r_parquet");
        cluster.startAll();
        TestNode frozen = cluster.hostOf("r_parquet");
        work.awaitMore();
        frozen.freeze();
        cluster.hostOf("r_parquet");
        catchUp(cluster);
        frozen.thaw();
        work.awaitMore();
      }
      TestCluster.await("all is delivered").untilAsserted(() -> catchUp(cluster));
      assertThat(cluster.run("view hive r_parquet, table lake.note"))
          .contains("`shout` STRING", "STORED AS PARQUET", hdfs.url() + "/drill/parquet/lake.note");
      assertThat(cluster.run("view hive r_avro_row_ocf")).contains("avro.schema.literal");
      assertThat(cluster.run("stats r_json")).contains("lake.note");

      hdfs.download("/drill/delimitedtext", folder.resolve("delimitedtext"));
      hdfs.download("/drill/parquet", folder.resolve("parquet"));
      List<String> rows = source.rows("select id, body, upper(body) from note order by id");
      for (String format : HANDLERS.keySet()) {
        List<Read> records = read(format, folder.resolve(format));
        assertThat(records)
            .as(format)
            .hasSize(1 + rounds.get() * (format.equals("json") ? 28 : 29));
        assertThat(replay(records)).as(format).isEqualTo(rows);
      }
    }
  }

  private static void catchUp(TestCluster cluster) {
    cluster.script(
        HANDLERS.keySet().stream()
            .map(format -> "wait r_" + format + ", timeout 90\n")
            .collect(joining()));
  }

  private void setUp(TestCluster cluster, TestDatabase source, TestHdfs hdfs) throws IOException {
    Path params = Files.createDirectory(folder.resolve("dirprm"));
    Files.writeString(
        params.resolve("cap.prm"),
        "EXTRACT cap\nUSERIDALIAS src\nEXTTRAIL dirdat/aa\nTABLE public.*;\n");
    var adding = new StringBuilder();
    for (var handler : HANDLERS.entrySet()) {
      String format = handler.getKey();
      Files.writeString(
          params.resolve(format + ".props"),
          Records.props(
              """
              type=%s
              format=%s
              pathMappingTemplate=%s/%2$s/${fullyQualifiedTableName}
              fileRollInterval=300ms
              gg.classpath=%s
              """
                  .formatted(
                      handler.getValue(),
                      format,
                      handler.getValue().equals("hdfs") ? "/drill" : folder,
                      hdfs.siteFolder())));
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

  private static List<Read> read(String format, Path root) throws IOException, SQLException {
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

  /** Changes the source ten times a second. */
  private final class Work implements AutoCloseable {
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> running;

    Work(Runnable round) {
      running = thread.scheduleWithFixedDelay(round, 0, 100, TimeUnit.MILLISECONDS);
    }

    void awaitMore() {
      int enough = rounds.get() + 8;
      TestCluster.await("the source changes")
          .failFast(running::isDone)
          .until(() -> rounds.get() >= enough);
    }

    @Override
    public void close() {
      thread.shutdown();
      TestCluster.await("the last change is made").until(thread::isTerminated);
    }
  }
}
