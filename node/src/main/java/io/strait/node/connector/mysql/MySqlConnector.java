package io.strait.node.connector.mysql;

import io.strait.node.connector.jdbc.JdbcConnector;
import io.strait.node.connector.mysql.apply.MySqlDialect;
import io.strait.node.connector.mysql.capture.MySqlSourceDatabase;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.persistence.journal.Journal;

/** MariaDB 10.5 and MySQL 8.0, and later. */
public final class MySqlConnector extends JdbcConnector {
  public MySqlConnector(Endpoint endpoint) {
    super(endpoint, MySqlDialect.KIND);
  }

  @Override
  public SourceDatabase openSource(Access access, Journal journal) {
    return new MySqlSourceDatabase(access, journal);
  }
}
