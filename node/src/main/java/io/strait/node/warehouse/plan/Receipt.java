package io.strait.node.warehouse.plan;

import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.sql.Sql;
import io.strait.persistence.store.RunStore.Counts;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The row by which a step's database knows whether the step has been done there.
 *
 * <p>Invariant: the row says BEGUN before the work and DONE after it, both in the work's own
 * transaction. So after any crash it says DONE if the work is committed, and nothing new if none of
 * it is. It says BEGUN only if the work committed by itself, as DDL does on some engines; no one
 * can then tell how far it got, and the step fails rather than guess. Only the highest epoch writes
 * it.
 */
final class Receipt {
  /**
   * One try at a step.
   *
   * @param work the same in a restart, unless the step is to be done anew
   * @param retries whether the operator has seen it fail in an earlier run
   */
  record Turn(String step, String work, String run, boolean retries) {}

  private record Held(String work, String run, boolean done, Counts counts) {}

  private static final String MINE = " where cluster_id = ? and plan_name = ? and step_name = ?";

  private final SqlDatabase database;
  private final Owner owner;
  private final Turn turn;
  private final String table;
  private final BiConsumer<String, Counts> replaced;

  /**
   * {@code replaced} is told the run whose DONE is about to be overwritten, which may not know of
   * it.
   */
  Receipt(SqlDatabase database, Owner owner, Turn turn, BiConsumer<String, Counts> replaced) {
    this.replaced = replaced;
    this.database = database;
    this.owner = owner;
    this.turn = turn;
    table = database.quote(database.own("plan_step"));
  }

  Counts once(Sql.Work<Counts> work) {
    claim();
    return database.call(
        open -> {
          try {
            return Sql.inTransaction(
                open,
                within -> {
                  Optional<Counts> earlier = begin(within);
                  return earlier.isPresent()
                      ? earlier.get()
                      : write(within, "DONE", work.run(within));
                });
          } catch (SQLException e) {
            if (!database.needsAutoCommit(e)) {
              throw e;
            }
            Optional<Counts> earlier = Sql.inTransaction(open, this::begin);
            return earlier.isPresent() ? earlier.get() : write(open, "DONE", work.run(open));
          }
        });
  }

  /** In a commit of its own, so that it fences earlier owners even if the work then fails. */
  private void claim() {
    database.endSessionsThrough(owner.epoch() - 1);
    database.createOwn(
        database.own("plan_step"),
        """
        cluster_id TEXT(100) not null, plan_name TEXT(100) not null, step_name TEXT(100) not null,
        epoch NUMBER not null, work_id TEXT(255), run_id TEXT(255), step_state TEXT(5),
        rows_inserted NUMBER, rows_updated NUMBER, rows_deleted NUMBER, primary key (cluster_id, plan_name, step_name)""");
    if (database.call(open -> Sql.number(open, "select count(*) from " + table + MINE, mine()))
        == 0) {
      database.call(
          open ->
              Sql.update(
                  open,
                  "insert into "
                      + table
                      + " (epoch, cluster_id, plan_name, step_name) values (?, ?, ?, ?)",
                  mine(0)));
    }
    database.call(this::hold);
  }

  private boolean hold(Connection open) throws SQLException {
    return fenced(
        Sql.update(
            open,
            "update " + table + " set epoch = ?" + MINE + " and epoch <= " + owner.epoch(),
            mine(owner.epoch())));
  }

  /** What the work counted, if it has been done. */
  private Optional<Counts> begin(Connection open) throws SQLException {
    hold(open);
    Optional<Held> last =
        Sql.first(
            open,
            "select work_id, run_id, step_state, rows_inserted, rows_updated, rows_deleted from "
                + table
                + MINE
                + " and work_id is not null",
            row ->
                new Held(
                    row.getString(1),
                    row.getString(2),
                    row.getString(3).equals("DONE"),
                    new Counts(row.getLong(4), row.getLong(5), row.getLong(6), 0)),
            mine());
    Optional<Held> held = last.filter(each -> each.work().equals(turn.work()));
    if (held.isPresent() && held.get().done()) {
      return Optional.of(held.get().counts());
    } else if (held.isPresent() && (held.get().run().equals(turn.run()) || !turn.retries())) {
      throw new Fault(
          Code.STEP_IN_DOUBT,
          "The statement commits by itself and was broken off, so it may have taken effect.",
          "Look in the database, then give RESTART PLAN %1$s to run it again, or RESTART PLAN %1$s, SKIP %2$s."
              .formatted(owner.process(), turn.step()));
    }
    last.filter(Held::done).ifPresent(done -> replaced.accept(done.run(), done.counts()));
    write(open, "BEGUN", Counts.NONE);
    return Optional.empty();
  }

  private Counts write(Connection open, String state, Counts counts) throws SQLException {
    fenced(
        Sql.update(
            open,
            "update "
                + table
                + " set work_id = ?, run_id = ?, step_state = ?, rows_inserted = ?, rows_updated = ?, rows_deleted = ?"
                + MINE
                + " and epoch = "
                + owner.epoch(),
            mine(
                turn.work(),
                turn.run(),
                state,
                counts.inserted(),
                counts.updated(),
                counts.deleted())));
    return counts;
  }

  private boolean fenced(int updated) {
    if (updated == 0) {
      throw owner.fenced();
    }
    return true;
  }

  /** These parameters, and then those of {@link #MINE}. */
  private Object[] mine(Object... first) {
    return Stream.concat(Stream.of(first), Stream.of(owner.cluster(), owner.process(), turn.step()))
        .toArray();
  }
}
