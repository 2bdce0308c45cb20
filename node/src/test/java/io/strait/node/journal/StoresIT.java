package io.strait.node.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalDialect;
import io.strait.persistence.journal.PostgresJournal;
import io.strait.persistence.journal.SqliteJournal;
import io.strait.persistence.sql.Sql;
import io.strait.persistence.store.DiscardStore;
import io.strait.persistence.store.ParamStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoresIT {
  @Test
  void onSqlite(@TempDir Path home) throws SQLException {
    check(new SqliteJournal(home.resolve("journal.db")));
  }

  @Test
  void onPostgres() throws SQLException {
    try (TestDatabase database = TestPostgres.shared().newDatabase()) {
      check(new PostgresJournal(database.url()));
    }
  }

  private static void check(JournalDialect dialect) throws SQLException {
    try (Journal journal = Journal.open(dialect)) {
      discardsAreKeptOnceAndRefusedWhenFull(journal);
      aRevisionSeesNoLaterFile(new ParamStore(journal));
    }
  }

  private static void aRevisionSeesNoLaterFile(ParamStore store) {
    long first = store.save(Map.of("e", "main", "m.inc", "old")).get(0).revision();
    store.saveAll(Map.of("m.inc", new ParamStore.Content("new", "sealed", "src")));

    assertThat(store.asOf("m.inc", first).orElseThrow().text()).isEqualTo("old");
    assertThat(store.changedAfter(first)).containsExactly("m.inc");
    assertThat(store.asOf("m.inc", store.renew("e").revision()).orElseThrow().text())
        .isEqualTo("new");
    assertThat(store.connections()).containsExactly("src");
  }

  private static void discardsAreKeptOnceAndRefusedWhenFull(Journal journal) {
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
