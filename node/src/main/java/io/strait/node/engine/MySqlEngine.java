package io.strait.node.engine;

import io.strait.node.apply.mysql.MySqlDialect;
import io.strait.node.capture.SourceDatabase;
import io.strait.node.capture.mysql.MySqlSourceDatabase;
import io.strait.node.database.Access;
import io.strait.node.database.Endpoint;
import io.strait.persistence.journal.Journal;

/** MariaDB 10.5 and MySQL 8.0, and later. */
final class MySqlEngine extends JdbcEngine {
  MySqlEngine(Endpoint endpoint) {
    super(endpoint, MySqlDialect.KIND);
  }

  @Override
  public SourceDatabase openSource(Access access, Journal journal) {
    return new MySqlSourceDatabase(access, journal);
  }
}
