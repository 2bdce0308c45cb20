package io.strait.node.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.SqliteJournal;
import io.strait.persistence.sql.Sql;
import io.strait.persistence.store.DiscardStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiscardStoreTest {
  @Test
  void keepsEachRecordOnceAndRefusesMoreWhenFull(@TempDir Path home) throws SQLException {
    try (Journal journal = Journal.open(new SqliteJournal(home.resolve("journal.db")))) {
      var store = new DiscardStore(journal);
      store.add("r", Map.of("1", "one"));
      store.add("other", Map.of("1", "theirs"));
      store.add("r", new TreeMap<>(Map.of("1", "one", "2", "two", "3", "three")));

      assertThat(store.total("r")).isEqualTo(new DiscardStore.Total(3, 11));
      assertThat(store.after("r", 0, 10, 4))
          .map(DiscardStore.Stored::text)
          .containsExactly("one", "two");
      assertThat(store.after("r", store.lineBeforeLatest("r", 1), 10, 4))
          .map(DiscardStore.Stored::text)
          .containsExactly("three");

      journal.call(
          open ->
              Sql.update(
                  open,
                  "update discarded_total set size = ? where subject = 'r'",
                  DiscardStore.MOST_CHARS));
      assertThat(store.add("r", Map.of("4", "four"))).isFalse();
      assertThat(store.purge("r", store.lineBeforeLatest("r", 1))).isEqualTo(2);
      assertThat(store.add("r", Map.of("4", "four"))).isTrue();
      assertThat(store.after("r", 0, 10, 100))
          .map(DiscardStore.Stored::text)
          .containsExactly("three", "four");
    }
  }
}
