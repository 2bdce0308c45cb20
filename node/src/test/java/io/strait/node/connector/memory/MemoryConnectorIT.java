package io.strait.node.connector.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node that has never heard of this connector finds it on its class path. */
class MemoryConnectorIT {
  private static final String NUMBERS = "select id from counter.numbers order by id::int";

  @Test
  void aNodeLoadsAndReplicatesFromIt(@TempDir Path nothingMore) {
    try (TestDatabase target = TestPostgres.shared().newDatabase();
        TestCluster cluster = TestCluster.builder().build()) {
      cluster.node(0).runWithTestClasses(nothingMore);
      cluster.startAll();

      cluster.run(
          "replicate",
          "count",
          "--from",
          MemoryConnector.COUNTER,
          "--to",
          target.url(),
          "--tables",
          "counter.*");
      int loaded = target.rows(NUMBERS).size();
      cluster.run("wait count_rep");

      List<String> numbers = target.rows(NUMBERS);
      assertThat(numbers)
          .hasSizeGreaterThan(loaded)
          .isEqualTo(IntStream.rangeClosed(1, numbers.size()).mapToObj(String::valueOf).toList());
    }
  }
}
