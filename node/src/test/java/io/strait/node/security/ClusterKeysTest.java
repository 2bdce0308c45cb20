package io.strait.node.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.SqliteJournal;
import java.nio.file.Path;
import java.sql.SQLException;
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
    assertThatThrownBy(() -> keys(second, null)).hasMessageContaining("not this journal's");

    ClusterKeys during = keys(second, first);
    assertThat(during.validSecrets()).containsExactly(second, first);
    assertThat(before.retireOlderSecrets()).as("nothing is older than the first").isTrue();
    assertThat(during.retireOlderSecrets()).isTrue();

    assertThat(during.validSecrets()).containsExactly(second);
    assertThatThrownBy(() -> keys(first, null)).hasMessageContaining("not this journal's");
    assertThatThrownBy(before::retireOlderSecrets).hasMessageContaining("not this journal's");
    ClusterKeys after = keys(second, first);
    assertThat(after.validSecrets()).containsExactly(second);
    assertThat(after.vault().open(password)).isEqualTo("hunter2");
    assertThat(after.keyPair().getPublic()).isEqualTo(before.keyPair().getPublic());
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
