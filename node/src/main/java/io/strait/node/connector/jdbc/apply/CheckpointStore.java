package io.strait.node.connector.jdbc.apply;

import static io.strait.node.connector.jdbc.apply.ColumnValues.parameters;
import static java.util.Objects.requireNonNullElse;

import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TableStateFormat;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.event.EventId;
import io.strait.persistence.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * A replicat's rows on a SQL target: its claim, its checkpoint, and what it knows of tables. They
 * outlive the replicat, so one that is added again goes on where it was.
 */
final class CheckpointStore {
  private static final long RELEASED = 0;

  private final WriteSession writing;
  private final CheckpointTables tables;
  private final CheckpointTables.Names names;
  private final Owner owner;

  CheckpointStore(WriteSession writing, CheckpointTables tables, Owner owner) {
    this.writing = writing;
    this.tables = tables;
    this.owner = owner;
    names = tables.names();
  }

  /** Commits the claim, unless an owner of a later epoch has made one. */
  Target.Claim claim(long claim) {
    tables.create();
    ColumnValues taken = ColumnValues.of("epoch", owner.epoch()).and("claim", claim);
    if (!takeOver(taken) && !addFirst(taken) && !takeOver(taken)) {
      writing.rollback();
      throw owner.fenced();
    }
    String query =
        "select trail, placement, %s, stamp, transactions, capture, csn, skipped, loaded_for from %s%s"
            .formatted(names.event(), names.checkpoints(), mine().asWhere());
    Target.Claim claimed =
        writing
            .keep(open -> Sql.first(open, query, CheckpointStore::readClaim, parameters(mine())))
            .orElseThrow();
    writing.commit();
    return claimed;
  }

  private boolean takeOver(ColumnValues taken) {
    String statement =
        "update " + names.checkpoints() + taken.asSet() + mine().asWhere() + " and epoch <= ?";
    return run(statement, taken, mine(), ColumnValues.of("epoch", owner.epoch())) == 1;
  }

  /** Returns false if the process has a row already. */
  private boolean addFirst(ColumnValues taken) {
    ColumnValues row = mine().and(taken).and(tables.newCheckpoint());
    String statement = "insert into " + names.checkpoints() + row.asInsert();
    try {
      writing.write(open -> Sql.update(open, statement, parameters(row)));
      return true;
    } catch (Rejection rejection) {
      writing.rollback();
      if (rejection.code() == Code.TARGET_ROW_EXISTS) {
        return false;
      }
      throw new Fault(
          Code.DATABASE_ERROR,
          Fault.sentence("The checkpoint cannot be written: " + rejection.getMessage()),
          "Fix that in the database, then try again.");
    }
  }

  private static Target.Claim readClaim(ResultSet row) throws SQLException {
    String trail = row.getString(1);
    return new Target.Claim(
        trail == null
            ? null
            : new Checkpoint(
                trail,
                row.getLong(2),
                new EventId(row.getLong(3), row.getLong(4)),
                row.getInt(5),
                text(row, 6),
                row.getLong(7),
                row.getLong(8)),
        text(row, 9));
  }

  ColumnValues columnsOf(Checkpoint checkpoint) {
    return ColumnValues.of("trail", checkpoint.trail())
        .and("placement", checkpoint.placement())
        .and(names.event(), checkpoint.event().number())
        .and("stamp", checkpoint.event().stamp())
        .and("transactions", checkpoint.transactions())
        .and("capture", checkpoint.capture())
        .and("csn", checkpoint.csn())
        .and("skipped", checkpoint.skipped());
  }

  /** Finds the checkpoint's row for as long as the claim holds. */
  ColumnValues heldBy(long claim) {
    return mine().and("claim", claim);
  }

  void markLoaded(String loadedFor, long claim) {
    updateCheckpoint(ColumnValues.of("loaded_for", loadedFor), heldBy(claim));
  }

  void release() {
    updateCheckpoint(ColumnValues.of("claim", RELEASED), mine());
    writing.commit();
  }

  void forgetAll() {
    deleteStates(mine());
    run("delete from " + names.checkpoints() + mine().asWhere(), mine());
    writing.commit();
  }

  List<TableState> states() {
    String query =
        "select capture, %s, target_schema, target_table, since, cut, loading from %s%s"
            .formatted(names.definition(), names.states(), mine().asWhere());
    return writing.read(
        open -> Sql.list(open, query, CheckpointStore::readState, parameters(mine())));
  }

  private static TableState readState(ResultSet row) throws SQLException {
    return TableStateFormat.read(
        text(row, 1),
        row.getBytes(2),
        new TableName(text(row, 3), text(row, 4)),
        row.getLong(5),
        row.getLong(6),
        row.getBoolean(7));
  }

  void save(TableState state) {
    ColumnValues key = mine().and(tables.sourceKey(state)).and(tables.targetKey(state.target()));
    if (state.isRetired() || tables.upsertClause().isEmpty()) {
      deleteStates(key);
    }
    if (!state.isRetired()) {
      TableStateFormat.Numbers numbers = TableStateFormat.numbers(state);
      // Oracle wants a large value last.
      ColumnValues row =
          key.and("capture", state.capture())
              .and("target_schema", state.target().schema())
              .and("target_table", state.target().name())
              .and("since", numbers.since())
              .and("cut", numbers.cut())
              .and("loading", tables.flag(numbers.loading()))
              .and(names.definition(), TableStateFormat.bytes(state));
      run("insert into " + names.states() + row.asInsert() + tables.upsertClause(), row);
    }
  }

  void forget(TableState state) {
    deleteStates(mine().and(tables.sourceKey(state)));
  }

  List<Owner> otherWritersOf(TableName table) {
    ColumnValues target = tables.targetKey(table);
    return claimants(
        (" and exists (select 1 from %1$s s%2$s and s.%3$s = c.%3$s and s.%4$s = c.%4$s)"
                + " and not (c.%3$s = ? and c.%4$s = ?)")
            .formatted(names.states(), target.asWhere(), names.cluster(), names.process()),
        target,
        mine());
  }

  List<Owner> claimants() {
    return claimants("");
  }

  private List<Owner> claimants(String condition, ColumnValues... values) {
    String query =
        "select c.%s, c.%s, c.epoch from %s c where c.claim <> %s%s"
            .formatted(names.cluster(), names.process(), names.checkpoints(), RELEASED, condition);
    return writing.read(
        open ->
            Sql.list(
                open,
                query,
                row -> new Owner(row.getString(1), row.getString(2), row.getLong(3)),
                parameters(values)));
  }

  private void updateCheckpoint(ColumnValues changed, ColumnValues row) {
    run("update " + names.checkpoints() + changed.asSet() + row.asWhere(), changed, row);
  }

  private void deleteStates(ColumnValues rows) {
    run("delete from " + names.states() + rows.asWhere(), rows);
  }

  private int run(String statement, ColumnValues... values) {
    return writing.keep(open -> Sql.update(open, statement, parameters(values)));
  }

  private ColumnValues mine() {
    return ColumnValues.of(names.cluster(), owner.cluster()).and(names.process(), owner.process());
  }

  /** Oracle gives NULL for the empty string. */
  private static String text(ResultSet row, int column) throws SQLException {
    return requireNonNullElse(row.getString(column), "");
  }
}
