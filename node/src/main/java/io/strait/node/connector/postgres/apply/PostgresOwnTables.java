package io.strait.node.connector.postgres.apply;

import io.strait.config.names.Names;
import io.strait.node.connector.jdbc.apply.CheckpointTables;
import io.strait.node.connector.jdbc.apply.ColumnValues;
import io.strait.node.connector.jdbc.apply.WriteSession;
import io.strait.node.spi.apply.TableState;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.OwnSchema;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Strait's own tables on a PostgreSQL target, in its schema {@code strait}. */
record PostgresOwnTables(WriteSession writing) implements CheckpointTables {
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

  @Override
  public Names names() {
    return new Names(
        "strait.checkpoint", "strait.table_state", "cluster", "process", "event", "definition");
  }

  @Override
  public ColumnValues newCheckpoint() {
    return new ColumnValues();
  }

  @Override
  public ColumnValues sourceKey(TableState state) {
    return ColumnValues.of("capture", state.capture()).and("source_id", state.sourceId());
  }

  @Override
  public ColumnValues targetKey(TableName table) {
    return ColumnValues.of("target_schema", table.schema()).and("target_table", table.name());
  }

  @Override
  public Object flag(boolean value) {
    return value;
  }

  @Override
  public String upsertClause() {
    return " on conflict (cluster, process, capture, source_id, target_schema, target_table) do update"
        + " set (definition, since, cut, loading)"
        + " = (excluded.definition, excluded.since, excluded.cut, excluded.loading)";
  }

  @Override
  public boolean exist() {
    return writing.read(PostgresOwnTables::exist);
  }

  @Override
  public void create() {
    if (!exist()) {
      writing.session().transact(PostgresOwnTables::lockAndCreate);
    }
  }

  /**
   * Within a transaction, which from here on is the only one of Strait's to create anything.
   * Returns whether the tables were missing.
   */
  static boolean lockAndCreate(Connection open) throws SQLException {
    OwnSchema.create(open);
    boolean missing = !exist(open);
    if (missing) {
      Sql.execute(open, TABLES);
    }
    return missing;
  }

  @Override
  public void dropIfUnused() {
    writing
        .session()
        .transact(
            open -> {
              OwnSchema.create(open);
              Sql.execute(open, "lock table strait.checkpoint, strait.after_load");
              boolean unused =
                  Sql.holds(
                      open,
                      "select not exists (table strait.checkpoint) and not exists (table strait.after_load)");
              if (unused) {
                Sql.execute(
                    open, "drop table strait.checkpoint, strait.table_state, strait.after_load");
                OwnSchema.dropIfEmpty(open);
              }
              return unused;
            });
  }

  private static boolean exist(Connection open) throws SQLException {
    return Sql.holds(
        open,
        "select true from pg_class c join pg_namespace n on n.oid = relnamespace"
            + " where nspname = 'strait' and relname = 'checkpoint'");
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
