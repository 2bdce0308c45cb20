package io.strait.node.spi.warehouse;

import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.value.Misfit;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a mapping does in a {@link SqlDatabase}. It is always within a transaction, and what the
 * database refuses is a fault. Only its statements may be used in a transaction that has written: a
 * look at the catalog, or a change of it, can end the transaction.
 */
public abstract class Warehouse implements Dictionary, AutoCloseable {
  private final SqlDatabase session;
  private boolean violated;

  /** Why the last fault's value did not fit its column, if that was its cause. */
  private @Nullable String refusedValue;

  protected Warehouse(SqlDatabase session) {
    this.session = session;
  }

  /** Ends this process's other sessions here, up to an epoch. */
  public final void endSessionsThrough(long epoch) {
    outsideTransaction(() -> session.endSessionsThrough(epoch));
  }

  /** As in {@link TableDefinition#engine}. */
  public final String engine() {
    return session.engine();
  }

  /** Whether the driver's own text for every value is the one that all engines share. */
  public boolean givesSharedText() {
    return false;
  }

  /** The kind of a result's column, where its JDBC type would mislead. */
  public Optional<DataType.Kind> kindOf(Output output) {
    return Optional.empty();
  }

  /** The users' tables. */
  public abstract List<TableName> tables();

  /** What keeps a table from being written in transactions. */
  public Optional<String> obstacle(TableName table) {
    return Optional.empty();
  }

  /** Where Strait keeps a table of its own. */
  public final TableName own(String name) {
    TableName own = session.own(name);
    return new TableName(own.schema(), sqlDialect().fold(own.name()));
  }

  /** A column for one of Strait's own tables, which {@link #receive} can fill with ASCII. */
  public Field textField(String name, int characters) {
    return Field.of(name, sqlDialect().text(characters));
  }

  /** The same for whole numbers. */
  public Field numberField(String name) {
    return Field.of(name, sqlDialect().number());
  }

  /** For a value from another database. */
  public final Fault refusal(Field field, Misfit misfit) {
    refusedValue = misfit.getMessage();
    return new Fault(
        Code.VALUE_DOES_NOT_FIT,
        Fault.sentence(
            "A value does not fit column %s, which is %s: %s"
                .formatted(field.name(), field.declared(), misfit.getMessage())),
        "Cast or round it in the query, or change the column.");
  }

  /** Commits a new table, and the schema of Strait's own tables if it is one of them. */
  public abstract void create(TableName table, String definition);

  /**
   * Commits a new table that lasts as long as the session, and returns its quoted name.
   *
   * @param name unlike any that another session uses now
   * @param joinedBy the columns by which its rows are looked up, if any
   */
  public abstract String createWork(String name, List<Field> fields, List<String> joinedBy);

  /** The same, with the columns of a query, which has {@code what} between SELECT and FROM. */
  public abstract String createWorkLike(String name, String what, String from);

  /** Before a commit after which the work tables are used again. */
  public abstract void emptyWork();

  /** Tells the planner of a table's new rows, if it needs telling. */
  public void analyze(String table) {}

  /** Inserts rows from elsewhere, which have just these columns in this order. */
  public abstract long receive(String table, List<Field> fields, TextRows rows);

  /** For another database to {@link #receive}. */
  public abstract TextRows rowsOf(String query);

  /** Whether {@link #fill} leaves the values of that source to the servers, and reads none. */
  public boolean takesUnread(Warehouse source) {
    return source == this;
  }

  /** A column of a query, as it must be selected for its text to be exact. */
  public String selected(String column, Output output) {
    return column;
  }

  /** The triggers of one mapping, whose objects' names begin with the prefix. */
  public abstract Triggers triggers(String prefix);

  @Override
  public void close() {
    session.close();
  }

  public final <T> T call(Sql.Work<T> work) {
    try {
      return work.run(session.connection());
    } catch (SQLException e) {
      refusedValue =
          isOfValue(e)
              ? String.valueOf(e.getMessage())
                  .lines()
                  .findFirst()
                  .orElse("")
                  .replaceFirst("^(ERROR:|\\(conn=\\d+\\)) ", "")
              : null;
      violated = String.valueOf(e.getSQLState()).startsWith("23");
      throw session.fault(e);
    }
  }

  /** Whether the last fault was a row's breach of a constraint, or a value that does not fit. */
  public final boolean wasViolation() {
    return violated || refusedValue != null;
  }

  /** Runs a statement as it is written, and returns how many rows it met. */
  public final long update(String sql) {
    return withStatement(
        statement -> {
          statement.execute(sql);
          return Math.max(0, statement.getLargeUpdateCount());
        });
  }

  /** Runs a query as it is written: a {@code ?} in a user's SQL is no parameter. */
  public final <T> List<T> list(String query, Sql.RowMapper<T> mapper) {
    return withStatement(
        statement -> {
          List<T> rows = new ArrayList<>();
          try (ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
              rows.add(mapper.map(result));
            }
          }
          return rows;
        });
  }

  /** Whether the database takes the query. If not, the transaction is undone. */
  public final boolean runs(String query) {
    try {
      list(query, row -> true);
      return true;
    } catch (Fault fault) {
      if (!fault.needsOperator()) {
        throw fault;
      }
      rollback();
      return false;
    }
  }

  /** Counts the rows of what may follow FROM. */
  public final long count(String from) {
    return list("select count(*) from " + from, row -> row.getLong(1)).get(0);
  }

  /** A column of a query's result; {@code type} is from {@link java.sql.Types}. */
  public record Output(String name, int type, String typeName) {
    public static List<Output> allOf(ResultSetMetaData result) throws SQLException {
      List<Output> outputs = new ArrayList<>();
      for (int i = 1; i <= result.getColumnCount(); i++) {
        outputs.add(
            new Output(
                result.getColumnLabel(i), result.getColumnType(i), result.getColumnTypeName(i)));
      }
      return outputs;
    }
  }

  public final List<Output> outputs(String query) {
    return withStatement(
        statement ->
            Output.allOf(
                statement
                    .executeQuery("select * from (\n" + query + "\n) q where 1 = 0")
                    .getMetaData()));
  }

  /** Inserts the rows of a query in this session or another, as {@link #receive} takes it. */
  public long fill(String table, List<Field> fields, Warehouse source, String query) {
    return source == this
        ? update(sqlDialect().insert(table, Field.names(fields), query))
        : receive(table, fields, source.rowsOf(query));
  }

  /**
   * Receives all of the rows, or else none and says why a column refuses one of their values.
   *
   * @param keep false only to ask
   */
  public final Optional<String> offer(
      String table, List<Field> fields, TextRows rows, boolean keep) {
    Savepoint before = call(open -> open.setSavepoint("strait_offer"));
    Optional<String> refusal = Optional.empty();
    refusedValue = null;
    try {
      receive(table, fields, rows);
    } catch (Fault fault) {
      if (refusedValue == null) {
        throw fault;
      }
      refusal = Optional.of(refusedValue);
    }
    boolean undoes = refusal.isPresent() || !keep;
    call(
        open -> {
          if (undoes) {
            open.rollback(before);
          }
          release(open, before);
          return true;
        });
    return refusal;
  }

  /** Where savepoints of one name would pile up. */
  protected void release(Connection open, Savepoint savepoint) throws SQLException {}

  /** Whether the error is of a value that its column cannot hold. */
  protected boolean isOfValue(SQLException failure) {
    return String.valueOf(failure.getSQLState()).startsWith("22");
  }

  public final void commit() {
    call(
        open -> {
          open.commit();
          return true;
        });
  }

  public final void rollback() {
    call(
        open -> {
          open.rollback();
          return true;
        });
  }

  /** For what no transaction may hold. It commits the one that is open. */
  public final void outsideTransaction(Runnable work) {
    autoCommit(true);
    work.run();
    autoCommit(false);
  }

  protected final void autoCommit(boolean on) {
    call(
        open -> {
          open.setAutoCommit(on);
          return true;
        });
  }

  /** Work with a plain statement. */
  public interface Use<T> {
    T of(Statement statement) throws SQLException;
  }

  public final <T> T withStatement(Use<T> use) {
    return call(
        open -> {
          try (Statement statement = open.createStatement()) {
            statement.setEscapeProcessing(false);
            return use.of(statement);
          }
        });
  }
}
