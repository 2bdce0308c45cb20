package io.strait.node.engine;

import io.strait.node.apply.jdbc.Dialect;
import io.strait.node.capture.SourceDatabase;
import io.strait.node.capture.debezium.DebeziumSourceDatabase;
import io.strait.node.capture.debezium.SourceDialect;
import io.strait.node.database.Access;
import io.strait.node.database.Endpoint;
import io.strait.persistence.journal.Journal;
import java.util.function.Function;

/** Oracle and SQL Server, whose logs Debezium's connectors read. */
final class DebeziumEngine extends JdbcEngine {
  private final Function<Access, SourceDialect> source;

  DebeziumEngine(Endpoint endpoint, Dialect.Kind target, Function<Access, SourceDialect> source) {
    super(endpoint, target);
    this.source = source;
  }

  @Override
  public SourceDatabase openSource(Access access, Journal journal) {
    return new DebeziumSourceDatabase(access, journal, source);
  }
}
