package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Several pipelines on a node with a small heap, each with rows just below its limit. */
class LargeRowsIT {
  private static final int PIPELINES = 5;

  /** 14 MiB that repeat too seldom for the trail to compress them. */
  private static final String VALUE =
      "(select string_agg(part, '') from (select string_agg(sha512(int4send(n)), '')"
          + " from generate_series(1, 16384) n) one (part), generate_series(1, 14))";

  private static final String SUMS = "select id, md5(v) from %s order by id";

  @Test
  void theyTakeTurnsAlsoBesideOneThatIsBlockedOnItsTarget() throws SQLException {
    List<String> tables = IntStream.range(0, PIPELINES).mapToObj(n -> "big" + n).toList();
    try (TestDatabase source = Ends.SERVER.newDatabase("");
        TestDatabase target = Ends.SERVER.newDatabase("");
        TestCluster node = TestCluster.builder().javaOptions("-Xmx160m").start()) {
      for (String table : tables) {
        String create =
            "create table %s (id int primary key, v bytea); alter table %1$s alter v set storage external"
                .formatted(table);
        source.execute(create + "; insert into " + table + " values (1, " + VALUE + ")");
        target.execute(create);
      }
      tables.parallelStream()
          .forEach(table -> node.replicate(table, source, target, "public." + table));

      try (Connection application = target.connect();
          Statement lock = application.createStatement()) {
        application.setAutoCommit(false);
        lock.execute("lock table big0");
        node.run("stop big*");
        tables.forEach(
            table ->
                source.execute(
                    "insert into %s select n, v from %1$s, generate_series(2, 3) n"
                        .formatted(table)));
        node.run("start big*");
        tables
            .subList(1, PIPELINES)
            .forEach(table -> node.run("wait " + table + "_rep, timeout 100"));
      }
      node.run("wait big0_rep, timeout 100");

      assertThat(node.processes())
          .extracting(ProcessInfo::status)
          .containsOnly(ProcessInfo.Status.RUNNING);
      for (String table : tables) {
        assertThat(target.rows(SUMS.formatted(table)))
            .hasSize(3)
            .isEqualTo(source.rows(SUMS.formatted(table)));
      }
      assertThat(node.node(0).log()).doesNotContain("OutOfMemoryError");
      node.script("stop big*\ndelete big*");
    }
  }
}
