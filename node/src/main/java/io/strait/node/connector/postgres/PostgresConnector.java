package io.strait.node.connector.postgres;

import io.strait.config.rules.ApplySettings;
import io.strait.node.connector.postgres.apply.PostgresTarget;
import io.strait.node.connector.postgres.apply.PostgresTargetDatabase;
import io.strait.node.connector.postgres.capture.PostgresSourceDatabase;
import io.strait.node.connector.postgres.session.PostgresUrl;
import io.strait.node.connector.postgres.warehouse.PostgresDatabase;
import io.strait.node.connector.postgres.warehouse.PostgresWarehouse;
import io.strait.node.spi.Connector;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.journal.Journal;

/** PostgreSQL 14 and later. */
public final class PostgresConnector implements Connector {
  public PostgresConnector(Endpoint endpoint) {
    PostgresUrl.parse(endpoint);
  }

  @Override
  public SourceDatabase openSource(Access access, Journal journal) {
    return new PostgresSourceDatabase(access);
  }

  @Override
  public String describe(Access access) {
    try (SourceDatabase database = new PostgresSourceDatabase(access)) {
      return database.describe();
    }
  }

  @Override
  public SqlDatabase openDatabase(Access access) {
    return new PostgresDatabase(access);
  }

  @Override
  public TargetDatabase openTargetDatabase(Access access) {
    return new PostgresTargetDatabase(access);
  }

  @Override
  public Warehouse openWarehouse(Access access) {
    return new PostgresWarehouse(access);
  }

  @Override
  public Targets openTarget(Access access, ApplySettings settings) {
    PostgresTarget target = new PostgresTarget(access, settings);
    return new Targets(target, target);
  }
}
