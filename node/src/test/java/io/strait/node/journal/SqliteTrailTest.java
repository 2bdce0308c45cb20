package io.strait.node.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.persistence.journal.JournalDialect;
import io.strait.persistence.journal.SqliteJournal;
import io.strait.persistence.sql.Sql;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteTrailTest extends TrailContract {
  @TempDir Path folder;

  @Override
  JournalDialect dialect() {
    return new SqliteJournal(folder.resolve("an odd?name#%41.db"));
  }

  @Test
  void everyCommitIsSynced() {
    assertThat(journal.<String>call(open -> Sql.text(open, "pragma journal_mode")))
        .isEqualTo("wal");
    assertThat(journal.<Long>call(open -> Sql.number(open, "pragma synchronous"))).isEqualTo(2);
    assertThat(folder.resolve("an odd?name#%41.db")).exists();
  }
}
