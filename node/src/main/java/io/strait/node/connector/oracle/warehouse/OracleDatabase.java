package io.strait.node.connector.oracle.warehouse;

import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.warehouse.JdbcDatabase;
import io.strait.node.spi.sql.ChangeRecorder;

/** Plain SQL on Oracle. */
public final class OracleDatabase extends JdbcDatabase {
  public OracleDatabase(JdbcSession session, Dialect dialect) {
    super(session, dialect);
  }

  @Override
  public Flavor flavor() {
    return Flavor.ORACLE;
  }

  @Override
  public ChangeRecorder changeRecorder() {
    return new OracleRecorder(this);
  }

  @Override
  public String selectOf(String value) {
    return super.selectOf(value) + " from dual";
  }

  @Override
  public String expiredRowsDeletion(long seconds) {
    return "delete from %s where %s < localtimestamp - numtodsinterval("
        + seconds
        + ", 'SECOND') and rownum <= 100000";
  }
}
