package io.strait.node.connector.jdbc;

import io.strait.config.rules.ApplySettings;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.JdbcTarget;
import io.strait.node.connector.jdbc.apply.JdbcTargetDatabase;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.connector.jdbc.warehouse.JdbcDatabase;
import io.strait.node.spi.Connector;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.apply.TargetSessions;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.spi.warehouse.Warehouse;
import java.sql.DatabaseMetaData;

/** The base of a connector whose target is written through plain JDBC, in its {@link Dialect}. */
public abstract class JdbcConnector implements Connector {
  protected final Dialect.Kind kind;

  protected JdbcConnector(Dialect.Kind kind) {
    this.kind = kind;
  }

  protected abstract JdbcDatabase database(JdbcSession session, Dialect dialect);

  protected abstract Warehouse warehouse(TargetSession session, Access access);

  public final Vendor vendor() {
    return kind.vendor();
  }

  @Override
  public final void checkUrl(Endpoint endpoint) {
    vendor().parse(endpoint);
  }

  @Override
  public final String describe(Access access) {
    try (JdbcSession session = new JdbcSession(access, vendor())) {
      return session.call(
          open -> {
            DatabaseMetaData server = open.getMetaData();
            return server.getDatabaseProductName()
                + " "
                + server.getDatabaseMajorVersion()
                + "."
                + server.getDatabaseMinorVersion();
          });
    }
  }

  @Override
  public final TargetDatabase openTargetDatabase(Access access) {
    return new JdbcTargetDatabase(access, kind);
  }

  @Override
  public final TargetSessions openTarget(Access access, ApplySettings settings) {
    return TargetSessions.of(
        new JdbcTarget(
            access,
            settings,
            kind,
            (altered, table) ->
                database(altered.session(), altered.dialect()).refitChangeJournals(table)));
  }

  @Override
  public final SqlDatabase openDatabase(Access access) {
    JdbcSession session = new JdbcSession(access, vendor());
    try {
      return database(session, kind.dialect().apply(session));
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  @Override
  public final Warehouse openWarehouse(Access access) {
    TargetSession session = new TargetSession(access, kind);
    try {
      return warehouse(session, access);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }
}
