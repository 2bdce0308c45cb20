package io.strait.node.drill;

import static io.strait.node.drill.Pipeline.REPLICAT;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.testing.TestCluster;
import org.junit.jupiter.api.Test;

/** The drill's own test: it must fail when what keeps a transaction from coming twice is gone. */
class WithoutFenceIT {
  private static final String STALE_CHECKPOINT =
      """
      CREATE FUNCTION stay() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        old.epoch = new.epoch;
        old.claim = new.claim;
        RETURN old;
      END $$;
      CREATE TRIGGER stay BEFORE UPDATE ON strait.checkpoint FOR EACH ROW EXECUTE FUNCTION stay();
      ALTER TABLE strait.checkpoint ENABLE ALWAYS TRIGGER stay
      """;

  @Test
  void theAuditReportsDoubledRowsWhenTheCheckpointDoesNotCommitWithThem() {
    try (Drill drill = new Drill("Without the checkpoint, so the second kill must fail")) {
      TestCluster cluster = drill.add(TestCluster.builder());
      cluster.startAll();
      drill.bank.open();
      new Pipeline(cluster, drill.source.url(), drill.target.url()).replicate();
      drill.beginAudit();
      Runnable kill =
          () -> {
            cluster.hostOf(REPLICAT).kill();
            cluster.startAll();
          };
      drill.suffer("kill-with-checkpoint", kill);

      drill.target.execute(STALE_CHECKPOINT);
      drill.awaitFlow();

      assertThatThrownBy(() -> drill.suffer("kill-without-checkpoint", kill))
          .hasMessageContaining("ledger rows are doubled")
          .satisfies(finding -> drill.say("As it should: %s", finding.getMessage()));
    }
  }
}
