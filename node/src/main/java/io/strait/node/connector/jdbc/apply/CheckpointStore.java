package io.strait.node.connector.jdbc.apply;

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
import java.util.stream.Stream;

/**
 * A replicat's rows in {@link OwnTables}: its claim, its checkpoint, and what it knows of tables.
 */
final class CheckpointStore {
  private static final String MINE = " where cluster_id = ? and process_name = ?";
  private static final String AND_MINE = " and cluster_id = ? and process_name = ?";

  private final TargetSession writing;
  private final OwnTables books;
  private final Owner owner;
  private final String tag;

  /** Tells this claim from an earlier attempt of the same epoch, whose commit may be under way. */
  private final long claim;

  private final String checkpoints;
  private final String states;

  CheckpointStore(TargetSession writing, OwnTables books, Owner owner, String tag, long claim) {
    this.writing = writing;
    this.books = books;
    this.owner = owner;
    this.tag = tag;
    this.claim = claim;
    checkpoints = books.of(OwnTables.Table.CHECKPOINT);
    states = books.of(OwnTables.Table.TABLE_STATE);
  }

  Target.Claim claim() {
    if (!takeOver()) {
      try {
        writing.write(
            open ->
                Sql.update(
                    open,
                    "insert into "
                        + checkpoints
                        + " (epoch, claim, commits, cluster_id, process_name) values (?, ?, 0, ?, ?)",
                    mine(owner.epoch(), claim)));
      } catch (Rejection rejection) {
        writing.rollback();
        if (rejection.code() != Code.TARGET_ROW_EXISTS) {
          throw new Fault(
              Code.DATABASE_ERROR,
              Fault.sentence("The checkpoint cannot be written: " + rejection.getMessage()),
              "Fix that in the database, then try again.");
        } else if (!takeOver()) {
          writing.rollback();
          throw owner.fenced();
        }
      }
    }
    String query =
        "select trail, placement, event_number, stamp, transactions, capture, csn, skipped, loaded_for from "
            + checkpoints
            + MINE;
    Target.Claim claimed =
        writing
            .keep(open -> Sql.first(open, query, CheckpointStore::claimed, mine()))
            .orElseThrow();
    writing.commit();
    return claimed;
  }

  private boolean takeOver() {
    return 1
        == update(
            "update " + checkpoints + " set epoch = ?, claim = ? where epoch <= ?" + AND_MINE,
            owner.epoch(),
            claim,
            owner.epoch());
  }

  private static Target.Claim claimed(ResultSet row) throws SQLException {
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

  void advance(Checkpoint to) {
    fence(
        ", trail = ?, placement = ?, event_number = ?, stamp = ?, transactions = ?, capture = ?, csn = ?, skipped = ?",
        to.trail(),
        to.placement(),
        to.event().number(),
        to.event().stamp(),
        to.transactions(),
        to.capture(),
        to.csn(),
        to.skipped());
  }

  /** As {@link #advance}, for a transaction that moves no checkpoint. */
  void hold() {
    fence("");
  }

  void markLoaded(String loadedFor) {
    fence(", loaded_for = ?", loadedFor);
  }

  /**
   * Fails if this claim has been replaced; a new one waits for the row's lock. The count changes
   * the row every time, so that the log always has its tag.
   */
  private void fence(String assignments, Object... values) {
    String statement =
        "update "
            + checkpoints
            + " set commits = commits + 1"
            + assignments
            + ", strait_origin = ? where claim = ?";
    Object[] all = Stream.concat(Stream.of(values), Stream.of(tag, claim)).toArray();
    if (update(statement + AND_MINE, all) != 1) {
      writing.rollback();
      throw owner.fenced();
    }
  }

  List<TableState> states() {
    return writing.read(
        open ->
            Sql.list(
                open,
                "select capture, described, target_schema, target_table, since, cut, loading from "
                    + states
                    + MINE,
                row ->
                    TableStateFormat.read(
                        text(row, 1),
                        row.getBytes(2),
                        new TableName(text(row, 3), text(row, 4)),
                        row.getLong(5),
                        row.getLong(6),
                        row.getInt(7) == 1),
                mine()));
  }

  void save(TableState state) {
    String source = OwnTables.key(state.capture(), state.sourceId());
    String target = books.keyOf(state.target());
    update(
        "delete from " + states + " where source_key = ? and target_key = ?" + AND_MINE,
        source,
        target);
    if (!state.isRetired()) {
      TableStateFormat.Numbers numbers = TableStateFormat.numbers(state);
      writing.keep(
          open ->
              Sql.update(
                  open,
                  "insert into " + states + " values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  owner.cluster(),
                  owner.process(),
                  source,
                  target,
                  state.capture(),
                  state.target().schema(),
                  state.target().name(),
                  numbers.since(),
                  numbers.cut(),
                  numbers.loading() ? 1 : 0,
                  TableStateFormat.bytes(state)));
    }
  }

  void forget(TableState state) {
    update(
        "delete from " + states + " where source_key = ?" + AND_MINE,
        OwnTables.key(state.capture(), state.sourceId()));
  }

  List<Owner> otherWritersOf(TableName table) {
    return claimants(
        " and exists (select 1 from "
            + states
            + " s where s.cluster_id = c.cluster_id and s.process_name = c.process_name and s.target_key = ?)"
            + " and not (c.cluster_id = ? and c.process_name = ?)",
        mine(books.keyOf(table)));
  }

  List<Owner> claimants() {
    return claimants("");
  }

  /** A claim of 0 has been released. */
  private List<Owner> claimants(String condition, Object... values) {
    String query =
        "select c.cluster_id, c.process_name, c.epoch from "
            + checkpoints
            + " c where c.claim <> 0"
            + condition;
    return writing.read(
        open ->
            Sql.list(
                open,
                query,
                row -> new Owner(row.getString(1), row.getString(2), row.getLong(3)),
                values));
  }

  void release() {
    update("update " + checkpoints + " set claim = 0" + MINE);
    writing.commit();
  }

  /** The statement's last two parameters are the owner's. */
  private int update(String statement, Object... first) {
    return writing.keep(open -> Sql.update(open, statement, mine(first)));
  }

  private Object[] mine(Object... first) {
    return Stream.concat(Stream.of(first), Stream.of(owner.cluster(), owner.process())).toArray();
  }

  /** Oracle gives NULL for the empty string. */
  private static String text(ResultSet row, int column) throws SQLException {
    return requireNonNullElse(row.getString(column), "");
  }
}
