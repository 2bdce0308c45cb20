package io.strait.node.spi.sql;

import io.strait.config.names.TablePattern;
import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A session on a database of any engine, for work that is plain SQL. It starts in auto-commit, and
 * what the database refuses is a {@link Fault}.
 */
public abstract class SqlDatabase implements AutoCloseable {
  private static final Pattern TIME_TYPE = Pattern.compile("date|(small)?datetime.*|timestamp.*");

  /** As in {@link TableDefinition#engine}. */
  public abstract String engine();

  /** How its SQL is read: quotes, comments and escapes. */
  public abstract Flavor flavor();

  public abstract ChangeRecorder changeRecorder();

  /**
   * A statement that deletes rows older than so many seconds by the database's clock, in UTC. It
   * has a {@code %s} for the table and one for the column. Where locks or undo would pile up, it
   * takes one batch.
   */
  public abstract String expiredRowsDeletion(long seconds);

  public abstract Connection connection();

  public abstract Fault fault(SQLException failure);

  /** Ends this process's other sessions here up to an epoch, or fails if one has a later one. */
  public abstract void endSessionsThrough(long epoch);

  /** The only way that a name gets into a statement. */
  public abstract String quote(String identifier);

  public abstract boolean exists(TableName table);

  public abstract List<SqlColumn> columns(TableName table);

  /** The first key that is unique after every statement and takes no NULL; empty if none is. */
  public abstract List<String> key(TableName table);

  @Override
  public abstract void close();

  protected abstract OwnTableDialect ownTables();

  /** The name that the engine makes of one without quotes. */
  protected abstract String stored(String name);

  protected abstract void createOwnSchema();

  /** With {@code partitions}, also the tables that are parts of others. */
  protected abstract List<TableName> tables(boolean partitions);

  public boolean holdsTimes(SqlColumn column) {
    return TIME_TYPE.matcher(column.type()).matches() && !column.type().endsWith("[]");
  }

  /** Undoes the settings of Strait's own that a user's statement would not expect. */
  public void prepareForUserSql() {}

  /** A query whose one row has this value. */
  public String selectOf(String value) {
    return "select " + value;
  }

  /** A question mark in a prepared statement that is no parameter. */
  public String literalQuestionMark() {
    return "?";
  }

  /** The {@link Types} constant with which a text is read as its context needs. */
  public int untypedParameter() {
    return Types.VARCHAR;
  }

  /** Whether a statement was refused only because it ran inside a transaction. */
  public boolean needsAutoCommit(SQLException failure) {
    return false;
  }

  public final String quote(TableName table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  public final <T> T call(Sql.Work<T> work) {
    try {
      return work.run(connection());
    } catch (SQLException e) {
      throw fault(e);
    }
  }

  public final <T> T transact(Sql.Work<T> work) {
    return call(open -> Sql.inTransaction(open, work));
  }

  public final void execute(String statement) {
    try {
      Sql.execute(connection(), statement);
    } catch (SQLException e) {
      throw fault(e);
    }
  }

  /** The users' tables that match. A wildcard takes a partitioned table for its partitions. */
  public final List<TableName> matching(TablePattern pattern) {
    OwnTableDialect own = ownTables();
    return tables(!pattern.table().isWildcard()).stream()
        .filter(table -> pattern.matches(table.schema(), table.name()))
        .filter(
            table ->
                !(table.schema().equals(own.schema())
                    && table.name().toLowerCase(Locale.ROOT).startsWith(own.prefix())))
        .sorted()
        .toList();
  }

  /** Where one of Strait's own tables or views goes. */
  public final TableName own(String name) {
    return new TableName(ownTables().schema(), stored(ownTables().prefix() + name));
  }

  /**
   * Creates one of Strait's own tables, unless it exists. Another session may be doing the same.
   *
   * @param columns with NUMBER, BYTES and TEXT(n) for the engine's types
   */
  public final void createOwn(TableName table, String columns) {
    if (exists(table)) {
      return;
    }
    OwnTableDialect own = ownTables();
    try {
      createOwnSchema();
      execute("create table " + quote(table) + " (" + own.withTypes(columns) + ")" + own.options());
    } catch (Fault refused) {
      if (!exists(table)) {
        throw refused;
      }
    }
  }
}
