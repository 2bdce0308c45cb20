package io.strait.node.cluster.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.SqliteJournal;
import io.strait.persistence.store.EndedSessionStore;
import io.strait.persistence.store.Reports;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterKeysTest {
  private final Secret first = new Secret("the first secret of all");
  private final Secret second = new Secret("the second secret, né");
  private Journal journal;

  @BeforeEach
  void open(@TempDir Path folder) throws SQLException {
    journal = Journal.open(new SqliteJournal(folder.resolve("journal.db")));
  }

  @AfterEach
  void close() {
    journal.close();
  }

  @Test
  void aNewSecretOpensTheSameKeysAndTheOldOneNone() {
    ClusterKeys before = keys(first, null);
    String password = before.vault().seal("hunter2");
    assertThatThrownBy(() -> keys(second, null))
        .hasMessageContaining("not that of this journal database");

    ClusterKeys during = keys(second, first);
    assertThat(during.validSecrets()).containsExactly(second, first);
    assertThat(before.retireOlderSecrets()).as("nothing is older than the first").isTrue();
    assertThat(during.retireOlderSecrets()).isTrue();

    assertThat(during.validSecrets()).containsExactly(second);
    assertThatThrownBy(() -> keys(first, null))
        .hasMessageContaining("not that of this journal database");
    assertThatThrownBy(before::retireOlderSecrets)
        .hasMessageContaining("not that of this journal database");
    ClusterKeys after = keys(second, first);
    assertThat(after.validSecrets()).containsExactly(second);
    assertThat(after.vault().open(password)).isEqualTo("hunter2");
    assertThat(after.keyPair().getPublic()).isEqualTo(before.keyPair().getPublic());
  }

  @Test
  void aJournalOfTheFirstReleaseOpensWithItsTextsInClear(@TempDir Path folder)
      throws SQLException, IOException {
    Path file = folder.resolve("old.db");
    try (Connection old = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = old.createStatement();
        InputStream schema = Journal.class.getResourceAsStream("sqlite/1.sql")) {
      statement.executeUpdate(
          "create table journal_version (version integer primary key, oldest_reader integer not null);"
              + new String(schema.readAllBytes(), UTF_8)
              + "insert into report values (1, 'rep', 0, 'an old line');");
    }
    journal.close();
    journal = Journal.open(new SqliteJournal(file));
    keys(first, null);
    Reports reports = new Reports(journal);
    reports.add("rep", "a new line", 10);

    assertThat(reports.read("rep"))
        .extracting(Reports.Line::text)
        .containsExactly("an old line", "a new line");
    assertThat(new EndedSessionStore(journal).has("any")).isFalse();
  }

  @Test
  void aChangeIsCalledOffBySwappingTheSecrets() {
    keys(first, null);
    keys(second, first);

    ClusterKeys back = keys(first, second);

    assertThat(back.retireOlderSecrets()).isTrue();
    assertThat(back.validSecrets()).containsExactly(first);
  }

  private ClusterKeys keys(Secret current, Secret old) {
    return new ClusterKeys(journal, new NodeSecrets(current, old));
  }
}
