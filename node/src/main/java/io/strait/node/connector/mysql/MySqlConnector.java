package io.strait.node.connector.mysql;

import io.strait.node.connector.jdbc.JdbcConnector;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.warehouse.JdbcDatabase;
import io.strait.node.connector.mysql.apply.MySqlDialect;
import io.strait.node.connector.mysql.capture.MySqlIdiom;
import io.strait.node.connector.mysql.capture.MySqlSourceDatabase;
import io.strait.node.connector.mysql.session.MySqlVendor;
import io.strait.node.connector.mysql.warehouse.MySqlDatabase;
import io.strait.node.connector.mysql.warehouse.MySqlWarehouse;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.selftest.SelfTestDialect;
import io.strait.node.spi.table.SqlIdiom;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.journal.Journal;
import java.util.List;
import java.util.Optional;

/** MariaDB 10.5 and MySQL 8.0, and later. */
public class MySqlConnector extends JdbcConnector {
  public MySqlConnector() {
    super(MySqlDialect.KIND);
  }

  @Override
  public String name() {
    return "MySQL or MariaDB";
  }

  @Override
  public List<String> urlPrefixes() {
    return List.of("jdbc:mariadb:", "jdbc:mysql:");
  }

  @Override
  public SourceDatabase openSource(Access access, Journal journal) {
    return new MySqlSourceDatabase(access, journal);
  }

  @Override
  public CutoverDatabase openCutover(Access access) {
    return new MySqlCutover(access);
  }

  @Override
  public SelfTestDialect selfTest(Access access) {
    try (JdbcSession session = MySqlVendor.open(access)) {
      return new MySqlSelfTest(session.call(MySqlVendor::isMariaDb));
    }
  }

  @Override
  public Optional<SqlIdiom> idiomOf(String engine) {
    return engine.equals(MySqlVendor.ENGINE) ? Optional.of(new MySqlIdiom()) : Optional.empty();
  }

  @Override
  protected JdbcDatabase database(JdbcSession session, Dialect dialect) {
    return new MySqlDatabase(session, dialect);
  }

  @Override
  protected Warehouse warehouse(TargetSession session, Access access) {
    return new MySqlWarehouse(session, () -> new JdbcSession(access, vendor()));
  }
}
