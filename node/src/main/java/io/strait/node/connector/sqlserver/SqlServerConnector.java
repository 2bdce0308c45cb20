package io.strait.node.connector.sqlserver;

import io.strait.config.syntax.SqlLexer;
import io.strait.node.connector.debezium.DebeziumSourceDatabase;
import io.strait.node.connector.jdbc.JdbcConnector;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.warehouse.JdbcDatabase;
import io.strait.node.connector.sqlserver.apply.SqlServerDialect;
import io.strait.node.connector.sqlserver.capture.SqlServerSource;
import io.strait.node.connector.sqlserver.session.SqlServerVendor;
import io.strait.node.connector.sqlserver.warehouse.SqlServerDatabase;
import io.strait.node.connector.sqlserver.warehouse.SqlServerWarehouse;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.table.SqlIdiom;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.journal.Journal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** SQL Server, whose change tables Debezium's connector reads. */
public final class SqlServerConnector extends JdbcConnector {
  public SqlServerConnector() {
    this(SqlServerDialect.KIND);
  }

  /** With another way to connect than the driver's. */
  public SqlServerConnector(Dialect.Kind kind) {
    super(kind);
  }

  @Override
  public String name() {
    return "SQL Server";
  }

  @Override
  public List<String> urlPrefixes() {
    return List.of("jdbc:sqlserver:");
  }

  @Override
  public SourceDatabase openSource(Access access, Journal journal) {
    return new DebeziumSourceDatabase(access, journal, SqlServerSource::new);
  }

  @Override
  public CutoverDatabase openCutover(Access access) {
    return new SqlServerCutover(access, kind);
  }

  @Override
  public Optional<SqlIdiom> idiomOf(String engine) {
    return engine.equals(SqlServerVendor.ENGINE)
        ? Optional.of(SqlIdiom.of(SqlLexer.Flavor.SQL_SERVER, Map.of(), Set.of("+", "like")))
        : Optional.empty();
  }

  @Override
  protected JdbcDatabase database(JdbcSession session, Dialect dialect) {
    return new SqlServerDatabase(session, dialect);
  }

  @Override
  protected Warehouse warehouse(TargetSession session, Access access) {
    return new SqlServerWarehouse(session);
  }
}
