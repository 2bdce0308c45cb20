package io.strait.node.engine;

import io.strait.config.rules.ApplySettings;
import io.strait.node.apply.Target;
import io.strait.node.apply.TargetDatabase;
import io.strait.node.apply.mysql.MySqlDialect;
import io.strait.node.apply.oracle.OracleDialect;
import io.strait.node.apply.sqlserver.SqlServerDialect;
import io.strait.node.capture.SourceDatabase;
import io.strait.node.capture.oracle.OracleSource;
import io.strait.node.capture.sqlserver.SqlServerSource;
import io.strait.node.database.Access;
import io.strait.node.database.Endpoint;
import io.strait.node.load.LoadTarget;
import io.strait.node.mapping.sql.Warehouse;
import io.strait.node.postgres.PostgresUrl;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.node.sql.SqlDatabase;
import io.strait.persistence.journal.Journal;

/** A kind of database. A new one is these few factories, and a line in {@link #of}. */
public interface Engine {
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
  static Engine of(Endpoint endpoint) {
    for (EngineProvider provider : EngineProvider.ALL) {
      if (provider.takes(endpoint)) {
        return provider.engine(endpoint);
      }
    }
    if (endpoint.url().startsWith(PostgresUrl.PREFIX)) {
      return new PostgresEngine(endpoint);
    }
    if (MySqlDialect.KIND.vendor().takes(endpoint.url())) {
      return new MySqlEngine(endpoint);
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
