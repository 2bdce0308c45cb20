package io.strait.node.connector.postgres.warehouse;

import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.node.connector.postgres.session.PostgresCatalog;
import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.sql.ChangeRecorder;
import io.strait.node.spi.sql.OwnTableDialect;
import io.strait.node.spi.sql.SqlColumn;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.OwnSchema;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;

/** PostgreSQL. */
public final class PostgresDatabase extends SqlDatabase {
  private static final OwnTableDialect OWN_TABLES =
      new OwnTableDialect("strait", "", "bigint", "varchar(%s)", "bytea", "");

  private final Session session;

  public PostgresDatabase(Access access) {
    session = Session.open(access);
  }

  @Override
  public Flavor flavor() {
    return Flavor.POSTGRESQL;
  }

  @Override
  public String engine() {
    return PostgresTypes.ENGINE;
  }

  @Override
  public ChangeRecorder changeRecorder() {
    return new PostgresRecorder(this);
  }

  @Override
  public String expiredRowsDeletion(long seconds) {
    return "delete from %s where %s < now() - interval '" + seconds + " seconds'";
  }

  @Override
  public void prepareForUserSql() {
    execute("reset search_path; reset row_security");
  }

  /** The driver's escape for the operator. */
  @Override
  public String literalQuestionMark() {
    return "??";
  }

  @Override
  public int untypedParameter() {
    return Types.OTHER;
  }

  /** Its refusals of VACUUM and the like, and of a procedure's COMMIT. */
  @Override
  public boolean needsAutoCommit(SQLException failure) {
    return "25001".equals(failure.getSQLState()) || "2D000".equals(failure.getSQLState());
  }

  @Override
  public Connection connection() {
    return session.connection();
  }

  @Override
  public Fault fault(SQLException failure) {
    return session.fault(failure);
  }

  @Override
  public void endSessionsThrough(long epoch) {
    session.endSessionsThrough(epoch);
  }

  @Override
  public String quote(String identifier) {
    return Quote.name(identifier);
  }

  @Override
  public boolean exists(TableName table) {
    return call(open -> PostgresCatalog.exists(open, table));
  }

  /** Types come without their sizes, to which a cast would cut a value in silence. */
  @Override
  public List<SqlColumn> columns(TableName table) {
    return call(
        open ->
            Sql.list(
                open,
                """
                select attname, format_type(coalesce(nullif(typbasetype, 0), atttypid), -1)
                from pg_attribute join pg_type t on t.oid = atttypid
                where attrelid = to_regclass(?) and attnum > 0 and not attisdropped order by attnum""",
                row -> new SqlColumn(row.getString(1), row.getString(2), row.getString(2)),
                quote(table)));
  }

  @Override
  public List<String> key(TableName table) {
    return call(
        open ->
            PostgresCatalog.withKeys(
                    table,
                    PostgresCatalog.attributes(open, table),
                    PostgresCatalog.indexes(open, table))
                .key());
  }

  @Override
  protected OwnTableDialect ownTables() {
    return OWN_TABLES;
  }

  @Override
  protected String stored(String name) {
    return name;
  }

  @Override
  protected void createOwnSchema() {
    transact(
        open -> {
          OwnSchema.create(open);
          return true;
        });
  }

  @Override
  protected List<TableName> tables(boolean partitions) {
    return call(
        open ->
            Sql.list(
                open,
                """
                select nspname, relname from pg_class join pg_namespace n on n.oid = relnamespace
                where relkind in ('r', 'p') and (? or not relispartition)
                  and nspname !~ '^pg_' and nspname <> 'information_schema'""",
                row -> new TableName(row.getString(1), row.getString(2)),
                partitions));
  }

  @Override
  public void close() {
    session.close();
  }
}
