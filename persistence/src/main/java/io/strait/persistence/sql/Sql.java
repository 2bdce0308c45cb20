package io.strait.persistence.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Short forms of the JDBC calls that bookkeeping makes. Values always travel as parameters. */
public final class Sql {
  /** Turns the current row into a value. */
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  public interface Work<T> {
    T run(Connection connection) throws SQLException;
  }

  public static <T> List<T> list(
      Connection connection, String query, RowMapper<T> mapper, @Nullable Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = prepare(connection, query, parameters);
        ResultSet rows = statement.executeQuery()) {
      List<T> values = new ArrayList<>();
      while (rows.next()) {
        values.add(mapper.map(rows));
      }
      return values;
    }
  }

  public static <T> Optional<T> first(
      Connection connection, String query, RowMapper<T> mapper, @Nullable Object... parameters)
      throws SQLException {
    return list(connection, query, mapper, parameters).stream().findFirst();
  }

  /** The first column of a query that always gives a row. */
  public static String text(Connection connection, String query, @Nullable Object... parameters)
      throws SQLException {
    return first(connection, query, row -> row.getString(1), parameters).orElseThrow();
  }

  /** The first column of a query that always gives a row; 0 for NULL. */
  public static long number(Connection connection, String query, @Nullable Object... parameters)
      throws SQLException {
    return first(connection, query, row -> row.getLong(1), parameters).orElseThrow();
  }

  /** Whether the query gives a row whose first column is true. */
  public static boolean holds(Connection connection, String query, @Nullable Object... parameters)
      throws SQLException {
    return first(connection, query, row -> row.getBoolean(1), parameters).orElse(false);
  }

  /** A column that may hold the empty string, which Oracle gives back as NULL. */
  public static String orEmpty(ResultSet row, int column) throws SQLException {
    return Objects.requireNonNullElse(row.getString(column), "");
  }

  /** Returns the number of rows changed. */
  public static int update(Connection connection, String statement, @Nullable Object... parameters)
      throws SQLException {
    try (PreparedStatement prepared = prepare(connection, statement, parameters)) {
      return prepared.executeUpdate();
    }
  }

  /** Runs statements as they are written: neither {@code ?} nor a JDBC escape is replaced. */
  public static void execute(Connection connection, String statements) throws SQLException {
    try (Statement plain = connection.createStatement()) {
      plain.setEscapeProcessing(false);
      plain.execute(statements);
    }
  }

  /** Commits the work or rolls it back, on a connection that is otherwise in auto-commit. */
  public static <T> T inTransaction(Connection connection, Work<T> work) throws SQLException {
    connection.setAutoCommit(false);
    boolean committed = false;
    try {
      T result = work.run(connection);
      connection.commit();
      committed = true;
      return result;
    } finally {
      if (!connection.isClosed()) {
        if (!committed) {
          connection.rollback();
        }
        connection.setAutoCommit(true);
      }
    }
  }

  /** For a connection that is being given up: a failure to close it changes nothing. */
  public static void closeQuietly(@Nullable Connection connection) {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException e) {
      LoggerFactory.getLogger(Sql.class).debug("Could not close a connection", e);
    }
  }

  private static PreparedStatement prepare(
      Connection connection, String sql, @Nullable Object... parameters) throws SQLException {
    return bind(connection.prepareStatement(sql), parameters);
  }

  public static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] parameters)
      throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  private Sql() {}
}
