package io.strait.node.connector.jdbc;

import io.strait.config.rules.ApplySettings;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.JdbcTarget;
import io.strait.node.connector.jdbc.apply.JdbcTargetDatabase;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.warehouse.JdbcDatabase;
import io.strait.node.connector.jdbc.warehouse.JdbcWarehouse;
import io.strait.node.spi.Connector;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.warehouse.changejournal.ChangeJournals;

/** MySQL, MariaDB, Oracle and SQL Server, which share one target. */
public abstract class JdbcConnector implements Connector {
  private final Dialect.Kind kind;

  public JdbcConnector(Endpoint endpoint, Dialect.Kind kind) {
    this.kind = kind;
    kind.vendor().parse(endpoint);
  }

  @Override
  public String describe(Access access) {
    try (JdbcSession session = new JdbcSession(access, kind.vendor())) {
      return session.call(
          open -> {
            java.sql.DatabaseMetaData server = open.getMetaData();
            return server.getDatabaseProductName()
                + " "
                + server.getDatabaseMajorVersion()
                + "."
                + server.getDatabaseMinorVersion();
          });
    }
  }

  @Override
  public SqlDatabase openDatabase(Access access) {
    return JdbcDatabase.open(access, kind);
  }

  @Override
  public TargetDatabase openTargetDatabase(Access access) {
    return new JdbcTargetDatabase(access, kind);
  }

  @Override
  public Targets openTarget(Access access, ApplySettings settings) {
    JdbcTarget target =
        new JdbcTarget(
            access,
            settings,
            kind,
            (writing, table) ->
                ChangeJournals.refit(
                    new JdbcDatabase(writing.session(), writing.dialect()), table));
    return new Targets(target, target);
  }

  @Override
  public Warehouse openWarehouse(Access access) {
    return JdbcWarehouse.open(access, kind);
  }
}
