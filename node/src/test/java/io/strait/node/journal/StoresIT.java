package io.strait.node.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalDialect;
import io.strait.persistence.journal.PostgresJournal;
import io.strait.persistence.journal.SqliteJournal;
import io.strait.persistence.membership.ClusterIdentity;
import io.strait.persistence.membership.Member;
import io.strait.persistence.membership.Members;
import io.strait.persistence.sql.Sql;
import io.strait.persistence.store.AuditStore;
import io.strait.persistence.store.CaptureStore;
import io.strait.persistence.store.CredentialStore;
import io.strait.persistence.store.DiscardStore;
import io.strait.persistence.store.ParamStore;
import io.strait.persistence.store.Reports;
import io.strait.persistence.store.RunStore;
import io.strait.persistence.store.TokenStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoresIT {
  private static final String LONG_TEXT = "é".repeat(40_000);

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

  @Test
  void onH2InOraclesPlace() throws SQLException {
    try (OracleJournalOnH2 h2 = new OracleJournalOnH2()) {
      check(h2.dialect());
    }
  }

  @Test
  @RealOracle.Needed
  void onOracle() throws SQLException {
    check(RealOracle.emptyJournal());
  }

  private static void check(JournalDialect dialect) throws SQLException {
    try (Journal journal = Journal.open(dialect)) {
      discardsAreKeptOnceAndRefusedWhenFull(journal);
      aRevisionSeesNoLaterFile(new ParamStore(journal));
      aKeyringIsReplacedOnlyFromItsLatest(journal);
      onlyTheLatestLinesAreKept(new Reports(journal), new AuditStore(journal));
      namesAreUnique(new CredentialStore(journal), new TokenStore(journal));
      aCaptureForgetsWhatIsSuperseded(new CaptureStore(journal, "c"));
      aRunBeginsOnce(new RunStore(journal));
    }
  }

  private static void aKeyringIsReplacedOnlyFromItsLatest(Journal journal) {
    ClusterIdentity first = ClusterIdentity.readOrCreate(journal, () -> LONG_TEXT);
    assertThat(first.replaceKeyring(journal, "second")).isTrue();
    assertThat(first.replaceKeyring(journal, "stale")).isFalse();
    try (Members members = new Members(journal)) {
      members.register("here:1", "here:2", "test");
      members.found(Duration.ZERO);
      assertThat(members.setDrained("here:1", true)).isTrue();
      assertThat(members.heartbeat()).singleElement().matches(Member::drained);
      assertThat(members.failovers()).isZero();
    }
    ClusterIdentity.declareSlot(journal, "used");
    ClusterIdentity second = ClusterIdentity.read(journal).orElseThrow();
    assertThat(second.replaceKeyringUnlessUsed(journal, "third", "used")).isFalse();
    assertThat(second.replaceKeyringUnlessUsed(journal, "third", "other")).isTrue();
  }

  private static void onlyTheLatestLinesAreKept(Reports reports, AuditStore audit) {
    for (String text : List.of("old", LONG_TEXT, "")) {
      reports.add("r", text, 2);
      audit.setOutcome(audit.add(AuditStore.Kind.COMMAND, "", "", "what", ""), text);
    }
    audit.keepLatest(AuditStore.Kind.COMMAND, 2);
    assertThat(reports.read("r")).map(Reports.Line::text).containsExactly(LONG_TEXT, "");
    assertThat(reports.latest(1).get(0).at())
        .isCloseTo(Instant.now(), within(Duration.ofMinutes(10)));
    assertThat(audit.latest(5)).map(AuditStore.Entry::outcome).containsExactly(LONG_TEXT, "");
  }

  private static void namesAreUnique(CredentialStore credentials, TokenStore tokens) {
    List.of("a", "b").forEach(alias -> credentials.put(alias, "old"));
    credentials.put("a", "new");
    credentials.delete("b");
    assertThat(credentials.aliases()).containsExactly("a");
    assertThat(credentials.find("a")).contains("new");
    assertThat(tokens.add("t", "ADMIN", "first", "me")).isTrue();
    assertThat(tokens.add("t", "ADMIN", "second", "me")).isFalse();
    assertThat(tokens.all()).map(TokenStore.Stored::hash).containsExactly("first");
    assertThat(tokens.delete("t")).isTrue();
  }

  private static void aCaptureForgetsWhatIsSuperseded(CaptureStore store) {
    var kept = new CaptureStore.Version("table a", 2, LONG_TEXT);
    var ceased = new CaptureStore.Version("table b", 3, "");
    store.replaceAll(
        List.of(
            new CaptureStore.Version("table a", 1, "x"),
            new CaptureStore.Version("table a", 2, "y")));
    store.put(List.of(kept, new CaptureStore.Version("table b", 4, "z")));
    store.replaceFrom("table ", 4, List.of(ceased));
    assertThat(store.of("table b")).containsExactly(ceased);
    store.prune(5);
    assertThat(store.all()).containsExactly(kept);
  }

  private static void aRunBeginsOnce(RunStore runs) {
    runs.begin("m", "1", "first");
    runs.describe("m", "1", "");
    runs.begin("m", "1", "again");
    runs.begin("m", "1.1", "1", "first", "");
    runs.advance("m", "1", new RunStore.Counts(1, 2, 3, 4));
    runs.end("m", "1", RunStore.Status.DONE, null);
    RunStore.Run run = runs.find("m", "1").orElseThrow();
    assertThat(run.request()).isEmpty();
    assertThat(run.counts().rejected()).isEqualTo(4);
    assertThat(runs.latest("m", 5)).containsExactly(run);
    assertThat(runs.stepsOf(run)).map(RunStore.Run::step).containsExactly("first");
    assertThat(runs.subjects()).containsExactly("m");
    assertThat(runs.beginAfter(null, "m", "2", "")).isFalse();
    assertThat(runs.beginAfter("1", "m", "2", "")).isTrue();
    assertThat(runs.beginAfter("1", "m", "3", "")).isFalse();
  }

  private static void aRevisionSeesNoLaterFile(ParamStore store) {
    long first = store.save(Map.of("e", "main", "m.inc", "old")).get(0).revision();
    store.saveAll(Map.of("m.inc", new ParamStore.Content("new", "sealed", "src")));

    assertThat(store.asOf("m.inc", first).orElseThrow().text()).isEqualTo("old");
    assertThat(store.changedAfter(first)).containsExactly("m.inc");
    assertThat(store.asOf("m.inc", store.renew("e").revision()).orElseThrow().text())
        .isEqualTo("new");
    assertThat(store.connections()).containsExactly("src");
    store.save(Map.of("empty", ""));
    assertThat(store.version("empty", 1).orElseThrow().text()).isEmpty();
    assertThat(store.allLatest())
        .map(ParamStore.Stored::name)
        .containsExactly("e", "empty", "m.inc");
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
                "update discarded_total set chars = ? where subject = 'r'",
                DiscardStore.MOST_CHARS));
    assertThat(store.add("r", Map.of("4", "four"))).isFalse();
    assertThat(store.purge("r", store.lineBeforeLatest("r", 1))).isEqualTo(2);
    assertThat(store.add("r", Map.of("4", "four"))).isTrue();
    assertThat(store.after("r", 0, 10, 100))
        .map(DiscardStore.Stored::text)
        .containsExactly("three", "four");
  }
}
