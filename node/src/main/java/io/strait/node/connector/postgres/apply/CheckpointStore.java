package io.strait.node.connector.postgres.apply;

import io.strait.node.spi.apply.Checkpoint;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TableStateFormat;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.connection.Owner;
import io.strait.persistence.change.TableName;
import io.strait.persistence.event.EventId;
import io.strait.persistence.sql.OwnSchema;
import io.strait.persistence.sql.Sql;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * A replicat's rows in the target's schema {@code strait}. They outlive the replicat, so one that
 * is added again goes on where it was.
 */
final class CheckpointStore {
  private static final String TABLES =
      """
      create table strait.checkpoint (
        cluster text, process text, primary key (cluster, process),
        epoch bigint not null, claim bigint not null,
        trail text, placement bigint, event bigint, stamp bigint, transactions integer,
        capture text, csn bigint, skipped bigint, applied_at timestamptz, loaded_for text not null default ''
      ) with (fillfactor = 20);
      create table strait.table_state (
        cluster text, process text, capture text, source_id bigint, target_schema text, target_table text,
        primary key (cluster, process, capture, source_id, target_schema, target_table),
        definition bytea not null, since bigint not null, cut bigint not null, loading boolean not null);
      create table strait.after_load (
        target_schema text, target_table text, step integer,
        primary key (target_schema, target_table, step), statement text not null)""";

  private static final String MINE = " where cluster = ? and process = ?";

  /** A claim of 0 has been released. */
  private static final String CLAIMANTS =
      "select cluster, process, epoch from strait.checkpoint where claim <> 0";

  private final Owner owner;

  /** Tells this claim from an earlier attempt of the same epoch, whose commit may be under way. */
  private final long claim = new SecureRandom().nextLong();

  CheckpointStore(Owner owner) {
    this.owner = owner;
  }

  static boolean exists(Connection open) throws SQLException {
    return Sql.holds(
        open,
        "select true from pg_class c join pg_namespace n on n.oid = relnamespace"
            + " where nspname = 'strait' and relname = 'checkpoint'");
  }

  /** Within a transaction. */
  static void create(Connection open) throws SQLException {
    if (!exists(open)) {
      OwnSchema.create(open);
      if (!exists(open)) {
        Sql.execute(open, TABLES);
      }
    }
  }

  Target.Claim claim(Connection open) throws SQLException {
    String statement =
        """
        insert into strait.checkpoint as stored (cluster, process, epoch, claim) values (?, ?, ?, ?)
        on conflict (cluster, process) do update set epoch = excluded.epoch, claim = excluded.claim
          where stored.epoch <= excluded.epoch
        returning trail, placement, event, stamp, transactions, capture, csn, loaded_for, skipped""";
    return Sql.first(
            open,
            statement,
            CheckpointStore::claimed,
            owner.cluster(),
            owner.process(),
            owner.epoch(),
            claim)
        .orElseThrow(owner::fenced);
  }

  private static Target.Claim claimed(ResultSet row) throws SQLException {
    String trail = row.getString(1);
    EventId event = new EventId(row.getLong(3), row.getLong(4));
    return new Target.Claim(
        trail == null
            ? null
            : new Checkpoint(
                trail,
                row.getLong(2),
                event,
                row.getInt(5),
                row.getString(6),
                row.getLong(7),
                row.getLong(9)),
        row.getString(8));
  }

  /** Fails if this claim has been replaced. Returns the versions of the named tables. */
  long advance(Connection open, Checkpoint to, String[] written) throws SQLException {
    return Sql.first(
            open,
            "update strait.checkpoint set trail = ?, placement = ?, event = ?, stamp = ?,"
                + " transactions = ?, capture = ?, csn = ?, skipped = ?, applied_at = now()"
                + MINE
                + " and claim = ? returning "
                + TargetTable.VERSION_OF,
            row -> row.getLong(1),
            to.trail(),
            to.placement(),
            to.event().number(),
            to.event().stamp(),
            to.transactions(),
            to.capture(),
            to.csn(),
            to.skipped(),
            owner.cluster(),
            owner.process(),
            claim,
            written)
        .orElseThrow(owner::fenced);
  }

  /** As {@link #advance}, for a transaction that moves no checkpoint. A new claim waits for it. */
  long hold(Connection open, String[] written) throws SQLException {
    return Sql.first(
            open,
            "select "
                + TargetTable.VERSION_OF
                + " from strait.checkpoint"
                + MINE
                + " and claim = ? for share",
            row -> row.getLong(1),
            written,
            owner.cluster(),
            owner.process(),
            claim)
        .orElseThrow(owner::fenced);
  }

  int markLoaded(Connection open, String loadedFor) throws SQLException {
    return Sql.update(
        open,
        "update strait.checkpoint set loaded_for = ?" + MINE,
        loadedFor,
        owner.cluster(),
        owner.process());
  }

  List<TableState> states(Connection open) throws SQLException {
    return Sql.list(
        open,
        "select capture, definition, target_schema, target_table, since, cut, loading from strait.table_state"
            + MINE,
        row ->
            TableStateFormat.read(
                row.getString(1),
                row.getBytes(2),
                new TableName(row.getString(3), row.getString(4)),
                row.getLong(5),
                row.getLong(6),
                row.getBoolean(7)),
        owner.cluster(),
        owner.process());
  }

  void save(Connection open, List<TableState> states) throws SQLException {
    for (TableState state : states) {
      if (state.isRetired()) {
        Sql.update(
            open,
            "delete from strait.table_state"
                + MINE
                + " and capture = ? and source_id = ? and target_schema = ? and target_table = ?",
            owner.cluster(),
            owner.process(),
            state.capture(),
            state.sourceId(),
            state.target().schema(),
            state.target().name());
        continue;
      }
      TableStateFormat.Numbers numbers = TableStateFormat.numbers(state);
      Sql.update(
          open,
          """
          insert into strait.table_state values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
          on conflict (cluster, process, capture, source_id, target_schema, target_table) do update
            set (definition, since, cut, loading)
              = (excluded.definition, excluded.since, excluded.cut, excluded.loading)""",
          owner.cluster(),
          owner.process(),
          state.capture(),
          state.sourceId(),
          state.target().schema(),
          state.target().name(),
          TableStateFormat.bytes(state),
          numbers.since(),
          numbers.cut(),
          numbers.loading());
    }
  }

  int forget(Connection open, TableState state) throws SQLException {
    return Sql.update(
        open,
        "delete from strait.table_state" + MINE + " and capture = ? and source_id = ?",
        owner.cluster(),
        owner.process(),
        state.capture(),
        state.sourceId());
  }

  List<Owner> otherWritersOf(Connection open, TableName table) throws SQLException {
    return Sql.list(
        open,
        CLAIMANTS
            + " and (cluster, process) <> (?, ?) and (cluster, process) in"
            + " (select cluster, process from strait.table_state where target_schema = ? and target_table = ?)",
        CheckpointStore::claimant,
        owner.cluster(),
        owner.process(),
        table.schema(),
        table.name());
  }

  static List<Owner> claimants(Connection open) throws SQLException {
    return Sql.list(open, CLAIMANTS, CheckpointStore::claimant);
  }

  int release(Connection open) throws SQLException {
    return Sql.update(
        open, "update strait.checkpoint set claim = 0" + MINE, owner.cluster(), owner.process());
  }

  private static Owner claimant(ResultSet row) throws SQLException {
    return new Owner(row.getString(1), row.getString(2), row.getLong(3));
  }

  /**
   * Keeps statements until a table's rows are in, in place of any for an earlier table of its name.
   */
  static void defer(Connection open, TableName table, List<String> statements) throws SQLException {
    takeDeferred(open, table);
    Sql.update(
        open,
        "insert into strait.after_load select ?, ?, step, statement"
            + " from unnest(?::text[]) with ordinality deferred (statement, step)",
        table.schema(),
        table.name(),
        statements.toArray(String[]::new));
  }

  static List<String> takeDeferred(Connection open, TableName table) throws SQLException {
    return Sql.list(
        open,
        "with taken as (delete from strait.after_load where target_schema = ? and target_table = ? returning *)"
            + " select statement from taken order by step",
        row -> row.getString(1),
        table.schema(),
        table.name());
  }
}
