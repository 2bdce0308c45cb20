package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random DDL, DML and deaths of the node end in equal tables. {@code -Dstrait.test.rounds=20} runs
 * it for longer, {@code -Dstrait.test.seed} with other changes, and {@code -Dstrait.test.seeds=5}
 * with the next ones too.
 */
class RandomDdlIT {
  private static final long SEED = Long.getLong("strait.test.seed", 6);
  private static final int ROUNDS = Integer.getInteger("strait.test.rounds", 2);
  private static final int BURSTS_A_ROUND = 3;
  private static final int TRANSACTIONS_A_BURST = 80;

  static LongStream seeds() {
    return LongStream.range(SEED, SEED + Long.getLong("strait.test.seeds", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void endsWithEqualTables(long seed) throws SQLException {
    RandomChanges changes = new RandomChanges(seed);
    try (TestDatabase source = Ends.SERVER.newDatabase("");
        TestDatabase target = Ends.SERVER.newDatabase("");
        TestCluster cluster = TestCluster.single();
        Connection application = source.connect()) {
      source.execute(RandomChanges.schema());
      cluster.replicate("mixed", source, target, "public.*");
      int taken = 0;
      for (int round = 0; round < ROUNDS; round++) {
        // A reload hides what went wrong before it, so the tables are compared often.
        for (int burst = 0; burst < BURSTS_A_ROUND; burst++) {
          String stopped = List.of("", "mixed_*", "mixed_rep").get(burst % 3);
          cluster.script(stopped.isEmpty() ? "" : "kill " + stopped);
          taken += play(changes, application);
          cluster.script(stopped.isEmpty() ? "" : "start " + stopped);
          assertEqual(
              cluster, source, target, "seed " + seed + ", round " + round + ", burst " + burst);
        }
        play(changes, application);
        cluster.script("reload mixed_rep, table public." + (round % 2 == 0 ? "t*" : "*"));
        play(changes, application);
        cluster.node(0).kill();
        play(changes, application);
        cluster.startAll();
        play(changes, application);
        assertEqual(cluster, source, target, "seed " + seed + ", round " + round);
      }
      assertThat(taken).isGreaterThan(ROUNDS * BURSTS_A_ROUND * TRANSACTIONS_A_BURST / 10);
    }
  }

  private static void assertEqual(
      TestCluster cluster, TestDatabase source, TestDatabase target, String when) {
    cluster.script("wait mixed_rep, timeout 120");
    assertThat(target.digests()).as(when).containsAllEntriesOf(source.digests());
  }

  /** Returns how many transactions the source took. */
  private static int play(RandomChanges changes, Connection application) {
    int taken = 0;
    for (int i = 0; i < TRANSACTIONS_A_BURST; i++) {
      try {
        Sql.execute(application, changes.next());
        taken++;
      } catch (SQLException refused) {
        // Of all refusals, only this one and a deadlock could be capture's doing.
        assertThat(refused.getMessage())
            .doesNotContain("replica identity", "publication", "deadlock");
      }
    }
    return taken;
  }
}
