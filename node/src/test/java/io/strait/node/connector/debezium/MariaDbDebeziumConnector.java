package io.strait.node.connector.debezium;

import io.strait.node.connector.mysql.MySqlConnector;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.persistence.journal.Journal;

/** Makes a node read MariaDB through the Debezium adapter, if a service file names this class. */
public final class MariaDbDebeziumConnector extends MySqlConnector {
  @Override
  public SourceDatabase openSource(Access access, Journal journal) {
    return new DebeziumSourceDatabase(access, journal, MariaDbThroughDebezium::new);
  }
}
