package io.strait.node.engine;

import io.strait.config.rules.ApplySettings;
import io.strait.node.apply.TargetDatabase;
import io.strait.node.apply.jdbc.Dialect;
import io.strait.node.apply.jdbc.JdbcTarget;
import io.strait.node.apply.jdbc.JdbcTargetDatabase;
import io.strait.node.changes.ChangeJournals;
import io.strait.node.database.Access;
import io.strait.node.database.Endpoint;
import io.strait.node.jdbc.JdbcSession;
import io.strait.node.mapping.jdbc.JdbcWarehouse;
import io.strait.node.mapping.sql.Warehouse;
import io.strait.node.sql.JdbcDatabase;
import io.strait.node.sql.SqlDatabase;

/** MySQL, MariaDB, Oracle and SQL Server, which share one target. */
abstract class JdbcEngine implements Engine {
  private final Dialect.Kind kind;

  JdbcEngine(Endpoint endpoint, Dialect.Kind kind) {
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
