package io.strait.node.connector.jdbc.session;

import io.strait.node.spi.apply.LockWait;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What it takes to hold a session on one engine. A driver is first touched in {@link #connect}, so
 * a node loads none that it does not use.
 */
public interface Vendor {
  /** A session of the same process on the server. */
  record Labelled(String id, long epoch) {}

  /** As in {@link TableDefinition#engine}. */
  String engine();

  /** Fails, without quoting the URL, if it is malformed or has an option that is not allowed. */
  JdbcUrl parse(Endpoint endpoint);

  Connection connect(JdbcUrl url, Owner owner) throws SQLException;

  /** A connection over which to ask {@link #isWorking}. */
  default Connection probe(JdbcUrl url, Owner admin) throws SQLException {
    return connect(url, admin);
  }

  /** Undoes what is not committed, which Oracle's driver would commit on closing. */
  default void close(Connection connection) throws SQLException {
    if (!connection.isClosed() && !connection.getAutoCommit()) {
      connection.rollback();
    }
    connection.close();
  }

  /** What to do about a failed login that trying again will not fix, if the cause is known. */
  default Optional<String> loginRemedy(SQLException failure) {
    return Optional.empty();
  }

  /** Pins the session's settings, labels it, and returns the server's id for it. */
  String setUp(Connection connection, Owner owner) throws SQLException;

  /** The process's other sessions, as far as the login may see them. */
  List<Labelled> sessionsOf(Connection connection, Owner owner) throws SQLException;

  /** What the process's sessions wait for, as far as the login may see it. */
  default List<LockWait> lockWaits(Connection connection, Owner owner) throws SQLException {
    return List.of();
  }

  /** Runs a query that gives the columns of {@link LockWait#of}. */
  static List<LockWait> listLockWaits(Connection connection, String query, Object... parameters)
      throws SQLException {
    return Sql.list(
        connection,
        query,
        row ->
            LockWait.of(
                List.of(
                    Sql.orEmpty(row, 1),
                    Sql.orEmpty(row, 2),
                    Sql.orEmpty(row, 3),
                    Sql.orEmpty(row, 4),
                    Sql.orEmpty(row, 5))),
        parameters);
  }

  /** Ends a session, unless it has gone or the login may not. */
  void end(Connection connection, String id) throws SQLException;

  /** Whether the server may be running a statement for that session. */
  default boolean isWorking(Connection probe, String id) throws SQLException {
    return true;
  }

  /** Names this database of this running server. */
  String instance(Connection connection) throws SQLException;

  /** Whether the error passes by itself, as a lost connection or a deadlock does. */
  boolean isTransient(SQLException failure);

  /** The only way that a name gets into a statement. */
  String quote(String identifier);

  default String quote(TableName table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  default String quote(Collection<String> identifiers) {
    return identifiers.stream().map(this::quote).collect(Collectors.joining(", "));
  }

  /** Whether the last query of the catalog has left out a table that was busy. */
  default boolean skippedTables(Connection open) throws SQLException {
    return false;
  }
}
