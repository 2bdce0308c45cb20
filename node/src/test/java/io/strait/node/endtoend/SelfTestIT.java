package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestMariaDb;
import io.strait.node.testing.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * The long run begins first and is looked at last, so that the others take no time of their own.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SelfTestIT {
  /** Changes a bigint in silence, and makes the replicat stop at a LOB's row. */
  private static final String FAULTS =
      """
      CREATE FUNCTION corrupt() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.v = NEW.v / 2 * 2; RETURN NEW; END $$;
      CREATE FUNCTION plant() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
      DECLARE made text;
      BEGIN
        FOR made IN SELECT object_identity FROM pg_event_trigger_ddl_commands() WHERE object_type = 'table' LOOP
          IF made ~ '_t4$' THEN
            EXECUTE format('CREATE TRIGGER corrupt BEFORE INSERT ON %s FOR EACH ROW EXECUTE FUNCTION public.corrupt();'
              'ALTER TABLE %1$s ENABLE ALWAYS TRIGGER corrupt', made);
          ELSIF made ~ '_lobs$' THEN
            EXECUTE format('ALTER TABLE %s ADD CONSTRAINT planted CHECK (id <> 5)', made);
          END IF;
        END LOOP;
      END $$;
      CREATE EVENT TRIGGER plant ON ddl_command_end WHEN TAG IN ('CREATE TABLE') EXECUTE FUNCTION plant()""";

  private static final String CONTENTS =
      """
      SELECT nspname::text FROM pg_namespace WHERE nspname !~ '^pg_'
      UNION ALL SELECT slot_name FROM pg_replication_slots WHERE database = current_database()
      UNION ALL SELECT pubname FROM pg_publication
      UNION ALL SELECT evtname FROM pg_event_trigger
      UNION ALL SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace
      UNION ALL SELECT oid::text FROM pg_largeobject_metadata
      UNION ALL SELECT setconfig::text FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase WHERE datname = current_database()
      ORDER BY 1""";

  private static TestDatabase source;
  private static TestDatabase target;
  private static List<List<String>> before;
  private static SelfTestProcess faulty;

  @BeforeAll
  static void startWithFaults(@TempDir Path folder) {
    source = TestPostgres.shared().newDatabase();
    target = TestPostgres.shared().newDatabase();
    // A cutover of the whole database would carry these.
    source.execute(
        "SELECT lo_create(4711); CREATE FUNCTION mine() RETURNS int RETURN 1; ALTER DATABASE "
            + source.name()
            + " SET work_mem = '5MB'");
    target.execute(FAULTS);
    before = List.of(source.rows(CONTENTS), target.rows(CONTENTS));
    String from = SelfTestProcess.urlOfOwner(source).replaceFirst("&password=.*", "");
    faulty =
        new SelfTestProcess(
            folder,
            "--from",
            from,
            "--from-password",
            "env:PASSWORD",
            "--to",
            target.url(),
            "--rows",
            "100");
  }

  @AfterAll
  static void close() {
    faulty.close();
    source.close();
    target.close();
  }

  @Test
  @Order(Order.DEFAULT + 1)
  void plantedFaultsAreReportedAndHideNoOtherCheck() {
    assertThat(faulty.awaitExit()).as(faulty.report()).isEqualTo(1);

    assertThat(faulty.report().lines().filter(line -> line.startsWith("FAILED")))
        .as(faulty.report())
        .map(line -> line.replaceFirst(", in .*", ""))
        .containsExactly(
            "FAILED  load of bigint",
            "FAILED  changes of bigint",
            "FAILED  LOBs",
            "FAILED: 11 ok, 3 failed, 0 not run");
    assertThat(faulty.report())
        .contains(
            "Source: PostgreSQL ",
            "v is '9223372036854775806' on the target, and not '9223372036854775807'",
            "planted",
            "ok      CUTOVER")
        .doesNotContain(
            SelfTestProcess.PASSWORD, target.url().replaceFirst(".*password=", ""), "127.0.0.1");
    assertThat(List.of(source.rows(CONTENTS), target.rows(CONTENTS))).isEqualTo(before);
  }

  @Test
  void theNextRunRemovesAKilledOneAndItselfWhenInterrupted(@TempDir Path folder) {
    try (TestDatabase from = TestPostgres.shared().newDatabase()) {
      List<String> clean = from.rows(CONTENTS);
      String[] ends = {
        "--from", from.url(), "--to", SelfTestProcess.urlOfLogin(TestMariaDb.shared())
      };
      String dead;
      try (SelfTestProcess killed = new SelfTestProcess(folder, ends)) {
        dead = awaitSlot(from, "");
        List<ProcessHandle> nodes = killed.process().children().toList();
        killed.process().destroyForcibly();
        TestCluster.await("its node has ended too")
            .until(() -> nodes.size() == 1 && !nodes.get(0).isAlive());
      }
      try (SelfTestProcess next = new SelfTestProcess(folder, ends)) {
        String alive = awaitSlot(from, dead);
        SelfTestProcess cleaner =
            new SelfTestProcess(folder, "--clean", ends[0], ends[1], ends[2], ends[3]);
        assertThat(cleaner.awaitExit()).as(cleaner.report()).isZero();
        assertThat(cleaner.report())
            .contains(
                alive + " still has a session at --from", alive + " still has a session at --to");
        next.process().destroy();
        assertThat(next.awaitExit()).isNotZero();
        assertThat(next.report())
            .contains(
                dead + " had left at --from",
                dead + " had left at --to",
                "ok      clean-up",
                "INTERRUPTED");
      }
      assertThat(from.rows(CONTENTS)).isEqualTo(clean);
      assertThat(
              TestMariaDb.shared().database("mysql").rows("SHOW DATABASES LIKE 'strait%selftest%'"))
          .isEmpty();
      assertThat(folder).isDirectoryNotContaining("glob:**/strait_selftest_*");
    }
  }

  /** Returns the id of a run, other than this one, that has a slot. */
  private static String awaitSlot(TestDatabase database, String other) {
    String query =
        "SELECT substring(slot_name FROM 'selftest_(.{6})_ext') FROM pg_replication_slots WHERE database = current_database() AND NOT temporary AND confirmed_flush_lsn IS NOT NULL";
    return TestCluster.await("a selftest has a slot")
        .until(() -> database.rows(query), ids -> ids.size() == 1 && !ids.contains(other))
        .get(0);
  }

  @Test
  void allMissingRightsAreNamedBeforeAnythingIsMade(@TempDir Path folder) {
    try (TestDatabase from = TestPostgres.shared().newDatabase()) {
      String login = "powerless_" + from.name();
      from.execute("CREATE ROLE " + login + " LOGIN PASSWORD 'x'");
      SelfTestProcess test =
          new SelfTestProcess(
              folder,
              "--from",
              from.url(login, "x"),
              "--to",
              TestMariaDb.shared().database("").urlWith());
      assertThat(test.awaitExit()).isEqualTo(1);
      assertThat(test.report())
          .contains(
              "ALTER ROLE " + login + " REPLICATION",
              "GRANT CREATE ON DATABASE",
              "GRANT ALL ON `strait\\_selftest\\_%`.* TO `login_",
              "Nothing was changed.");
    }
  }

  /** The subscriber would stop for good at the first row of a table that it lacks. */
  @Test
  void aDatabaseThatPublishesAllTablesIsLeftAlone(@TempDir Path folder) {
    try (TestDatabase both = TestPostgres.shared().newDatabase()) {
      both.execute("CREATE PUBLICATION everything FOR ALL TABLES");
      both.execute("SELECT pg_create_logical_replication_slot(current_database(), 'pgoutput')");
      SelfTestProcess test =
          new SelfTestProcess(folder, "--from", both.url(), "--to", both.url(), "--rows", "100");

      assertThat(test.awaitExit()).as(test.report()).isEqualTo(1);
      assertThat(test.report())
          .contains(
              "On the source: The publication everything",
              "On the target: The publication everything",
              "Nothing was changed.");
    }
  }

  @Test
  void anEndIsCleanedThoughTheOtherRefusesTheLogin(@TempDir Path folder) {
    try (TestDatabase both = TestPostgres.shared().newDatabase()) {
      List<String> clean = both.rows(CONTENTS);
      both.execute("CREATE SCHEMA strait_selftest_abcdef_src");
      SelfTestProcess test =
          new SelfTestProcess(
              folder, "--clean", "--from", both.url(), "--to", both.url("nobody", "x"));

      assertThat(test.awaitExit()).as(test.report()).isEqualTo(1);
      assertThat(test.report()).contains("abcdef had left at --from", "--to: ");
      assertThat(both.rows(CONTENTS)).isEqualTo(clean);
    }
  }

  @Test
  void wrongUsageRepeatsNoPassword(@TempDir Path folder) {
    SelfTestProcess test =
        new SelfTestProcess(folder, "--from", "jdbc:x", "--to", "jdbc:y?password=two", "words");
    assertThat(test.awaitExit()).isEqualTo(2);
    assertThat(test.report()).contains("quote each URL").doesNotContain("two", "words");
  }
}
