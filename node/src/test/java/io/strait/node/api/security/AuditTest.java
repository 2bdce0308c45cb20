package io.strait.node.api.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.access.Role;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.SqliteJournal;
import io.strait.persistence.store.AuditStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditTest {
  private static final Caller ANN = new Caller("ann", Role.OPERATOR);

  @TempDir Path folder;

  @Test
  void refusalsAreRationedAndPushOutNoCommand() throws SQLException {
    try (Journal journal = Journal.open(new SqliteJournal(folder.resolve("journal.db")))) {
      Audit audit = new Audit(journal);
      audit.end(audit.begin(ANN, "::1", "stop\n a"), "done");
      IntStream.range(0, 500).forEach(n -> audit.refused(null, "::1", "knock " + n, "no"));
      audit.refused(ANN, "::1", "delete a", "no");
      assertThat(audit.latest(1000)).hasSize(22);

      new AuditStore(journal).keepLatest(AuditStore.Kind.REFUSAL, 2);

      assertThat(audit.latest(1000))
          .map(entry -> entry.who() + ": " + entry.what() + ": " + entry.outcome())
          .containsExactly(
              "ann: stop a: done", "unknown: knock 19: refused: no", "ann: delete a: refused: no");
    }
  }

  @Test
  void theNextMinuteSaysHowManyWereLeftOut() {
    Audit.Allowance allowance = new Audit.Allowance();
    IntStream.range(0, 25).forEach(allowance::take);

    assertThat(allowance.take(Duration.ofSeconds(59).toNanos())).isEqualTo(-1);
    assertThat(allowance.take(Duration.ofSeconds(60).toNanos())).isEqualTo(6);
    assertThat(allowance.take(Duration.ofSeconds(61).toNanos())).isZero();
  }
}
