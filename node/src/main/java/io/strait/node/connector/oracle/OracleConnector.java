package io.strait.node.connector.oracle;

import io.strait.config.syntax.SqlLexer;
import io.strait.node.connector.debezium.DebeziumSourceDatabase;
import io.strait.node.connector.jdbc.JdbcConnector;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.session.JdbcUrl;
import io.strait.node.connector.jdbc.warehouse.JdbcDatabase;
import io.strait.node.connector.oracle.apply.OracleDialect;
import io.strait.node.connector.oracle.capture.OracleSource;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.connector.oracle.warehouse.OracleDatabase;
import io.strait.node.connector.oracle.warehouse.OracleWarehouse;
import io.strait.node.spi.JournalDatabase;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.table.SqlIdiom;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.OracleJournal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Oracle, whose log Debezium's connector reads. */
public final class OracleConnector extends JdbcConnector {
  public OracleConnector() {
    this(OracleDialect.KIND);
  }

  /** With another way to connect than the driver's. */
  public OracleConnector(Dialect.Kind kind) {
    super(kind);
  }

  @Override
  public String name() {
    return "Oracle";
  }

  @Override
  public List<String> urlPrefixes() {
    return List.of("jdbc:oracle:");
  }

  @Override
  public SourceDatabase openSource(Access access, Journal journal) {
    return new DebeziumSourceDatabase(access, journal, OracleSource::new);
  }

  @Override
  public CutoverDatabase openCutover(Access access) {
    return new OracleCutover(access, kind);
  }

  @Override
  public Optional<SqlIdiom> idiomOf(String engine) {
    return engine.equals(OracleVendor.ENGINE)
        ? Optional.of(
            SqlIdiom.of(
                SqlLexer.Flavor.ORACLE,
                Map.of("/", SqlIdiom.EXACT_DIVISION, "length", "char_length"),
                Set.of()))
        : Optional.empty();
  }

  @Override
  public Optional<JournalDatabase> journalDatabase(Endpoint endpoint) {
    JdbcUrl url = vendor().parse(endpoint);
    return Optional.of(
        new JournalDatabase(
            () -> new OracleJournal(OracleVendor.dataSource(url)),
            vendor()::isTransient,
            failure ->
                url.withoutSecrets(
                    String.valueOf(failure.getMessage()).lines().findFirst().orElse(""))));
  }

  @Override
  protected JdbcDatabase database(JdbcSession session, Dialect dialect) {
    return new OracleDatabase(session, dialect);
  }

  @Override
  protected Warehouse warehouse(TargetSession session, Access access) {
    return new OracleWarehouse(session);
  }
}
