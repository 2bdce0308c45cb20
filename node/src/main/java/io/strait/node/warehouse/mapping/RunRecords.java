package io.strait.node.warehouse.mapping;

import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.sql.Sql;
import io.strait.persistence.store.RunStore.Counts;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Optional;

/**
 * What a mapping records in its target, in the transactions that write its rows.
 *
 * <p>Invariant: a run's id commits with its rows, so it lands once. Only the latest claim of a
 * process can commit, and the processes that run one mapping take turns.
 */
final class RunRecords {
  /** Far longer than any run is tried again. */
  private static final Duration RUNS_KEPT = Duration.ofDays(90);

  private final Warehouse db;
  private final Owner owner;
  private final String id;
  private final String claims;
  private final String runs;

  /** Tells this claim from an earlier attempt of the same epoch, whose commit may be under way. */
  private final long claim = new SecureRandom().nextLong(Long.MAX_VALUE);

  RunRecords(Warehouse db, Owner owner, String mapping) {
    this.db = db;
    this.owner = owner;
    id = new OwnNames(owner, mapping).id();
    claims =
        table(
            "mapping",
            "mapping_id %1$s not null, process_name %1$s not null, mapping_name %1$s, epoch %2$s not null, claim %2$s not null,"
                + " commits %2$s not null, followed %1$s, primary key (mapping_id, process_name)");
    runs =
        table(
            "mapping_run",
            "mapping_id %1$s not null, run_id %1$s not null, landed_at %2$s not null, rows_inserted %2$s, rows_updated %2$s,"
                + " rows_deleted %2$s, rows_rejected %2$s, primary key (mapping_id, run_id)");
    take(mapping);
  }

  private String table(String name, String definition) {
    SqlDialect sql = db.sqlDialect();
    Tables.ensure(db, db.own(name), definition.formatted(sql.text(200), sql.number()));
    return sql.quote(db.own(name));
  }

  private void take(String mapping) {
    String mine = " where mapping_id = ? and process_name = ?";
    if (update(
            "update " + claims + " set epoch = ?, claim = ?" + mine + " and epoch <= ?",
            owner.epoch(),
            claim,
            id,
            owner.process(),
            owner.epoch())
        == 0) {
      if (db.call(
              open ->
                  Sql.number(open, "select count(*) from " + claims + mine, id, owner.process()))
          > 0) {
        throw owner.fenced();
      }
      update(
          "insert into " + claims + " values (?, ?, ?, ?, ?, 0, null)",
          id,
          owner.process(),
          mapping,
          owner.epoch(),
          claim);
    }
    db.commit();
  }

  /** Before any write. The locks make a later claim, and any other run, wait for the commit. */
  void hold() {
    update("update " + claims + " set commits = commits + 1 where mapping_id = ?", id);
    if (db.call(
            open ->
                Sql.number(
                    open,
                    "select count(*) from " + claims + " where mapping_id = ? and claim = ?",
                    id,
                    claim))
        == 0) {
      throw owner.fenced();
    }
  }

  Optional<Counts> landed(String run) {
    return db.call(
        open ->
            Sql.first(
                open,
                "select rows_inserted, rows_updated, rows_deleted, rows_rejected from "
                    + runs
                    + " where mapping_id = ? and run_id = ?",
                row -> new Counts(row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4)),
                id,
                run));
  }

  /** A run may have had other variables or another file, so whoever follows begins afresh. */
  void land(String run, Counts counts) {
    long now = System.currentTimeMillis();
    update(
        "delete from " + runs + " where mapping_id = ? and landed_at < ?",
        id,
        now - RUNS_KEPT.toMillis());
    update(
        "insert into " + runs + " values (?, ?, ?, ?, ?, ?, ?)",
        id,
        run,
        now,
        counts.inserted(),
        counts.updated(),
        counts.deleted(),
        counts.rejected());
    unfollow();
  }

  /** Whether the target and the notes together are complete, under this plan. */
  boolean follows(String plan) {
    return db.call(
            open ->
                Sql.number(
                    open,
                    "select count(*) from " + claims + " where mapping_id = ? and followed = ?",
                    id,
                    plan))
        > 0;
  }

  void follow(String plan) {
    update("update " + claims + " set followed = ? where mapping_id = ?", plan, id);
  }

  void unfollow() {
    update("update " + claims + " set followed = null where mapping_id = ?", id);
  }

  private int update(String statement, Object... parameters) {
    return db.call(open -> Sql.update(open, statement, parameters));
  }
}
