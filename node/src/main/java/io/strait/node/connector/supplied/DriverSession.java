package io.strait.node.connector.supplied;

import static java.util.Objects.requireNonNull;

import io.strait.node.spi.connection.Endpoint;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.libraries.SuppliedDrivers;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.util.Properties;
import org.slf4j.LoggerFactory;

/** A session through a supplied driver. It commits nothing. */
final class DriverSession implements AutoCloseable {
  private final Endpoint endpoint;
  private final Connection connection;

  DriverSession(Endpoint endpoint) {
    this.endpoint = endpoint;
    Properties login = new Properties();
    if (endpoint.user() != null) {
      login.put("user", endpoint.user());
    }
    if (endpoint.password() != null) {
      login.put("password", endpoint.password());
    }
    Connection opened = null;
    try {
      opened =
          requireNonNull(
              SuppliedDrivers.accepting(endpoint.url())
                  .orElseThrow()
                  .connect(endpoint.url(), login));
      if (opened.getMetaData().supportsTransactions()) {
        opened.setAutoCommit(false);
      }
    } catch (SQLException e) {
      Sql.closeQuietly(opened);
      throw isTransient(e)
          ? fault(e)
          : new Fault(
              Code.CONNECTION_REFUSED,
              Fault.sentence(endpoint + " refused the login: " + reason(e)),
              "Check the URL, the user and the password.");
    }
    connection = opened;
  }

  <T> T call(Sql.Work<T> work) {
    try {
      return work.run(connection);
    } catch (SQLException e) {
      throw fault(e);
    }
  }

  private static boolean isTransient(SQLException failure) {
    // 08004 is a refusal, as of a wrong database name.
    return String.valueOf(failure.getSQLState()).matches("08(?!004)...|40001")
        || failure instanceof SQLRecoverableException;
  }

  private Fault fault(SQLException failure) {
    return isTransient(failure)
        ? new Fault(
            Code.DATABASE_UNAVAILABLE,
            Fault.sentence(endpoint + " is unavailable: " + reason(failure)),
            "")
        : new Fault(
            Code.DATABASE_ERROR,
            Fault.sentence(endpoint + " answered: " + reason(failure)),
            "Fix that in the query or in the database, then try again.");
  }

  private String reason(SQLException failure) {
    String reason =
        String.valueOf(failure.getMessage())
            .replace(endpoint.url(), endpoint.location())
            .replaceAll("(?i)(password|pwd)=[^;&,\\s]+", "$1=***");
    String password = endpoint.password();
    return (password == null || password.isEmpty() ? reason : reason.replace(password, "***"))
        .replaceAll("\\s+", " ")
        .strip();
  }

  /** Db2 refuses to close a connection within a transaction. */
  @Override
  public void close() {
    try (connection) {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    } catch (SQLException e) {
      LoggerFactory.getLogger(DriverSession.class).debug("Could not close a session", e);
    }
  }
}
