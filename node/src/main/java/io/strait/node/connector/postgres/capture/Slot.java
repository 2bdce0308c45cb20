package io.strait.node.connector.postgres.capture;

import io.strait.node.connector.postgres.session.Session;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.sql.Sql;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.postgresql.replication.LogSequenceNumber;

/** The replication slot of a capture, which makes the source keep its log. */
final class Slot {
  private static final Duration LONGEST_RELEASE = Duration.ofSeconds(10);

  /** {@code invalidation} is the server's word for why it gave the slot up; empty if it has not. */
  record State(long confirmed, String invalidation, boolean active, long retainedBytes) {
    String whyInvalid() {
      return switch (invalidation) {
        case "wal_removed" -> "has lost its log, as max_slot_wal_keep_size allows.";
        case "idle_timeout" -> "was unused for longer than idle_replication_slot_timeout allows.";
        default -> "was invalidated by the server (" + invalidation + ").";
      };
    }
  }

  private final Session session;
  private final String name;

  Slot(Session session, String name) {
    this.session = session;
    this.name = name;
  }

  static Fault lost(String what) {
    return new Fault(
        Code.SLOT_LOST,
        what + " Changes may be missing, so the extract will not go on.",
        "DELETE the extract and add it again, then load the target afresh; for a pipeline, DELETE"
            + " its extract and run strait replicate again with --overwrite.");
  }

  static long parseLsn(String text) {
    return LogSequenceNumber.valueOf(text).asLong();
  }

  /**
   * Waits for the transactions that are open on the source. Returns where the slot begins. Standbys
   * may copy it, since {@link LogHistory} stops at a promoted one that lacks any log that was read.
   */
  long create() {
    return session.call(
        open ->
            Sql.number(
                open,
                "select lsn - '0/0' from pg_create_logical_replication_slot(?, 'pgoutput'"
                    + (open.getMetaData().getDatabaseMajorVersion() >= 17
                        ? ", failover => true)"
                        : ")"),
                name));
  }

  Optional<State> state() {
    String query =
        """
        select confirmed_flush_lsn - '0/0',
               coalesce(to_jsonb(s) ->> 'invalidation_reason',
                        case wal_status when 'lost' then 'wal_removed' else '' end),
               active, pg_current_wal_lsn() - restart_lsn
        from pg_replication_slots s where slot_name = ? and database = current_database()""";
    return session.call(
        open ->
            Sql.first(
                open,
                query,
                row ->
                    new State(row.getLong(1), row.getString(2), row.getBoolean(3), row.getLong(4)),
                name));
  }

  /** The slot's state once no session that has been told to end still holds it. */
  Optional<State> stateOnceReleased() {
    long deadline = System.nanoTime() + LONGEST_RELEASE.toNanos();
    Optional<State> state = state();
    while (state.filter(State::active).isPresent() && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
      state = state();
    }
    return state;
  }

  void drop() {
    String mine =
        " from pg_replication_slots where slot_name = ? and database = current_database()";
    session.call(open -> Sql.holds(open, "select pg_terminate_backend(active_pid)" + mine, name));
    if (stateOnceReleased().isPresent()) {
      session.call(open -> Sql.text(open, "select pg_drop_replication_slot(?)::text", name));
    }
  }
}
