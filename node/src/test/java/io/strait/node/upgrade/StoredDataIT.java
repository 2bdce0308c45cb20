package io.strait.node.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.iceberg.LakeTable;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestMariaDb;
import io.strait.node.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** This release carries on from the journal database, targets and files that 0.1.0 wrote. */
class StoredDataIT {
  /** The meanings that 0.1.0 gave to the columns of its table states. */
  private static final String KINDS_OF_STATE =
      """
      select concat(target_table, ':', case
          when loading <> false then 'loading'
          when cut = 9223372036854775807 then 'reload'
          when target_table = '' then case when cut = since then 'gone' else 'ddl progress' end
          when cut = 0 then 'dropped'
          else 'loaded' end)
      from %s where capture like 'strait_%s%%'""";

  private static OldInstallation old;
  private static TestCluster cluster;

  /** The target of the pipeline from one of the source's databases. */
  private record Target(
      String pipeline,
      String url,
      String schema,
      String states,
      Function<String, List<String>> query) {
    static Target postgres(String database) {
      TestDatabase target = old.postgres;
      return new Target(
          database + "_pg", target.url(), database, "strait.table_state", target::rows);
    }

    static Target mariaDb(String database) {
      TestMariaDb.Database target = old.mariaDb.database(database + "_copy");
      return new Target(
          database + "_my", target.url(), target.name(), "strait_table_state", target::rows);
    }

    String replicat() {
      return pipeline + "_rep";
    }

    List<String> kindsOfState() {
      return query.apply(KINDS_OF_STATE.formatted(states, pipeline));
    }

    List<String> rows(String table) {
      return query.apply("select * from " + schema + "." + table);
    }

    void resumeFrom(TestMariaDb.Database source) {
      old.connect(pipeline + "_src", source.url());
      old.connect(pipeline + "_tgt", url);
      cluster.run("start", pipeline + "_*");
    }

    void assertSame(TestMariaDb.Database source) {
      cluster.run("wait " + replicat() + ", timeout 60");
      for (String table : source.rows("show tables")) {
        assertThat(rows(table))
            .as("%s of %s", table, pipeline)
            .containsExactlyInAnyOrderElementsOf(source.rows("select * from " + table));
      }
      cluster.run("verify", replicat());
    }
  }

  @BeforeAll
  static void restore() throws IOException, SQLException {
    old = new OldInstallation();
    cluster = old.cluster;
    old.restore();
  }

  @AfterAll
  static void close() {
    old.close();
  }

  @Test
  void aBacklogInPostgresGoesOnWithItsReloadsAndOwedDdl() {
    Target target = Target.postgres("shop");
    assertThat(target.kindsOfState())
        .contains("ledger:loaded", "item:reload", "promo:dropped", ":gone");
    // Only the RELOAD that 0.1.0 was given can remove it.
    old.postgres.execute("insert into shop.brand values (99)");

    finishBacklog(target);
  }

  /** Two of the three renames of one statement are committed, and must not be repeated. */
  @Test
  void aBacklogInMariaDbGoesOnFromWithinItsDdl() {
    Target target = Target.mariaDb("shop");
    assertThat(target.kindsOfState())
        .contains("ledger:loaded", "item:reload", "promo:dropped", ":gone", ":ddl progress");

    finishBacklog(target);
  }

  @Test
  void anInitialLoadIntoPostgresIsFinishedWithItsKeys() {
    finishLoad(Target.postgres("stock"));

    assertThat(old.postgres.rows("select tablename from pg_indexes where schemaname = 'stock'"))
        .containsExactlyInAnyOrder("parts", "parts", "sites", "sites");
  }

  @Test
  void anInitialLoadIntoMariaDbIsFinished() {
    finishLoad(Target.mariaDb("stock"));
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "the stored paths lead through /proc")
  void filesAndIcebergTakeEachChangeOnce() throws IOException, SQLException {
    Path letters = OldInstallation.DELIVERED.resolve("files/letter");
    List<String> before = lines(letters);
    TestMariaDb.Database source = old.mariaDb.database("mail");
    source.execute(
        "update letter set body = 'tre' where id = 3; insert into letter values (1, 'uno')");
    old.connect("mail", source.url());

    cluster.script("start mail_ext\nstart files\nstart lake\nwait files\nwait lake");

    List<String> lines = lines(letters);
    assertThat(before).hasSize(3);
    assertThat(lines)
        .map(line -> line.replaceFirst(",\\d{20}", ""))
        .containsExactly(
            "I,1,one", "I,2,two", "U,2,due", "I,3,three", "D,1,one", "U,3,tre", "I,1,uno");
    assertThat(lines).containsAll(before);
    assertThat(LakeTable.in(OldInstallation.DELIVERED.resolve("lake/mail/letter")).rows("from t"))
        .containsExactlyInAnyOrder("1|uno", "2|due", "3|tre");
    // The first three were counted by 0.1.0.
    assertThat(cluster.run("stats mail_ext")).containsPattern("Total inserts +4\\b");
  }

  @Test
  void anExportedTrailIsImportedAndApplied() {
    try (TestDatabase target = TestPostgres.shared().newDatabase()) {
      target.execute("create table letter (id int primary key, body text)");
      cluster.run("add connection copy, url '" + target.url() + "'");
      cluster.importParams("copy", "REPLICAT copy\nUSERIDALIAS copy\nMAP mail.*, TARGET public.*;");

      cluster.script(
          """
          import trail sent, file '%s', password fixture
          add replicat copy, exttrail sent
          start copy
          wait copy
          stop copy"""
              .formatted(OldInstallation.EXPORTED_TRAIL));

      assertThat(target.rows("select * from letter")).containsExactlyInAnyOrder("1|one", "2|due");
    }
  }

  private static void finishBacklog(Target target) {
    assertThat(cluster.process(target.replicat()).error()).contains("SCHEMA_CHANGED", "memo");
    TestMariaDb.Database source = old.mariaDb.database("shop");
    source.execute("insert into ledger values (4); update item set title = concat(title, '!')");

    target.resumeFrom(source);

    target.assertSame(source);
    assertThat(target.query.apply("select title, serial_no from " + target.schema + ".item"))
        .hasSize(3);
    assertThat(target.rows("promo")).containsExactly("1");
  }

  /** The trail begins with changes that the loaded table, which has no key, already holds. */
  private static void finishLoad(Target target) {
    assertThat(target.kindsOfState())
        .containsExactlyInAnyOrder("moves:loaded", "parts:loading", "sites:loading");
    assertThat(target.rows("parts")).as("the first of two ranges").hasSize(4);
    TestMariaDb.Database source = old.mariaDb.database("stock");
    source.execute("insert into moves values ('2020-01-03')");

    target.resumeFrom(source);

    target.assertSame(source);
  }

  /** In the order of their positions. */
  private static List<String> lines(Path folder) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    lines.sort(Comparator.comparing(line -> line.substring(line.indexOf(','))));
    return lines;
  }
}
