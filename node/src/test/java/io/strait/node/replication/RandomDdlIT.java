package io.strait.node.replication;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/**
 * Random DDL, DML and deaths of the node end in equal tables. {@code -Dstrait.test.rounds=20} runs
 * it for longer, and {@code -Dstrait.test.seed} with other changes.
 */
class RandomDdlIT {
  private static final long SEED = Long.getLong("strait.test.seed", 6);
  private static final int ROUNDS = Integer.getInteger("strait.test.rounds", 2);
  private static final int TRANSACTIONS_A_ROUND = 250;

  @Test
  void endsWithEqualTables() throws SQLException {
    RandomChanges changes = new RandomChanges(SEED);
    try (TestDatabase source = Ends.SERVER.newDatabase("");
        TestDatabase target = Ends.SERVER.newDatabase("");
        TestCluster cluster = TestCluster.single();
        Connection application = source.connect()) {
      source.execute(RandomChanges.schema());
      cluster.replicate("mixed", source, target, "public.*");
      for (int round = 0; round < ROUNDS; round++) {
        assertThat(play(changes, application)).isPositive();
        cluster.node(0).kill();
        play(changes, application);
        cluster.startAll();
        cluster.script("reload mixed_rep, table public." + (round % 2 == 0 ? "t*" : "*"));
        play(changes, application);

        cluster.script("wait mixed_rep, timeout 120");
        assertThat(target.digests())
            .as("seed %d, round %d", SEED, round)
            .containsAllEntriesOf(source.digests());
      }
    }
  }

  /** Returns how many transactions the source took. */
  private static int play(RandomChanges changes, Connection application) {
    int taken = 0;
    for (int i = 0; i < TRANSACTIONS_A_ROUND; i++) {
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
