package io.strait.node.mapping.postgres;

import io.strait.node.database.Access;
import io.strait.node.mapping.sql.Relation;
import io.strait.node.mapping.sql.Relation.Field;
import io.strait.node.mapping.sql.SqlSpelling;
import io.strait.node.mapping.sql.TextRows;
import io.strait.node.mapping.sql.Triggers;
import io.strait.node.mapping.sql.Warehouse;
import io.strait.node.postgres.Quote;
import io.strait.node.postgres.Session;
import io.strait.node.problem.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.OwnSchema;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A mapping's session on PostgreSQL. Its work tables are temporary. */
public final class PostgresWarehouse extends Warehouse {
  private static final String OWN_SCHEMA = "strait";

  private final SqlSpelling spelling = new PostgresSpelling();
  private final Session session;

  public PostgresWarehouse(Access access) {
    session = Session.open(access);
    try {
      // The user's SQL finds names as it does when the same login types it.
      session.execute("reset search_path");
      autoCommit(false);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  @Override
  public SqlSpelling spelling() {
    return spelling;
  }

  @Override
  public Connection connection() {
    return session.connection();
  }

  @Override
  protected Fault fault(SQLException failure) {
    return session.fault(failure);
  }

  @Override
  public void endSessionsThrough(long epoch) {
    outsideTransaction(() -> session.endSessionsThrough(epoch));
  }

  @Override
  public List<TableName> tables() {
    return list(
        """
        select nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace
        where relkind in ('r', 'p') and nspname !~ '^pg_' and nspname not in ('information_schema', 'strait')""",
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  @Override
  public Optional<Relation> describe(TableName table) {
    return call(open -> PostgresRelations.describe(open, table));
  }

  @Override
  public Optional<String> viewText(TableName view) {
    return text(
        "select pg_get_viewdef(oid) from pg_class where oid = to_regclass(?) and relkind = 'v'",
        Quote.table(view));
  }

  @Override
  public Optional<String> schemaOf(String table) {
    return text(
        "select nspname from pg_class c join pg_namespace n on n.oid = relnamespace where c.oid = to_regclass(?)",
        Quote.name(table));
  }

  private Optional<String> text(String query, String parameter) {
    return call(open -> Sql.first(open, query, row -> row.getString(1), parameter));
  }

  @Override
  public TableName own(String name) {
    return new TableName(OWN_SCHEMA, name);
  }

  @Override
  public void create(TableName table, String definition) {
    if (table.schema().equals(OWN_SCHEMA)) {
      call(
          open -> {
            OwnSchema.create(open);
            return true;
          });
    }
    update("create table %s (%s)".formatted(Quote.table(table), definition));
    commit();
  }

  @Override
  public String createWork(String name, List<Field> fields, List<String> joinedBy) {
    return temporary(name, "(" + spelling.define(fields) + ") on commit delete rows");
  }

  @Override
  public String createWorkLike(String name, String what, String from) {
    return temporary(
        name, "on commit delete rows as select %s from %s with no data".formatted(what, from));
  }

  private String temporary(String name, String definition) {
    update("create temporary table " + Quote.name(name) + " " + definition);
    commit();
    return "pg_temp." + Quote.name(name);
  }

  @Override
  public void emptyWork() {
    // The commit does.
  }

  @Override
  public void analyze(String table) {
    update("analyze " + table);
  }

  @Override
  public long receive(String table, List<Field> fields, Warehouse source, String query) {
    CopyStream stream = new CopyStream(this, table, fields);
    return source instanceof PostgresWarehouse
        ? stream.pipe(source, query)
        : stream.write(new TextRows(source, query));
  }

  @Override
  public Triggers triggers(String prefix) {
    return new PostgresTriggers(this, prefix);
  }

  @Override
  public void close() {
    session.close();
  }
}
