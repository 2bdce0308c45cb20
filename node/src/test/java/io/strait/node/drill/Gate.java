package io.strait.node.drill;

import static io.strait.node.testing.TestCluster.await;

import io.strait.node.testing.TestDatabase;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/**
 * A place in a database where a node's write can be made to wait, so that a fault hits that write
 * for certain. The write takes an advisory lock, which is free unless the gate is shut.
 */
record Gate(TestDatabase database, int key) {
  private static final String PASS =
      """
      CREATE SCHEMA IF NOT EXISTS drill;
      CREATE OR REPLACE FUNCTION drill.pass(key int) RETURNS boolean LANGUAGE plpgsql AS
        $$ BEGIN PERFORM pg_advisory_xact_lock_shared(key); RETURN true; END $$;
      """;

  /** Half way through a wide transfer's rows. */
  static Gate inLedger(TestDatabase target) {
    return at(target, 1, "bank.ledger", Bank.MIDWAY);
  }

  /** In the write of such a row. A constraint holds also where triggers are off. */
  static Gate at(TestDatabase target, int key, String table, String row) {
    target.execute(
        PASS
            + "ALTER TABLE %s ADD CHECK (CASE WHEN %s THEN drill.pass(%s) ELSE true END)"
                .formatted(table, row, key));
    return new Gate(target, key);
  }

  /** In the write of any trail event, when its row is in and has not been committed. */
  static Gate inTrail(TestDatabase journal) {
    return inTrail(journal, 2, "true");
  }

  /** As {@link #inTrail}, for a wide transfer's event when the five before it have been stored. */
  static Gate inWideTrail(TestDatabase journal) {
    return inTrail(
        journal,
        3,
        """
        6 = (SELECT count(*) FROM strait.event_journal
             WHERE persistence_id = new.persistence_id AND length(event_payload) > 100000
               AND sequence_number >= new.sequence_number - 5)
        """);
  }

  private static Gate inTrail(TestDatabase journal, int key, String condition) {
    journal.execute(
        PASS
            + """
            CREATE FUNCTION drill.gate_%1$s() RETURNS trigger LANGUAGE plpgsql AS
              $$ BEGIN IF %2$s THEN PERFORM drill.pass(%1$s); END IF; RETURN NULL; END $$;
            CREATE TRIGGER gate_%1$s AFTER INSERT ON strait.event_journal FOR EACH ROW
              WHEN (new.persistence_id LIKE 'trail%%') EXECUTE FUNCTION drill.gate_%1$s()
            """
                .formatted(key, condition));
    return new Gate(journal, key);
  }

  /** Shuts, causes a write, strikes while that waits, and opens again. */
  void strike(Runnable cause, Runnable fault) {
    try (Connection holder = database.connect()) {
      Sql.execute(holder, "SELECT pg_advisory_lock(" + key + ")");
      cause.run();
      await("a write waits at the gate")
          .pollInterval(Duration.ofMillis(50))
          .until(
              () ->
                  Sql.holds(
                      holder,
                      "SELECT true FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
                          + " AND pg_backend_pid() = ANY (pg_blocking_pids(pid))"));
      fault.run();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
