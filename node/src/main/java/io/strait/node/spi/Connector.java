package io.strait.node.spi;

import io.strait.config.rules.ApplySettings;
import io.strait.node.connector.debezium.DebeziumEngine;
import io.strait.node.connector.mysql.MySqlConnector;
import io.strait.node.connector.mysql.apply.MySqlDialect;
import io.strait.node.connector.oracle.apply.OracleDialect;
import io.strait.node.connector.oracle.capture.OracleSource;
import io.strait.node.connector.postgres.PostgresConnector;
import io.strait.node.connector.postgres.session.PostgresUrl;
import io.strait.node.connector.sqlserver.apply.SqlServerDialect;
import io.strait.node.connector.sqlserver.capture.SqlServerSource;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.journal.Journal;

/** A kind of database. A new one is these few factories, and a line in {@link #of}. */
public interface Connector {
  /** A target that can be loaded too. */
  record Targets(Target applying, LoadTarget loading) implements AutoCloseable {
    @Override
    public void close() {
      applying.close();
    }
  }

  /** The journal keeps what a capture must remember and its source does not. */
  SourceDatabase openSource(Access access, Journal journal);

  /** Logs in, and returns the product and its version. */
  String describe(Access access);

  SqlDatabase openDatabase(Access access);

  TargetDatabase openTargetDatabase(Access access);

  Targets openTarget(Access access, ApplySettings settings);

  Warehouse openWarehouse(Access access);

  /** Fails for a URL that no engine can use. Connects to nothing. */
  static Connector of(Endpoint endpoint) {
    for (EngineProvider provider : EngineProvider.ALL) {
      if (provider.takes(endpoint)) {
        return provider.engine(endpoint);
      }
    }
    if (endpoint.url().startsWith(PostgresUrl.PREFIX)) {
      return new PostgresConnector(endpoint);
    }
    if (MySqlDialect.KIND.vendor().takes(endpoint.url())) {
      return new MySqlConnector(endpoint);
    }
    if (OracleDialect.KIND.vendor().takes(endpoint.url())) {
      return new DebeziumEngine(endpoint, OracleDialect.KIND, OracleSource::new);
    }
    if (SqlServerDialect.KIND.vendor().takes(endpoint.url())) {
      return new DebeziumEngine(endpoint, SqlServerDialect.KIND, SqlServerSource::new);
    }
    throw new Fault(
        Code.CONNECTION_REFUSED,
        "The URL is not that of a database that Strait supports.",
        "Write it as jdbc:postgresql://host:5432/database?user=name&password=secret, or begin it with jdbc:mariadb:, jdbc:mysql:, jdbc:oracle:thin: or jdbc:sqlserver:.");
  }
}
