package io.strait.node.connector.debezium;

import io.strait.node.connector.jdbc.JdbcConnector;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.persistence.journal.Journal;
import java.util.function.Function;

/** Oracle and SQL Server, whose logs Debezium's connectors read. */
public final class DebeziumEngine extends JdbcConnector {
  private final Function<Access, SourceDialect> source;

  public DebeziumEngine(
      Endpoint endpoint, Dialect.Kind target, Function<Access, SourceDialect> source) {
    super(endpoint, target);
    this.source = source;
  }

  @Override
  public SourceDatabase openSource(Access access, Journal journal) {
    return new DebeziumSourceDatabase(access, journal, source);
  }
}
