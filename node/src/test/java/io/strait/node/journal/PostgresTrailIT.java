package io.strait.node.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.journal.JournalDialect;
import io.strait.persistence.journal.PostgresJournal;
import io.strait.persistence.sql.Sql;
import io.strait.persistence.trail.TrailAppender;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PostgresTrailIT extends TrailContract {
  private final TestDatabase database = TestPostgres.shared().newDatabase();

  @Override
  JournalDialect dialect() {
    database.execute("alter database " + database.name() + " set synchronous_commit = off");
    return new PostgresJournal(database.url());
  }

  @AfterEach
  void dropDatabase() {
    database.close();
  }

  @Test
  void everyCommitIsSyncedWhateverTheDefault() {
    assertThat(journal.<String>call(open -> Sql.text(open, "show synchronous_commit")))
        .isEqualTo("on");
  }

  @Test
  void anEvictedNodeCannotWriteAndTheErrorQuotesNoRow() throws InterruptedException {
    try (TrailAppender writer = writer()) {
      append(writer, 1);
      members.resign();

      assertThatThrownBy(() -> append(writer, 1))
          .hasMessageContaining("evicted")
          .hasMessageNotContaining("0000");
    }
  }
}
