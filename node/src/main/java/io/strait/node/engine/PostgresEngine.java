package io.strait.node.engine;

import io.strait.config.rules.ApplySettings;
import io.strait.node.apply.TargetDatabase;
import io.strait.node.apply.postgres.PostgresTarget;
import io.strait.node.apply.postgres.PostgresTargetDatabase;
import io.strait.node.capture.SourceDatabase;
import io.strait.node.capture.postgres.PostgresSourceDatabase;
import io.strait.node.database.Access;
import io.strait.node.database.Endpoint;
import io.strait.node.mapping.postgres.PostgresWarehouse;
import io.strait.node.mapping.sql.Warehouse;
import io.strait.node.postgres.PostgresUrl;
import io.strait.node.sql.PostgresDatabase;
import io.strait.node.sql.SqlDatabase;
import io.strait.persistence.journal.Journal;

/** PostgreSQL 14 and later. */
final class PostgresEngine implements Engine {
  PostgresEngine(Endpoint endpoint) {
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
